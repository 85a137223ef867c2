//! The matrix of a CORG, for the certificates.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::BigInt;
use num_rational::BigRational;

use super::Corg;
use crate::certify::{Operator, Precision};
use crate::error::{PadicError, Result};
use crate::graded::Weight;
use crate::progress::{Cost, Meter};
use crate::residue::{Ring, Sum, Vector};
use crate::{Parabola, Prime};

impl Corg {
    /// The indices before this have a zero row or a zero column, and play no part in the series.
    fn first_index(&self) -> usize {
        let (rows, columns): (Vec<_>, Vec<_>) =
            self.function.numerator.terms().map(|term| term.0).unzip();
        rows.into_iter().min().max(columns.into_iter().min()).unwrap_or(0)
    }

    /// Hands over the reduced entries with both indices below `side`, by antidiagonals, on each of
    /// which no entry depends on another.
    fn sweep(
        &self,
        ring: Ring,
        side: usize,
        mut take: impl FnMut(usize, Range<usize>, &Vector) -> Result<()>,
    ) -> Result<()> {
        let (bound, function) = (&self.bound, &self.function);
        let lead = function.denominator.coefficient((0, 0));
        let over_lead = |coefficient: BigInt| BigRational::new_raw(coefficient, lead.clone());
        let mut terms = Vec::new();
        for ((a, b), c) in
            function.denominator.terms().skip(1).filter(|&((a, b), _)| a.max(b) < side)
        {
            terms.push((
                a,
                b,
                Weight::new(ring, bound, bound.rise(a as i64, b as i64), &over_lead(-c))?,
            ));
        }
        let mut sources = vec![Vec::new(); 2 * side];
        for ((i, j), c) in function.numerator.terms().filter(|&((i, j), _)| i.max(j) < side) {
            let reduced =
                Vector::quotient(ring, &over_lead(c.clone()), bound.ceiling(i as i64, j as i64));
            sources[i + j].push((i, reduced.ok_or(PadicError::BrokenBound)?));
        }

        let rows = |diagonal: usize| (diagonal + 1).saturating_sub(side)..side.min(diagonal + 1);
        let memory = terms.iter().map(|(a, b, _)| a + b).max().unwrap_or(0);
        let mut recent = VecDeque::<Vector>::new();
        for (diagonal, sources) in sources.iter().enumerate().take(2 * side - 1) {
            let Range { start, end } = rows(diagonal);
            let phase = |i: usize| bound.phase(bound.rise(i as i64, (diagonal - i) as i64));
            let phases: Vec<_> = (start..end).map(phase).collect();
            let mut sum = Sum::new(ring, end - start);
            sources.iter().for_each(|(i, entry)| sum.add(i - start, entry.slice(..)));
            for (a, b, weight) in terms.iter().filter(|(a, b, _)| a + b <= diagonal) {
                let (earlier, lands) = (&recent[a + b - 1], rows(diagonal - a - b).start + a);
                let outside = start.saturating_sub(lands).min(earlier.len());
                weight.apply(
                    &mut sum,
                    &phases,
                    lands.saturating_sub(start),
                    earlier.slice(outside..),
                );
            }
            recent.push_front(sum.finish());
            take(diagonal, start..end, &recent[0])?;
            recent.truncate(memory);
        }
        Ok(())
    }
}

/// A CORG whose prime fits in a limb.
pub(super) struct Certifiable<'a>(pub(super) &'a Corg);

impl Operator for Certifiable<'_> {
    fn prime(&self) -> Prime {
        self.0.prime
    }

    fn parabola(&self) -> Parabola {
        self.0.parabola()
    }

    fn grades(&self, count: usize) -> Vec<i64> {
        self.0.bound.grades(self.0.first_index(), count)
    }

    fn block(&self, size: usize, precision: Precision, meter: &mut Meter) -> Result<Vec<Vector>> {
        let (ring, first, bound) = (precision.ring(self), self.0.first_index(), &self.0.bound);
        let mut columns = vec![Vector::zeros(ring, size); size];
        self.0.sweep(ring, first + size, |diagonal, rows, entries| {
            for (at, i) in rows.enumerate().filter(|&(_, i)| i.min(diagonal - i) >= first) {
                columns[diagonal - i - first].set(i - first, entries, at);
            }
            meter.advance(diagonal % 2)
        })?;
        let shares = bound.row_shares(first, size);
        let scaled = |(column, index)| bound.block_column(column, index, first, &shares);
        Ok(columns.into_iter().zip(first..).map(scaled).collect())
    }

    fn cost(&self, size: usize, precision: Precision) -> Cost {
        let (ring, entries) =
            (precision.ring(self), ((self.0.first_index() + size) as f64).powi(2));
        let terms = self.0.function.denominator.terms().count() as f64;
        let cycles = entries * (3.0 * terms * ring.product_cycles() + 4.0 * ring.carry_cycles());
        Cost { cycles, bytes: entries * ring.bytes() }
    }

    fn may_end(&self) -> bool {
        true
    }
}
