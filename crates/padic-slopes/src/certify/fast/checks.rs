//! The inequalities between the errors and the pivots.

use super::FastPlan;
use super::elimination::{Factor, Stop};
use crate::Pivot;

/// The grades, halved between rows and columns. The last entry is for the first index left out.
pub(super) struct Scaling {
    pub(super) rows: Vec<i64>,
    pub(super) columns: Vec<i64>,
}

impl Scaling {
    pub(super) fn new(grades: &[i64], rounds_up: bool) -> Self {
        let rows: Vec<_> =
            grades.iter().map(|grade| (grade + i64::from(rounds_up)).div_euclid(2)).collect();
        Self { columns: grades.iter().zip(&rows).map(|(grade, half)| grade - half).collect(), rows }
    }

    pub(super) fn at(&self, row: usize, column: usize) -> i64 {
        self.rows[row] + self.columns[column]
    }

    /// How far above the pivot lie the entries of its row and column at the given indices, if they
    /// are units with the grades taken out.
    fn clearance(&self, pivot: &Pivot, (row, column): (usize, usize)) -> i64 {
        self.at(row, pivot.column).min(self.at(pivot.row, column)) - pivot.height
    }

    /// The clearance of everything that the truncation leaves out.
    pub(super) fn room(&self, pivot: &Pivot) -> i64 {
        let size = self.rows.len() - 1;
        self.clearance(pivot, (size, size))
    }
}

/// What the first `len` pivots demand.
pub(super) struct Prefix {
    pub(super) len: usize,
    /// The largest valuation of a pivot, or 0.
    deepest: i64,
    /// An error inside the block of this valuation would be as large as a pivot that it meets.
    digits: i64,
    /// So would one outside the block, of minus this valuation.
    room: i64,
    /// The grade of the first unused row and column.
    corner: i64,
}

impl Prefix {
    pub(super) fn all(factors: &[Factor], scaling: &Scaling) -> Vec<Self> {
        let pivots: Vec<_> = factors.iter().map(|factor| factor.pivot).collect();
        let (mut deepest, mut between, mut room) = (0, 0, i64::MAX);
        let prefix = |(last, &Factor { pivot, unused, .. }): (usize, _)| {
            deepest = pivot.valuation.max(deepest);
            room = scaling.room(&pivot).min(room);
            let mut beside = deepest;
            for other in &pivots[..=last] {
                let crossing =
                    scaling.at(pivot.row, other.column).min(scaling.at(other.row, pivot.column));
                between = (pivot.height.min(other.height) - crossing).max(between);
                beside = beside.max(-scaling.clearance(other, unused));
            }
            let corner = scaling.at(unused.0, unused.1);
            Self { len: last + 1, deepest, digits: between.max(beside), room, corner }
        };
        factors.iter().enumerate().map(prefix).collect()
    }

    /// The digits by which every error is smaller than the pivots that it meets.
    pub(super) fn margin(&self, plan: &FastPlan) -> i64 {
        self.inner_margin(plan).min(self.room - plan.loss)
    }

    /// A bound on the valuations of what is left when these pivots are taken.
    pub(super) fn threshold(&self, loss: i64) -> i64 {
        self.corner - 2 * loss - self.deepest
    }

    /// Why the margin is too small.
    pub(super) fn obstacle(&self, plan: &FastPlan) -> Stop {
        if self.inner_margin(plan) < plan.margin { Stop::Digits } else { Stop::Size }
    }

    fn inner_margin(&self, plan: &FastPlan) -> i64 {
        plan.digits - 2 * plan.loss - self.digits
    }
}
