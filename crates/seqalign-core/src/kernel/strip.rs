//! The sweep of one strip of columns, anti-diagonal by anti-diagonal, with its state in registers.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Grid;
use super::recurrence::{Across, Border, Down, GapTerms, Lanes, Mask, Recurrence, Total};
use super::shuffle::TILE;
use super::skew::{Skew, Tile, shift_in};
use super::trace::Trace;

/// The part of a grid column that lies between two strips.
#[derive(Clone)]
pub(super) struct Seam<R: Recurrence> {
    /// The row of the first cell.
    pub(super) top: usize,
    /// H of the first cell.
    pub(super) corner: Total<R>,
    /// The `Across` fields of the cells below it.
    pub(super) h: Vec<R::Lane>,
    pub(super) gap: Vec<R::Lane>,
}

impl<R: Recurrence> Seam<R> {
    /// The cell `(0, 0)` alone.
    pub(super) fn origin() -> Self {
        Self { top: 0, corner: Total::<R>::default(), h: Vec::new(), gap: Vec::new() }
    }

    /// Empties the seam, to be filled with the cells of `rows` under H = `corner`.
    pub(super) fn restart(&mut self, rows: Range<usize>, corner: Total<R>) {
        (self.top, self.corner) = (rows.start, corner);
        for fields in [&mut self.h, &mut self.gap] {
            fields.clear();
            fields.reserve(rows.len());
        }
    }

    /// Moves down to span `rows`. Cells that are new are reached along a `border`.
    #[simd]
    pub(super) fn slide<S: Simd>(
        &mut self,
        _simd: S,
        recurrence: R,
        rows: &Range<usize>,
        border: Border,
    ) {
        let dropped = rows.start - self.top;
        self.corner = recurrence.follow(self.corner, &self.h[..dropped]);
        self.top = rows.start;
        self.h.drain(..dropped);
        self.gap.drain(..dropped);

        let kept = self.h.len();
        if kept < rows.len() {
            self.h.extend(
                recurrence
                    .border(recurrence.follow(self.corner, &self.h), border)
                    .take(rows.len() - kept),
            );
            self.gap.extend(self.h[kept..].iter().map(|&h| h - recurrence.opening()));
        }
    }
}

/// One anti-diagonal of a strip: all that is needed to go on from there.
#[derive(Clone, Copy)]
pub(super) struct Front<S: Simd, R: Recurrence, const VECTORS: usize> {
    across: [Across<Lanes<S, R>>; VECTORS],
    down: [Down<Lanes<S, R>>; VECTORS],
}

impl<S: Simd, R: Recurrence, const VECTORS: usize> Front<S, R, VECTORS> {
    /// The front before the first step, under a row of `h` fields that follows H = `corner`.
    #[simd]
    pub(super) fn under(simd: S, recurrence: R, corner: Total<R>, row: &[R::Lane]) -> Self {
        let corner = Lanes::<S, R>::splat(simd, recurrence.hold(corner));
        let mut above = [corner; VECTORS];
        for (column, &h) in row.iter().enumerate() {
            above[column % VECTORS][column / VECTORS] = h;
        }
        let diagonal = shift_in(above, above[VECTORS - 1].shift_elements_right::<1>(corner[0]));
        let mut down = [recurrence.enter::<S>(corner, corner); VECTORS];
        for vector in 0..VECTORS {
            down[vector] = recurrence.enter::<S>(above[vector], diagonal[vector]);
        }
        Self { across: [Across { h: corner, gap: corner }; VECTORS], down }
    }

    /// The `h` field that a column has reached.
    pub(super) fn h(&self, column: usize) -> R::Lane {
        self.down[column % VECTORS].h[column / VECTORS]
    }

    /// The greatest H that a column has met.
    pub(super) fn best(&self, column: usize) -> R::Lane {
        self.down[column % VECTORS].best[column / VECTORS]
    }
}

