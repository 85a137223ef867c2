//! The sparse posteriors of a few pairs, one in each lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use seqalign_core::Letter;

use super::PairHmm;
use super::recurrence::Affine;
use super::rows::{CEILING, FLOOR, ROWS_BETWEEN_RESCALING, Rows};
use crate::posterior::{Entry, PathSum, SparsePosterior};
use crate::sweep::{Direction, MAX_LANES, Profile, Recurrence};
use crate::wide::{Wide, power_of_two};

pub(super) type Pair<'a> = (&'a [Letter], &'a [Letter]);

/// The weight beyond a sequence's end. It is too low to set a row's unit, and too high to underflow.
const PADDING_WEIGHT: f32 = 0.25;
/// In bits: what the floor adds to any posterior must be below a millionth.
const PRECISION: i64 = 24;

/// Buffers that serve one batch after another.
#[derive(Default)]
pub(super) struct Batch {
    weights: Vec<f32>,
    /// The backward tables, and then a forward row for each lane.
    table: Vec<f32>,
    backward_exponents: Vec<[i64; MAX_LANES]>,
    end_weights: Vec<Wide>,
}

/// The size of a batch, and where each lane's rows lie in its table.
#[derive(Clone, Copy)]
struct Shape {
    height: usize,
    width: usize,
    lanes: usize,
}

impl Shape {
    /// Each row is in the order of the sequence, and ends where the lane's does.
    #[inline(always)]
    fn backward_end(self, sweep_row: usize, lane: usize) -> usize {
        (sweep_row * self.lanes + lane + 1) * self.width
    }

    #[inline(always)]
    fn forward_start(self, lane: usize) -> usize {
        (self.height * self.lanes + lane + 1) * self.width
    }
}

