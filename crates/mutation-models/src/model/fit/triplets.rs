//! The composite likelihood of triplets of rows.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use rayon::prelude::*;
use seqalign_core::{Cell, MultipleAlignment};

use super::choice::choose;
use super::star::{self, Pattern};
use crate::Model;
use crate::distance::{Count, Tables};

/// For each leaf, the other two.
const OPPOSITE: [[usize; 2]; 3] = [[1, 2], [0, 2], [0, 1]];

pub(super) struct Sample {
    triplets: Vec<Triplet>,
    /// How many triplets a row is in, on average.
    reuse: f64,
}

/// The columns in which three rows all have an unambiguous letter.
struct Triplet {
    patterns: Vec<Pattern>,
    /// The counts of each [`OPPOSITE`] pair.
    pairs: [Vec<Count>; 3],
}

impl Sample {
    pub(super) fn of(alignment: &MultipleAlignment) -> Self {
        let (chosen, rows) = choose(alignment);
        let triplets: Vec<_> =
            chosen.into_par_iter().map(|rows| Triplet::of(alignment, rows)).collect();
        Self { reuse: (3.0 * triplets.len() as f64 / rows as f64).max(1.0), triplets }
    }

    /// Scaled as if each row were used once.
    pub(super) fn ln_likelihood(&self, model: &Model) -> f64 {
        let tables = Tables::new(model, model.alphabet().states());
        let each = self.triplets.par_iter().map(|triplet| triplet.ln_likelihood(model, &tables));
        each.collect::<Vec<_>>().iter().sum::<f64>() / self.reuse
    }
}

impl Triplet {
    fn of(alignment: &MultipleAlignment, rows: [usize; 3]) -> Self {
        let states = alignment.alphabet().states();
        let [a, b, c] = rows.map(|row| alignment.rows()[row].cells());
        // Gaps and ambiguity codes are counted under one further state, and then left out.
        let (side, state) = (states + 1, |cell: &Cell| usize::from(cell.code()).min(states));
        let mut counts = vec![0; side.pow(3)];
        for ((a, b), c) in a.iter().zip(b).zip(c) {
            counts[(state(a) * side + state(b)) * side + state(c)] += 1;
        }
        let patterns: Vec<Pattern> = (counts.into_iter().enumerate())
            .map(|(index, sites)| ([index / side / side, index / side % side, index % side], sites))
            .filter(|(pattern, sites)| *sites > 0 && !pattern.contains(&states))
            .collect();
        let pairs = OPPOSITE.map(|[a, b]| {
            let letters = |pattern: &[usize; 3]| (pattern[a] * states + pattern[b]) as u32;
            let pairs = totals(patterns.iter().map(|(pattern, sites)| (letters(pattern), *sites)));
            pairs.into_iter().map(|(letters, sites)| Count { letters, sites }).collect()
        });
        Self { patterns, pairs }
    }

    /// At the best branch lengths, starting from those that add up to the three distances.
    fn ln_likelihood(&self, model: &Model, tables: &Tables) -> f64 {
        let distances = self.pairs.each_ref().map(|counts| tables.estimate(counts).distance);
        let branches = Vector3::from_fn(|leaf, _| {
            let [a, b] = OPPOSITE[leaf];
            ((distances[a] + distances[b] - distances[leaf]) / 2.0).max(0.0)
        });
        star::best_ln_likelihood(model, &self.patterns, branches)
    }
}

fn totals<K: Ord>(counts: impl Iterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut totals = BTreeMap::new();
    counts.for_each(|(key, count)| *totals.entry(key).or_default() += count);
    totals.into_iter().collect()
}
