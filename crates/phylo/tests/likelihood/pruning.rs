//! The up-down pass.

use mutation_models::nalgebra::{DMatrix, DVector};
use mutation_models::{Model, RateClass};
use phylo::{
    IndelLengths, Indels, LikelihoodError, Node, NodeId, Simulation, Tree, TreeLikelihood,
    random_tree,
};
use proptest::prelude::*;
use seqalign_core::{Alphabet, MultipleAlignment, SimdLevel, no_progress};

use crate::inputs::{GTR, UNREST, cases, in_threads, model, simulated, tiny_case};

/// Each state of every node, by the node's index, with its chance together with a column.
fn histories(
    tree: &Tree,
    alignment: &MultipleAlignment,
    model: &Model,
    column: usize,
) -> Vec<(Vec<usize>, f64)> {
    let states = model.frequencies().len();
    let allowed = |node: Node| {
        let row =
            alignment.rows().iter().find(|row| node.is_leaf() && Some(row.name()) == node.name());
        let set = row
            .and_then(|row| row.cells()[column].letter())
            .map_or(u64::MAX, |letter| model.alphabet().state_set(letter));
        (0..states).filter(move |state| set >> state & 1 == 1)
    };
    let invariant = RateClass { rate: 0.0, weight: model.invariant_share() };
    let mut all = Vec::new();
    for class in model.rate_classes().iter().chain([&invariant]) {
        let mut partial = vec![(vec![0; tree.node_count()], class.weight)];
        for node in tree.preorder() {
            let table = model.rate_matrix().at(class.rate * node.length().unwrap_or(0.0)).unwrap();
            let extend = |(history, weight): (Vec<usize>, f64)| {
                let from = node.parent().map(|parent| history[parent.id().index()]);
                let chances = allowed(node).map(|state| {
                    (
                        state,
                        from.map_or(model.frequencies()[state], |from| {
                            table.probabilities()[(from, state)]
                        }),
                    )
                });
                let with = |(state, chance): (usize, f64)| {
                    let mut history = history.clone();
                    history[node.id().index()] = state;
                    (history, weight * chance)
                };
                chances.filter(|&(_, chance)| chance * weight > 0.0).map(with).collect::<Vec<_>>()
            };
            partial = partial.into_iter().flat_map(extend).collect();
        }
        all.extend(partial);
    }
    all
}

/// The chance of a column's letters below a node, given each of its states.
fn pruned(
    node: Node,
    alignment: &MultipleAlignment,
    column: usize,
    table: &impl Fn(Node) -> DMatrix<f64>,
) -> DVector<f64> {
    let alphabet = alignment.alphabet();
    let row = alignment.rows().iter().find(|row| Some(row.name()) == node.name());
    let letter = row.and_then(|row| row.cells()[column].letter());
    let set = letter.map_or(u64::MAX, |letter| alphabet.state_set(letter));
    let own = DVector::from_fn(alphabet.states(), |state, _| (set >> state & 1) as f64);
    node.children().fold(own, |all, child| {
        all.component_mul(&(table(child) * pruned(child, alignment, column, table)))
    })
}

fn ln_likelihood(tree: &Tree, alignment: &MultipleAlignment, model: &Model) -> f64 {
    TreeLikelihood::new(tree, alignment).unwrap().ln_likelihood(model).unwrap()
}

