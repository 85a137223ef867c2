//! Sequences that evolve under a model.

use mutation_models::Model;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::MultipleAlignment;

fn draw(random: &mut ChaCha8Rng, chances: impl IntoIterator<Item = f64>) -> usize {
    let mut rest: f64 = random.random();
    let is_passed = |chance: &f64| {
        rest -= chance;
        rest >= 0.0
    };
    chances.into_iter().take_while(is_passed).count()
}

/// A first row, and for each branch of (earlier row, length) a row that descends from that one.
pub(crate) fn descendants(
    model: &Model,
    branches: &[(usize, f64)],
    columns: usize,
    seed: u64,
) -> MultipleAlignment {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let classes = model.rate_classes();
    let class_of: Vec<_> =
        (0..columns).map(|_| draw(random, classes.iter().map(|class| class.weight))).collect();
    let root = (0..columns).map(|_| draw(random, model.frequencies().iter().copied()));
    let mut states = vec![root.collect::<Vec<_>>()];
    for &(parent, length) in branches {
        // One more class holds the invariant sites.
        let rates = classes.iter().map(|class| class.rate).chain([0.0]);
        let steps: Vec<_> =
            rates.map(|rate| model.rate_matrix().at(rate * length).unwrap()).collect();
        let child = states[parent].iter().zip(&class_of).map(|(&from, &class)| {
            draw(random, steps[class].probabilities().row(from).iter().copied())
        });
        states.push(child.collect());
    }
    let symbols = model.alphabet().symbols().as_bytes();
    let text = |row: &Vec<usize>| row.iter().map(|&state| symbols[state]).collect::<Vec<_>>();
    crate::rows(model.alphabet(), &states.iter().map(text).collect::<Vec<_>>())
}

/// The rows of a binary tree whose branches are 0.05 to 0.25 long.
pub(crate) fn family(model: &Model, rows: usize, columns: usize, seed: u64) -> MultipleAlignment {
    let branch = |child: usize| (child / 2, 0.05 * (1 + child % 5) as f64);
    descendants(model, &(0..rows - 1).map(branch).collect::<Vec<_>>(), columns, seed)
}
