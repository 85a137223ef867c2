//! The kernel: a tile, a strip of rows at a time.
//!
//! Each row of a strip runs one column behind the row above, so a step's cells do not depend on
//! each other. Neighbouring rows lie in different vectors, so a step shifts lanes only once.

use fearless_simd::prelude::*;

use super::real::Scales;
use super::{
    Cell, Direction, Edges, MAX_LANES, Real, Recurrence, Vector, load_columns, store_columns,
};

/// Enough independent work to hide the latency of a step.
pub(crate) const VECTORS: usize = 4;
/// The most rows in a strip.
pub(crate) const STRIP: usize = VECTORS * MAX_LANES;
/// How far a strip reads and writes beyond the ends of a row.
pub(super) const OVERHANG: usize = STRIP + MAX_LANES;

/// The weights of a tile: for each row, where its first column lies among `values`.
#[derive(Clone, Copy)]
pub(crate) struct Weights<'a, T> {
    pub(super) values: &'a [T],
    pub(super) starts: &'a [usize],
    pub(super) width: usize,
    pub(super) needs_care: bool,
}

impl<'a, T> Weights<'a, T> {
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &'a [T] {
        &self.values[self.starts[row]..][..self.width]
    }
}

/// For each cell of a tile, the first value of the diagonal neighbour that a sweep came from.
#[derive(Default)]
pub(crate) struct Table<T: Real> {
    values: Vec<T>,
    exponents: Vec<T::Exponent>,
    width: usize,
}

impl<T: Real> Table<T> {
    fn reshape(&mut self, height: usize, width: usize) {
        self.width = width;
        // One row more takes what the idle lanes of the last strip write.
        let size = self.start(height + 1).max(self.values.len());
        self.values.resize(size, T::default());
        self.exponents.resize(size, T::Exponent::default());
    }

    #[inline(always)]
    fn start(&self, row: usize) -> usize {
        row * (self.width + OVERHANG) + OVERHANG
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> (&[T], &[T::Exponent]) {
        let cells = self.start(row)..self.start(row) + self.width;
        (&self.values[cells.clone()], &self.exponents[cells])
    }
}

/// Carries `edges` across a tile, and fills the table if there is one.
#[inline(always)]
pub(super) fn sweep<S: Simd, R: Recurrence<N>, const N: usize, const IS_CAREFUL: bool>(
    simd: S,
    recurrence: R,
    weights: Weights<R::Real>,
    direction: Direction,
    edges: &mut Edges<R::Real, N>,
    mut table: Option<&mut Table<R::Real>>,
) {
    let (height, width) = (weights.starts.len(), weights.width);
    if let Some(table) = &mut table {
        table.reshape(height, width);
    }
    let Edges { row: top, column: left } = edges;
    left.corner = top.cells[width - 1];
    let strip_height = VECTORS * Vector::<R::Real, S>::LEN;
    for (number, left) in left.cells.chunks_mut(strip_height).enumerate() {
        let mut places = Places { weights: [0; STRIP], table: [0; STRIP] };
        for place in 0..strip_height {
            let row = direction.index(number * strip_height + place.min(left.len() - 1), height);
            let kept = if place < left.len() { row } else { height };
            let first = match direction {
                Direction::Forward => place.wrapping_neg(),
                Direction::Backward => (width + place).wrapping_sub(Vector::<R::Real, S>::LEN),
            };
            places.weights[place] = weights.starts[row].wrapping_add(first);
            places.table[place] =
                table.as_ref().map_or(0, |table| table.start(kept).wrapping_add(first));
        }
        let corner = std::mem::replace(&mut top.corner, left[left.len() - 1]);
        let mut strip = Strip::new(simd, recurrence, corner, left);
        strip.run::<IS_CAREFUL>(
            weights.values,
            &places,
            direction,
            &mut top.cells,
            table.as_deref_mut(),
        );
        strip.leave(left);
    }
}

/// Where each row of a strip reads and writes in its first steps.
struct Places {
    weights: [usize; STRIP],
    table: [usize; STRIP],
}

/// Values for as many steps as there are lanes.
type Block<V> = [[V; MAX_LANES]; VECTORS];

struct Strip<S: Simd, R: Recurrence<N>, const N: usize> {
    simd: S,
    recurrence: R,
    last_row: usize,
    /// The column that each row comes to first: minus its number.
    lags: [Vector<R::Real, S>; VECTORS],
    states: [[Vector<R::Real, S>; N]; VECTORS],
    diagonals: [Vector<R::Real, S>; VECTORS],
    scales: <R::Real as Real>::Scales<S>,
}

impl<S: Simd, T: Real, R: Recurrence<N, Real = T>, const N: usize> Strip<S, R, N> {
    const LANES: usize = Vector::<T, S>::LEN;

    #[inline(always)]
    fn new(simd: S, recurrence: R, corner: Cell<T, N>, left: &[Cell<T, N>]) -> Self {
        let (zero, last_row) = (Vector::<T, S>::splat(simd, T::default()), left.len() - 1);
        let (mut lags, mut states) = ([zero; VECTORS], [[zero; N]; VECTORS]);
        for row in 0..VECTORS * Self::LANES {
            lags[row % VECTORS].as_mut_slice()[row / VECTORS] = T::from_f64(-(row as f64));
            for (values, value) in
                states[row % VECTORS].iter_mut().zip(left[row.min(last_row)].state)
            {
                values.as_mut_slice()[row / VECTORS] = value;
            }
        }
        let mut scales = T::Scales::new(simd, |row| left[row.min(last_row)].exponent);
        let mut diagonals = [zero; VECTORS];
        scales.renormalise(&mut states, &mut diagonals);
        diagonals[0].as_mut_slice()[0] = scales.admit(corner.state[0], corner.exponent);
        Self { simd, recurrence, last_row, lags, states, diagonals, scales }
    }

