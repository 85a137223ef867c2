//! Fits on a fixed topology.

use std::ops::ControlFlow;

use phylo::{
    Dirichlet, Lengths, LikelihoodError, TableEstimate, TableFit, Tree, TreeLikelihood,
    usual_models,
};
use proptest::prelude::*;
use seqalign_core::{Alphabet, MultipleAlignment, no_progress};

use crate::inputs::{GTR, UNREST, cases, model, simulated, tiny_case};

fn without_lengths(tree: &Tree) -> Tree {
    let mut bare = tree.clone();
    tree.preorder().for_each(|node| bare.set_length(node.id(), None).unwrap());
    bare
}

#[test]
fn long_alignments_give_back_their_lengths_and_model() {
    for (text, open) in [(GTR, "GTR+FO+I+G3"), ("LG+G4{0.7}", "LG+G4"), (UNREST, UNREST)] {
        let ((tree, alignment), truth) =
            (simulated(text, 16, if text.len() < 20 { 4000 } else { 30_000 }, 2), model(text));
        let tree = if truth.rate_matrix().is_reversible() { tree.unrooted() } else { tree };
        let fitted = TreeLikelihood::new(&without_lengths(&tree), &alignment)
            .unwrap()
            .fit(&open.parse().unwrap(), Lengths::Fitted, no_progress)
            .unwrap();
        let gain = fitted.ln_likelihood
            - TreeLikelihood::new(&tree, &alignment).unwrap().ln_likelihood(&truth).unwrap();
        assert!(gain > 0.0 && gain < fitted.parameters as f64, "{text}: {gain}");
        assert!(
            (fitted.model.rate_matrix().rates() - truth.rate_matrix().rates()).amax() < 0.05,
            "{}",
            fitted.model
        );
        assert!(
            (fitted.model.gamma_shape().unwrap() - truth.gamma_shape().unwrap()).abs() < 0.15,
            "{}",
            fitted.model
        );
        for (found, true_node) in fitted.tree.leaves().zip(tree.leaves()) {
            assert!(
                (found.length().unwrap() - true_node.length().unwrap()).abs()
                    < 0.01 + 0.15 * true_node.length().unwrap()
            );
        }
    }
}

/// This holds only if the gradient by each value of the model is right.
#[test]
fn no_value_of_a_fitted_model_can_be_bettered() {
    let (tree, alignment) = simulated(GTR, 10, 1500, 3);
    for lengths in [Lengths::Fixed, Lengths::Fitted] {
        let fitted = TreeLikelihood::new(&tree, &alignment)
            .unwrap()
            .fit(&"GTR+FO+I+G3".parse().unwrap(), lengths, no_progress)
            .unwrap();
        assert_eq!(fitted.tree == tree, lengths == Lengths::Fixed);
        let (likelihood, text) =
            (TreeLikelihood::new(&fitted.tree, &alignment).unwrap(), fitted.model.to_string());
        let values: Vec<_> =
            text.split(['{', '}', ',']).filter(|part| part.parse::<f64>().is_ok()).collect();
        assert_eq!(values.len(), 11);
        for (value, factor) in values.iter().flat_map(|value| [(value, 0.97), (value, 1.03)]) {
            let moved =
                text.replacen(value, &(value.parse::<f64>().unwrap() * factor).to_string(), 1);
            assert!(
                likelihood.ln_likelihood(&model(&moved)).unwrap() < fitted.ln_likelihood + 0.005,
                "{moved}"
            );
        }
    }
}

#[test]
fn a_pair_has_its_known_distance_and_twins_have_none() {
    let rows = [("a", "ACGTACGTAC"), ("twin", "ACGTACGTAC"), ("b", "ACGTACGGGG")];
    let (tree, alignment) =
        ("(a,twin,b);".parse().unwrap(), MultipleAlignment::new(&Alphabet::dna(), rows).unwrap());
    let likelihood = TreeLikelihood::new(&tree, &alignment).unwrap();
    let fitted = likelihood.fit(&"JC".parse().unwrap(), Lengths::Fitted, no_progress).unwrap();
    let lengths: Vec<_> = fitted.tree.leaves().map(|leaf| leaf.length().unwrap()).collect();
    assert!(
        lengths[..2] == [0.0, 0.0] && (lengths[2] + 0.75 * 0.6_f64.ln()).abs() < 0.005,
        "{lengths:?}"
    );
    let cancelled =
        likelihood.fit(&"JC".parse().unwrap(), Lengths::Fitted, |_, _| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(LikelihoodError::Cancelled)));
}

