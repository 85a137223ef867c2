//! The SH-like approximate likelihood-ratio test of a branch (Guindon and others, 2010).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::climber::Climber;
use super::nni::Quartet;
use super::topology::Port;
use crate::likelihood::lanes::LANES;
use crate::likelihood::patterns::Patterns;

/// A lead must beat chance by this much, so that ties give no support.
const MARGIN: f32 = 0.05;
const AT_ONCE: usize = 16;

/// How the two other pairings around a branch compare with the tree's own.
pub(super) struct Rivals {
    /// In log-likelihood, over the better of them.
    lead: f32,
    /// For each pattern, their log-likelihoods less the tree's.
    differences: Vec<[f32; 2]>,
}

impl Rivals {
    pub(super) fn is_tie(&self) -> bool {
        self.lead < MARGIN
    }
}

impl<const N: usize> Climber<'_, N> {
    pub(super) fn rivals(&mut self, port: Port) -> Rivals {
        self.move_to(port.node);
        let fitted = |mut quartet: Quartet<N>| {
            quartet.settle(0.1);
            (quartet.ln_likelihood, quartet.curve.by_pattern(quartet.middle))
        };
        let fits: Vec<_> = self.quartets(port).into_par_iter().map(fitted).collect();
        let difference = |rival: usize, pattern: usize| {
            (fits[rival].1[pattern / LANES].0[pattern % LANES]
                - fits[0].1[pattern / LANES].0[pattern % LANES]) as f32
        };
        let differences = (0..fits[0].1.len() * LANES)
            .map(|pattern| [difference(1, pattern), difference(2, pattern)])
            .collect();
        Rivals { lead: (fits[0].0 - fits[1].0.max(fits[2].0)) as f32, differences }
    }
}

/// For each branch, in how many resamplings of the columns chance gives the winner a smaller lead.
pub(super) fn supporting(
    branches: &[Rivals],
    patterns: &Patterns,
    replicates: u32,
    seed: u64,
    level: Level,
) -> Vec<u32> {
    let count = |first: u32| {
        let numbers = first..replicates.min(first.saturating_add(AT_ONCE as u32));
        // Drawn less observed, so that each pairing's sum is centred on zero.
        let mut surplus: Vec<_> = patterns
            .weights
            .iter()
            .flat_map(|weights| weights.0)
            .map(|weight| [-weight as f32; AT_ONCE])
            .collect();
        for (lane, number) in numbers.clone().enumerate() {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(number.into());
            for _ in 0..patterns.columns() {
                surplus[patterns.of_column[random.random_range(0..patterns.columns())] as usize]
                    [lane] += 1.0;
            }
        }
        let mut counts = Vec::with_capacity(branches.len());
        dispatch!(level, simd => {
            for rivals in branches {
                let zero = f32x16::splat(simd, 0.0);
                let (mut one, mut other) = (zero, zero);
                for (surplus, differences) in surplus.iter().zip(&rivals.differences) {
                    let surplus = f32x16::load_array_ref(simd, surplus);
                    (one, other) = (one + surplus * differences[0], other + surplus * differences[1]);
                }
                let (high, low) = (one.max(other), one.min(other));
                let chance_lead = high.max(zero) - low.max(high.min(zero));
                let wins = (chance_lead + MARGIN).simd_lt(rivals.lead).to_bitmask();
                counts.push((wins & ((1 << numbers.len()) - 1)).count_ones());
            }
        });
        counts
    };
    let add = |sums: Vec<u32>, counts: Vec<u32>| {
        sums.iter().zip(counts).map(|(sum, count)| sum + count).collect()
    };
    (0..replicates)
        .into_par_iter()
        .step_by(AT_ONCE)
        .map(count)
        .reduce(|| vec![0; branches.len()], add)
}
