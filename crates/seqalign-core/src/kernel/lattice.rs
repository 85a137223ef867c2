//! Traceback of a batch.
//!
//! The forward sweep saves its state along a square lattice. The paths of all lanes are then walked
//! back together, and only the squares that some path enters are computed again, with their flags.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{BLOCK, Block, Query};
use super::recurrence::{Across, Down, Lanes, Recurrence};
use super::trace::{Flag, Trace, Walk};

/// A path being traced in one lane.
pub(super) struct Walker {
    pub(super) walk: Walk,
    pub(super) lane: usize,
    /// The columns of padding before the target.
    pub(super) offset: usize,
    /// Whether the walk is still below its local end, in the same square.
    pub(super) seeking_row: bool,
}

pub(super) struct Lattice<S: Simd, R: Recurrence> {
    rows: usize,
    /// The side of a square, a multiple of `BLOCK`.
    side: usize,
    /// The letters of each block.
    keys: Vec<[Lanes<S, R>; BLOCK]>,
    /// For each column of squares, the cells on its left.
    seams: Vec<Across<Lanes<S, R>>>,
    /// For each block, its state above each square.
    entries: Vec<Lanes<S, R>>,
    trace: Trace<S, R>,
}

impl<S: Simd, R: Recurrence> Lattice<S, R> {
    /// How many fields of `Down` are in use.
    const FIELDS: usize = if R::ABSOLUTE { 4 } else { 2 };

    /// Larger squares cost less to save, and more to compute again.
    fn side(rows: usize, columns: usize) -> usize {
        (5 * (rows * columns).isqrt().isqrt() / 2).next_power_of_two().max(BLOCK)
    }

    /// The memory that a batch of this size takes.
    pub(super) fn bytes(rows: usize, columns: usize) -> usize {
        let side = Self::side(rows, columns);
        let seams = columns.div_ceil(side) * rows * size_of::<Across<Lanes<S, R>>>();
        seams + columns * rows.div_ceil(side) * Self::FIELDS * size_of::<Lanes<S, R>>()
    }

    pub(super) fn new(rows: usize) -> Self {
        let (keys, seams, entries) = Default::default();
        Self { rows, side: BLOCK, keys, seams, entries, trace: Trace::new() }
    }

    pub(super) fn restart(&mut self, columns: usize) {
        self.side = Self::side(self.rows, columns);
        self.keys.clear();
        self.seams.clear();
        self.seams.reserve_exact(columns.div_ceil(self.side) * self.rows);
        self.entries.clear();
        self.entries.reserve_exact(columns * self.rows.div_ceil(self.side) * Self::FIELDS);
    }

    /// Sweeps the next block as `Query::descend` does, and remembers it.
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        query: &Query<S, R>,
        keys: [Lanes<S, R>; BLOCK],
        block: &mut Block<S, R>,
        seam: &mut [Across<Lanes<S, R>>],
    ) {
        if (self.keys.len() * BLOCK).is_multiple_of(self.side) {
            self.seams.extend_from_slice(seam);
        }
        self.keys.push(keys);
        for (square, seam) in seam.chunks_mut(self.side).enumerate() {
            for down in &*block {
                self.entries.extend_from_slice(
                    &[down.h, down.gap, down.diagonal, down.best][..Self::FIELDS],
                );
            }
            query.descend::<false, false>(
                keys[0].token(),
                block,
                square * self.side,
                seam,
                &mut [],
            );
        }
    }

    /// The state of a column, counted from 0, above a square.
    #[inline(always)]
    fn entry(&self, column: usize, square: usize) -> Down<Lanes<S, R>> {
        let place =
            (column / BLOCK * self.rows.div_ceil(self.side) + square) * BLOCK + column % BLOCK;
        let fields = &self.entries[place * Self::FIELDS..][..Self::FIELDS];
        Down {
            h: fields[0],
            gap: fields[1],
            diagonal: fields[2 % Self::FIELDS],
            best: fields[3 % Self::FIELDS],
        }
    }

    /// The last row of the square in which a column, counted from 0, first attains its `best`.
    pub(super) fn row_below_best(&self, lane: usize, column: usize, best: R::Lane) -> usize {
        let attained = |&square: &usize| self.entry(column, square).best[lane] == best;
        (1..self.rows.div_ceil(self.side))
            .find(attained)
            .map_or(self.rows, |square| square * self.side)
    }

    /// Walks every path to its start.
    pub(super) fn trace_back(&mut self, simd: S, query: &mut Query<S, R>, walkers: &mut [Walker]) {
        let side = self.side;
        let mut seam = Vec::with_capacity(side);
        // Paths only go left and up, so the rightmost, lowest square in use is not entered again.
        let square =
            |walker: &Walker| ((walker.last_column() - 1) / side, (walker.walk.row - 1) / side);
        let mut going: Vec<_> =
            walkers.iter_mut().filter(|w| !w.walk.is_done()).map(|w| (square(w), w)).collect();
        while let Some(current) = going.iter().map(|(square, _)| *square).max() {
            let (mut rows, mut columns) = (current.1 * side..0, current.0 * side..0);
            for (_, walker) in going.iter().filter(|(square, _)| *square == current) {
                rows.end = rows.end.max(walker.walk.row);
                columns.end = columns.end.max(walker.last_column());
            }
            seam.clear();
            seam.extend_from_slice(&self.seams[current.0 * self.rows..][rows.clone()]);
            self.replay(simd, query, &rows, &columns, &mut seam);
            going.retain_mut(|(place, walker)| {
                if *place == current {
                    walker.cross(&self.trace, &rows, columns.start);
                    if walker.walk.is_done() {
                        return false;
                    }
                    *place = square(walker);
                }
                true
            });
        }
    }

    /// Fills the trace with the top left part of a square.
    #[simd]
    fn replay(
        &mut self,
        simd: S,
        query: &mut Query<S, R>,
        rows: &Range<usize>,
        columns: &Range<usize>,
        seam: &mut [Across<Lanes<S, R>>],
    ) {
        let block_bytes = rows.len() * BLOCK * Trace::<S, R>::VECTOR_BYTES;
        for (index, first) in columns.clone().step_by(BLOCK).enumerate() {
            let mut block =
                std::array::from_fn(|column| self.entry(first + column, rows.start / self.side));
            let room = &mut self.trace.room(self.side * self.side)[index * block_bytes..];
            query.meet(self.keys[first / BLOCK], rows.clone());
            query.descend::<true, false>(simd, &mut block, rows.start, seam, room);
        }
    }
}

impl Walker {
    /// The walk's column, padding included.
    fn last_column(&self) -> usize {
        self.offset + self.walk.column
    }

    /// Walks out of a replayed square.
    fn cross<S: Simd, R: Recurrence>(
        &mut self,
        trace: &Trace<S, R>,
        rows: &Range<usize>,
        first_column: usize,
    ) {
        let (lane, offset, top, height) = (self.lane, self.offset, rows.start, rows.len());
        let locate = move |row: usize, column: usize| {
            let (row, column) =
                (row.checked_sub(top + 1)?, (offset + column).checked_sub(first_column + 1)?);
            Some(((column / BLOCK * height + row) * BLOCK + column % BLOCK, lane))
        };
        if std::mem::take(&mut self.seeking_row) {
            while locate(self.walk.row, self.walk.column)
                .is_some_and(|cell| !trace.read(cell, Flag::Record))
            {
                self.walk.row -= 1;
            }
        }
        self.walk.follow(trace, locate);
    }
}
