//! Values that were computed apart from this crate.

use std::fs::File;

use mutation_models::{ContextRates, ContextTable};
use phylo::{
    AlignedBlocks, ContextFit, ContextMethod, Gibbs, Node, PhyloHmm, Posteriors, Tree,
    column_markov,
};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use seqalign_core::{Alphabet, io, no_progress};

use crate::{VARIATIONAL, assert_near, blocks, cpg, distance, infer, tree};

pub(crate) const TINY: [&str; 4] = ["ACGTTCGACGGA", "ATGTTCAACGGA", "ACGCTTGACAGA", "ACATTCGATGGC"];
const TINY_TREE: &str = "((a:0.2,b:0.1)u:0.1,(c:0.05,d:0.25)v:0.15)r;";
const MAMMALS: &str =
    "((human:0.103544,(mouse:0.0769151,rat:0.080612):0.294083):0.110283,cow:0.102008);";
const POSTERIORS: [(&str, usize, [f64; 4]); 4] = [
    ("r", 1, [0.0049840860, 0.1755506334, 0.0045642295, 0.8149010512]),
    ("r", 9, [0.4623198782, 0.0004016810, 0.5335043083, 0.0037741325]),
    ("u", 6, [0.3536033099, 0.0005227225, 0.6455108137, 0.0003631539]),
    ("v", 3, [0.0003481731, 0.4683697224, 0.0003372399, 0.5309448646]),
];

/// The reference values have a first column of Kimura's model, with a uniform root.
fn with_plain_start(tree: &Tree, rates: &ContextRates) -> PhyloHmm {
    let (own, plain) =
        (PhyloHmm::new(tree, rates).unwrap(), PhyloHmm::new(tree, &cpg(1.0)).unwrap());
    let table = |node: Node| ContextTable {
        first: plain.table(node.id()).unwrap().first,
        next: own.table(node.id()).unwrap().next,
    };
    PhyloHmm::from_tables(tree, table).unwrap()
}

fn check_posteriors(tree: &Tree, posteriors: &Posteriors, tolerance: f64) {
    for (name, column, expected) in POSTERIORS {
        let node = tree.preorder().find(|node| node.name() == Some(&name.into())).unwrap();
        for (found, expected) in
            posteriors.posterior(node.id(), column).unwrap().iter().zip(expected)
        {
            assert_near(*found, expected, tolerance);
        }
    }
}

#[test]
fn the_tiny_case_has_its_known_values() {
    let (tree, data) = (tree(TINY_TREE), blocks(&TINY));
    let hmm = with_plain_start(&tree, &cpg(10.0));
    let exact = infer(ContextMethod::Exact, &hmm, &data);
    assert_near(exact.bound, -50.6196658861, 1e-9);
    check_posteriors(&tree, &exact.posteriors, 1e-9);
    let start = blocks(&TINY.map(|row| &row[..3]));
    assert_near(infer(ContextMethod::Exact, &hmm, &start).bound, -11.886584025446, 1e-11);

    for (method, bound) in VARIATIONAL.into_iter().zip([-50.96003809, -51.57451155, -51.65675229]) {
        assert_near(infer(method, &hmm, &data).bound, bound, 1e-8);
    }
    assert_near(column_markov(&tree, &cpg(10.0), &data).unwrap(), -52.60717376, 1e-8);
    let plain = PhyloHmm::new(&tree, &cpg(1.0)).unwrap();
    assert_near(infer(ContextMethod::Exact, &plain, &data).bound, -45.9212646373, 1e-9);
}

#[test]
fn gibbs_sampling_finds_the_exact_posteriors_and_counts() {
    let (tree, data) = (tree(TINY_TREE), blocks(&TINY));
    let hmm = with_plain_start(&tree, &cpg(10.0));
    let sample = |seed, sweeps| {
        Gibbs::default().with_seed(seed).with_sweeps(sweeps).run(&hmm, &data, no_progress).unwrap()
    };
    let sampled = sample(1, 10_000);
    check_posteriors(&tree, &sampled.posteriors, 0.03);
    assert!(distance(&sampled.counts, &infer(ContextMethod::Exact, &hmm, &data).counts) < 0.06);
    assert!(sample(2, 10) == sample(2, 10) && sample(2, 10) != sample(3, 10));
}

fn shared(name: &str) -> File {
    File::open(format!("{}/../../../shared/data/phylo/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
#[ignore = "needs ../shared/data"]
fn mammals_without_gaps_have_their_known_values() {
    let (tree, rates) = (tree(MAMMALS), ContextRates::read(shared("hmrc-u2s.tsv")).unwrap());
    let data = io::read_alignment(shared("hmrc-nogap.fasta"), &Alphabet::dna()).unwrap().into();
    let hmm = with_plain_start(&tree, &rates);
    assert_near(rates.cpg_ratio(), 10.2, 0.01);
    assert_near(infer(ContextMethod::Exact, &hmm, &data).bound, -46342.101, 0.001);
    assert_near(column_markov(&tree, &rates, &data).unwrap(), -46268.726, 0.001);
    let [trees, chains, mean_field] = VARIATIONAL.map(|method| infer(method, &hmm, &data).bound);
    assert_near(trees, -46403.704, 0.001);
    // These two have many local maxima. The references come from a uniform start, and ours are higher.
    assert!(chains > -46822.64 && mean_field > -46861.622);
    assert_near(chains, -46822.622, 0.001);
    assert_near(mean_field, -46859.762, 0.001);

    let with_gaps = io::read_alignment(shared("hmrc.fasta"), &Alphabet::dna()).unwrap().into();
    let by_phast = -189870.732;
    assert_near(column_markov(&tree, &rates, &with_gaps).unwrap(), by_phast, 0.01);
}

#[test]
#[ignore = "needs ../shared/data"]
fn mammals_lose_their_cpg_effect_when_the_columns_are_shuffled() {
    let alignment = io::read_alignment(shared("hmrc.fasta"), &Alphabet::dna()).unwrap();
    let ratio = |columns: &[usize]| {
        let data = AlignedBlocks::from(alignment.select_columns(columns).unwrap());
        ContextFit::default().run(&tree(MAMMALS), &data, no_progress).unwrap().rates.cpg_ratio()
    };
    let mut columns: Vec<_> = (0..alignment.columns()).collect();
    assert_near(ratio(&columns), 10.2, 1.0);
    columns.shuffle(&mut ChaCha8Rng::seed_from_u64(1));
    assert_near(ratio(&columns), 1.0, 0.15);
}
