//! A condensed matrix that fills in any order while its size is still unknown.

use std::collections::HashMap;

use seqalign_core::Decimal;
use seqalign_core::triangle::{pair_count, pair_index, row_range};

use super::TableError;

/// No text parses to this value.
const UNSET: Decimal = Decimal::from_millionths(i64::MIN);

/// The matrix grows only once there is a waiting score for this many of its cells. That bounds
/// both its size and the work of regrowing it by the length of the input.
const CELLS_PER_WAITING_SCORE: u64 = 64;

/// The scores of pairs `a < b`.
#[derive(Default)]
pub(super) struct Pairs {
    /// The condensed matrix of the first `covered` items.
    cells: Vec<Decimal>,
    covered: usize,
    /// The pairs that lie outside the matrix.
    waiting: HashMap<(usize, usize), Decimal>,
    known: u64,
}

impl Pairs {
    pub(super) fn get(&self, (a, b): (usize, usize)) -> Option<Decimal> {
        if b < self.covered {
            Some(self.cells[pair_index(self.covered, a, b)]).filter(|&score| score != UNSET)
        } else {
            self.waiting.get(&(a, b)).copied()
        }
    }

    /// Records a pair that had no score yet. `items` is the number of items met so far.
    pub(super) fn insert(
        &mut self,
        (a, b): (usize, usize),
        score: Decimal,
        items: usize,
    ) -> Result<(), TableError> {
        self.known += 1;
        if b < self.covered {
            self.cells[pair_index(self.covered, a, b)] = score;
            return Ok(());
        }
        self.waiting.insert((a, b), score);
        if self.waiting.len() as u64 * CELLS_PER_WAITING_SCORE >= pair_count(items) {
            self.cover(items)?;
        }
        Ok(())
    }

    pub(super) fn missing_count(&self, items: usize) -> u64 {
        pair_count(items) - self.known
    }

    /// The search passes only known pairs, so it takes no longer than reading them did.
    pub(super) fn first_missing(&self, items: usize) -> Option<(usize, usize)> {
        let mut pairs = (0..items).flat_map(|a| (a + 1..items).map(move |b| (a, b)));
        pairs.find(|&pair| self.get(pair).is_none())
    }

    pub(super) fn into_condensed(mut self, items: usize) -> Result<Vec<Decimal>, TableError> {
        self.cover(items)?;
        Ok(self.cells)
    }

    /// Widens the matrix in place, and moves the waiting scores into it.
    fn cover(&mut self, items: usize) -> Result<(), TableError> {
        let size = usize::try_from(pair_count(items)).unwrap_or(usize::MAX);
        let extra = size - self.cells.len();
        self.cells.try_reserve_exact(extra).map_err(|_| TableError::OutOfMemory(items))?;
        self.cells.resize(size, UNSET);
        for item in (0..self.covered).rev() {
            let (old, new) = (row_range(self.covered, item), row_range(items, item));
            self.cells.copy_within(old.clone(), new.start);
            self.cells[new][old.len()..].fill(UNSET);
        }
        self.covered = items;
        for ((a, b), score) in std::mem::take(&mut self.waiting) {
            self.cells[pair_index(items, a, b)] = score;
        }
        Ok(())
    }
}