#[test]
fn bic_chooses_the_model_that_made_the_data() {
    for (text, expected) in
        [("K80{5}", "K80"), ("HKY{4}+F{0.4,0.1,0.2,0.3}+G4{0.4}", "HKY+F+G4"), ("WAG", "WAG")]
    {
        let (tree, alignment) = simulated(text, 8, if text == "WAG" { 500 } else { 3000 }, 4);
        let ranking = TreeLikelihood::new(&tree, &alignment)
            .unwrap()
            .choose_model(&usual_models(alignment.alphabet()), no_progress)
            .unwrap();
        assert_eq!(ranking[0].0.to_string(), expected);
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn em_never_lowers_its_objective((tree, alignment, model) in tiny_case(), stay in 1.0..9.0, change in 1.0..2.0) {
        let prior = Dirichlet { stay, change };
        for estimate in [TableEstimate::MaximumLikelihood, TableEstimate::MaximumPosterior(prior), TableEstimate::PosteriorMean(prior)] {
            let options = TableFit::default().with_estimate(estimate).with_tolerance(f64::NEG_INFINITY).with_most_rounds(25);
            let found = TreeLikelihood::new(&tree, &alignment)?.fit_tables(&model, options, no_progress)?;
            prop_assert!(found.objectives.len() == 26 && found.objectives.is_sorted_by(|before, after| *after >= before - 1e-9), "{:?}", found.objectives);
            prop_assert!(found.branches.iter().all(|(_, table)| table.row_iter().all(|row| (row.sum() - 1.0).abs() < 1e-12)));
        }
    }
}

/// With one node, every state is seen, and the three estimates have closed forms.
#[test]
fn em_gives_the_proportions_of_what_is_seen() {
    let alignment = MultipleAlignment::new(&Alphabet::dna(), [("a", "AAAAACGT")]).unwrap();
    let (tree, prior) = ("a;".parse().unwrap(), Dirichlet { stay: 3.0, change: 3.0 });
    let likelihood = TreeLikelihood::new(&tree, &alignment).unwrap();
    let root = |estimate| {
        likelihood
            .fit_tables(&model("JC"), TableFit::default().with_estimate(estimate), no_progress)
            .map(|found| found.root[0])
    };
    let estimates = [
        TableEstimate::MaximumLikelihood,
        TableEstimate::MaximumPosterior(prior),
        TableEstimate::PosteriorMean(prior),
    ];
    for (estimate, expected) in estimates.into_iter().zip([5.0 / 8.0, 7.0 / 16.0, 8.0 / 20.0]) {
        assert!((root(estimate).unwrap() - expected).abs() < 1e-12);
    }
    assert!(matches!(
        root(TableEstimate::MaximumPosterior(Dirichlet { stay: 3.0, change: 0.5 })),
        Err(LikelihoodError::BadPrior)
    ));
}

#[test]
fn em_recovers_the_tables_of_a_process_that_is_not_reversible() {
    let text = UNREST.trim_end_matches("+G2{0.8}");
    let tree: Tree = "(a:0.2,b:0.3,c:0.1);".parse().unwrap();
    let alignment = phylo::Simulation::new(model(text), 60_000).run(&tree, no_progress).unwrap();
    let found = TreeLikelihood::new(&tree, &alignment)
        .unwrap()
        .fit_tables(&model("JC"), TableFit::default(), no_progress)
        .unwrap();
    for (node, table) in found.branches {
        let truth = model(text).at(tree.node(node).unwrap().length().unwrap()).unwrap();
        assert!((table - truth.probabilities()).amax() < 0.02);
    }
}

#[test]
fn a_fit_does_not_depend_on_the_lengths_that_it_starts_from() {
    let mut tree = phylo::random_tree(30, 0.003, 3).unwrap();
    let simulation = phylo::Simulation::new(model("K80{4}+G4{0.5}"), 1000);
    let alignment = simulation.run(&tree, no_progress).unwrap();
    let fit = |tree: &phylo::Tree| {
        let likelihood = TreeLikelihood::new(tree, &alignment).unwrap();
        likelihood
            .fit(&"GTR+G4".parse().unwrap(), Lengths::Fitted, no_progress)
            .unwrap()
            .ln_likelihood
    };
    let (expected, nodes) = (fit(&tree), tree.preorder().map(|node| node.id()).collect::<Vec<_>>());
    for length in [0.0, 1e-4, 0.05, 0.3, 0.5, 0.9, 50.0] {
        nodes.iter().for_each(|&node| tree.set_length(node, Some(length)).unwrap());
        assert!((fit(&tree) - expected).abs() < 0.1, "{length}: {} for {expected}", fit(&tree));
    }
}

/// From a bare topology, the nearest maximum has lengths 3.7 times too long, with every column in the next class.
#[test]
fn a_large_tree_gets_its_true_size() {
    let truth = phylo::random_tree(400, 0.02, 1).unwrap();
    let simulation =
        phylo::Simulation::new(model("GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.15,0.35}+G4{0.5}"), 600);
    let (alignment, mut bare) = (simulation.run(&truth, no_progress).unwrap(), truth.clone());
    truth.preorder().for_each(|node| bare.set_length(node.id(), None).unwrap());
    let likelihood = TreeLikelihood::new(&bare, &alignment).unwrap();
    let fitted = likelihood.fit(&"GTR+G4".parse().unwrap(), Lengths::Fitted, no_progress).unwrap();
    let size = |tree: &phylo::Tree| tree.preorder().filter_map(|node| node.length()).sum::<f64>();
    assert!((size(&fitted.tree) / size(&truth) - 1.0).abs() < 0.1, "{}", size(&fitted.tree));
}

/// The right hill is the lower one until the lengths have their own proportions on it.
#[test]
fn a_short_alignment_of_many_rows_is_fitted_as_well_as_from_its_true_lengths() {
    let truth = phylo::random_tree(500, 0.2, 3).unwrap();
    let simulation = phylo::Simulation::new(model("JC+G16{1.5}"), 40).with_seed(3);
    let alignment = simulation.run(&truth, no_progress).unwrap();
    let [bare, informed] = [without_lengths(&truth), truth].map(|start| {
        let likelihood = TreeLikelihood::new(&start, &alignment).unwrap();
        let fitted = likelihood.fit(&"JC+G4".parse().unwrap(), Lengths::Fitted, no_progress);
        fitted.unwrap().ln_likelihood
    });
    assert!((bare - informed).abs() < 0.5, "{bare} and {informed}");
}
