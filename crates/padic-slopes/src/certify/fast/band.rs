//! The matrix G = unit(D) R L in the balanced scaling, modulo a small power of p.
//!
//! The operator has the series of diag(p^heights) G. Few entries of R and L survive the scaling, so
//! G is a band.

use super::FastPlan;
use super::checks::Scaling;
use super::elimination::{Factor, Line};
use crate::word::Modulus;

/// A row, without the zeros at either end.
#[derive(Default)]
struct Row {
    start: usize,
    entries: Vec<u64>,
}

impl Row {
    fn get(&self, column: usize) -> u64 {
        column.checked_sub(self.start).and_then(|at| self.entries.get(at)).map_or(0, |&entry| entry)
    }

    /// The entries from `start` on, at least `len` of them.
    fn span(&mut self, start: usize, len: usize) -> &mut [u64] {
        if self.entries.is_empty() {
            self.start = start;
        } else if start < self.start {
            self.entries.splice(..0, vec![0; self.start - start]);
            self.start = start;
        }
        self.entries.resize(self.entries.len().max(start - self.start + len), 0);
        &mut self.entries[start - self.start..]
    }

    fn subtract_multiple(&mut self, modulus: Modulus, factor: u64, other: &Self) {
        if !other.entries.is_empty() {
            let target = self.span(other.start, other.entries.len());
            modulus.subtract_multiple(target, factor, &other.entries);
        }
    }
}

/// G, part way through an elimination from the left.
pub(super) struct Band {
    prime: u64,
    modulus: Modulus,
    rows: Vec<Row>,
    /// The columns that are cleared. As many rows are used up, and left empty.
    cleared: usize,
    /// One more than the last row used.
    reach: usize,
}

impl Band {
    /// For factors sorted by height, and a power of p below 2^63.
    pub(super) fn new(
        factors: &[&Factor],
        scaling: &Scaling,
        plan: &FastPlan,
        digits: u32,
    ) -> Self {
        let prime = factors[0].reciprocal.ring().prime().get();
        let modulus = Modulus(prime.pow(digits));
        // The nonzero entries of a line times p^(grade - level).
        let scaled = |line: &Line, grades: &[i64], level: i64| -> Vec<(usize, u64)> {
            let near = (line.start..plan.size).take_while(|&i| grades[i] - level < digits.into());
            let entry =
                |i: usize| (i, line.entries.digits(i - line.start, level - grades[i], digits));
            near.map(entry).filter(|&(_, entry)| entry != 0).collect()
        };
        let mut lower: Vec<_> = (0..plan.size).map(|_| Row::default()).collect();
        for (column, Factor { pivot, lower: line, .. }) in factors.iter().enumerate() {
            for (row, entry) in scaled(line, &scaling.rows, scaling.rows[pivot.row] + plan.shift) {
                lower[row].span(column, 1)[0] = entry;
            }
        }
        let product = |Factor { pivot, upper, .. }: &&Factor| {
            let level = scaling.columns[pivot.column] + plan.shift + pivot.valuation;
            let mut row = Row::default();
            for (index, entry) in scaled(upper, &scaling.columns, level) {
                row.subtract_multiple(modulus, entry, &lower[index]);
            }
            row
        };
        Self { prime, modulus, rows: factors.iter().map(product).collect(), cleared: 0, reach: 0 }
    }

    /// Clears the next column with the first row that has a unit there, and tells whether the
    /// leading minor that ends at this column is a unit. After `None`, no further one is.
    pub(super) fn clear_column(&mut self) -> Option<bool> {
        let (column, modulus) = (self.cleared, self.modulus);
        let taken = self.rows.iter().position(|row| !row.get(column).is_multiple_of(self.prime))?;
        let mut pivot = std::mem::take(&mut self.rows[taken]);
        pivot.entries.drain(..column - pivot.start);
        pivot.start = column;
        let inverse = modulus.inverse(pivot.entries[0]);
        for row in self.rows.iter_mut().filter(|row| row.get(column) != 0) {
            row.subtract_multiple(modulus, modulus.mul(row.get(column), inverse), &pivot);
        }
        (self.cleared, self.reach) = (column + 1, self.reach.max(taken + 1));
        Some(self.reach == self.cleared)
    }

    /// The columns of the Schur complement of a unit leading minor of size `start`, cut at `end`.
    /// The starts of successive calls must not decrease.
    pub(super) fn complement(&mut self, start: usize, end: usize) -> Vec<Vec<u64>> {
        while self.cleared < start && self.clear_column().is_some() {}
        let column = |column| self.rows[start..end].iter().map(|row| row.get(column)).collect();
        (start..end).map(column).collect()
    }
}
