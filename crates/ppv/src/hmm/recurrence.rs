//! The pair HMM's recurrence, for lanes of rows and lanes of pairs alike.

use fearless_simd::prelude::*;

use super::{GapClass, Gaps};
use crate::posterior::PathSum;
use crate::sweep::{Edge, Edges, Real, Recurrence, Tile, Vector};
use crate::wide::Wide;

/// A cell holds the weight of the alignments that a pair may follow; of those in a short or a long
/// gap, for the cell below and then for the cell to the right; and of those that end in a pair.
pub(super) const STATES: usize = 6;
/// How many of the first states the row below needs.
pub(super) const HANDED_DOWN: usize = 3;
const PAIRED: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Affine<T> {
    gaps: Gaps,
    extend: [T; 2],
    open_and_close: [T; 2],
}

impl<T: Real> Affine<T> {
    pub(super) fn new(gaps: Gaps) -> Self {
        let each =
            |value: &dyn Fn(GapClass) -> f64| gaps.inner.map(|class| T::from_f64(value(class)));
        let open_and_close = each(&|class| gaps.first_position(class));
        Self { gaps, extend: each(&|class| class.extend), open_and_close }
    }
}

impl<T: Real> Recurrence<STATES> for Affine<T> {
    type Real = T;

    fn weight(&self, odds: f64) -> f64 {
        odds * self.gaps.no_gap()
    }

    #[inline(always)]
    fn cell<S: Simd, const IS_CAREFUL: bool>(
        &self,
        weight: Vector<T, S>,
        diagonal: Vector<T, S>,
        [_, short_down, long_down, ..]: [Vector<T, S>; STATES],
        [.., short_across, long_across, _]: [Vector<T, S>; STATES],
    ) -> [Vector<T, S>; STATES] {
        let ([short, long], paired) = (self.extend, weight * diagonal);
        let after_gap = (short_down + short_across) * self.open_and_close[0]
            + (long_down + long_across) * self.open_and_close[1];
        [
            paired + after_gap,
            paired + short_down * short,
            paired + long_down * long,
            paired + short_across * short,
            paired + long_across * long,
            paired,
        ]
    }
}

impl PathSum<STATES> for Affine<f64> {
    fn borders(&self, table: &Tile) -> Edges<f64, STATES> {
        let border = |length| Edge::bordering(self.gaps.end_weights(), length);
        Edges { row: border(table.columns.len()), column: border(table.rows.len()) }
    }

    /// The last pair lies in the last row or column, and an end gap follows.
    fn total(&self, last: &Edges<f64, STATES>) -> Wide {
        let endings = |edge: &Edge<f64, STATES>, skipped| -> Wide {
            let cells = edge.cells.iter().rev().zip(self.gaps.end_weights()).skip(skipped);
            cells.map(|(cell, end_gap)| cell.value(PAIRED) * end_gap).sum()
        };
        endings(&last.row, 0) + endings(&last.column, 1)
    }

    #[inline(always)]
    fn pairing(&self, weight: f64) -> f64 {
        weight
    }

    fn kept_when_cut(&self) -> f64 {
        self.open_and_close.into_iter().fold(1.0, f64::min)
    }
}
