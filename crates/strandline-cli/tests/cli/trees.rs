//! `simulate`, `convert`, `dist` and `tree`, which feed each other.

use serde_json::Value;
use strandline::phylo::Tree;

use crate::Folder;

/// Pairs differ at 1, 2 or 3 of 10 sites.
const FOUR: &str =
    ">Wild boar\nAAAAAAAAAA\n>Wild cat\nAAAAAAAAAC\n>dog\nAAAAAAAGGA\n>wolf\nAAAAAAAGGA\n";

fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_simulated_tree_comes_back_through_every_format() {
    let truth = "((a:0.1,b:0.2):0.1,(c:0.1,d:0.1):0.1,(e:0.2,f:0.1):0.1);";
    let folder = Folder::with(&[("true.nwk", truth)]);
    let simulate = "simulate --tree true.nwk --model K80{4} --length 1000 --insertion-rate 0.02 --deletion-rate 0.02";
    folder.output(&format!("{simulate} -o true.fa --sequences plain.fa"));
    assert_eq!(folder.output(&format!("{simulate} --threads 1")), folder.read("true.fa"));
    assert_ne!(folder.output(&format!("{simulate} --seed 2")), folder.read("true.fa"));
    assert_eq!(folder.output("convert true.fa --unaligned"), folder.read("plain.fa"));

    let expected = folder.output("tree true.fa --model K80 --replicates 10");
    assert_eq!(
        (tree(&expected).robinson_foulds(&tree(truth)).unwrap(), expected.matches(")100:").count()),
        (0, 3)
    );
    let joined = |options: &str| folder.output(&format!("tree {options} --model K80 --method nj"));
    let supported = joined("true.fa --support bootstrap");
    for output in
        ["x.aln", "x.sto", "x.phy", "x.txt --format phylip-strict --interleaved", "x.json --json"]
    {
        folder.output(&format!("convert true.fa -o {output}"));
        let file = output.split(' ').next().unwrap();
        assert!(!folder.read(file).starts_with('>'));
        assert_eq!(folder.output(&format!("convert {file}")), folder.read("true.fa"));
        assert_eq!(joined(&format!("{file} --replicates 100 --threads 3")), supported);
    }
    folder.assert_refused("convert plain.fa", 1, "--unaligned");

    let unaligned = folder.output("tree plain.fa --model K80");
    assert_eq!(tree(&unaligned).robinson_foulds(&tree(truth)).unwrap(), 0);
    assert_eq!(folder.output("tree true.fa --model K80 --align"), unaligned);
}

#[test]
fn only_unaligned_sequences_are_aligned_unasked() {
    let shifted = ">a\nGGATTACAGATCCATGCA\n>b\nGATTACAGATCCATGCAT\n";
    let folder = Folder::with(&[("cut.fa", ">a\nAC-GT\n>b\nACG\n"), ("shifted.fa", shifted)]);
    folder.assert_refused("tree cut.fa", 1, "\"a\" has 5 columns, but \"b\" has 3; --align");
    folder.output("tree cut.fa --align");
    assert_eq!(folder.output("tree shifted.fa --model JC --align"), "(a:0,b:0);\n");
    assert_ne!(folder.output("tree shifted.fa --model JC"), "(a:0,b:0);\n");
}

#[test]
fn distances_follow_jukes_and_cantor() {
    let folder = Folder::with(&[("four.fa", FOUR)]);
    let report = json(&folder.output("dist four.fa --model JC --json"));
    for (pair, share) in
        report["pairs"].as_array().unwrap().iter().zip([0.1_f64, 0.2, 0.2, 0.3, 0.3])
    {
        let (distance, variance) =
            (pair["distance"].as_f64().unwrap(), pair["variance"].as_f64().unwrap());
        assert!((distance + 0.75 * (1.0 - share / 0.75).ln()).abs() < 1e-8, "{pair}");
        assert!(
            (variance - share * (1.0 - share) / (10.0 * (1.0 - share / 0.75).powi(2))).abs() < 1e-7,
            "{pair}"
        );
    }
    assert_eq!(report["pairs"][5]["distance"], 0);

    folder.output("dist four.fa --model JC -o four.dist");
    for method in ["nj", "bionj", "upgma", "single", "complete"] {
        let direct = tree(&folder.output(&format!("tree four.fa --model JC --method {method}")));
        let saved = tree(&folder.output(&format!("tree four.dist --distances --method {method}")));
        assert_eq!(direct.robinson_foulds(&saved).unwrap(), 0);
        assert_eq!(
            direct.robinson_foulds(&tree("(('Wild boar','Wild cat'),dog,wolf);")).unwrap(),
            0
        );
    }
}

