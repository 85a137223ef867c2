//! The continuous-time process, and samples of the phylo-HMM.

use phylo::{ContextSimulation, History, PhyloHmm, SimulationError};
use seqalign_core::no_progress;

use crate::{assert_near, cpg, tree};

const BRANCH: &str = "(a:0.05);";

fn ends(history: &History) -> [&[u8]; 2] {
    [history.sequence(tree(BRANCH).root().id()).unwrap(), history.alignment().rows()[0].as_str()]
        .map(str::as_bytes)
}

/// The shares of C>T in a CpG and elsewhere, and then those of G>A.
fn changed_shares(history: &History) -> [f64; 4] {
    let ([parent, child], mut counts) = (ends(history), [[0.0; 2]; 4]);
    for (around, &end) in parent.windows(3).zip(&child[1..]) {
        let (kind, changed) = match around {
            [_, b'C', right] => (usize::from(*right != b'G'), b'T'),
            [left, b'G', _] => (2 + usize::from(*left != b'C'), b'A'),
            _ => continue,
        };
        counts[kind][usize::from(end == changed)] += 1.0;
    }
    counts.map(|[other, changed]| changed / (other + changed))
}

#[test]
fn the_process_speeds_up_both_decays_of_a_cpg_and_the_phylo_hmm_only_one() {
    let rates = cpg(10.0).with_frequencies([1.0; 16]).unwrap();
    let simulation = ContextSimulation::new(rates.clone(), 200_000).with_burn_in(0.0);
    let process = simulation.run(&tree(BRANCH), no_progress).unwrap();
    let sample =
        PhyloHmm::new(&tree(BRANCH), &rates).unwrap().sample(200_000, 1, no_progress).unwrap();
    let expected = [[0.24, 0.034, 0.24, 0.034], [0.032, 0.032, 0.29, 0.034]];
    for (history, expected) in [process, sample].iter().zip(expected) {
        for (found, expected) in changed_shares(history).into_iter().zip(expected) {
            assert_near(found, expected, 0.15 * expected);
        }
    }
}

#[test]
fn two_sites_follow_the_exponential_of_their_rate_matrix() {
    const RUNS: u64 = 20_000;
    let mut frequencies = [1e-30; 16];
    frequencies[6] = 1.0;
    let (rates, branch) = (cpg(10.0).with_frequencies(frequencies).unwrap(), tree("(a:0.4);"));
    let mut counts = [0.0; 16];
    for seed in 0..RUNS {
        let simulation = ContextSimulation::new(rates.clone(), 2).with_burn_in(0.0).with_seed(seed);
        let history = simulation.run(&branch, no_progress).unwrap();
        let cells = history.alignment().rows()[0].cells();
        counts[usize::from(4 * cells[0].code() + cells[1].code())] += 1.0;
    }
    let expected = rates.pair_chances(0.4).unwrap()[6].map(|chance| chance * RUNS as f64);
    let chi_square: f64 =
        counts.iter().zip(expected).map(|(n, mean)| (n - mean).powi(2) / mean).sum();
    // The 99.9% quantile with 15 degrees of freedom.
    assert!(chi_square < 37.7, "{chi_square}");
}

#[test]
fn lengths_that_are_missing_or_endless_are_refused() {
    let run = |newick| ContextSimulation::new(cpg(10.0), 10).run(&tree(newick), no_progress);
    assert!(matches!(run("(a,b:1);"), Err(SimulationError::BranchLength { .. })));
    assert!(matches!(run("(a:1e9,b:1);"), Err(SimulationError::OutOfRange { .. })));
}
