//! B = L D R + (the rest), by rook pivoting in fixed point.
//!
//! With S the shift, the rest is kept times p^2S, and L and D R times p^S. Nothing is permuted: the
//! rows and columns of used pivots are simply zero. The rest is brought up to date once for each
//! panel of pivots, and until then a row or column of it is computed when the rook looks at it.

use rayon::prelude::*;

use super::FastPlan;
use super::checks::Scaling;
use crate::Pivot;
use crate::error::Result;
use crate::progress::Meter;
use crate::residue::{Ring, Sum, Vector};

pub(super) const PANEL: usize = 64;

/// A row or column, without the zeros before `start`.
pub(super) struct Line {
    pub(super) start: usize,
    pub(super) entries: Vector,
}

pub(super) struct Factor {
    pub(super) pivot: Pivot,
    /// The column of L, times -p^S.
    pub(super) lower: Line,
    /// The row of D R, times p^S.
    pub(super) upper: Line,
    /// Minus the inverse of the pivot's unit part.
    pub(super) reciprocal: Vector,
    /// The first row and the first column that are unused after this pivot.
    pub(super) unused: (usize, usize),
}

/// What there was too little of.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stop {
    Size,
    Digits,
    Shift,
}

impl Line {
    pub(super) fn place(&self, index: usize) -> Option<(&Vector, usize)> {
        Some((&self.entries, index.checked_sub(self.start)?))
    }

    /// The first index at which grade plus valuation is least, with that valuation.
    fn least(&self, grades: &[i64]) -> Option<(usize, i64)> {
        let mut best: Option<(usize, i64)> = None;
        for index in self.start..self.start + self.entries.len() {
            let record = best.map_or(i64::MAX, |(at, valuation)| grades[at] + valuation);
            if grades[index] >= record {
                break;
            }
            let valuation = self.entries.valuation(index - self.start);
            best = valuation.filter(|v| grades[index] + v < record).map(|v| (index, v)).or(best);
        }
        best
    }
}

/// Takes pivots until one cannot be proved.
pub(super) fn eliminate(
    block: Vec<Vector>,
    ring: Ring,
    plan: &FastPlan,
    scaling: &Scaling,
    meter: &mut Meter,
) -> Result<(Vec<Factor>, Stop)> {
    let size = block.len();
    let shifted = |row: Vector| Some(row.resized(ring, size).times_power(2 * plan.shift));
    let rows = block.into_iter().map(shifted).collect();
    let mut rest = Rest { ring, rows, start: (0, 0), panel: Vec::new() };
    let (mut is_used, mut unused) = (vec![[false; 2]; size + 1], (0, 0));
    let mut factors = Vec::new();
    let stop = loop {
        let mut factor = match rest.next_factor(unused.0, plan, scaling) {
            Ok(factor) => factor,
            Err(stop) => break stop,
        };
        is_used[factor.pivot.row][0] = true;
        is_used[factor.pivot.column][1] = true;
        let first = |side: usize| is_used.iter().take_while(|used| used[side]).count();
        unused = (first(0), first(1));
        factor.unused = unused;
        rest.panel.push(factor);
        if factors.len() + rest.panel.len() == size {
            break Stop::Size;
        }
        if rest.panel.len() == PANEL {
            factors.extend(rest.update(unused));
        }
        meter.advance(1)?;
    };
    factors.append(&mut rest.panel);
    Ok((factors, stop))
}

/// The Schur complement: `rows`, plus the products of the panel's factors.
struct Rest {
    ring: Ring,
    /// From the column `start.1` on. Those used before the panel are gone.
    rows: Vec<Option<Vector>>,
    /// The first row and column that were unused when the panel began.
    start: (usize, usize),
    panel: Vec<Factor>,
}

impl Rest {
    fn next_factor(
        &self,
        first: usize,
        plan: &FastPlan,
        scaling: &Scaling,
    ) -> Result<Factor, Stop> {
        let (mut row, mut across) = (first, self.row(first));
        let (mut column, mut valuation) = across.least(&scaling.columns).ok_or(Stop::Digits)?;
        let mut down = self.column(column);
        while let Some((lower, least)) = down.least(&scaling.rows)
            && scaling.rows[lower] + least < scaling.rows[row] + valuation
        {
            (row, valuation, across) = (lower, least, self.row(lower));
            if let Some((further, least)) = across.least(&scaling.columns)
                && scaling.columns[further] + least < scaling.columns[column] + valuation
            {
                (column, valuation, down) = (further, least, self.column(further));
            }
        }
        let valuation = valuation - 2 * plan.shift;
        let pivot = Pivot { row, column, valuation, height: scaling.at(row, column) + valuation };
        if valuation >= plan.digits - 2 * plan.loss {
            return Err(Stop::Digits);
        } else if scaling.room(&pivot) < 1 {
            return Err(Stop::Size);
        }
        let lead = plan.shift + valuation;
        let upper =
            across.entries.over_power(plan.shift).filter(|_| across.entries.is_divisible(lead));
        let (upper, lower) = upper.zip(down.entries.over_power(lead)).ok_or(Stop::Shift)?;
        let reciprocal = upper.get(column - across.start).times_power(-lead).inverse().negated();
        Ok(Factor {
            pivot,
            lower: Line { entries: lower.times(&reciprocal), ..down },
            upper: Line { entries: upper, ..across },
            reciprocal,
            unused: self.start,
        })
    }

    fn row(&self, row: usize) -> Line {
        let (start, stale) = (self.start.1, self.rows[row].as_ref());
        Line { start, entries: self.fresh_row(row, stale, start) }
    }

    fn fresh_row(&self, row: usize, stale: Option<&Vector>, from: usize) -> Vector {
        let skipped = from - self.start.1;
        let mut sum = Sum::new(self.ring, self.panel_width() - skipped);
        stale.into_iter().for_each(|stale| sum.add(0, stale.slice(skipped..)));
        let factors = Vector::gather(self.ring, self.panel.iter().map(|f| f.lower.place(row)));
        let rows: Vec<_> = self.panel.iter().map(|f| f.upper.entries.slice(skipped..)).collect();
        sum.add_combination(0, factors.slice(..), &rows);
        sum.finish()
    }

    fn panel_width(&self) -> usize {
        self.rows.len() - self.start.1
    }

    fn column(&self, column: usize) -> Line {
        let (start, rows) = (self.start.0, &self.rows[self.start.0..]);
        let stale = rows.iter().map(|row| Some((row.as_ref()?, column - self.start.1)));
        let mut sum = Sum::new(self.ring, rows.len());
        sum.add(0, Vector::gather(self.ring, stale).slice(..));
        let factors = Vector::gather(self.ring, self.panel.iter().map(|f| f.upper.place(column)));
        let columns: Vec<_> = self.panel.iter().map(|f| f.lower.entries.slice(..)).collect();
        sum.add_combination(0, factors.slice(..), &columns);
        Line { start, entries: sum.finish() }
    }

    /// Takes the panel into the rows, and hands it back.
    fn update(&mut self, unused: (usize, usize)) -> Vec<Factor> {
        let mut rows: Vec<_> = self.rows.iter_mut().map(Option::take).collect();
        self.panel.iter().for_each(|factor| rows[factor.pivot.row] = None);
        rows.par_iter_mut().enumerate().for_each(|(index, row)| {
            *row = row.as_ref().map(|stale| self.fresh_row(index, Some(stale), unused.1));
        });
        (self.rows, self.start) = (rows, unused);
        std::mem::take(&mut self.panel)
    }
}
