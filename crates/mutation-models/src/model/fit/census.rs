//! What can be counted in a whole alignment.

use seqalign_core::MultipleAlignment;

use crate::scores::{members, share, state_sets};

/// A state that never occurs gets this frequency, so that the model can still reach it.
const LEAST_FREQUENCY: f64 = 1e-4;

#[derive(Debug, Clone)]
pub(super) struct Census {
    /// They sum to 1, but for those raised to the least frequency.
    pub(super) frequencies: Vec<f64>,
    /// The share of columns in which one state fits every row.
    pub(super) constant_share: f64,
}

impl Census {
    pub(super) fn of(alignment: &MultipleAlignment) -> Self {
        let sets = state_sets(alignment.alphabet());
        let mut counts = vec![0_u64; sets.len()];
        let mut common_states = vec![u64::MAX; alignment.columns()];
        for row in alignment.rows() {
            for (cell, common) in row.cells().iter().zip(&mut common_states) {
                if let Some(letter) = cell.letter() {
                    counts[letter.index()] += 1;
                    *common &= sets[letter.index()];
                }
            }
        }
        let constant = common_states.iter().filter(|&&common| common != 0).count();
        Self {
            frequencies: frequencies(alignment.alphabet().states(), &sets, &counts),
            constant_share: constant as f64 / alignment.columns().max(1) as f64,
        }
    }
}

/// Shares each ambiguity code among its states, in proportion to their frequencies, until these settle.
fn frequencies(states: usize, sets: &[u64], counts: &[u64]) -> Vec<f64> {
    let informative =
        || sets.iter().zip(counts).filter(|(set, _)| (set.count_ones() as usize) < states);
    let total = informative().map(|(_, count)| count).sum::<u64>().max(1) as f64;
    (0..100).fold(vec![1.0; states], |frequencies, _| {
        let mut shared = vec![0.0; states];
        for (&set, &count) in informative() {
            for state in members(set) {
                shared[state] += count as f64 * frequencies[state] / share(&frequencies, set);
            }
        }
        shared.iter().map(|count| (count / total).max(LEAST_FREQUENCY)).collect()
    })
}
