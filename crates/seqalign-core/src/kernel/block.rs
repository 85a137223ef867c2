//! The inner loop of a batch: a few columns in registers, swept down the rows.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::recurrence::{Across, Down, GapTerms, Lanes, Recurrence, Total};
use super::shuffle::Lookup;
use super::trace::Trace;
use super::{Side, Table};

/// Columns that a batch computes together. Targets are padded to whole blocks.
pub(super) const BLOCK: usize = 4;

/// The state of a block's columns at some row.
pub(super) type Block<S, R> = [Down<Lanes<S, R>>; BLOCK];

/// The rows that all lanes share, and their scores.
pub(super) struct Query<S: Simd, R: Recurrence> {
    recurrence: R,
    /// The kind of each row.
    kinds: Vec<u32>,
    /// For each kind of row, its score against each letter, and zero against padding.
    tables: Lookup<S, R::Lane>,
    /// For each kind of row, its scores in the current block.
    scores: Vec<[Lanes<S, R>; BLOCK]>,
    by_position: bool,
}

impl<S: Simd, R: Recurrence> Query<S, R> {
    /// Whether the letters of the targets, and padding, can be looked up in these lanes.
    pub(super) fn accepts(table: &Table<Total<R>>) -> bool {
        table.b_kinds() < Lookup::<S, R::Lane>::MAX_ENTRIES
    }

    #[simd]
    pub(super) fn new(simd: S, recurrence: R, a: Side, table: &Table<Total<R>>) -> Self {
        let (kinds, padding) = (a.kinds(), table.b_kinds());
        let score = |kind: usize, letter| {
            recurrence.score(if letter == padding {
                Default::default()
            } else {
                table.column(letter)[kind]
            })
        };
        Self {
            recurrence,
            kinds: (0..a.len()).map(|row| a.kind(row) as u32).collect(),
            tables: Lookup::new(simd, kinds, padding + 1, score),
            scores: vec![[SimdBase::splat(simd, R::Lane::default()); BLOCK]; kinds],
            by_position: matches!(a, Side::Positions(_)),
        }
    }

    /// Gets the scores of `rows` ready for the block whose letters have these keys.
    #[inline(always)]
    pub(super) fn meet(&mut self, keys: [Lanes<S, R>; BLOCK], rows: Range<usize>) {
        let kinds = if self.by_position { rows } else { 0..self.scores.len() };
        for (scores, kind) in self.scores[kinds.clone()].iter_mut().zip(kinds) {
            *scores = self.tables.table(kind).get(keys);
        }
    }

    /// Takes `block` down the rows from `first`, one for each cell of `seam`, which it updates.
    ///
    /// With `ONE_BEST`, the first column's `best` serves them all, which frees three registers.
    #[simd]
    #[inline(never)] // Once inlined, `block` is kept on the stack, at half the speed.
    pub(super) fn descend<const TRACE: bool, const ONE_BEST: bool>(
        &self,
        simd: S,
        state: &mut Block<S, R>,
        first: usize,
        seam: &mut [Across<Lanes<S, R>>],
        room: &mut [u8],
    ) {
        let (recurrence, scores, mut block) = (self.recurrence, &self.scores[..], *state);
        let terms = [GapTerms::unread(simd); 2];
        let row_bytes = if TRACE { BLOCK * Trace::<S, R>::VECTOR_BYTES } else { 0 };
        for (row, (cell, &kind)) in seam.iter_mut().zip(&self.kinds[first..]).enumerate() {
            let (scores, room) =
                (&scores[kind as usize], &mut room[row * row_bytes..][..row_bytes]);
            let mut across = *cell;
            for column in 0..BLOCK {
                let keeper = if ONE_BEST { 0 } else { column };
                let mut down = Down { best: block[keeper].best, ..block[column] };
                let flags = recurrence.cell::<S>(scores[column], terms, &mut across, &mut down);
                block[column] = Down { best: block[column].best, ..down };
                block[keeper].best = down.best;
                if TRACE {
                    Trace::<S, R>::write(room, column, flags);
                }
            }
            cell.h = across.h;
            if R::AFFINE {
                cell.gap = across.gap;
            }
        }
        if R::ABSOLUTE {
            // Each column's H is its neighbour's diagonal, so the loop need not hold it twice.
            let mut h = seam[seam.len() - 1].h;
            for down in block.iter_mut().rev() {
                down.h = std::mem::replace(&mut h, down.diagonal);
            }
        }
        *state = block;
    }
}
