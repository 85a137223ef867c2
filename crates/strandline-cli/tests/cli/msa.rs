//! `msa`.

use serde_json::Value;

use crate::{Folder, GLOBINS};

const X: &str = ">X first\nTTGTAGTGCCGATCCGAGATCGCGATCGATATTTGTGGCAT\n";
const Y: &str = ">Y\nttgtagtgccgatccgagatcgatatttgtggcat\n";
const Z: &str = ">Z\nTTGTAGTGCCGATCCGTGATCGCTTCCGATATTTGTGCCAT\n";
const FLOATED_Y: &str = ">Y\nttgtagtgccgatccgagat------cgatatttgtggcat\n";

fn trio() -> Folder {
    let files = [("trio.fa", &*[X, Y, Z].concat()), ("pair.fa", &[X, Y].concat()), ("z.fa", Z)];
    Folder::with(&[&files[..], &[("guide.nwk", "((X,Y),Z);"), ("other.nwk", "(X,Y,W);")]].concat())
}

#[test]
fn a_gap_floats_unless_told_not_to_and_polishing_catches_up() {
    let (folder, floated) = (trio(), [X, FLOATED_Y, Z].concat());
    let fast = "msa trio.fa --mode fast --guide-tree guide.nwk";
    assert_eq!(folder.output(fast), floated);
    folder.output(&format!("{fast} --no-tar -o frozen.fa"));
    assert_ne!(folder.read("frozen.fa"), floated);
    assert_eq!(folder.output(&format!("{fast} --tar-reach 0")), folder.read("frozen.fa"));
    assert_eq!(folder.output("msa frozen.fa --polish --mode fast"), floated);
}

#[test]
fn adding_and_merging_keep_the_given_rows() {
    let folder = trio();
    folder.output("msa pair.fa -o pair.aln");
    let pair = folder.output("convert pair.aln");
    assert_eq!(folder.output("msa z.fa --add-to pair.aln"), [&pair, Z].concat());
    assert_eq!(folder.output("msa z.fa --merge-with pair.aln"), [Z, &pair].concat());
    folder.assert_refused("msa trio.fa --add-to pair.aln", 1, "two rows are named \"X\"");
    folder.assert_refused("msa z.fa --add-to pair.fa", 1, "pair.fa: not an alignment");
}

#[test]
fn the_side_files_describe_the_alignment() {
    let folder = Folder::with(&[("globins.fa", GLOBINS)]);
    let aligned = folder.output(
        "msa globins.fa --newick guide.nwk --confidence c.tsv --svg a.svg --svg-columns 11-20",
    );
    assert_eq!(folder.output("msa globins.fa --guide-tree guide.nwk --threads 3"), aligned);
    assert_eq!(
        folder.pipe(aligned.as_bytes(), "convert - --unaligned").stdout,
        folder.output("convert globins.fa --unaligned")
    );

    let rows: Value = serde_json::from_str(&folder.output("msa globins.fa --json")).unwrap();
    let table = folder.read("c.tsv");
    assert!(table.starts_with("column\tconfidence\n1\t0."));
    assert_eq!(table.lines().count() - 1, rows["MYG_ESCGI"].as_str().unwrap().len());
    let picture = folder.read("a.svg");
    let picture = roxmltree::Document::parse(&picture).unwrap();
    let shows = |text| picture.descendants().any(|node| node.text() == Some(text));
    assert!(shows("MYG_ESCGI") && shows("Confidence") && shows("20") && !shows("30"));
}

#[test]
fn alignments_are_scored() {
    let folder = Folder::with(&[
        ("found.fa", ">a\nGAATC\n>b\nG-ATC\n"),
        ("true.fa", ">b\nGA-TC\n>a\nGAATC\n"),
    ]);
    let score = "msa found.fa --score-only --match 2 --mismatch -1 --gap-open 3 --gap-extend 1";
    assert_eq!(folder.output(score), "sum_of_pairs\n5.0000\n");
    let report: Value =
        serde_json::from_str(&folder.output(&format!("{score} --reference true.fa --json")))
            .unwrap();
    assert_eq!(report, serde_json::json!({"sum_of_pairs": 5.0, "sp": 0.75, "tc": 0.75}));
}

#[test]
fn plain_cases_have_plain_answers() {
    let aligned = |input: &str| Folder::with(&[]).pipe(input.as_bytes(), "msa -").stdout;
    assert_eq!(aligned(">a\nAC-gu\n"), ">a\nACgu\n");
    assert_eq!(aligned(">a\r\nMKV*\r\n>none\r\n>b\r\nMKV*"), ">a\nMKV*\n>none\n----\n>b\nMKV*\n");
}

#[test]
fn faults_name_their_cause() {
    let folder = trio();
    for (arguments, status, message) in [
        ("--polish --reference other.nwk", 2, "--reference"),
        ("--guide-tree other.nwk", 1, "other.nwk: the names differ: the guide tree lacks \"Z\""),
        ("--mode fast --confidence c.tsv", 2, "--confidence needs --mode accurate"),
        ("--tar-trade -1", 2, "--tar-trade -1"),
        ("--gap-open 99999", 2, "--gap-open 99999"),
        ("--matrix BLOSUM62", 1, "BLOSUM62 is for protein"),
        ("--polish", 1, "not an alignment"),
        ("--svg a.svg --svg-columns 50-60", 1, "only 41 columns"),
        ("--reference z.fa", 2, "--score-only"),
    ] {
        folder.assert_refused(&format!("msa trio.fa {arguments}"), status, message);
    }
    assert_eq!(folder.file_count(), 5);
}

#[test]
fn a_sequence_on_the_other_strand_is_refused_by_msa_and_reversed_by_tree() {
    let other_z = ">Z\nATGGCACAAATATCGGAAGCGATCACGGATCGGCACTACAA\n";
    let folder =
        Folder::with(&[("mixed.fa", &[X, Y, other_z].concat()), ("trio.fa", &[X, Y, Z].concat())]);
    folder.assert_refused(
        "msa mixed.fa",
        1,
        "\"Z\" matches the others only as its reverse complement",
    );
    assert_eq!(folder.output("msa mixed.fa --other-strand reverse"), folder.output("msa trio.fa"));
    assert_eq!(folder.output("tree mixed.fa"), folder.output("tree trio.fa"));
}
