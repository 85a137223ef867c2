//! `--shard` and `merge`.

use crate::Folder;

fn folder() -> Folder {
    let folder = Folder::with(&[]);
    folder.output("simulate --leaves 7 --length 90 --mean-branch 0.1 -o a.fa");
    folder.output("simulate --leaves 7 --length 90 --seed 2 -o b.fa");
    folder
}

/// Makes the shards, and returns their names, the last first.
fn shards(folder: &Folder, command: &str, count: u32) -> String {
    let make = |number| {
        folder.output(&format!("{command} --shard {number}/{count} -o s{number}"));
        format!("s{number}")
    };
    (1..=count).rev().map(make).collect::<Vec<_>>().join(" ")
}

#[test]
fn merged_shards_are_the_bytes_of_one_run() {
    let folder = folder();
    for command in [
        "align a.fa --score-only",
        "align a.fa",
        "align a.fa b.fa --both-strands --json",
        "align a.fa --top 2 --json",
        "dist a.fa",
        "dist a.fa --model K80+G --json",
        "tree a.fa --method nj --replicates 9 --midpoint",
        "tree a.fa --model K80 --replicates 5 --json",
    ] {
        let whole = folder.output(command);
        // With the last count, some shards are empty.
        for count in [1, 3, if command.contains("--replicates 5") { 6 } else { 23 }] {
            let merged = folder.output(&format!("merge {}", shards(&folder, command, count)));
            assert_eq!(merged, whole, "{command} in {count}");
        }
    }
}

#[test]
fn a_merged_tree_is_drawn_alike() {
    let (folder, command) = (folder(), "tree a.fa --method bionj --support bootstrap");
    folder.output(&format!("{command} --svg whole.svg"));
    folder.output(&format!("merge {} --svg merged.svg", shards(&folder, command, 2)));
    assert_eq!(folder.read("merged.svg"), folder.read("whole.svg"));
}

#[test]
fn only_all_the_shards_of_one_job_are_merged() {
    let folder = folder();
    shards(&folder, "align a.fa --score-only", 2);
    for other in [
        "align b.fa --score-only",
        "align a.fa --score-only --gap-open 9",
        "align a.fa",
        "dist a.fa",
    ] {
        folder.output(&format!("{other} --shard 2/2 -o other"));
        folder.assert_refused("merge s1 other", 1, "not those of s1");
    }
    let whole = folder.read("s2");
    std::fs::write(folder.0.path().join("cut"), &whole[..whole.len() - 20]).unwrap();
    folder.assert_refused("merge s1 cut", 1, "cut: the shard is cut off");
    std::fs::write(folder.0.path().join("less"), whole.replacen('\t', " ", 1)).unwrap();
    folder.assert_refused("merge s1 less", 1, "was altered");
    folder.assert_refused("merge s1 -", 1, "must be a plain file");
    folder.assert_refused("merge s2", 1, "shard 1/2 is missing");
    folder.assert_refused("merge s1 s2 s1", 1, "is shard 1/2 too");
    folder.assert_refused("merge a.fa", 1, "no file written by --shard");
    folder.assert_refused("merge s1 s2 --json", 2, "--json");
    folder.assert_refused("dist a.fa --shard 0/2", 2, "I from 1 to N");
    folder.assert_refused("tree a.fa --shard 1/2", 2, "--support bootstrap");
    folder.assert_refused("tree a.fa --replicates 4 --shard 1/2 --svg t.svg", 2, "--svg");
}
