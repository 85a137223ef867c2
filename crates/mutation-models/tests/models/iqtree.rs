//! Distances against those of IQ-TREE 2.0.7 under the same fixed model.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use mutation_models::{AllPairs, Model};
use seqalign_core::{Alphabet, Cell, MultipleAlignment, Row, io, no_progress};

use crate::{assert_near, model, rows};

const GTR: &str = "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.15,0.35}";

fn first_rows(name: &str, alphabet: &Alphabet) -> MultipleAlignment {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/phylo");
    let file = File::open(data.join(name).with_extension("fasta")).unwrap();
    let alignment = io::read_alignment(file, alphabet).unwrap();
    rows(alphabet, &Vec::from_iter(alignment.rows().iter().take(20).map(Row::as_str)))
}

/// IQ-TREE's distances skip ambiguity codes, as ours do gaps.
fn without_ambiguity(alignment: &MultipleAlignment) -> MultipleAlignment {
    let alphabet = alignment.alphabet();
    let states = &alphabet.symbols().as_bytes()[..alphabet.states()];
    let symbol = |cell: &Cell| *states.get(usize::from(cell.code())).unwrap_or(&b'-');
    let text = |row: &Row| Vec::from_iter(row.cells().iter().map(symbol));
    rows(alphabet, &Vec::from_iter(alignment.rows().iter().map(text)))
}

fn iqtree_distances(model: &Model, alignment: &MultipleAlignment) -> Vec<Vec<f64>> {
    let folder = tempfile::tempdir().unwrap();
    let record = |row: &Row| format!(">s{}\n{}\n", row.name(), row.as_str());
    fs::write(folder.path().join("in"), String::from_iter(alignment.rows().iter().map(record)))
        .unwrap();
    let kind = if *model.alphabet() == Alphabet::dna() { "DNA" } else { "AA" };
    let output = Command::new("iqtree2")
        .args(["-s", "in", "-st", kind, "-m", &model.to_string()])
        .args("-t BIONJ -n 0 -keep-ident -nt 1 -seed 1".split(' '))
        .current_dir(&folder)
        .output()
        .expect("iqtree2 is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let table = fs::read_to_string(folder.path().join("in.mldist")).unwrap();
    let numbers =
        |line: &str| line.split_whitespace().skip(1).map(|x| x.parse().unwrap()).collect();
    table.lines().skip(1).map(numbers).collect()
}

#[test]
#[ignore = "needs iqtree2, and alignments that are not in the repository"]
fn distances_are_iqtrees() {
    for (name, text) in [
        ("vert17", "JC"),
        ("vert17", "K80{4}"),
        ("vert17", &format!("{GTR}+I{{0.2}}+G4{{0.5}}")),
        ("rrna150", "TN{2,5}+F{0.25,0.2,0.3,0.25}+G8{0.4}"),
        ("dna1288", &format!("{GTR}+G4{{0.5}}")),
        ("prot37", "WAG"),
        ("prot37", "JTT"),
        ("prot37", "Dayhoff"),
        ("prot140", "LG+G4{0.7}"),
    ] {
        let model = model(text);
        let alignment = first_rows(name, model.alphabet());
        let theirs = iqtree_distances(&model, &alignment);
        let ours = AllPairs::new(&model, &without_ambiguity(&alignment)).run(no_progress).unwrap();
        let gap = |((a, b), ours): ((usize, usize), &f64)| (ours - theirs[a][b]).abs();
        let largest = ours.pairs().zip(&ours.distances).map(gap).max_by(f64::total_cmp).unwrap();
        assert_near(largest, 0.0, 2e-6);
    }
}

#[test]
#[ignore = "needs iqtree2, and alignments that are not in the repository"]
fn without_gamma_iqtree_leaves_out_the_division_by_the_varying_share() {
    let (model, alignment) = (model("K80{4}+I{0.2}"), first_rows("vert17", &Alphabet::dna()));
    let theirs = iqtree_distances(&model, &alignment);
    let ours = AllPairs::new(&model, &alignment).run(no_progress).unwrap();
    for ((a, b), ours) in ours.pairs().zip(&ours.distances) {
        assert_near(ours / 0.8, theirs[a][b], 2e-6);
    }
}