fn slope_by_differences(
    (tree, node): (&Tree, NodeId),
    alignment: &MultipleAlignment,
    model: &Model,
) -> f64 {
    let at = |step: f64| {
        let mut moved = tree.clone();
        moved
            .set_length(node, tree.node(node).unwrap().length().map(|length| length + step))
            .unwrap();
        ln_likelihood(&moved, alignment, model)
    };
    (4.0 * at(1e-6) - at(2e-6) - 3.0 * at(0.0)) / 2e-6
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn every_level_agrees_with_a_sum_over_all_states((tree, alignment, model) in tiny_case()) {
        let unknown = |column: usize| alignment.rows().iter().filter(|row| "X-".contains(&row.as_str()[column..=column])).count();
        let states = model.frequencies().len();
        prop_assume!(states == 4 || (0..alignment.columns()).all(|column| unknown(column) <= 1));
        let columns: Vec<_> = (0..alignment.columns()).map(|column| histories(&tree, &alignment, &model, column)).collect();
        let total = |column: usize| columns[column].iter().map(|history| history.1).sum::<f64>();
        let chance = |column: usize, holds: &dyn Fn(&[usize]) -> bool| columns[column].iter().filter(|history| holds(&history.0)).map(|history| history.1).sum::<f64>() / total(column);
        let likelihood = TreeLikelihood::new(&tree, &alignment)?;
        let (ancestors, counts) = (likelihood.ancestors(&model)?, likelihood.branch_counts(&model)?);
        for (node, column) in tree.preorder().flat_map(|node| (0..columns.len()).map(move |column| (node, column))) {
            prop_assert_eq!(ancestors.posterior(node.id(), column).is_none(), node.is_leaf());
            for (state, found) in ancestors.posterior(node.id(), column).unwrap_or_default().iter().enumerate() {
                prop_assert!((found - chance(column, &|history| history[node.id().index()] == state)).abs() < 1e-10);
            }
        }
        for branch in &counts {
            let (child, parent) = (branch.node.index(), tree.node(branch.node).unwrap().parent().unwrap().id().index());
            let mut expected = DMatrix::zeros(states, states);
            for (column, histories) in columns.iter().enumerate() {
                let total = total(column);
                histories.iter().for_each(|(history, weight)| expected[(history[parent], history[child])] += weight / total);
            }
            prop_assert!((&branch.ends - expected).amax() < 1e-10);
        }
        for level in SimdLevel::supported() {
            let likelihood = likelihood.clone().with_simd_level(level);
            for (column, found) in likelihood.by_column(&model)?.into_iter().enumerate() {
                prop_assert!((found - total(column).ln()).abs() < 1e-11, "{level}");
            }
            let other_counts = likelihood.branch_counts(&model)?;
            prop_assert!(other_counts.iter().zip(&counts).all(|(one, other)| (&one.substitutions - &other.substitutions).amax() < 1e-9));
        }
    }

    #[test]
    fn gradients_match_finite_differences((tree, alignment, model) in tiny_case()) {
        for (node, slope) in TreeLikelihood::new(&tree, &alignment)?.length_gradient(&model)? {
            let expected = slope_by_differences((&tree, node), &alignment, &model);
            prop_assert!((slope - expected).abs() < 1e-5 * (1.0 + expected.abs()), "{slope}, not {expected}");
        }
    }

    /// Cutting a branch into short ones, on each of which the ends show nearly every change.
    #[test]
    fn substitutions_are_the_changes_along_the_way((_, alignment, model) in tiny_case()) {
        const STEPS: usize = 400;
        let pair = MultipleAlignment::new(alignment.alphabet(), alignment.rows()[..2].iter().map(|row| (row.name().clone(), row.as_str())))?;
        let whole: Tree = "(a:0.2,b:0.1);".parse()?;
        let step = 0.2 / STEPS as f64;
        let cut: Tree = format!("({}a:{step}{},b:0.1);", "(".repeat(STEPS - 1), format!("):{step}").repeat(STEPS - 1)).parse()?;
        let found = &TreeLikelihood::new(&whole, &pair)?.branch_counts(&model)?[0].substitutions;
        let mut expected: DMatrix<f64> = TreeLikelihood::new(&cut, &pair)?.branch_counts(&model)?[..STEPS].iter().map(|branch| &branch.ends).sum();
        expected.fill_diagonal(0.0);
        prop_assert!((found - &expected).amax() < 0.02 * expected.amax(), "{found} and {expected}");
    }
}

/// The passes skip what has no letter.
#[test]
fn an_alignment_of_mostly_gaps_agrees_with_plain_pruning() {
    for (seed, text) in (1..).zip([UNREST, "WAG+G2{0.5}"]) {
        let (model, tree) = (model(text), random_tree(16, 0.2, seed).unwrap());
        let lengths = IndelLengths::Geometric { mean: 6.0 };
        let indels = Indels { insertion_rate: 0.15, deletion_rate: 0.1, lengths };
        let simulation = Simulation::new(model.clone(), 40).with_indels(indels).with_seed(seed);
        let alignment = simulation.run(&tree, no_progress).unwrap();
        assert!(alignment.columns() > 120);

        let mut expected = vec![0.0; alignment.columns()];
        for class in model.rate_classes() {
            let table = |node: Node| {
                let chances = model.rate_matrix().at(class.rate * node.length().unwrap()).unwrap();
                chances.probabilities().clone()
            };
            for (column, sum) in expected.iter_mut().enumerate() {
                let below = pruned(tree.root(), &alignment, column, &table);
                *sum += class.weight * below.dot(&DVector::from_column_slice(model.frequencies()));
            }
        }
        for level in SimdLevel::supported() {
            let likelihood = TreeLikelihood::new(&tree, &alignment).unwrap().with_simd_level(level);
            for (found, expected) in likelihood.by_column(&model).unwrap().iter().zip(&expected) {
                assert!((found - expected.ln()).abs() < 1e-11, "{text} at {level}");
            }
            for (node, slope) in likelihood.length_gradient(&model).unwrap() {
                let expected = slope_by_differences((&tree, node), &alignment, &model);
                assert!(
                    (slope - expected).abs() < 1e-5 * (1.0 + expected.abs()),
                    "{text} at {level}"
                );
            }
        }
    }
}

#[test]
fn neither_the_root_nor_the_threads_matter() {
    for text in [GTR, "LG+G4{0.7}"] {
        let ((tree, alignment), model) = (simulated(text, 12, 900, 1), model(text));
        let expected = ln_likelihood(&tree, &alignment, &model);
        for name in alignment.names() {
            assert!(
                (ln_likelihood(&tree.rooted_on_outgroup(&[name]).unwrap(), &alignment, &model)
                    - expected)
                    .abs()
                    < 1e-8
            );
        }
        let likelihood = TreeLikelihood::new(&tree, &alignment).unwrap();
        let [one, many] = [1, 3]
            .map(|threads| in_threads(threads, || likelihood.length_gradient(&model).unwrap()));
        assert_eq!(one, many);
    }
}

