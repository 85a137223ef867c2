//! The rows of many tables at once, with a pair in each lane.
//!
//! A row is `f32` in a unit of its own. What is too small for that unit is raised to a floor, which
//! keeps subnormal numbers out; the batch checks afterwards that this cannot have mattered.

use fearless_simd::prelude::*;

use super::recurrence::{Affine, HANDED_DOWN, STATES};
use crate::sweep::{Direction, MAX_LANES, Recurrence, load_columns, store_columns};
use crate::wide::{Wide, exponent_of, power_of_two};

/// The exponents of a row's largest value and of its floor, just after rescaling.
pub(super) const CEILING: i64 = 80;
pub(super) const FLOOR: i64 = -96;
pub(super) const ROWS_BETWEEN_RESCALING: usize = 4;

pub(super) struct Rows<'a, S: Simd> {
    simd: S,
    recurrence: Affine<f32>,
    direction: Direction,
    end_weights: &'a [Wide],
    /// The last row done, from its first column.
    cells: Vec<[S::f32s; HANDED_DOWN]>,
    done: usize,
    /// The unit of each lane.
    pub(super) exponents: [i64; MAX_LANES],
}

impl<'a, S: Simd> Rows<'a, S> {
    const LANES: usize = S::f32s::LEN;

    #[inline(always)]
    pub(super) fn new(
        simd: S,
        recurrence: Affine<f32>,
        direction: Direction,
        end_weights: &'a [Wide],
        width: usize,
    ) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        let mut cells = vec![[zero; HANDED_DOWN]; width];
        for (cell, weight) in cells.iter_mut().zip(&end_weights[1..]) {
            cell[0] = S::f32s::splat(simd, at_least_floor(weight.in_units_of(-CEILING)));
        }
        let exponents = [-CEILING; MAX_LANES];
        Self { simd, recurrence, direction, end_weights, cells, done: 0, exponents }
    }

    /// Does a row, and writes each cell's diagonal neighbour to `table`, in the units of `exponents`.
    ///
    /// The starts are where each lane has the first columns of the sweep.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        (weights, weight_starts): (&[f32], &[usize; MAX_LANES]),
        (table, table_starts): (&mut [f32], &[usize; MAX_LANES]),
    ) {
        if self.done % ROWS_BETWEEN_RESCALING == ROWS_BETWEEN_RESCALING - 1 {
            self.rescale();
        }
        let (recurrence, direction) = (self.recurrence, self.direction);
        let zero = S::f32s::splat(self.simd, 0.0);
        let (mut diagonal, mut left, mut block) =
            (self.border(), [zero; STATES], [zero; MAX_LANES]);
        for (number, cells) in self.cells.chunks_exact_mut(Self::LANES).enumerate() {
            let first = number * Self::LANES;
            let shift = if direction == Direction::Forward { first } else { first.wrapping_neg() };
            let start = |lane: usize| weight_starts[lane].wrapping_add(shift);
            load_columns(self.simd, weights, start, &mut block);
            for (step, cell) in cells.iter_mut().enumerate() {
                let slot = &mut block[direction.index(step, Self::LANES)];
                let above = [cell[0], cell[1], cell[2], zero, zero, zero];
                left = recurrence.cell::<S, false>(*slot, diagonal, above, left);
                (*slot, diagonal, *cell) = (diagonal, cell[0], [left[0], left[1], left[2]]);
            }
            store_columns(table, |lane| table_starts[lane].wrapping_add(shift), &block);
        }
        self.done += 1;
    }

    /// The cell before the first column.
    #[inline(always)]
    fn border(&self) -> S::f32s {
        let mut border = S::f32s::splat(self.simd, 0.0);
        for (value, &exponent) in border.as_mut_slice().iter_mut().zip(&self.exponents) {
            *value = at_least_floor(self.end_weights[self.done].in_units_of(exponent));
        }
        border
    }

    #[inline(always)]
    fn rescale(&mut self) {
        let mut largest = self.border();
        for cell in &self.cells {
            largest = largest.max(cell[0]);
        }
        let mut factors = largest;
        for (value, exponent) in factors.as_mut_slice().iter_mut().zip(&mut self.exponents) {
            let excess = (exponent_of((*value).into()) - CEILING).clamp(-126, 126);
            (*value, *exponent) = (power_of_two(-excess) as f32, *exponent + excess);
        }
        let floor = S::f32s::splat(self.simd, at_least_floor(0.0));
        for value in self.cells.as_flattened_mut() {
            *value = (*value * factors).max(floor);
        }
    }
}

#[inline(always)]
fn at_least_floor(value: f64) -> f32 {
    value.max(power_of_two(FLOOR)) as f32
}