    /// Replaces `top` by the strip's last row.
    #[inline(always)]
    fn run<const IS_CAREFUL: bool>(
        &mut self,
        weights: &[T],
        places: &Places,
        direction: Direction,
        top: &mut [Cell<T, N>],
        mut table: Option<&mut Table<T>>,
    ) {
        let (zero, width) = (Vector::<T, S>::splat(self.simd, T::default()), top.len());
        let mut block: Block<_> = [[zero; MAX_LANES]; VECTORS];
        let mut last_rows = [[zero; N]; MAX_LANES];
        for first in (0..width + self.last_row).step_by(Self::LANES) {
            let shift = if direction == Direction::Forward { first } else { first.wrapping_neg() };
            for (vector, columns) in block.iter_mut().enumerate() {
                let start = |lane| shift.wrapping_add(places.weights[lane * VECTORS + vector]);
                load_columns(self.simd, weights, start, columns);
            }
            let mut entering = [[T::default(); N]; MAX_LANES];
            for (state, cell) in entering[..Self::LANES].iter_mut().zip(&top[first.min(width)..]) {
                for (value, &own) in state.iter_mut().zip(&cell.state) {
                    *value = self.scales.admit(own, cell.exponent);
                }
            }
            if first >= self.last_row && first + Self::LANES <= width {
                self.advance::<IS_CAREFUL>(&entering, &mut block, &mut last_rows, direction, None);
            } else {
                self.advance::<IS_CAREFUL>(
                    &entering,
                    &mut block,
                    &mut last_rows,
                    direction,
                    Some((first, width)),
                );
            }
            for (step, states) in (first..).zip(&last_rows[..Self::LANES]) {
                if let Some(cell) = top.get_mut(step.wrapping_sub(self.last_row)) {
                    *cell = self.cell(states, self.last_row);
                }
            }
            if let Some(table) = &mut table {
                self.record(&block, table, |row| shift.wrapping_add(places.table[row]));
            }
            self.scales.renormalise(&mut self.states, &mut self.diagonals);
        }
    }

    /// Takes a step for each lane, and swaps the block's weights for the diagonal neighbours.
    ///
    /// Near an end of the strip, `ends` has the first step and the width. Rows that are then outside
    /// the tile stand still.
    #[inline(always)]
    fn advance<const IS_CAREFUL: bool>(
        &mut self,
        entering: &[[T; N]; MAX_LANES],
        block: &mut Block<Vector<T, S>>,
        last_rows: &mut [[Vector<T, S>; N]; MAX_LANES],
        direction: Direction,
        ends: Option<(usize, usize)>,
    ) {
        let (mut states, mut diagonals) = (self.states, self.diagonals);
        for step in 0..Self::LANES {
            let slot = direction.index(step, Self::LANES);
            let mut above = states[VECTORS - 1];
            for (values, &value) in above.iter_mut().zip(&entering[step]) {
                *values = values.shift_elements_right::<1>(value);
            }
            for vector in 0..VECTORS {
                for values in &mut above {
                    *values = self.scales.descend(vector, *values);
                }
                let (left, diagonal) = (states[vector], diagonals[vector]);
                let weight = std::mem::replace(&mut block[vector][slot], diagonal);
                let mut new = self.recurrence.cell::<S, IS_CAREFUL>(weight, diagonal, above, left);
                if let Some((first, width)) = ends {
                    let column = self.lags[vector] + T::from_f64((first + step) as f64);
                    let inside =
                        column.simd_ge(T::default()) & column.simd_lt(T::from_f64(width as f64));
                    for (new, old) in new.iter_mut().zip(left) {
                        *new = inside.select(*new, old);
                    }
                }
                if vector == self.last_row % VECTORS {
                    last_rows[step] = new;
                }
                (states[vector], diagonals[vector], above) = (new, above[0], left);
            }
        }
        (self.states, self.diagonals) = (states, diagonals);
    }

    #[inline(always)]
    fn record(
        &self,
        block: &Block<Vector<T, S>>,
        table: &mut Table<T>,
        start: impl Fn(usize) -> usize,
    ) {
        for (vector, columns) in block.iter().enumerate() {
            store_columns(&mut table.values, |lane| start(lane * VECTORS + vector), columns);
        }
        if size_of::<T::Exponent>() > 0 {
            for row in 0..=self.last_row {
                table.exponents[start(row)..][..Self::LANES].fill(self.scales.exponent(row));
            }
        }
    }

    #[inline(always)]
    fn cell(&self, states: &[Vector<T, S>; N], row: usize) -> Cell<T, N> {
        let mut state = [T::default(); N];
        for (value, values) in state.iter_mut().zip(states) {
            *value = values.as_slice()[row / VECTORS];
        }
        Cell { state, exponent: self.scales.exponent(row) }
    }

    /// Writes the last column.
    #[inline(always)]
    fn leave(&self, column: &mut [Cell<T, N>]) {
        for (row, cell) in column.iter_mut().enumerate() {
            *cell = self.cell(&self.states[row % VECTORS], row);
        }
    }
}