/// The cells of a strip, by their positions in `a` and `b`.
#[derive(Debug, Clone)]
pub(super) struct Strip {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Strip {
    pub(super) fn steps(&self) -> usize {
        self.rows.len() + self.columns.len() - 1
    }

    /// The step at which a cell of the grid is computed, and its column within the strip.
    #[inline(always)]
    pub(super) fn locate(&self, row: usize, column: usize) -> Option<(usize, usize)> {
        let column = column.checked_sub(self.columns.start + 1)?;
        Some((row.checked_sub(self.rows.start + 1)? + column, column))
    }
}

/// Sweeps the strips of one pair.
pub(super) struct Sweeper<'a, S: Simd, R: Recurrence, const VECTORS: usize> {
    simd: S,
    recurrence: R,
    skew: Skew<'a, S, R, VECTORS>,
    tile: Tile<Lanes<S, R>, VECTORS>,
    strip: Strip,
}

/// The seam's cells for the steps of one tile: going in on the left, then come out on the right.
struct Passing<T> {
    h: [T; TILE],
    gap: [T; TILE],
}

impl<'a, S: Simd, R: Recurrence, const VECTORS: usize> Sweeper<'a, S, R, VECTORS> {
    pub(super) const WIDTH: usize = Skew::<S, R, VECTORS>::WIDTH;

    #[inline(always)]
    pub(super) fn new(simd: S, recurrence: R, grid: &Grid<'a, Total<R>>) -> Self {
        let tile = [[SimdBase::splat(simd, R::Lane::default()); VECTORS]; TILE];
        let skew = Skew::new(simd, recurrence, grid);
        Self { simd, recurrence, skew, tile, strip: Strip { rows: 0..0, columns: 0..0 } }
    }

    pub(super) fn select(&mut self, strip: &Strip) {
        self.skew.select(strip.columns.clone());
        self.strip = strip.clone();
    }

    /// Takes `front` through `steps` of the selected strip.
    ///
    /// Rows that leave the strip go to `right`, and the flags of every step to `trace`.
    pub(super) fn advance(
        &mut self,
        front: &mut Front<S, R, VECTORS>,
        steps: Range<usize>,
        left: &Seam<R>,
        mut right: Option<&mut Seam<R>>,
        trace: Option<&mut Trace<S, R>>,
    ) {
        let (simd, rows, last) = (self.simd, self.strip.rows.len(), self.strip.columns.len() - 1);
        let room = trace.map(|trace| trace.room(steps.len() * VECTORS)).unwrap_or_default();
        let mut rooms = room.chunks_mut(TILE * VECTORS * Trace::<S, R>::VECTOR_BYTES);
        let mut passing =
            Passing { h: [R::Lane::default(); TILE], gap: [R::Lane::default(); TILE] };

        for first in steps.clone().step_by(TILE) {
            let tile = first..steps.end.min(first + TILE);
            let top = self.strip.rows.start;
            self.skew.fill(simd, top + first..top + steps.end, &mut self.tile);

            let entering = tile.start.min(rows)..tile.end.min(rows);
            passing.h[..entering.len()].copy_from_slice(&left.h[entering.clone()]);
            passing.gap[..entering.len()].copy_from_slice(&left.gap[entering]);

            let steady = tile.start >= last
                && tile.end <= rows
                && (right.is_none() || last == Self::WIDTH - 1);
            match (rooms.next(), steady) {
                (None, true) => self.run::<false, false>(simd, front, &tile, &mut passing, &mut []),
                (None, false) => self.run::<false, true>(simd, front, &tile, &mut passing, &mut []),
                (Some(room), true) => {
                    self.run::<true, false>(simd, front, &tile, &mut passing, room)
                }
                (Some(room), false) => {
                    self.run::<true, true>(simd, front, &tile, &mut passing, room)
                }
            }

            if let Some(right) = &mut right {
                let leaving = last.saturating_sub(tile.start).min(tile.len())..tile.len();
                right.h.extend_from_slice(&passing.h[leaving.clone()]);
                right.gap.extend_from_slice(&passing.gap[leaving]);
            }
        }
    }

