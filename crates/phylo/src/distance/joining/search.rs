//! Finds the best pair without reading most rows.
//!
//! The criterion of the slots `a < b` is `distance - offsets[b] - offsets[a]`. Each row keeps a
//! lower bound, and is read only when that bound says that it could hold the best pair.

use fearless_simd::dispatch;

use super::triangle::Triangle;
use crate::distance::scan::{first_difference_within, least_difference};

/// The offset of an empty slot, which makes its criteria infinite.
pub(super) const EMPTY: f64 = f64::NEG_INFINITY;

pub(super) struct Search {
    pub(super) offsets: Vec<f64>,
    /// For each row, at most the least `distance - offsets[b]`.
    floors: Vec<f64>,
}

impl Search {
    pub(super) fn new(triangle: &Triangle, offsets: Vec<f64>) -> Self {
        let mut search = Self { floors: vec![0.0; offsets.len()], offsets };
        for row in 0..triangle.slots() {
            search.read_row(triangle, row);
        }
        search
    }

    /// The first pair that ties with the best. `tolerance` says how close a tie with a value is.
    pub(super) fn best_pair(
        &mut self,
        triangle: &Triangle,
        tolerance: impl Fn(f64) -> f64,
    ) -> (usize, usize) {
        let lowest_bound = least_difference(triangle.level, &self.floors, &self.offsets);
        let mut a = self.next_row_within(triangle, 0, lowest_bound).unwrap_or(0);
        let mut best = self.read_row(triangle, a);
        // Rows that could only tie are passed over. Otherwise identical taxa would take cubic time.
        let mut from = 0;
        while let Some(row) =
            self.next_row_within(triangle, from, (best - tolerance(best) / 2.0).next_down())
        {
            let criterion = self.read_row(triangle, row);
            if criterion < best {
                (a, best) = (row, criterion);
            }
            from = row + 1;
        }

        let tied = best + tolerance(best);
        from = 0;
        while let Some(row) = self.next_row_within(triangle, from, tied).filter(|&row| row < a) {
            if self.read_row(triangle, row) <= tied {
                a = row;
                break;
            }
            from = row + 1;
        }
        let limit = self.floors[a].max(tied + self.offsets[a]);
        let later = &self.offsets[a + 1..];
        let place = first_difference_within(triangle.level, triangle.row(a), later, limit);
        (a, a + 1 + place.unwrap_or(0))
    }

    /// Takes note that `b` was joined into `a`, which is now at `joined[k]` from each earlier slot,
    /// and that no other offset rose by more than `rise`.
    pub(super) fn note_join(
        &mut self,
        triangle: &Triangle,
        (a, b): (usize, usize),
        joined: &[f64],
        rise: f64,
    ) {
        self.offsets[b] = EMPTY;
        let (offset, (earlier, later)) = (self.offsets[a], self.floors.split_at_mut(a));
        dispatch!(triangle.level, _simd => {
            for (floor, distance) in earlier.iter_mut().zip(joined) {
                *floor = (*floor - rise).min(distance - offset);
            }
            for floor in later {
                *floor -= rise;
            }
        });
        self.read_row(triangle, a);
    }

    /// Makes the bound of a row exact, and returns its least criterion.
    fn read_row(&mut self, triangle: &Triangle, row: usize) -> f64 {
        let later = &self.offsets[row + 1..];
        self.floors[row] = least_difference(triangle.level, triangle.row(row), later);
        self.floors[row] - self.offsets[row]
    }

    fn next_row_within(&self, triangle: &Triangle, from: usize, limit: f64) -> Option<usize> {
        let (floors, offsets) = (&self.floors[from..], &self.offsets[from..]);
        first_difference_within(triangle.level, floors, offsets, limit).map(|place| from + place)
    }
}
