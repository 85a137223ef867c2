//! The simulator against what its process implies. Counts must lie within four standard errors.

use std::collections::HashMap;

use mutation_models::Model;
use phylo::{IndelLengths, Indels, Simulation, Tree, random_tree};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seqalign_core::{MultipleAlignment, no_progress};

fn simulate(
    model: &str,
    length: usize,
    indels: Option<Indels>,
    tree: &str,
    seed: u64,
) -> MultipleAlignment {
    let simulation =
        Simulation::new(model.parse().unwrap(), length).with_indels(indels).with_seed(seed);
    simulation.run(&tree.parse().unwrap(), no_progress).unwrap()
}

fn assert_binomial(count: usize, trials: usize, chance: f64) {
    let (mean, variance) = (trials as f64 * chance, trials as f64 * chance * (1.0 - chance));
    assert!((count as f64 - mean).abs() <= 4.0 * variance.sqrt(), "{count} against {mean}");
}

#[test]
fn columns_come_as_often_as_the_model_says() {
    // Three leaves, so that a site must keep its rate on every branch.
    let (text, sites) = ("HKY{4}+F{0.4,0.1,0.2,0.3}+I{0.2}+G4{0.5}", 200_000);
    let truth = simulate(text, sites, None, "(a:0.1,b:0.4,(c:0.3):0.5);", 1);
    let mut counts = HashMap::new();
    for column in 0..sites {
        let states: Vec<_> =
            truth.rows().iter().map(|row| usize::from(row.cells()[column].code())).collect();
        *counts.entry(states).or_insert(0) += 1;
    }
    let model: Model = text.parse().unwrap();
    for pattern in (0..64).map(|code| vec![code % 4, code / 4 % 4, code / 16]) {
        let given = |root: usize, rate: f64| -> f64 {
            let branch = |(length, &to): (f64, &usize)| {
                model.rate_matrix().at(length * rate).unwrap().probabilities()[(root, to)]
            };
            model.frequencies()[root]
                * [0.1, 0.4, 0.8].into_iter().zip(&pattern).map(branch).product::<f64>()
        };
        let classes =
            model.rate_classes().iter().map(|class| (class.rate, class.weight)).chain([(0.0, 0.2)]);
        let chance = classes
            .map(|(rate, weight)| weight * (0..4).map(|root| given(root, rate)).sum::<f64>())
            .sum();
        assert_binomial(counts.get(&pattern).copied().unwrap_or(0), sites, chance);
    }
}

#[test]
fn every_site_is_deleted_equally_fast() {
    let indels = Indels {
        insertion_rate: 0.0,
        deletion_rate: 0.1,
        lengths: IndelLengths::Geometric { mean: 4.0 },
    };
    let leaves: String = (0..4000).map(|leaf| format!(",t{leaf}:1")).collect();
    let truth = simulate("JC", 30, Some(indels), &format!("(root:0{leaves});"), 1);
    for column in [0, 15, 29] {
        let kept =
            truth.rows()[1..].iter().filter(|row| row.cells()[column].letter().is_some()).count();
        assert_binomial(kept, 4000, (-0.1_f64 * 4.0).exp());
    }
}

#[test]
fn insertions_have_their_rate_and_their_lengths() {
    let lengths = IndelLengths::Zipf { exponent: 2.0, longest: 3 };
    let indels = Indels { insertion_rate: 0.002, deletion_rate: 0.0, lengths };
    let truth = simulate("JC", 1_000_000, Some(indels), "(ancestor:0,child:1);", 1);
    let gaps: Vec<_> = truth.rows()[0]
        .as_str()
        .split(char::is_alphabetic)
        .map(str::len)
        .filter(|&k| k > 0)
        .collect();
    assert_binomial(gaps.len(), 1_000_001, 1.0 - (-0.002_f64).exp());
    for (length, chance) in [(1, 36.0 / 49.0), (2, 9.0 / 49.0), (3, 4.0 / 49.0)] {
        assert_binomial(gaps.iter().filter(|&&k| k == length).count(), gaps.len(), chance);
    }
}

#[test]
fn random_trees_have_yule_shapes() {
    let tree = random_tree(9000, 0.1, 1).unwrap();
    let cherries = tree
        .preorder()
        .filter(|node| !node.is_leaf() && node.children().all(|child| child.is_leaf()))
        .count();
    // McKenzie and Steel: the mean is n / 3 and the variance 2n / 45.
    assert!((cherries as f64 - 3000.0).abs() < 4.0 * 20.0, "{cherries}");
    let mean = tree.preorder().filter_map(|node| node.length()).sum::<f64>() / 17_998.0;
    assert!((mean - 0.1).abs() < 4.0 * 0.1 / 17_998_f64.sqrt());
    assert_eq!(random_tree(1, 0.1, 1).unwrap().to_newick(), b"t1;");
}

#[test]
fn faults_are_refused() {
    let refusal = |length, rate, tree: &str| {
        let indels = Some(Indels {
            insertion_rate: rate,
            deletion_rate: 0.0,
            lengths: IndelLengths::Geometric { mean: 2.0 },
        });
        let simulation = Simulation::new("JC".parse().unwrap(), length).with_indels(indels);
        simulation.run(&tree.parse::<Tree>().unwrap(), no_progress).unwrap_err().to_string()
    };
    assert!(refusal(9, 0.0, "(a:1,(b:1,c:1));").contains("leaf \"b\" has no length"));
    assert!(refusal(9, 0.0, "(a:1,b:-1);").contains("leaf \"b\""));
    assert!(refusal(9, 0.0, "(a:1,a:1);").contains("two rows are named \"a\""));
    assert!(refusal(9, f64::NAN, "(a:1,b:1);").contains("insertion rate"));
    assert!(refusal(9, 1.0, "(a:1,b:1e9);").contains("number of indels"));
    assert!(refusal(usize::MAX, 0.0, "(a:1,b:1);").contains("past the limit"));
    assert_eq!(refusal(9, 0.0, "(a:1,b:1e300);"), "the distance is 1e300, which is out of range");
    assert_eq!(
        random_tree(3, 1e300, 1).unwrap_err().to_string(),
        "the mean branch length must be from 0 to 1000, not 1e300"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_alignment_is_true(leaves in 1_usize..12, length in 0_usize..80, seed: u64) {
        // Nearly nothing is substituted, so a column with two letters would be a wrong homology.
        let indels = Some(Indels { insertion_rate: 100.0, deletion_rate: 100.0, lengths: IndelLengths::Geometric { mean: 3.0 } });
        let simulation = Simulation::new("LG+G4{1}".parse().unwrap(), length).with_indels(indels).with_seed(seed);
        let tree = random_tree(leaves, 3e-4, seed).unwrap();
        let truth = simulation.run(&tree, no_progress).unwrap();
        prop_assert_eq!(&truth, &simulation.run(&tree, no_progress).unwrap());
        let mut changed = 0;
        for column in 0..truth.columns() {
            let mut letters: Vec<_> = truth.rows().iter().filter_map(|row| row.cells()[column].letter()).collect();
            letters.dedup();
            prop_assert!(!letters.is_empty());
            changed += usize::from(letters.len() > 1);
        }
        prop_assert!(changed <= 4, "{changed} of {} columns", truth.columns());
    }
}
