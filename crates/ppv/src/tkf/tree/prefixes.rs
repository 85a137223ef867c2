//! The one-state recursion in several dimensions: the chance of every set of prefixes.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use seqalign_core::Progress;

use super::lattice::{Axis, Lattice, Place};
use crate::error::Result;
use crate::wide::{Wide, power_of_two};

/// A step goes back by one wave for each axis but the last.
const WAVES_NEEDED: usize = 3;
const LINES_A_TASK: usize = 16;

/// Wide numbers, with their halves apart so that the compiler can use vectors.
pub(super) struct Line {
    pub(super) span: Range<usize>,
    mantissas: Vec<f64>,
    exponents: Vec<i64>,
}

impl Line {
    pub(super) fn get(&self, at: usize) -> Wide {
        let index = at.wrapping_sub(self.span.start);
        self.mantissas
            .get(index)
            .map_or(Wide::ZERO, |&mantissa| Wide { mantissa, exponent: self.exponents[index] })
    }
}

pub(super) struct Recursion<'a> {
    pub(super) lattice: &'a Lattice,
    pub(super) axes: &'a [Axis],
    /// What a column multiplies the point before it by.
    pub(super) steps: &'a [f64],
    /// The chance that all sequences are empty.
    pub(super) origin: f64,
    pub(super) level: Level,
}

impl Recursion<'_> {
    /// Shows `visit` each wave's lines. The result has all waves if they are `kept`, else the last few.
    pub(super) fn run(
        &self,
        is_kept: bool,
        mut visit: impl FnMut(Place, &Line),
        progress: &mut Progress,
    ) -> Result<Vec<Vec<Line>>> {
        let mut waves: Vec<Vec<Line>> = Vec::new();
        for lines in &self.lattice.waves {
            let line = |(place, span): &(Place, Range<usize>)| dispatch!(self.level, _ => self.line(*place, span.clone(), &waves));
            let wave: Vec<_> = lines.par_iter().with_min_len(LINES_A_TASK).map(line).collect();
            lines.iter().zip(&wave).for_each(|((place, _), line)| visit(*place, line));
            progress.advance(wave.iter().map(|line| line.span.len() as u64).sum())?;
            if let Some(stale) = waves.len().checked_sub(WAVES_NEEDED).filter(|_| !is_kept) {
                waves[stale] = Vec::new();
            }
            waves.push(wave);
        }
        Ok(waves)
    }

    #[inline(always)]
    fn line(&self, place: Place, span: Range<usize>, waves: &[Vec<Line>]) -> Line {
        let (last, outer) = self.axes.split_last().expect("there are axes");
        // Each term: a column's letters on the outer axes, the line before it, and how far it moves along.
        let mut terms = Vec::with_capacity(2 << outer.len());
        for moved in 1..1_usize << outer.len() {
            let (mut before, mut code) = (place, 0);
            for (index, axis) in
                outer.iter().enumerate().filter(|(index, _)| moved >> index & 1 == 1)
            {
                (before[index], code) =
                    (place[index].wrapping_sub(1), code + axis.codes[place[index]]);
            }
            let found =
                (!before.contains(&usize::MAX)).then(|| self.lattice.find(before)).flatten();
            let Some(earlier) = found.map(|(wave, number)| &waves[wave][number]) else { continue };
            for along in 0..2 {
                let start = span.start.max(earlier.span.start + along);
                let count = span.end.min(earlier.span.end + along).saturating_sub(start);
                if count > 0 {
                    let from = start - along - earlier.span.start;
                    let values =
                        (&earlier.mantissas[from..][..count], &earlier.exponents[from..][..count]);
                    terms.push((code, along, start, values));
                }
            }
        }

        let (mut mantissas, mut exponents) =
            (vec![0.0; span.len()], vec![Wide::ZERO.exponent; span.len()]);
        for &(_, _, start, (_, theirs)) in &terms {
            for (own, &theirs) in exponents[start - span.start..].iter_mut().zip(theirs) {
                *own = theirs.max(*own);
            }
        }
        let mut weights = Vec::with_capacity(span.len());
        for &(code, along, start, theirs) in &terms {
            weights.clear();
            weights.extend(
                last.codes[start..][..theirs.0.len()]
                    .iter()
                    .map(|letter| self.steps[code + along * letter]),
            );
            let own =
                mantissas[start - span.start..].iter_mut().zip(&exponents[start - span.start..]);
            for (((sum, unit), (mantissa, exponent)), weight) in
                own.zip(theirs.0.iter().zip(theirs.1)).zip(&weights)
            {
                *sum += weight * mantissa * power_of_two(exponent - unit);
            }
        }
        if place == Place::default() {
            (mantissas[0], exponents[0]) = (self.origin, 0);
        }
        let mut left = Wide::ZERO;
        for ((mantissa, exponent), &code) in
            mantissas.iter_mut().zip(&mut exponents).zip(&last.codes[span.clone()])
        {
            left = Wide::new(*mantissa, *exponent) + left * self.steps[code];
            (*mantissa, *exponent) = (left.mantissa, left.exponent);
        }
        Line { span, mantissas, exponents }
    }
}
