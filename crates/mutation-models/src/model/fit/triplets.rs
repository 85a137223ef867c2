//! The composite likelihood of triplets of rows.

use std::collections::BTreeMap;

use nalgebra::Vector3;
use rayon::prelude::*;
use seqalign_core::MultipleAlignment;

use super::star::{self, Pattern};
use crate::Model;
use crate::distance::{Count, Tables};

const MAX_TRIPLETS: usize = 128;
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
        let rows = alignment.rows().len();
        let triplets: Vec<_> =
            choose(rows).into_par_iter().map(|rows| Triplet::of(alignment, rows)).collect();
        Self { reuse: (3.0 * triplets.len() as f64 / rows as f64).max(1.0), triplets }
    }

    /// Scaled as if each row were used once.
    pub(super) fn ln_likelihood(&self, model: &Model) -> f64 {
        let tables = Tables::new(model, model.alphabet().states());
        let each = self.triplets.par_iter().map(|triplet| triplet.ln_likelihood(model, &tables));
        each.collect::<Vec<_>>().iter().sum::<f64>() / self.reuse
    }
}

/// All triplets if they are few, and else an even spread.
fn choose(rows: usize) -> Vec<[usize; 3]> {
    if rows < 3 {
        // A row taken twice is at distance zero from itself, which leaves a pair's likelihood.
        return vec![[0, rows - 1, rows - 1]];
    }
    let ending_in = |c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c]));
    let all: Vec<_> = (0..rows).flat_map(ending_in).take(MAX_TRIPLETS + 1).collect();
    if all.len() <= MAX_TRIPLETS {
        return all;
    }
    // The multiples of unrelated irrationals fill a cube evenly.
    let point = |n: u32| [2.0, 3.0, 5.0].map(|x: f64| (f64::from(n) * x.sqrt()).fract());
    let spread = (1..).map(|n| point(n).map(|share| (share * rows as f64) as usize));
    spread.filter(|[a, b, c]| a != b && a != c && b != c).take(MAX_TRIPLETS).collect()
}

impl Triplet {
    fn of(alignment: &MultipleAlignment, rows: [usize; 3]) -> Self {
        let states = alignment.alphabet().states();
        let cells = rows.map(|row| alignment.rows()[row].cells());
        let columns = (0..alignment.columns()).map(|i| cells.map(|row| usize::from(row[i].code())));
        let complete = columns.filter(|pattern| pattern.iter().all(|&code| code < states));
        let patterns = totals(complete.map(|pattern| (pattern, 1)));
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
