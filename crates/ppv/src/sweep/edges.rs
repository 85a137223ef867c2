//! What enters a tile, and what leaves it.

use std::ops::Range;

use super::Real;
use crate::wide::Wide;

#[derive(Clone, Copy)]
pub(crate) struct Cell<T: Real, const N: usize> {
    pub(crate) state: [T; N],
    pub(crate) exponent: T::Exponent,
}

impl<const N: usize> Cell<f64, N> {
    /// A cell on the border of the table, where all values but the first are zero.
    pub(crate) fn bordering(value: Wide) -> Self {
        let mut state = [0.0; N];
        state[0] = value.mantissa;
        Self { state, exponent: value.exponent }
    }

    pub(crate) fn value(&self, index: usize) -> Wide {
        Wide::new(self.state[index], self.exponent)
    }
}

/// The cells beside one side of a tile, in the order of the sweep.
#[derive(Clone)]
pub(crate) struct Edge<T: Real, const N: usize> {
    /// The cell before the first.
    pub(crate) corner: Cell<T, N>,
    /// Left empty if all are masked, so that masked tiles cost nothing.
    pub(crate) cells: Vec<Cell<T, N>>,
}

/// Before a sweep, the edges at which it starts. Afterwards, those opposite.
#[derive(Clone)]
pub(crate) struct Edges<T: Real, const N: usize> {
    pub(crate) row: Edge<T, N>,
    pub(crate) column: Edge<T, N>,
}

impl<const N: usize> Edge<f64, N> {
    /// From the corner's value and those that follow it.
    pub(crate) fn bordering(values: impl Iterator<Item = Wide>, length: usize) -> Self {
        let mut cells = values.map(Cell::bordering);
        let corner = cells.next().expect("a border has a corner");
        Self { corner, cells: cells.take(length).collect() }
    }
}

impl<T: Real, const N: usize> Edge<T, N> {
    pub(crate) fn masked(corner: Cell<T, N>) -> Self {
        Self { corner, cells: Vec::new() }
    }

    /// The corner, and then the cells.
    pub(crate) fn points(&self) -> impl DoubleEndedIterator<Item = &Cell<T, N>> {
        [&self.corner].into_iter().chain(&self.cells)
    }

    pub(crate) fn last(&self) -> &Cell<T, N> {
        self.cells.last().unwrap_or(&self.corner)
    }

    pub(super) fn part(&self, places: Range<usize>, masked: Cell<T, N>) -> Self {
        let corner = match places.start.checked_sub(1) {
            None => self.corner,
            Some(before) => self.cells.get(before).copied().unwrap_or(masked),
        };
        Self { corner, cells: self.cells.get(places).unwrap_or_default().to_vec() }
    }

    /// The reverse of cutting into [`part`](Self::part)s.
    pub(super) fn joined(parts: &[Self], places: &[Range<usize>], masked: Cell<T, N>) -> Self {
        let mut whole = Self::masked(parts[0].corner);
        if parts.iter().any(|part| !part.cells.is_empty()) {
            whole.cells.reserve_exact(places.last().map_or(0, |last| last.end));
            for (part, places) in parts.iter().zip(places) {
                whole.cells.extend(&part.cells);
                whole.cells.resize(places.end, masked);
            }
        }
        whole
    }
}
