use std::io::Write;

use serde_json::{Value, json};

use crate::{Folder, GLOBINS};

const PAIR: &str = ">a first\nccGATTACAGATT\n>b\nGAUUACCAGAUUGG\n";
const SCORING: &str = "--match 2 --mismatch -4 --gap-open 2.5 --gap-extend 0.5";

#[test]
fn each_format_shows_the_same_alignment() {
    let folder = Folder::with(&[("pair.fa", PAIR)]);
    let output =
        |format: &str| folder.output(&format!("align pair.fa --mode local {SCORING} {format}"));
    assert_eq!(output("--score-only"), "a\tb\tscore\na\tb\t19.5\n");
    assert_eq!(
        output("--format tsv"),
        "a\tb\tscore\ta_start\ta_end\tb_start\tb_end\tidentity\tcigar\na\tb\t19.5\t3\t13\t1\t12\t0.916667\t5=1D6=\n"
    );
    assert_eq!(output("--format fasta"), ">a first\nGATTA-CAGATT\n>b\nGAUUACCAGAUU\n");
    let text = [
        "# local alignment, match 2, mismatch -4; a gap of k positions costs 2.5 + (k - 1) * 0.5",
        "",
        "a: a (3-13 of 13)",
        "b: b (1-12 of 14)",
        "score 19.5, identity 11/12 (91.7%), gaps 1/12",
        "",
        " 3 GATTA-CAGATT 13",
        "   ||||| ||||||",
        " 1 GAUUACCAGAUU 12",
    ];
    assert_eq!(output("--format text").lines().collect::<Vec<_>>(), text);
    let pair = json!({
        "a": "a", "b": "b", "score": 19.5, "a_start": 3, "a_end": 13, "b_start": 1, "b_end": 12,
        "identity": 11.0 / 12.0, "cigar": "5=1D6=",
    });
    assert_eq!(serde_json::from_str::<Value>(&output("--json")).unwrap()["pairs"], json!([pair]));
}

#[test]
fn defaults_follow_the_alphabet() {
    let folder = Folder::with(&[("dna.fa", ">a\nGATTACA\n>b\nGATCA\n"), ("one.fa", ">w\nWWE\n")]);
    let run = folder.run("align dna.fa --score-only");
    assert!(run.stdout.ends_with("a\tb\t5\n") && run.stderr.contains("as DNA"), "{}", run.stdout);
    assert!(folder.output("align dna.fa --score-only --alphabet protein").ends_with("a\tb\t16\n"));
    assert!(folder.output("align dna.fa --score-only --matrix blosum62").ends_with("a\tb\t16\n"));
    assert!(folder.output("align one.fa --score-only").ends_with("w\tw\t27\n"));
}

#[test]
fn two_files_with_strands_and_best_hits() {
    let folder = Folder::with(&[
        ("reads.fq", "@r\nTGTAATCGG\n+\nIIIIIIIII\n"),
        ("refs.json", r#"{"x": "AAAA", "y z": "TTGATTACATT"}"#),
    ]);
    let table =
        folder.output("align reads.fq refs.json --mode local --both-strands --top 1 --format tsv");
    assert_eq!(
        table.lines().skip(1).collect::<Vec<_>>(),
        ["r\ty z\t35\t1\t7\t3\t9\t1.000000\t7=\t-"]
    );
    assert_eq!(folder.output("align reads.fq refs.json --score-only").lines().count(), 3);
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_on_how_the_input_comes() {
    let folder = Folder::with(&[("globins.fa", GLOBINS)]);
    let expected = folder.output("align globins.fa --format tsv --threads 1");
    assert_eq!(expected.lines().count(), 1 + 45 * 44 / 2);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(GLOBINS.replace('\n', "\r\n").to_lowercase().as_bytes()).unwrap();
    let run = folder.pipe(&packed.finish().unwrap(), "align - --format tsv --threads 3");
    assert_eq!(run.stdout.to_lowercase(), expected.to_lowercase());
}

#[test]
fn gaps_and_empty_records_get_a_note() {
    let run = Folder::with(&[]).pipe(b">a\nAC-GT\n>b\n..\n", "align - --mode local --format tsv");
    assert!(run.stdout.ends_with("a\tb\t0\t1\t0\t1\t0\t0.000000\t\n"), "{}", run.stdout);
    assert!(run.stderr.contains("removed the gaps") && run.stderr.contains("\"b\" has no letters"));
}

#[test]
fn bad_input_and_bad_usage_are_told_apart() {
    let gene = ">gene\nATGGCGTACGTTAGCCGATAAGCTTGACC\n";
    let folder =
        Folder::with(&[("gene.fa", gene), ("globins.fa", GLOBINS), ("digit.fa", ">a\nAC\nG7T\n")]);
    for (arguments, status, message) in [
        ("absent.fa", 1, "absent.fa: "),
        ("digit.fa", 1, "digit.fa: line 3, column 2: '7' in record \"a\""),
        ("gene.fa globins.fa", 1, "\"gene\" is nucleotides but record \"MYG_ESCGI\" is protein"),
        ("gene.fa --matrix PAM30", 1, "record \"gene\" is DNA, but PAM30 is for protein"),
        ("gene.fa --matrix BLOSUM63", 1, "neither a file nor one of BLOSUM45"),
        ("gene.fa --matrix digit.fa", 1, "digit.fa: line 1: expected column letters"),
        ("globins.fa --both-strands", 1, "only DNA has two strands"),
        ("globins.fa --match 1e12 --mismatch 0", 1, "might not fit"),
        ("gene.fa --gap-open -3", 2, "--gap-open -3"),
        ("gene.fa --gap-extend NaN", 2, "--gap-extend"),
        ("gene.fa --gap-extend 0.0000001", 2, "decimal places"),
        ("gene.fa --gap-open 1", 2, "--gap-open 1 with --gap-extend 4"),
        ("gene.fa --match 1", 2, "--mismatch"),
        ("gene.fa --matrix PAM30 --alphabet dna", 2, "PAM30 is for protein"),
        ("gene.fa --score-only --format fasta", 2, "--score-only"),
        ("gene.fa --threads 0", 2, "--threads"),
        ("- -", 2, "standard input"),
    ] {
        folder.assert_refused(&format!("align {arguments}"), status, message);
    }
}
