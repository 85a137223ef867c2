//! The distances of all pairs of rows.

use std::ops::{ControlFlow, Range};

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use seqalign_core::triangle::{pair_count, pairs_from};
use seqalign_core::{MultipleAlignment, Shard};

use super::counting::Counter;
use super::{
    DistanceError, Estimate, MAX_DISTANCE, MAX_PAIRS, Tables, check_alignment, check_has_letters,
};
use crate::Model;

/// About how many columns a thread compares in one task.
const TASK_COLUMNS: usize = 1 << 19;
/// What it costs to maximise a pair's likelihood, in columns.
const PAIR_OVERHEAD: usize = 1000;
/// The tasks of each thread between two reports of progress.
const ROUND_TASKS: usize = 64;

/// The distances of the pairs (0, 1), (0, 2), ..., (1, 2), ... of an alignment's rows.
///
/// Each is what [`Model::pair`] gives with the earlier row as the ancestor, to the bit, for any number
/// of threads and any instruction set. A model keeps its tables, so reuse it for the next alignment.
#[derive(Debug, Clone)]
#[must_use]
pub struct AllPairs<'a> {
    model: &'a Model,
    alignment: &'a MultipleAlignment,
    numbers: Range<u64>,
    keeps_variances: bool,
    allows_empty_rows: bool,
    level: Level,
}

/// What [`AllPairs`] found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Distances {
    /// The number of rows in the alignment.
    pub rows: usize,
    /// The number of the first pair: zero, unless a range was taken.
    pub first_pair: u64,
    /// [`Estimate::distance`] for each pair.
    pub distances: Vec<f64>,
    /// [`Estimate::variance`] for each pair, if asked for.
    pub variances: Option<Vec<f32>>,
}

impl Distances {
    /// The two rows of each distance.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        pairs_from(self.rows, self.first_pair).take(self.distances.len())
    }

    /// The pairs that are saturated or share no site. Their distance is [`MAX_DISTANCE`].
    pub fn saturated(&self) -> impl Iterator<Item = (usize, usize)> {
        let pairs = self.pairs().zip(&self.distances);
        pairs.filter_map(|(pair, &distance)| (distance >= MAX_DISTANCE).then_some(pair))
    }
}

impl<'a> AllPairs<'a> {
    /// Every pair, without variances. The result takes 8 bytes a pair.
    pub fn new(model: &'a Model, alignment: &'a MultipleAlignment) -> Self {
        Self {
            model,
            alignment,
            numbers: 0..pair_count(alignment.rows().len()),
            keeps_variances: false,
            allows_empty_rows: false,
            level: Level::new(),
        }
    }

    /// Only the pairs with these numbers, so that machines can share the work.
    pub fn with_range(self, numbers: Range<u64>) -> Self {
        let end = numbers.end.min(self.numbers.end);
        Self { numbers: numbers.start.max(self.numbers.start).min(end)..end, ..self }
    }

    /// Only one machine's part of the pairs.
    pub fn with_shard(self, shard: Shard) -> Self {
        let (first, part) = (self.numbers.start, shard.of(self.numbers.end - self.numbers.start));
        Self { numbers: first + part.start..first + part.end, ..self }
    }

    /// Whether to keep the variances too, in 4 more bytes a pair.
    pub fn with_variances(self, keeps_variances: bool) -> Self {
        Self { keeps_variances, ..self }
    }

    /// Whether a row without letters counts as saturated, and not as an error. Resampling can make one.
    pub fn with_empty_rows(self, allows_empty_rows: bool) -> Self {
        Self { allows_empty_rows, ..self }
    }

    /// Computes on the caller's rayon pool. `progress` hears of pairs, and can cancel.
    pub fn run(
        &self,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Distances, DistanceError> {
        // Not generic, so that the kernels compile here, with this crate's optimisation.
        self.compute(&mut progress)
    }

    fn compute(
        &self,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Distances, DistanceError> {
        let rows = self.alignment.rows();
        check_alignment(self.model, self.alignment)?;
        if !self.allows_empty_rows {
            rows.iter().try_for_each(check_has_letters)?;
        }
        let Range { start: first_pair, end } = self.numbers;
        let total = end - first_pair;
        let mut distances = reserve(total)?;
        let mut variances = self.keeps_variances.then(|| reserve(total)).transpose()?;

        let (counter, tables) = (Counter::new(self.model.alphabet(), rows), self.model.tables());
        let task_pairs = TASK_COLUMNS.div_ceil(self.alignment.columns() + PAIR_OVERHEAD);
        let round_pairs = task_pairs * ROUND_TASKS * rayon::current_num_threads();
        let mut round = Vec::new();
        for start in self.numbers.clone().step_by(round_pairs) {
            round.resize((end - start).min(round_pairs as u64) as usize, Estimate::SATURATED);
            round.par_chunks_mut(task_pairs).enumerate().for_each(|(task, estimates)| {
                let pairs = pairs_from(rows.len(), start + (task * task_pairs) as u64);
                dispatch!(self.level, simd => estimate(simd, &counter, tables, pairs, estimates));
            });
            distances.extend(round.iter().map(|estimate| estimate.distance));
            if let Some(variances) = &mut variances {
                variances.extend(round.iter().map(|estimate| estimate.variance as f32));
            }
            if progress(distances.len() as u64, total).is_break() {
                return Err(DistanceError::Cancelled);
            }
        }
        Ok(Distances { rows: rows.len(), first_pair, distances, variances })
    }
}

#[simd]
fn estimate<S: Simd>(
    simd: S,
    counter: &Counter,
    tables: &Tables,
    pairs: impl Iterator<Item = (usize, usize)>,
    estimates: &mut [Estimate],
) {
    let mut counts = Vec::new();
    for (estimate, pair) in estimates.iter_mut().zip(pairs) {
        counter.count(simd, pair, &mut counts);
        *estimate = tables.estimate(&counts);
    }
}

fn reserve<T>(pairs: u64) -> Result<Vec<T>, DistanceError> {
    let mut values = Vec::new();
    let fits = pairs <= MAX_PAIRS && values.try_reserve_exact(pairs as usize).is_ok();
    fits.then_some(values).ok_or(DistanceError::TooManyPairs(pairs))
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};
    use seqalign_core::{SimdLevel, no_progress};

    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for model in ["K80{3}+G4{0.5}", "WAG+I{0.1}"].map(|text| text.parse::<Model>().unwrap()) {
            let symbols = format!("{}-", model.alphabet().symbols()).into_bytes();
            let mut symbol = |column: usize| {
                symbols[if random.random_bool(0.7) {
                    column % 4
                } else {
                    random.random_range(0..symbols.len())
                }]
            };
            let rows =
                (0..8).map(|row| (row.to_string(), Vec::from_iter((0..700).map(&mut symbol))));
            let alignment = MultipleAlignment::new(model.alphabet(), rows).unwrap();
            let pairs = AllPairs::new(&model, &alignment).with_variances(true);
            let expected = pairs.run(no_progress).unwrap();
            assert_eq!(expected.saturated().count(), 0);
            for level in SimdLevel::supported().into_iter().map(Level::from) {
                assert_eq!(AllPairs { level, ..pairs.clone() }.run(no_progress).unwrap(), expected);
            }
        }
    }
}
