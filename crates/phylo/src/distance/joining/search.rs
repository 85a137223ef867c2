//! Finds the best pair without reading most rows.
//!
//! The criterion of the slots `a < b` is `distance - offsets[b] - offsets[a]`. A row is read only
//! when its bound says that it could hold the best pair.

use std::ops::Range;

use super::bounds::Bounds;
use super::triangle::Triangle;
use crate::distance::scan::{first_difference_within, least_difference};

impl Bounds {
    pub(super) fn exact(triangle: &Triangle, offsets: Vec<f64>) -> Self {
        let mut bounds = Self { level: triangle.level, floors: vec![0.0; offsets.len()], offsets };
        for row in 0..triangle.slots() {
            bounds.read_row(triangle, row);
        }
        bounds
    }

    /// The first pair that ties with the best. `tolerance` says how close a tie with a value is.
    pub(super) fn best_pair(
        &mut self,
        triangle: &Triangle,
        tolerance: impl Fn(f64) -> f64,
    ) -> (usize, usize) {
        let (mut a, best) = self.best_row(triangle, &tolerance);
        let (tied, mut from) = (best + tolerance(best), 0);
        while let Some(row) = self.first_row_within(from..a, tied) {
            if self.read_row(triangle, row) <= tied {
                a = row;
                break;
            }
            from = row + 1;
        }
        let limit = self.floors[a].max(tied + self.offsets[a]);
        let place =
            first_difference_within(self.level, triangle.row(a), &self.offsets[a + 1..], limit);
        (a, a + 1 + place.expect("the row was just read, so it reaches its floor"))
    }

    /// A row that no other beats by half a tie, and its criterion. Rows that could only tie are not
    /// read, or identical taxa would take cubic time.
    fn best_row(&mut self, triangle: &Triangle, tolerance: impl Fn(f64) -> f64) -> (usize, f64) {
        let slots = triangle.slots();
        let lowest_bound = least_difference(self.level, &self.floors, &self.offsets);
        let mut best_row = self.first_row_within(0..slots, lowest_bound).unwrap_or(0);
        let mut best = self.read_row(triangle, best_row);
        let mut from = 0;
        while let Some(row) =
            self.first_row_within(from..slots, (best - tolerance(best) / 2.0).next_down())
        {
            let criterion = self.read_row(triangle, row);
            if criterion < best {
                (best_row, best) = (row, criterion);
            }
            from = row + 1;
        }
        (best_row, best)
    }

    /// Makes the bound of a row exact, and returns its least criterion.
    pub(super) fn read_row(&mut self, triangle: &Triangle, row: usize) -> f64 {
        self.floors[row] =
            least_difference(self.level, triangle.row(row), &self.offsets[row + 1..]);
        self.floors[row] - self.offsets[row]
    }

    fn first_row_within(&self, rows: Range<usize>, limit: f64) -> Option<usize> {
        let (floors, offsets) = (&self.floors[rows.clone()], &self.offsets[rows.clone()]);
        first_difference_within(self.level, floors, offsets, limit).map(|place| rows.start + place)
    }
}
