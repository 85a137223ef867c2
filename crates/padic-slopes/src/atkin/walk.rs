//! Columns of U in the hauptmodul basis, by its recurrence in both directions.
//!
//! Let i and j run over all integers. The entry u(i, j) vanishes for pi < j, so a column is kept from
//! the row ceil(j / p) on. In that form, column j in weight k + 12 is column j - p in weight k.

use std::collections::VecDeque;

use num_rational::BigRational;

use super::curve::Curve;
use super::seeds::seeds;
use crate::error::{PadicError, Result};
use crate::graded::{LinearBound, Weight};
use crate::residue::{Ring, Sum, Vector};

/// p consecutive columns of reduced entries, which can move along the matrix.
pub(super) struct Walk {
    p: i64,
    /// Each term of the recurrence but x y^p, with its steps down and to the right.
    terms: Vec<(i64, i64, Weight)>,
    /// For each column modulo p, the phases down it.
    phases: Vec<Vec<u32>>,
    start: i64,
    columns: VecDeque<Vector>,
}

impl Walk {
    /// Begins at column 0 in a weight from 12 to 22, and keeps `height` entries of each column.
    pub(super) fn new(curve: &Curve, weight: i64, ring: Ring, height: usize) -> Result<Self> {
        let (p, bound) = (curve.p() as i64, curve.bound());
        let mut terms = Vec::new();
        for term in curve.terms().into_iter().filter(|term| term.columns < curve.p()) {
            let (down, right) = (term.rows as i64, term.columns as i64);
            let weight =
                Weight::new(ring, &bound, bound.rise(down, right), &term.coefficient.into())?;
            terms.push((down, right, weight));
        }
        let rows = |column: i64| (top_row(column, p)..).take(height);
        let phases = (0..p).map(|j| rows(j).map(|i| bound.phase(bound.rise(i, j))).collect());
        let mut columns = VecDeque::new();
        for (column, seed) in (0..).zip(seeds(curve, weight)) {
            let entries = rows(column).zip(seed.into_iter().skip(top_row(column, p) as usize));
            let reduced = entries.map(|(row, entry)| {
                let reduced: BigRational = curve.prime.shift(entry, -bound.ceiling(row, column));
                reduced.is_integer().then(|| reduced.to_integer()).ok_or(PadicError::BrokenBound)
            });
            let reduced = reduced.collect::<Result<Vec<_>>>()?;
            columns.push_back(Vector::from_integers(ring, &reduced).truncated(height));
        }
        Ok(Self { p, terms, phases: phases.collect(), start: 0, columns })
    }

    /// Moves as little as it must to reach the column.
    pub(super) fn column(&mut self, index: i64) -> &Vector {
        while index < self.start {
            let mut sum = self.middle_terms(self.start + self.p - 1);
            self.columns.rotate_right(1);
            sum.add(0, self.columns[0].clone().negated().slice(..));
            self.columns[0] = sum.finish().negated();
            self.start -= 1;
        }
        while index >= self.start + self.p {
            let mut sum = self.middle_terms(self.start + self.p);
            sum.add(0, self.columns[0].slice(..));
            self.columns[0] = sum.finish();
            self.columns.rotate_left(1);
            self.start += 1;
        }
        &self.columns[(index - self.start) as usize]
    }

    /// What the columns between `column - p` and `column` add to the first to give the second.
    fn middle_terms(&self, column: i64) -> Sum {
        let mut sum = Sum::new(self.columns[0].ring(), self.columns[0].len());
        let phases = &self.phases[column.rem_euclid(self.p) as usize];
        for (down, right, weight) in &self.terms {
            let at = down + top_row(column - right, self.p) - top_row(column, self.p);
            let source = &self.columns[(column - right - self.start) as usize];
            weight.apply(&mut sum, phases, at as usize, source.slice(..));
        }
        sum
    }

    /// Goes to column 0 in the weight that is higher by 12 t, given the reduced coefficients of θ^t:
    /// its column j is the sum over s of the coefficient of z^s times column j + s.
    pub(super) fn jump(&mut self, bound: &LinearBound, theta_power: &Vector) {
        let (p, ring, height) = (self.p, theta_power.ring(), self.columns[0].len());
        let weights: Vec<_> = series_weights(bound, theta_power).collect();
        let mut sums: Vec<_> = (0..p).map(|_| Sum::new(ring, height)).collect();
        for source in 0..=p * height as i64 {
            let entries = self.column(source).clone();
            for ((target, sum), phases) in (0..=source).zip(&mut sums).zip(&self.phases) {
                if let Some(weight) = weights.get((source - target) as usize) {
                    let at = top_row(source, p) - top_row(target, p);
                    weight.apply(sum, phases, at as usize, entries.slice(..));
                }
            }
        }
        (self.start, self.columns) = (0, sums.into_iter().map(Sum::finish).collect());
    }
}

/// The first row in which a column can be nonzero.
pub(super) fn top_row(column: i64, p: i64) -> i64 {
    -(-column).div_euclid(p)
}

/// θ^t, where d(q^p) = d^p θ(d). The coefficient of z^s has valuation at least gs, and is reduced.
/// The last digit of the ring is not right.
pub(super) fn theta_power(
    curve: &Curve,
    exponent: i64,
    ring: Ring,
    height: usize,
) -> Result<Vector> {
    let (p, bound, len) = (curve.p(), curve.bound(), curve.p() * height);
    // In weight 14, row i read leftwards from column pi is θ^(1 - i).
    let row = 1 - exponent.signum();
    let (mut walk, mut base) = (Walk::new(curve, 14, ring, height)?, Vector::zeros(ring, len));
    for s in 0..len {
        base.set(s, walk.column(p as i64 * row - s as i64), s / p);
    }
    let base = base.over_power(1).ok_or(PadicError::BrokenBound)?;
    let phases: Vec<_> = (0..len as i64).map(|s| bound.phase(bound.rise(0, -s))).collect();
    let product = |a: &Vector, b: &Vector| {
        let mut sum = Sum::new(ring, len);
        for (at, weight) in series_weights(&bound, a).enumerate() {
            weight.apply(&mut sum, &phases, at, b.slice(..));
        }
        sum.finish()
    };
    let power = crate::power::power(&base, exponent.unsigned_abs(), product);
    Ok(power.unwrap_or_else(|| Vector::series_one(ring, len)))
}

fn series_weights(bound: &LinearBound, series: &Vector) -> impl Iterator<Item = Weight> {
    (0..series.len()).map(|s| Weight::of_reduced(bound, bound.rise(0, -(s as i64)), &series.get(s)))
}
