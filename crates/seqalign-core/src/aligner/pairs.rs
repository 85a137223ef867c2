//! Numbered sets of pairs.

use std::ops::Range;

use crate::triangle::{pair_at, pair_count};

/// The pairs to align, numbered from 0 in the order of the results.
#[derive(Debug)]
pub struct Pairs<'a, A, B = A> {
    pub(super) a: &'a [A],
    pub(super) b: &'a [B],
    pub(super) order: Order,
    pub(super) range: Range<u64>,
}

impl<A, B> Clone for Pairs<'_, A, B> {
    fn clone(&self) -> Self {
        Self { range: self.range.clone(), ..*self }
    }
}

impl<'a, A> Pairs<'a, A> {
    /// Every unordered pair: (0, 1), (0, 2), ..., (1, 2), ...
    pub fn within(sequences: &'a [A]) -> Self {
        Self::new(sequences, sequences, true)
    }
}

impl<'a, A, B> Pairs<'a, A, B> {
    /// Each of `a` with each of `b`: (0, 0), (0, 1), ..., (1, 0), ...
    pub fn between(a: &'a [A], b: &'a [B]) -> Self {
        Self::new(a, b, false)
    }

    pub(super) fn new(a: &'a [A], b: &'a [B], triangle: bool) -> Self {
        let order = Order { rows: a.len(), columns: b.len(), triangle };
        Self { a, b, order, range: 0..order.row_start(a.len()) }
    }

    /// Only the pairs with these numbers, so that machines can share the work.
    #[must_use]
    pub fn with_range(self, numbers: Range<u64>) -> Self {
        let end = numbers.end.clamp(self.range.start, self.range.end);
        Self { range: numbers.start.clamp(self.range.start, end)..end, ..self }
    }

    /// How many pairs there are.
    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }
}

/// The numbering of pairs, row by row.
#[derive(Debug, Clone, Copy)]
pub(super) struct Order {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Whether only the pairs above the diagonal count.
    pub(super) triangle: bool,
}

impl Order {
    pub(super) fn first_column(self, row: usize) -> usize {
        if self.triangle { row + 1 } else { 0 }
    }

    /// The number of a row's first pair.
    pub(super) fn row_start(self, row: usize) -> u64 {
        match self.triangle {
            true => pair_count(self.rows) - pair_count(self.rows - row),
            false => row as u64 * self.columns as u64,
        }
    }

    /// The row and column of a pair that exists.
    pub(super) fn locate(self, number: u64) -> (usize, usize) {
        let columns = self.columns as u64;
        match self.triangle {
            true => pair_at(self.rows, number).expect("the pair exists"),
            false => ((number / columns) as usize, (number % columns) as usize),
        }
    }

    /// The pair after the given one.
    pub(super) fn after(self, (row, column): (usize, usize)) -> (usize, usize) {
        if column + 1 < self.columns {
            (row, column + 1)
        } else {
            (row + 1, self.first_column(row + 1))
        }
    }
}
