//! The figures of established programs on real alignments.

use std::fs::File;
use std::path::PathBuf;

use mutation_models::ModelSpec;
use phylo::{Lengths, Support, Tree, TreeLikelihood, TreeSearch};
use seqalign_core::io::SequenceFile;
use seqalign_core::{MultipleAlignment, no_progress};

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data/phylo").join(name)
}

fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn load(fasta: &str, model: &str) -> (Tree, MultipleAlignment, ModelSpec) {
    let spec: ModelSpec = model.parse().unwrap();
    let alignment = SequenceFile::read(File::open(path(fasta)).unwrap())
        .unwrap()
        .into_alignment(&spec.alphabet())
        .unwrap();
    (
        Tree::read_newick(File::open(path(fasta).with_extension("nwk")).unwrap()).unwrap(),
        alignment,
        spec,
    )
}

#[test]
#[ignore = "needs ../shared/data"]
fn all_fixed_likelihoods_match() {
    let rows = table("likelihoods.tsv");
    assert_eq!(rows.len(), 35);
    for row in rows {
        let (tree, alignment, spec) = load(&row[0], &row[2]);
        let found = TreeLikelihood::new(&tree, &alignment)
            .unwrap()
            .ln_likelihood(&spec.to_model().unwrap())
            .unwrap();
        assert!((found - row[3].parse::<f64>().unwrap()).abs() < 0.01, "{row:?}: {found}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn fits_and_searches_do_as_well_as_the_peers() {
    let rows = table("optimised.tsv");
    for set in rows.chunk_by(|one, other| one[0] == other[0]) {
        let (tree, alignment, spec) = load(&set[0][0], &set[0][1]);
        let best = |task: &str| {
            set.iter()
                .filter(|row| row[2] == task)
                .map(|row| row[4].parse().unwrap())
                .fold(f64::NEG_INFINITY, f64::max)
        };
        let fitted = TreeLikelihood::new(&tree, &alignment)
            .unwrap()
            .fit(&spec, Lengths::Fitted, no_progress)
            .unwrap();
        assert!(
            fitted.ln_likelihood > best("fixed-topology") - 0.1,
            "{}: {}",
            set[0][0],
            fitted.ln_likelihood
        );
        // The two large sets are searched by the benchmark.
        if alignment.rows().len() * alignment.alphabet().states() < 1000 {
            let found = TreeSearch::new(spec)
                .with_support(Support::None)
                .run(&alignment, no_progress)
                .unwrap();
            assert!(
                found.ln_likelihood > best("search") - 1.0,
                "{}: {}",
                set[0][0],
                found.ln_likelihood
            );
        }
    }
}
