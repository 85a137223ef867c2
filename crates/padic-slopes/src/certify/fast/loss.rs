//! The least valuation in the inverses of the triangular factors.

use rayon::prelude::*;

use super::FastPlan;
use super::elimination::{Factor, Line, PANEL};
use crate::error::Result;
use crate::progress::Meter;
use crate::residue::{Ring, Sum, Vector};

/// An inverse that is right modulo p already has the true least valuation.
pub(super) fn ring(ring: Ring, shift: i64) -> Ring {
    ring.with_digits(2 * shift + 1)
}

/// Minus that valuation, or `None` if it exceeds the shift.
pub(super) fn loss(factors: &[Factor], plan: &FastPlan, meter: &mut Meter) -> Result<Option<i64>> {
    let ring = ring(factors[0].reciprocal.ring(), plan.shift);
    let narrowed = |line: &Vector| line.resized(ring, line.len());
    let column_of_lower = |Factor { pivot, lower, .. }: &Factor| {
        (pivot.row, Line { entries: narrowed(&lower.entries), ..*lower })
    };
    let row_of_upper = |Factor { pivot, upper, reciprocal, .. }: &Factor| {
        let entries = narrowed(&upper.entries.times_power(-pivot.valuation)).times(reciprocal);
        (pivot.column, Line { entries, ..*upper })
    };
    let mut loss = 0;
    for side in [&column_of_lower as &dyn Fn(&Factor) -> _, &row_of_upper] {
        let mut inverse = Inverse::new(ring, plan);
        for panel in factors.chunks(PANEL) {
            inverse.take(&panel.iter().map(side).collect::<Vec<_>>());
            meter.advance(panel.len())?;
        }
        loss = loss.max(2 * plan.shift - inverse.least_valuation());
    }
    Ok((loss <= plan.shift).then_some(loss))
}

/// The inverse of a unit triangular matrix, by forward substitution.
struct Inverse {
    ring: Ring,
    shift: i64,
    /// The unfinished rows, times p^2S. Their entries are in the order of the pivots.
    rows: Vec<Option<Vector>>,
    width: usize,
    /// The least valuation in the finished rows, times p^2S.
    least: i64,
}

impl Inverse {
    fn new(ring: Ring, plan: &FastPlan) -> Self {
        let rows = vec![Some(Vector::zeros(ring, 0)); plan.size];
        Self { ring, shift: plan.shift, rows, width: 0, least: 2 * plan.shift }
    }

    /// Takes in columns of the matrix, times -p^S, each with the row of its pivot.
    fn take(&mut self, columns: &[(usize, Line)]) {
        let (ring, first, width) = (self.ring, self.width, self.width + columns.len());
        let substituted = |index: usize, row: &Vector, finished: &[Vector]| {
            let factors = Vector::gather(ring, columns.iter().map(|(_, line)| line.place(index)));
            let finished: Vec<_> = finished.iter().map(|row| row.slice(..)).collect();
            let mut sum = Sum::new(ring, width);
            sum.add(0, row.slice(..));
            sum.add_combination(0, factors.slice(..), &finished);
            sum.finish()
        };
        let (one, mut finished) = (Vector::unit(ring, 1, 0, 2 * self.shift), Vec::new());
        for (place, &(index, _)) in (first..).zip(columns) {
            let row = self.rows[index].take().unwrap_or_else(|| Vector::zeros(ring, 0));
            let mut row = substituted(index, &row, &finished);
            row.set(place, &one, 0);
            self.least = row.least_valuation(self.least);
            // If this drops a digit, then `least` is below the shift and the result is not used.
            finished.push(row.times_power(-self.shift));
        }
        self.rows.par_iter_mut().enumerate().for_each(|(index, row)| {
            *row = row.as_ref().map(|row| substituted(index, row, &finished));
        });
        self.width = width;
    }

    fn least_valuation(&self) -> i64 {
        self.rows.iter().flatten().fold(self.least, |least, row| row.least_valuation(least))
    }
}