/// One pair's result, as it grows.
struct Lane {
    total: Wide,
    /// The highest sum of the two sweeps' exponents at which the floor is harmless.
    safe_exponent: i64,
    is_safe: bool,
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Batch {
    /// `None` for a pair whose rows span more than `f32` can hold.
    pub(super) fn run(&mut self, hmm: &PairHmm, pairs: &[Pair]) -> Vec<Option<SparsePosterior>> {
        let mut found = Vec::with_capacity(pairs.len());
        dispatch!(Level::from(hmm.level), simd => self.run_in_lanes(simd, hmm, pairs, &mut found));
        found
    }

    #[inline(always)]
    fn run_in_lanes<S: Simd>(
        &mut self,
        simd: S,
        hmm: &PairHmm,
        pairs: &[Pair],
        found: &mut Vec<Option<SparsePosterior>>,
    ) {
        let recurrence = Affine::<f32>::new(hmm.gaps);
        // The same for any number of lanes, so that the same pairs are found to be unsafe.
        let width =
            pairs.iter().map(|(_, b)| b.len()).max().unwrap_or(0).next_multiple_of(MAX_LANES);
        for pairs in pairs.chunks(S::f32s::LEN) {
            let (shape, profiles) = self.prepare(hmm, pairs, width, S::f32s::LEN);
            // Idle lanes repeat the last pair.
            let weight_start = |lane: usize, row: usize, direction: Direction| {
                let lane = lane.min(pairs.len() - 1);
                let (a, b) = pairs[lane];
                let start = profiles[lane].start(a[direction.index(row.min(a.len() - 1), a.len())]);
                if direction == Direction::Forward { start } else { start + b.len() - shape.lanes }
            };
            let mut rows =
                Rows::new(simd, recurrence, Direction::Backward, &self.end_weights, shape.width);
            for row in 0..shape.height {
                let from = std::array::from_fn(|lane| weight_start(lane, row, Direction::Backward));
                let to = std::array::from_fn(|lane| shape.backward_end(row, lane) - shape.lanes);
                rows.advance((&self.weights, &from), (&mut self.table, &to));
                self.backward_exponents.push(rows.exponents);
            }
            let start_lane = |(lane, &pair)| self.start_lane(hmm, shape, lane, pair);
            let mut lanes: Vec<_> = pairs.iter().enumerate().map(start_lane).collect();

            let mut rows =
                Rows::new(simd, recurrence, Direction::Forward, &self.end_weights, shape.width);
            let to = std::array::from_fn(|lane| shape.forward_start(lane));
            for row in 0..shape.height {
                let from = std::array::from_fn(|lane| weight_start(lane, row, Direction::Forward));
                rows.advance((&self.weights, &from), (&mut self.table, &to));
                for (index, (lane, &(a, b))) in lanes.iter_mut().zip(pairs).enumerate() {
                    let Some(sweep_row) = a.len().checked_sub(row + 1) else { continue };
                    let after = shape.backward_end(sweep_row, index) - b.len();
                    let factors = [
                        &self.table[to[index]..],
                        &self.weights[from[index]..],
                        &self.table[after..],
                    ];
                    let exponent =
                        rows.exponents[index] + self.backward_exponents[sweep_row][index];
                    lane.add_row(simd, factors, b.len(), exponent, hmm.cutoff);
                }
            }
            found.extend(lanes.into_iter().zip(pairs).map(|(lane, (_, b))| lane.finish(b.len())));
        }
    }

    fn prepare(
        &mut self,
        hmm: &PairHmm,
        pairs: &[Pair],
        width: usize,
        lanes: usize,
    ) -> (Shape, Vec<Profile>) {
        let height = pairs.iter().map(|(a, _)| a.len()).max().unwrap_or(0);
        let shape = Shape { height, width, lanes };
        self.table.resize(shape.forward_start(lanes).max(self.table.len()), 0.0);
        self.backward_exponents.clear();
        if self.end_weights.len() <= height.max(width) {
            self.end_weights = hmm.gaps.end_weights().take(height.max(width) + 1).collect();
        }
        self.weights.clear();
        let recurrence = Affine::<f32>::new(hmm.gaps);
        let profile = |&pair: &Pair| {
            let padding = (width - pair.1.len(), PADDING_WEIGHT);
            Profile::append(
                &mut self.weights,
                &hmm.odds,
                |odds| recurrence.weight(odds),
                pair,
                padding,
            )
        };
        (shape, pairs.iter().map(profile).collect())
    }

    /// After the backward sweep, which gives the total: an end gap, a first pair, and the rest.
    fn start_lane(&self, hmm: &PairHmm, shape: Shape, lane: usize, (a, b): Pair) -> Lane {
        let recurrence = Affine::<f64>::new(hmm.gaps);
        let from_pair = |row: usize, column: usize| {
            let sweep_row = a.len() - 1 - row;
            let after = self.table[shape.backward_end(sweep_row, lane) - b.len() + column];
            let weight = recurrence.weight(hmm.odds.of(a[row], b[column]));
            let rest =
                Wide::new(f64::from(after) * weight, self.backward_exponents[sweep_row][lane]);
            self.end_weights[row + column] * rest
        };
        let first_row = (0..b.len()).map(|column| from_pair(0, column));
        let total: Wide = first_row.chain((1..a.len()).map(|row| from_pair(row, 0))).sum();

        let rows = ROWS_BETWEEN_RESCALING as f64;
        let growth =
            (rows * hmm.odds.largest().log2() - recurrence.kept_when_cut().log2()).ceil() as i64;
        let margin = growth + i64::from((a.len() * b.len()).ilog2()) + PRECISION;
        let mut starts = Vec::with_capacity(a.len() + 1);
        starts.push(0);
        Lane {
            total,
            safe_exponent: total.exponent - CEILING - FLOOR - margin,
            is_safe: CEILING + growth < f32::MAX_EXP as i64 - 4 && total.mantissa >= 1.0,
            starts,
            entries: Vec::with_capacity(4 * a.len()),
        }
    }
}

impl Lane {
    /// Adds the likely pairs of a row, from its forward values, weights and backward values.
    #[inline(always)]
    fn add_row<S: Simd>(
        &mut self,
        simd: S,
        factors: [&[f32]; 3],
        width: usize,
        exponent: i64,
        cutoff: f32,
    ) {
        self.is_safe &= exponent <= self.safe_exponent;
        if !self.is_safe {
            return;
        }
        let unit = power_of_two(exponent - self.total.exponent) / self.total.mantissa;
        // The bits of a float are nearly its logarithm, and adding them cannot underflow.
        let least_log = (f64::from(cutoff) / unit).to_bits() >> 31;
        let least_bits = least_log
            .saturating_sub(((1023 - 3 * 127) << 21) + (1 << 20))
            .min(u32::MAX.into()) as u32;
        let [before, weights, after] =
            factors.map(|values| &values[..width.next_multiple_of(S::f32s::LEN)]);
        let chunks = before.chunks_exact(S::f32s::LEN).zip(weights.chunks_exact(S::f32s::LEN));
        for (number, ((x, y), z)) in chunks.zip(after.chunks_exact(S::f32s::LEN)).enumerate() {
            let logs = (S::f32s::from_slice(simd, x).to_bits() >> 2)
                + (S::f32s::from_slice(simd, y).to_bits() >> 2)
                + (S::f32s::from_slice(simd, z).to_bits() >> 2);
            let mut candidates = logs.simd_ge(least_bits).to_bitmask();
            while candidates != 0 {
                let place = candidates.trailing_zeros() as usize;
                let product = f64::from(x[place]) * f64::from(y[place]) * f64::from(z[place]);
                let (column, probability) =
                    (number * S::f32s::LEN + place, (product * unit).min(1.0) as f32);
                if probability >= cutoff && column < width {
                    self.entries.push(Entry { column: column as u32, probability });
                }
                candidates &= candidates - 1;
            }
        }
        self.starts.push(self.entries.len() as u32);
    }

    fn finish(mut self, columns: usize) -> Option<SparsePosterior> {
        self.entries.shrink_to_fit();
        self.is_safe.then(|| SparsePosterior::new(columns, self.starts, self.entries))
    }
}
