use serde_json::{Value, json};

use crate::{Folder, GLOBINS};

#[test]
fn globins_fall_into_their_families() {
    let folder = Folder::with(&[("globins.fa", GLOBINS)]);
    let clusters = folder.output("cluster globins.fa --threshold 350 --newick direct.nwk");
    let family = |line: &str| {
        assert!(line.split('\t').all(|name| name.starts_with("HBA") == line.starts_with("HBA")));
        (line[..3].to_owned(), line.split('\t').count())
    };
    let largest: Vec<_> = clusters.lines().map(family).take(3).collect();
    assert_eq!(largest, [("HBA".into(), 19), ("HBB".into(), 19), ("MYG".into(), 6)]);

    folder.output("align globins.fa --score-only -o scores.tsv");
    assert_eq!(
        folder.output("cluster scores.tsv --scores --threshold 350 --newick saved.nwk"),
        clusters
    );
    assert_eq!(folder.read("saved.nwk"), folder.read("direct.nwk"));
}

#[test]
fn names_stay_text_in_every_output() {
    let folder = Folder::with(&[("odd.fa", ">it's<b>\nACGT\n>\"q\"&(x:1)\nACGT\n>z\nTTTT\n")]);
    let report = folder.output("cluster odd.fa --threshold -0.5 --svg tree.svg --json");
    let tree = "(('it''s<b>':0,'\"q\"&(x:1)':0):27,z:27);";
    let expected =
        json!({"threshold": -0.5, "clusters": [["\"q\"&(x:1)", "it's<b>"], ["z"]], "tree": tree});
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap(), expected);
    let svg = folder.read("tree.svg");
    assert!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("it's<b>"))
    );
}

#[test]
fn faults_are_refused() {
    let folder = Folder::with(&[
        ("twice.fa", ">a\nAC\n>a\nAG\n"),
        ("holes.tsv", "a\tb\tscore\nx\ty\t1\nx\tz\t2\n"),
    ]);
    folder.assert_refused(
        "cluster twice.fa --threshold 0",
        1,
        "line 3: the name \"a\" was already used on line 1",
    );
    folder.assert_refused(
        "cluster holes.tsv --scores --threshold 0",
        1,
        "no score for \"y\" (first on line 2) and \"z\"",
    );
    folder.assert_refused("cluster holes.tsv --scores --threshold 0 --gap-open 4", 2, "--scores");
    folder.assert_refused("cluster twice.fa", 2, "--threshold");
}

#[test]
#[ignore = "needs ../shared/data"]
fn cox3_clusters() {
    let files =
        ["organisms.json", "cox3.fa", "blosum62.bla", "clusters-1260.txt", "clusters-1350.txt"];
    let folder = Folder::with_shared(
        &files.map(|file| format!("cox3/{file}")).each_ref().map(String::as_str),
    );
    let scoring = "--matrix blosum62.bla --gap-open 4 --gap-extend 4";
    for threshold in [1260, 1350] {
        let clusters = folder.output(&format!("cluster cox3.fa --threshold {threshold} {scoring}"));
        assert_eq!(clusters, folder.read(&format!("clusters-{threshold}.txt")));
    }
    let table = folder.output(&format!("align organisms.json --score-only {scoring}"));
    let has = |a, b, score| {
        [(a, b), (b, a)].iter().any(|(a, b)| table.contains(&format!("\n{a}\t{b}\t{score}\n")))
    };
    assert!(has("Dog", "Hyaena", 1375) && has("Domestic Cat", "Cougar", 1427));
}