/// The leaves' letters come in runs, so that whatever wins in the end first falls far behind.
#[test]
fn ten_thousand_leaves_do_not_underflow() {
    const LEAVES: usize = 10_000;
    let text = |leaf: usize| {
        format!(
            "{}{}A",
            if leaf < 3000 { 'C' } else { 'A' },
            ['A', 'C', 'G', 'T'][if leaf < 600 { leaf % 4 } else { 0 }]
        )
    };
    let alignment = MultipleAlignment::new(
        &Alphabet::dna(),
        (0..LEAVES).map(|leaf| (leaf.to_string(), text(leaf))),
    )
    .unwrap();
    let caterpillar = |inner: f64| -> Tree {
        let joins: String = (1..LEAVES).map(|leaf| format!(",{leaf}:0.1):{inner}")).collect();
        format!("{}0:0.1{joins};", "(".repeat(LEAVES - 1)).parse().unwrap()
    };
    let (jc, stay) = (model("JC"), 0.25 + 0.75 * (-0.4_f64 / 3.0).exp());
    let star = TreeLikelihood::new(&caterpillar(0.0), &alignment).unwrap().by_column(&jc).unwrap();
    assert!(
        (star[0] - (0.25_f64.ln() + 7000.0 * stay.ln() + 3000.0 * ((1.0 - stay) / 3.0).ln())).abs()
            < 1e-7
    );

    let tree = caterpillar(0.1);
    let likelihood = TreeLikelihood::new(&tree, &alignment).unwrap();
    let mixed = model("JC+I{0.3}+G4{0.3}");
    let in_class = |class: &RateClass| {
        let mut scaled = tree.clone();
        tree.preorder()
            .for_each(|node| scaled.set_length(node.id(), Some(0.1 * class.rate)).unwrap());
        TreeLikelihood::new(&scaled, &alignment).unwrap().by_column(&jc).unwrap()[1]
            + class.weight.ln()
    };
    let expected = mixed.rate_classes().iter().map(in_class).fold(f64::NEG_INFINITY, f64::max);
    assert!(
        (likelihood.by_column(&mixed).unwrap()[1] - expected).abs() < 1e-6 && expected < -1000.0
    );
    assert_eq!(
        likelihood.ancestors(&mixed).unwrap().sequence(tree.root().id()).unwrap().as_str(),
        "AAA"
    );
    assert!(likelihood.length_gradient(&mixed).unwrap().iter().all(|(_, slope)| slope.is_finite()));
}

#[test]
fn of_equally_likely_ancestral_letters_the_first_is_written() {
    let rows = [("a", "TGT-"), ("b", "GAC-"), ("c", "C-A-")];
    let alignment = MultipleAlignment::new(&Alphabet::dna(), rows).unwrap();
    for length in [0.01, 0.07, 0.3, 0.9] {
        let tree: Tree = format!("(a:{length},b:{length},c:{length});").parse().unwrap();
        let ancestors =
            TreeLikelihood::new(&tree, &alignment).unwrap().ancestors(&model("JC+G4{0.5}"));
        assert_eq!(ancestors.unwrap().sequence(tree.root().id()).unwrap().as_str(), "CAAA");
    }
}

#[test]
fn trees_that_do_not_fit_are_refused() {
    let alignment =
        MultipleAlignment::new(&Alphabet::dna(), [("a", "AC"), ("b", "AG"), ("c", "AG")]).unwrap();
    let refusal = |newick: &str, text| {
        TreeLikelihood::new(&newick.parse().unwrap(), &alignment)
            .and_then(|likelihood| likelihood.ln_likelihood(&model(text)))
            .unwrap_err()
    };
    assert!(matches!(refusal("(a:0,b:0,c:1);", "JC"), LikelihoodError::Impossible(1)));
    assert!(matches!(refusal("(a:1,b:1,c:1);", "LG"), LikelihoodError::WrongAlphabet { .. }));
    assert!(refusal("(a:1,b:1,x:1);", "JC").to_string().contains(r#"the alignment lacks "x""#));
    assert!(refusal("(a:1,b,c:1);", "JC").to_string().contains(r#"above "b" has no length"#));
    assert!(
        refusal("((a:1,b:1):-1,c:1);", "JC")
            .to_string()
            .contains(r#"ancestor of "a" and "b" has the negative"#)
    );

    let lone = MultipleAlignment::new(&Alphabet::dna(), [("a", "ACN")]).unwrap();
    assert!(
        (ln_likelihood(&"a;".parse().unwrap(), &lone, &model("JC")) - 2.0 * 0.25_f64.ln()).abs()
            < 1e-14
    );
}
