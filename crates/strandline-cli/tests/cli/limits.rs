//! Requests past the limits of size are refused, before they take the memory that they would need.

use std::process::Command;

use crate::Folder;

/// Of address space, in KiB: far less than any of these jobs would take.
const CAP: usize = 1_000_000;

/// `count` different records of `length` letters.
fn records(count: usize, length: usize) -> String {
    let letters = |number: usize| {
        let digit = |place: usize| char::from(b"ACGT"[(number >> (2 * (place % 11))) & 3]);
        (0..length).map(digit).collect::<String>()
    };
    (0..count).map(|number| format!(">s{number}\n{}\n", letters(number + 27))).collect()
}

#[test]
fn each_is_refused_under_a_cap_on_memory() {
    let caterpillar = |leaves: usize| {
        (1..leaves).fold("s0".to_owned(), |tree, leaf| format!("({tree},s{leaf})")) + ";"
    };
    let species: String = (0..1001).map(|number| format!("s s{number} 0 1 + 1 A\n")).collect();
    let maf = format!("a\n{species}a\ns s0 1 1000000 + 2000000 {}\n", "A".repeat(1_000_000));
    let peaks: String = (1000..=11_000).map(|mass| format!("{mass}\n")).collect();
    let folder = Folder::with(&[
        ("many.fa", &records(100_001, 11)),
        ("long.fa", &records(2, 1_100_000)),
        ("medium.fa", &records(2, 30_000)),
        ("eight.fa", &records(8, 2000)),
        ("eight.nwk", &caterpillar(8)),
        ("nine.fa", &records(9, 20)),
        ("nine.nwk", &caterpillar(9)),
        ("huge.maf", &maf),
        ("many.peaks", &peaks),
        ("huge.csv", &peaks.repeat(100)),
        ("four.fa", &records(4, 500)),
        ("four.nwk", "((s0:1,s1:1):1,s2:1,s3:1);"),
        ("huge.dist", "100001\n"),
        ("huge.phy", "2000000000 2000000000\na ACGT\n"),
    ]);
    for (command, message) in [
        ("dist many.fa --model JC", "pairs"),
        ("dist many.fa --model JC --shard 1/1000", "100000"),
        ("tree many.fa --model JC", "limit"),
        ("tree many.fa --model JC --method nj", "pairs"),
        ("tree huge.dist --distances", "100000"),
        ("convert huge.phy", "2000000000"),
        ("msa many.fa --guide-method nj", "30000"),
        ("msa long.fa --mode accurate", "use the fast mode"),
        ("context huge.maf --tree nine.nwk", "1000000000"),
        ("context nine.fa --tree nine.nwk --method exact", "7 unknown bases"),
        ("context eight.fa --tree eight.nwk --method exact", "16777216 states"),
        ("tune long.fa --inverse", "100000"),
        ("tune medium.fa", "1e8"),
        ("fingerprint four.fa many.peaks", "10000"),
        ("fingerprint four.fa huge.csv", "4 MiB"),
        ("paternity huge.csv", "4 MiB"),
        ("tkf long.fa --model JC", "limit"),
        ("tkf four.fa --tree four.nwk --model JC", "limit"),
        ("ppv long.fa", "limit"),
        ("ppv medium.fa --npy whole.npy", "limit"),
        ("ppv many.fa", "limit of 50"),
        ("simulate --leaves 100000 --length 100000", "limit"),
        ("simulate --leaves 100000000", "leaves"),
        ("slopes -p 2 -k 0 -n 10001", "10000"),
        ("slopes -p 2477 -k 0 -n 9000", "limit"),
        ("slopes -p 2503 -k 0 -n 1", "2500"),
    ] {
        let capped = format!("ulimit -v {CAP}; exec \"$0\" {command} --threads 1");
        let mut shell = Command::new("sh");
        shell.args(["-c", &capped, env!("CARGO_BIN_EXE_strandline")]).current_dir(folder.0.path());
        let run = shell.output().unwrap();
        let said = String::from_utf8_lossy(&run.stderr);
        assert!(
            matches!(run.status.code(), Some(1 | 2)) && run.stdout.is_empty(),
            "{command}: {said}"
        );
        assert!(said.contains(message), "{command}: {said}");
    }
}
