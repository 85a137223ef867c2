//! Matrices that obey a linear recurrence and a linear bound, computed with the bound taken out.
//!
//! If v(m(i, j)) >= f(i, j), the *reduced* entries m(i, j) / p^ceil(f(i, j)) are integers. They obey
//! the recurrence with integer coefficients, so that a few digits of each can be had with no big
//! numbers. A coefficient takes one of two values, by the *phase* ceil(f) - f of the new entry.

use num_integer::Integer;
use num_rational::BigRational;

use crate::error::{PadicError, Result};
use crate::residue::{Ring, Slice, Sum, Vector};

/// f(i, j) = (rho i - sigma j - constant) / denominator, with rho > sigma.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LinearBound {
    pub(crate) rho: i64,
    pub(crate) sigma: i64,
    pub(crate) constant: i64,
    /// Below 2^32.
    pub(crate) denominator: i64,
}

impl LinearBound {
    /// The rise of f over so many rows and columns, times the denominator.
    pub(crate) fn rise(&self, rows: i64, columns: i64) -> i64 {
        self.rho * rows - self.sigma * columns
    }

    pub(crate) fn ceiling(&self, row: i64, column: i64) -> i64 {
        Integer::div_ceil(&(self.rise(row, column) - self.constant), &self.denominator)
    }

    /// The phase where f has risen by so much from the corner, times the denominator.
    pub(crate) fn phase(&self, rise: i64) -> u32 {
        (self.constant - rise).rem_euclid(self.denominator) as u32
    }

    /// The whole power of p that is taken out of a column.
    pub(crate) fn column_share(&self, column: usize) -> i64 {
        -nearest(self.sigma * column as i64, self.denominator)
    }

    /// The grades of increasing indices: the shares of the row and of the column together. Each is
    /// lowered to the least of those after it, at the expense of its row.
    pub(crate) fn grades(&self, indices: &[usize]) -> Vec<i64> {
        // A grade is within 1 of f(i, i), so none further ahead is lower.
        let ahead = (2 * self.denominator / (self.rho - self.sigma)) as usize + 1;
        let grade = |index: usize| {
            nearest(self.rho * index as i64 - self.constant, self.denominator)
                + self.column_share(index)
        };
        let end = indices.last().map_or(0, |last| last + 1);
        let mut least = (end..end + ahead).map(grade).fold(i64::MAX, i64::min);
        let mut grades: Vec<_> = indices.iter().map(|&index| grade(index)).collect();
        for grade in grades.iter_mut().rev() {
            least = least.min(*grade);
            *grade = least;
        }
        grades
    }

    /// Each index, with the whole power of p that is taken out of its row.
    pub(crate) fn row_shares(&self, indices: &[usize]) -> Vec<(usize, i64)> {
        let grades = indices.iter().zip(self.grades(indices));
        grades.map(|(&index, grade)| (index, grade - self.column_share(index))).collect()
    }

    /// A column of the block B, from the reduced entries in some rows, each with its share.
    pub(crate) fn block_column(
        &self,
        mut entries: Vector,
        column: usize,
        rows: &[(usize, i64)],
    ) -> Vector {
        let (ring, share) = (entries.ring(), self.column_share(column));
        let surplus =
            |&(row, own): &(usize, i64)| self.ceiling(row as i64, column as i64) - own - share;
        let exponents: Vec<_> = rows.iter().map(|row| surplus(row) as u32).collect();
        let mut choices = Vector::unit(ring, 2, 1, 1);
        choices.set(0, &Vector::unit(ring, 1, 0, 0), 0);
        for threshold in 1..=exponents.iter().copied().max().unwrap_or(0) {
            let mut sum = Sum::new(ring, entries.len());
            sum.add_chosen(0, &choices, (&exponents, threshold), entries.slice(..));
            entries = sum.finish();
        }
        entries
    }
}

/// The nearest integer to a fraction, with halves rounded up.
pub(crate) fn nearest(numerator: i64, denominator: i64) -> i64 {
    (2 * numerator + denominator).div_euclid(2 * denominator)
}

/// A coefficient that takes reduced entries to reduced entries at which f is higher by `rise`.
pub(crate) struct Weight {
    choices: Vector,
    threshold: u32,
}

impl Weight {
    pub(crate) fn new(
        ring: Ring,
        bound: &LinearBound,
        rise: i64,
        coefficient: &BigRational,
    ) -> Result<Self> {
        let ceiling = Integer::div_ceil(&rise, &bound.denominator);
        let reduced =
            Vector::quotient(ring, coefficient, ceiling).ok_or(PadicError::BrokenBound)?;
        Ok(Self::of_reduced(bound, rise, &reduced))
    }

    /// From the coefficient over p^ceil(rise).
    pub(crate) fn of_reduced(bound: &LinearBound, rise: i64, reduced: &Vector) -> Self {
        let fraction = rise.rem_euclid(bound.denominator);
        let larger = reduced.times_power((fraction > 0).into());
        let choices =
            Vector::gather(reduced.ring(), [Some((&larger, 0)), Some((reduced, 0))].into_iter());
        Self { choices, threshold: (bound.denominator - fraction) as u32 }
    }

    /// Adds its multiple of `source` from the index `at` on, to entries that have these phases.
    pub(crate) fn apply(&self, sum: &mut Sum, phases: &[u32], at: usize, source: Slice) {
        if at < phases.len() {
            sum.add_chosen(at, &self.choices, (phases, self.threshold), source);
        }
    }
}
