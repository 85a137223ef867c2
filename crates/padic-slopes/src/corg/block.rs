//! The matrix of a CORG, for the certificates.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::Corg;
use crate::certify::{Operator, Precision};
use crate::error::{PadicError, Result, check_limit};
use crate::function::{MAX_DEGREE, Monomial};
use crate::graded::{LinearBound, Weight};
use crate::progress::{Cost, Meter};
use crate::residue::{LIMB_BOUND, Ring, Sum, Vector};
use crate::{Parabola, Prime};

impl Corg {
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

/// A CORG whose prime fits in a limb, without the indices that plainly have a zero row or column.
/// They play no part in the series, and elimination could not get past them.
pub(super) struct Certifiable<'a> {
    corg: &'a Corg,
    first: usize,
    /// The indices that are kept are `first` plus one of these, plus a multiple of the period.
    offsets: Vec<usize>,
    period: usize,
}

impl<'a> Certifiable<'a> {
    /// `None` if no index is left, so that the series is 1.
    pub(super) fn new(corg: &'a Corg) -> Result<Option<Self>> {
        check_limit("the prime", corg.prime.get(), LIMB_BOUND)?;
        let [rows, columns] = [|at: Monomial| at.0, |at: Monomial| at.1].map(|power| {
            let steps = corg.function.denominator.terms().map(|term| power(term.0));
            let period = steps.fold(0, |common, step| step.gcd(&common)).max(1);
            let starts: BTreeSet<_> =
                corg.function.numerator.terms().map(|term| power(term.0)).collect();
            let classes: BTreeSet<_> = starts.iter().map(|start| start % period).collect();
            (starts.first().copied().unwrap_or(0), period, classes)
        });
        let (first, period) = (rows.0.max(columns.0), rows.1.lcm(&columns.1));
        let is_live = |offset: &usize| {
            [&rows, &columns].iter().all(|side| side.2.contains(&((first + offset) % side.1)))
        };
        let offsets: Vec<_> = (0..period).filter(is_live).collect();
        // Grades and their sums must fit in a word.
        let LinearBound { rho, sigma, constant, .. } = corg.bound;
        if rho.abs().max(sigma.abs()).max(constant.abs() >> 10) > 1 << 24
            || period > offsets.len().max(1) << 10
        {
            return Err(PadicError::TooLarge("a generating function so steep or so sparse"));
        }
        Ok((!offsets.is_empty()).then_some(Self { corg, first, offsets, period }))
    }

    fn indices(&self, count: usize) -> Vec<usize> {
        let starts = (self.first..).step_by(self.period);
        starts
            .flat_map(|start| self.offsets.iter().map(move |offset| start + offset))
            .take(count)
            .collect()
    }
}

impl Operator for Certifiable<'_> {
    fn prime(&self) -> Prime {
        self.corg.prime
    }

    fn parabola(&self) -> Parabola {
        self.corg.parabola()
    }

    fn grades(&self, count: usize) -> Vec<i64> {
        self.corg.bound.grades(&self.indices(count))
    }

    fn block(&self, size: usize, precision: Precision, meter: &mut Meter) -> Result<Vec<Vector>> {
        let (ring, indices, bound) = (precision.ring(self), self.indices(size), &self.corg.bound);
        let mut places = vec![None; indices[size - 1] + 1];
        indices.iter().enumerate().for_each(|(place, &index)| places[index] = Some(place));
        let mut columns = vec![Vector::zeros(ring, size); size];
        self.corg.sweep(ring, places.len(), |diagonal, rows, entries| {
            for (at, i) in rows.enumerate() {
                if let (Some(row), Some(column)) = (places[i], places[diagonal - i]) {
                    columns[column].set(row, entries, at);
                }
            }
            meter.advance(usize::from(diagonal % 2 == 0 && places[diagonal / 2].is_some()))
        })?;
        let shares = bound.row_shares(&indices);
        let scaled = |(column, index)| bound.block_column(column, index, &shares);
        Ok(columns.into_iter().zip(indices).map(scaled).collect())
    }

    fn cost(&self, size: usize, precision: Precision) -> Cost {
        let side = self.indices(size).last().map_or(0.0, |&last| last as f64 + 1.0);
        let (ring, terms) =
            (precision.ring(self), self.corg.function.denominator.terms().count() as f64);
        let each = 3.0 * terms * ring.product_cycles() + 4.0 * ring.carry_cycles();
        let kept = (size as f64).powi(2) + side * side.min(2.0 * MAX_DEGREE as f64);
        Cost { cycles: side * side * each, bytes: kept * ring.bytes() }
    }

    fn may_end(&self) -> bool {
        true
    }
}