#[test]
fn trees_are_rooted_fitted_and_drawn() {
    let folder = Folder::with(&[
        ("m.dist", "4\nA\nB 3\nC 9 10\nD 10 11 7\n"),
        ("odd.dist", "3\nA\nB 1\nC 1 4\n"),
    ]);
    let output = |options: &str| folder.output(&format!("tree m.dist --distances {options}"));
    assert_eq!(output("--method nj --svg tree.svg"), "((A:1,B:2):5,C:3,D:4);\n");
    assert_eq!(output("--method nj --outgroup C --outgroup D"), "((C:3,D:4):2.5,(A:1,B:2):2.5);\n");
    assert_eq!(json(&output("--method nj --json"))["tree"], "((A:1,B:2):5,C:3,D:4);");
    let total = |text: String| tree(&text).preorder().filter_map(|node| node.length()).sum::<f64>();
    assert!((total(output("--method single --least-squares")) - 15.0).abs() < 1e-9);
    assert_eq!(tree(&output("--midpoint")).root().children().len(), 2);
    assert!(
        roxmltree::Document::parse(&folder.read("tree.svg"))
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("D"))
    );

    assert_eq!(folder.output("tree odd.dist --distances"), "(A:0,B:2,C:2);\n");
    assert_eq!(folder.output("tree odd.dist --distances --negative-lengths"), "(A:-1,B:2,C:2);\n");
}

#[test]
fn a_saturated_pair_is_named_and_a_tree_still_built() {
    let run =
        Folder::with(&[]).pipe(b">a\nACGT----\n>b\n----ACGT\n>c\nACGTACGT\n", "tree - --model JC");
    assert!(
        run.stderr.contains("1 pair is saturated") && run.stderr.contains("\"a\" and \"b\""),
        "{}",
        run.stderr
    );
    assert_eq!(tree(&run.stdout).leaves().count(), 3);
}

#[test]
fn a_paml_file_is_a_model() {
    let uniform = format!("{}\n{}\n", "1 ".repeat(190), "0.05 ".repeat(20));
    let folder = Folder::with(&[("flat+.dat", &uniform), ("two.fa", ">a\nMKVLE\n>b\nMKVLD\n")]);
    let distance = |model: &str| {
        json(&folder.output(&format!("dist two.fa --json --model {model}")))["pairs"][0]["distance"]
            .as_f64()
            .unwrap()
    };
    assert!((distance("flat+.dat") + 0.95 * (1.0_f64 - 0.2 / 0.95).ln()).abs() < 1e-8);
    assert!(distance("flat+.dat+G4{0.5}") > distance("flat+.dat"));
}

#[test]
fn faults_are_refused() {
    let folder = Folder::with(&[
        ("four.fa", FOUR),
        ("hollow.fa", ">a\nACGT\n>b\n----\n"),
        ("protein.fa", ">p\nMKVLEEPQF\n"),
        ("bad.dist", "2\nx 0 1\ny 2 0\n"),
        ("surplus.dist", "3\nA\nB 1\nC 2 3 4\n"),
        ("open.nwk", "(a:1,b:1;"),
        ("bare.nwk", "(a,b);"),
    ]);
    for (arguments, status, message) in [
        ("dist hollow.fa", 1, "\"b\" has no letters, so"),
        ("dist protein.fa --model JC", 1, "record \"p\" is protein, but the model is for DNA"),
        ("dist four.fa --model HKZ", 2, "HKZ"),
        ("tree bad.dist --distances", 1, "\"x\""),
        ("tree bad.dist --distances --support bootstrap", 2, "needs an alignment"),
        ("tree surplus.dist --distances", 1, "line 4"),
        ("tree four.fa --outgroup fox", 1, "has no \"fox\""),
        ("tree four.fa --support none --replicates 9", 2, "--replicates"),
        ("convert four.fa --interleaved", 2, "PHYLIP"),
        ("simulate --tree open.nwk", 1, "open.nwk: line 1, column"),
        ("simulate --tree bare.nwk", 1, "bare.nwk: a branch"),
        ("simulate --leaves 4 --model HKY", 2, "--model"),
        ("simulate --leaves 4 --deletion-rate -1", 2, "deletion rate"),
        ("simulate --leaves 100000 --length 100000", 2, "past the limit"),
    ] {
        folder.assert_refused(arguments, status, message);
    }
}
