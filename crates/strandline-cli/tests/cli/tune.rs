//! `strandline tune`.

use serde_json::Value;

use crate::Folder;

/// A folder with true alignments of four simulated sequences each.
fn with_families(model: &str) -> Folder {
    let folder = Folder::with(&[]);
    for seed in 1..=3 {
        folder.output(&format!(
            "simulate --leaves 4 --length 50 --mean-branch 0.25 --model {model} --insertion-rate 0.05 \
             --deletion-rate 0.05 --seed {seed} -o {seed}.fa"
        ));
    }
    folder
}

fn tune(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.output(&format!("tune {arguments}"))).unwrap()
}

fn rows(fasta: &str) -> Vec<String> {
    fasta.split('>').skip(1).map(|record| record.lines().skip(1).collect()).collect()
}

/// The positions of the upper-case letters that two rows pair.
fn paired(a: &str, b: &str) -> Vec<(usize, usize)> {
    let position = |row: &str, column: usize| row[..column].replace('-', "").len();
    let is_pair =
        |&column: &usize| [a, b].iter().all(|row| row.as_bytes()[column].is_ascii_uppercase());
    (0..a.len()).filter(is_pair).map(|column| (position(a, column), position(b, column))).collect()
}

/// The mean accuracy of `align` with some options on the three families.
fn accuracy_of_align(folder: &Folder, options: &str) -> f64 {
    let mut shares = Vec::new();
    for file in ["1.fa", "2.fa", "3.fa"] {
        let truth = rows(&folder.read(file));
        let found = rows(&folder.output(&format!("align {file} --format fasta {options}")));
        let pairs = (0..4).flat_map(|a| (a + 1..4).map(move |b| (a, b)));
        for ((a, b), found) in pairs.zip(found.chunks(2)) {
            let (wanted, found) = (paired(&truth[a], &truth[b]), paired(&found[0], &found[1]));
            shares.push(
                wanted.iter().filter(|pair| found.contains(pair)).count() as f64
                    / wanted.len() as f64,
            );
        }
    }
    shares.iter().sum::<f64>() / shares.len() as f64
}

fn assert_align_agrees(folder: &Folder, report: &Value, key: &str, options: &str) {
    let difference = accuracy_of_align(folder, options) - report[key].as_f64().unwrap();
    assert!(difference.abs() < 1e-12, "{options}: {report}");
}

#[test]
fn align_gives_the_reported_accuracy_with_the_reported_values() {
    let folder = with_families("LG");
    let report = tune(&folder, "1.fa 2.fa 3.fa --matrix BLOSUM62 --json");
    let options =
        format!("--gap-open {} --gap-extend {}", report["gap_open"], report["gap_extend"]);
    assert_align_agrees(&folder, &report, "accuracy", &options);
    assert_align_agrees(&folder, &report, "untuned_accuracy", "--mode global");
    assert!(report["accuracy"].as_f64() > report["untuned_accuracy"].as_f64());

    let report = tune(&folder, "1.fa 2.fa 3.fa");
    let [mismatch, indel, gap] =
        ["mismatch", "indel", "gap"].map(|key| report[key].as_f64().unwrap());
    let options = format!(
        "--match 1 --mismatch -{mismatch} --gap-open {:.6} --gap-extend {indel}",
        gap + indel
    );
    assert_align_agrees(&folder, &report, "accuracy", &options);
}

#[test]
fn align_takes_the_options_of_every_method() {
    let folder = with_families("K80{4}");
    for method in [
        "--pairs 5",
        "--inverse",
        "--range mismatch=0.5:2 --range gap=1.25",
        "--matrix EDNAFULL --range gap-extend=20:30",
        "--matrix EDNAFULL --range gap_open=9 --range gap_extend=2",
        "--learn-matrix learned.txt",
        "--learn-matrix EDNAFULL",
    ] {
        let report = tune(&folder, &format!("1.fa 2.fa 3.fa {method}"));
        assert_align_agrees(
            &folder,
            &report,
            "accuracy",
            report["align_options"].as_str().unwrap(),
        );
    }
}