    /// The inner loop. With `RAGGED`, columns that have not begun or have ended keep their state.
    #[simd]
    fn run<const TRACE: bool, const RAGGED: bool>(
        &self,
        simd: S,
        front: &mut Front<S, R, VECTORS>,
        steps: &Range<usize>,
        passing: &mut Passing<R::Lane>,
        room: &mut [u8],
    ) {
        let recurrence = self.recurrence;
        let (rows, last) = (self.strip.rows.len(), self.strip.columns.len() - 1);
        let last = if RAGGED { last } else { Self::WIDTH - 1 };
        let Front { mut across, mut down } = *front;
        let mut column_terms = [GapTerms::unread(simd); VECTORS];
        for vector in 0..VECTORS {
            column_terms[vector] = recurrence.column_terms(simd, self.strip.columns.start + vector);
        }
        let first_row = self.strip.rows.start + steps.start;
        let mut busy = [SimdMask::splat(simd, false); VECTORS];
        if RAGGED {
            for step in steps.start.saturating_sub(VECTORS)..steps.start {
                busy = shift_in(busy, Self::busy_lanes(simd, step, rows));
            }
        }

        for (index, scores) in self.tile.iter().take(steps.len()).enumerate() {
            let Across { h, gap } = across[VECTORS - 1];
            let h = h.shift_elements_right::<1>(passing.h[index]);
            let gap = gap.shift_elements_right::<1>(passing.gap[index]);
            across = shift_in(across, Across { h, gap });
            if RAGGED {
                busy = shift_in(busy, Self::busy_lanes(simd, steps.start + index, rows));
            }

            let step_bytes = if TRACE { VECTORS * Trace::<S, R>::VECTOR_BYTES } else { 0 };
            let room = &mut room[index * step_bytes..][..step_bytes];
            for vector in 0..VECTORS {
                let mut below = down[vector];
                let terms =
                    [recurrence.row_terms(simd, first_row + index, vector), column_terms[vector]];
                let flags =
                    recurrence.cell::<S>(scores[vector], terms, &mut across[vector], &mut below);
                down[vector] =
                    if RAGGED { Self::keep(busy[vector], below, down[vector]) } else { below };
                if TRACE {
                    Trace::<S, R>::write(room, vector, flags);
                }
            }

            // Only a full strip is followed by another, which needs the gap too.
            let mut leaving = across[VECTORS - 1].h;
            for vector in 0..VECTORS - 1 {
                leaving = if vector == last % VECTORS { across[vector].h } else { leaving };
            }
            passing.h[index] = leaving[last / VECTORS % Lanes::<S, R>::LEN];
            if R::AFFINE {
                passing.gap[index] = across[VECTORS - 1].gap[Lanes::<S, R>::LEN - 1];
            }
        }
        *front = Front { across, down };
    }

    /// The lanes of the first vector whose columns are within the strip's rows at a step.
    #[inline(always)]
    fn busy_lanes(simd: S, step: usize, rows: usize) -> Mask<S, R> {
        let lanes_below = |count: usize| {
            u64::MAX.checked_shl(count.min(64) as u32).map_or(u64::MAX, |high| !high)
        };
        let begun = step / VECTORS + 1;
        let ended = (step + VECTORS).saturating_sub(rows) / VECTORS;
        SimdMask::from_bitmask(simd, lanes_below(begun) & !lanes_below(ended))
    }

    #[inline(always)]
    fn keep(
        busy: Mask<S, R>,
        new: Down<Lanes<S, R>>,
        mut old: Down<Lanes<S, R>>,
    ) -> Down<Lanes<S, R>> {
        old.h = busy.select(new.h, old.h);
        if R::AFFINE {
            old.gap = busy.select(new.gap, old.gap);
        }
        if R::ABSOLUTE {
            old.diagonal = busy.select(new.diagonal, old.diagonal);
            old.best = busy.select(new.best, old.best);
        }
        old
    }
}