#[test]
fn formats_case_and_empty_rows_do_not_change_the_result() {
    let source = with_families("JC");
    let clean = source.read("1.fa");
    let (lower, with_empty) = (clean.to_lowercase(), format!(">none\n{clean}"));
    let folder =
        Folder::with(&[("clean.fa", &clean), ("lower.fa", &lower), ("empty.fa", &with_empty)]);
    let expected = folder.output("tune clean.fa --threads 1");
    for format in ["aln", "sto", "phy"] {
        folder.output(&format!("convert clean.fa -o clean.{format}"));
    }
    for file in ["lower.fa", "empty.fa", "clean.aln", "clean.sto", "clean.phy"] {
        assert_eq!(folder.output(&format!("tune {file}")), expected, "{file}");
    }
    assert_eq!(folder.pipe(clean.as_bytes(), "tune -").stdout, expected);
}

#[test]
fn writes_validation_bounds_tables_and_a_picture() {
    let folder = with_families("JC");
    let files = "--per-pair pairs.tsv --regions regions.tsv --svg plane.svg";
    let report = tune(&folder, &format!("1.fa 2.fa 3.fa --per-family 1 --folds 3 --curve {files}"));
    assert_eq!(
        (&report["pairs"], &report["bounds"]["families"]["vacuous"]),
        (&3.into(), &true.into())
    );
    assert_eq!(report["curve"][1]["held_out_accuracy"], report["held_out_accuracy"]);
    assert_eq!(report["folds"].as_array().unwrap().len(), 3);
    assert_eq!(folder.read("pairs.tsv").lines().count(), 4);
    let regions = folder.read("regions.tsv");
    assert!(
        regions.lines().count() > 10 && regions.lines().all(|line| line.split('\t').count() == 10)
    );
    let svg = folder.read("plane.svg");
    assert!(roxmltree::Document::parse(&svg).is_ok() && svg.contains(">gap</text>"));
}

#[test]
fn a_sample_size_past_counting_is_null() {
    let folder = Folder::with(&[("pair.fa", ">a\nGATT-ACA\n>b\nG-TTCACA\n")]);
    let size = |epsilon| {
        tune(&folder, &format!("pair.fa --epsilon {epsilon}"))["bounds"]["families"]["sample_size"]
            .take()
    };
    assert!(size(0.1).is_u64() && size(1e-12).is_null());
}

#[test]
fn a_pair_too_long_to_draw_is_refused_before_the_learning() {
    let row = "ACGT".repeat(2501);
    let folder = Folder::with(&[("long.fa", &format!(">a\n{row}\n>b\n{row}\n"))]);
    folder.assert_refused("tune long.fa --inverse --svg plane.svg", 1, "long.fa: rows");
}

#[test]
fn refuses_bad_input_and_leaves_no_file() {
    let folder = Folder::with(&[
        ("pair.fa", ">a\nGATT-ACA\n>b\nG-TTCACA\n"),
        ("ragged.fa", ">a\nGATTACA\n>b\nGATCA\n"),
        ("one.fa", ">a\nGATTACA\n"),
    ]);
    for (arguments, status, message) in [
        ("pair.fa ragged.fa", 1, "ragged.fa: "),
        ("one.fa", 1, "one.fa: no two rows share a core column"),
        ("pair.fa --folds 2", 1, "--folds: 2 folds need"),
        ("pair.fa --range open=1", 2, "there are mismatch, indel, gap"),
        ("pair.fa --learn-matrix m.txt --range C:A=1", 2, "entries such as A:C"),
        ("pair.fa --range gap=3:1", 2, "must run upwards"),
        ("pair.fa --range gap=-2:-1", 2, "no room for gap costs"),
        ("pair.fa --range gap=1 --range indel=1 --svg x.svg", 2, "--svg needs 2"),
        ("pair.fa --inverse --pull -1", 2, "--pull"),
        ("pair.fa --delta 1", 2, "--delta"),
    ] {
        folder.assert_refused(&format!("tune {arguments} -o out.json"), status, message);
    }
    assert_eq!(folder.file_count(), 3);
}
