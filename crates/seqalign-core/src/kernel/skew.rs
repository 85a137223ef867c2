//! The scores that a strip needs at each step, gathered a tile of steps at a time.
//!
//! At step `t`, column `c` of a strip is at row `t - c`. Vector `k` holds in lane `l` the column
//! `l * VECTORS + k`, so a cell's left neighbour is nearly always in the same lane. The `VECTORS`
//! vectors of a step are independent, which hides the latency of each.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::grid::ScoreColumn;
use super::number::Lane;
use super::recurrence::{Lanes, Recurrence, Total};
use super::shuffle::{Lookup, TILE, transpose};
use super::{Grid, Side};

/// Scores that are computed on demand are asked for so many steps at a time.
const PIECE: usize = 4 * TILE;

/// The scores of each step of a tile.
pub(super) type Tile<V, const VECTORS: usize> = [[V; VECTORS]; TILE];

/// Gathers the scores of one pair.
pub(super) struct Skew<'a, S: Simd, R: Recurrence, const VECTORS: usize> {
    recurrence: R,
    a_length: usize,
    b: Side<'a>,
    source: Source<'a, S, R, VECTORS>,
    /// The positions of `b` in the current strip.
    columns: Range<usize>,
}

enum Source<'a, S: Simd, R: Recurrence, const VECTORS: usize> {
    /// So few kinds that a shuffle looks up both at once.
    Pairs {
        table: Lookup<S, R::Lane>,
        a_kinds: usize,
        a_keys: Vec<R::Lane>,
        b_keys: [Lanes<S, R>; VECTORS],
    },
    /// For each kind in `b`, its scores along `a`. A tile is a transposition of pieces of these.
    Profiles { scores: Vec<R::Lane>, starts: Vec<usize> },
    /// Only the pieces for the steps at which the strip's first column is in the rows `ready`.
    OnDemand {
        column: ScoreColumn<'a, Total<R>>,
        pieces: Vec<R::Lane>,
        totals: Vec<Total<R>>,
        ready: Range<usize>,
    },
}

impl<'a, S: Simd, R: Recurrence, const VECTORS: usize> Skew<'a, S, R, VECTORS> {
    const LANES: usize = Lanes::<S, R>::LEN;
    pub(super) const WIDTH: usize = Self::LANES * VECTORS;
    /// Idle columns read this far beyond the ends of `a`. What they get is never used.
    const MARGIN: usize = Self::WIDTH + TILE;
    /// Not a power of two, so that the pieces do not crowd into a few sets of the cache.
    const PIECE_STRIDE: usize = PIECE + Self::LANES;

    #[simd]
    pub(super) fn new(simd: S, recurrence: R, grid: &Grid<'a, Total<R>>) -> Self {
        let (a_kinds, b_kinds) = (grid.a.kinds(), grid.b.kinds());
        let score = |b_kind, a_kind: usize| recurrence.score(grid.table.column(b_kind)[a_kind]);
        let few_pairs = a_kinds * b_kinds <= 4 * Lookup::<S, R::Lane>::PIECE_ENTRIES;
        let source = match (grid.on_demand, grid.a) {
            (Some(column), _) => Source::OnDemand {
                column,
                pieces: vec![R::Lane::default(); Self::WIDTH * Self::PIECE_STRIDE],
                totals: vec![Total::<R>::default(); PIECE],
                ready: 0..0,
            },
            (None, Side::Letters(letters)) if few_pairs => {
                let pair = |_, index: usize| score(index / a_kinds, index % a_kinds);
                let mut a_keys =
                    vec![Lookup::<S, R::Lane>::key(0); VECTORS * Self::key_stride(letters.len())];
                for (row, letter) in letters.iter().enumerate() {
                    let place = Self::key_place(letters.len(), row + Self::MARGIN);
                    a_keys[place] = Lookup::<S, R::Lane>::key(letter.index());
                }
                let table = Lookup::new(simd, 1, a_kinds * b_kinds, pair);
                let b_keys = [SimdBase::splat(simd, R::Lane::default()); VECTORS];
                Source::Pairs { table, a_kinds, a_keys, b_keys }
            }
            (None, a) => {
                let scores = Self::profiles(simd, a, (a_kinds, b_kinds), score);
                Source::Profiles { scores, starts: vec![0; Self::WIDTH] }
            }
        };
        Self { recurrence, a_length: grid.a.len(), b: grid.b, source, columns: 0..0 }
    }

    fn key_stride(a_length: usize) -> usize {
        (a_length + 2 * Self::MARGIN).div_ceil(VECTORS)
    }

    /// Keys are stored backwards and dealt into `VECTORS` hands, so that one load fills a vector.
    #[inline(always)]
    fn key_place(a_length: usize, padded_row: usize) -> usize {
        (padded_row % VECTORS + 1) * Self::key_stride(a_length) - 1 - padded_row / VECTORS
    }

    #[inline(always)]
    fn profiles(
        simd: S,
        a: Side,
        (a_kinds, b_kinds): (usize, usize),
        score: impl Fn(usize, usize) -> R::Lane,
    ) -> Vec<R::Lane> {
        let mut scores = vec![R::Lane::default(); b_kinds * a.len() + 2 * Self::MARGIN];
        match a {
            Side::Letters(letters) if a_kinds <= Lookup::<S, R::Lane>::MAX_ENTRIES => {
                let tables = Lookup::<S, R::Lane>::new(simd, b_kinds, a_kinds, score);
                let mut keys =
                    vec![R::Lane::default(); letters.len().next_multiple_of(Self::LANES)];
                for (key, letter) in keys.iter_mut().zip(letters) {
                    *key = Lookup::<S, R::Lane>::key(letter.index());
                }
                for kind in 0..b_kinds {
                    // The last vector runs into the next profile, which then overwrites it.
                    let profile =
                        scores[Self::MARGIN + kind * a.len()..].chunks_exact_mut(Self::LANES);
                    for (slots, keys) in profile.zip(keys.chunks_exact(Self::LANES)) {
                        tables.table(kind).get([SimdBase::from_slice(simd, keys)])[0]
                            .store_slice(slots);
                    }
                }
            }
            _ => {
                let profiles = scores[Self::MARGIN..].chunks_exact_mut(a.len());
                for (kind, profile) in profiles.take(b_kinds).enumerate() {
                    for (row, slot) in profile.iter_mut().enumerate() {
                        *slot = score(kind, a.kind(row));
                    }
                }
            }
        }
        scores
    }

    /// Turns to the strip of these positions of `b`.
    pub(super) fn select(&mut self, columns: Range<usize>) {
        let kinds = columns.clone().map(|position| self.b.kind(position)).enumerate();
        match &mut self.source {
            Source::Pairs { a_kinds, b_keys, .. } => {
                for (column, kind) in kinds {
                    b_keys[column % VECTORS][column / VECTORS] =
                        Lookup::<S, R::Lane>::key(kind * *a_kinds);
                }
            }
            Source::Profiles { starts, .. } => {
                for (column, kind) in kinds {
                    starts[column] = Self::MARGIN + kind * self.a_length - column;
                }
            }
            Source::OnDemand { ready, .. } => *ready = 0..0,
        }
        self.columns = columns;
    }

    /// Fills in the first tile of the steps at which the strip's first column is in `rows` of `a`.
    #[simd]
    pub(super) fn fill(
        &mut self,
        simd: S,
        rows: Range<usize>,
        tile: &mut Tile<Lanes<S, R>, VECTORS>,
    ) {
        let (row, steps) = (rows.start, rows.len().min(TILE));
        match &mut self.source {
            Source::Pairs { table, a_keys, b_keys, .. } => {
                let (table, b_keys) = (table.table(0), *b_keys);
                // After `VECTORS` steps, each vector's keys come from one place further back.
                let groups = steps.div_ceil(VECTORS);
                let mut hands = [&a_keys[..0]; VECTORS];
                let mut rows = b_keys;
                for offset in 0..VECTORS {
                    let place = Self::key_place(self.a_length, Self::MARGIN + row + offset);
                    hands[offset] = &a_keys[place + 1 - groups..][..groups + Self::LANES];
                    rows = shift_in(rows, SimdBase::from_slice(simd, &hands[offset][groups..]));
                }
                for (group, steps) in
                    tile.as_chunks_mut::<VECTORS>().0[..groups].iter_mut().enumerate()
                {
                    for (scores, hand) in steps.iter_mut().zip(hands) {
                        rows = shift_in(
                            rows,
                            SimdBase::from_slice(simd, &hand[groups - 1 - group..][..Self::LANES]),
                        );
                        let mut keys = rows;
                        for (key, b_key) in keys.iter_mut().zip(b_keys) {
                            *key = Lookup::<S, R::Lane>::add_keys(*key, b_key);
                        }
                        *scores = table.get(keys);
                    }
                }
            }
            Source::Profiles { scores, starts } => {
                let (scores, starts) = (&scores[row..], &starts[..Self::WIDTH]);
                gather(
                    simd,
                    steps,
                    tile,
                    #[inline(always)]
                    |column| &scores[starts[column]..],
                );
            }
            Source::OnDemand { column: compute, pieces, totals, ready } => {
                if row < ready.start || row + steps > ready.end {
                    *ready = row..rows.end.min(row + PIECE);
                    let pieces = pieces.chunks_exact_mut(Self::PIECE_STRIDE);
                    for (column, (position, piece)) in self.columns.clone().zip(pieces).enumerate()
                    {
                        let rows = row.saturating_sub(column)
                            ..ready.end.saturating_sub(column).min(self.a_length);
                        if !rows.is_empty() {
                            let totals = &mut totals[..rows.len()];
                            compute(position, rows, totals);
                            for (slot, &total) in
                                piece[column.saturating_sub(row)..].iter_mut().zip(&*totals)
                            {
                                *slot = self.recurrence.score(total);
                            }
                        }
                    }
                }
                let pieces = &pieces[row - ready.start..];
                gather(
                    simd,
                    steps,
                    tile,
                    #[inline(always)]
                    |column| &pieces[column * Self::PIECE_STRIDE..],
                );
            }
        }
    }
}

/// Moves each item one place up, and puts `newest` first.
#[inline(always)]
pub(super) fn shift_in<T: Copy, const VECTORS: usize>(
    items: [T; VECTORS],
    newest: T,
) -> [T; VECTORS] {
    let mut shifted = [newest; VECTORS];
    shifted[1..].copy_from_slice(&items[..VECTORS - 1]);
    shifted
}

/// Fills a tile from each column's scores at successive steps.
#[inline(always)]
fn gather<'a, S: Simd, T: Lane, V: SimdBase<S, Element = T>, const VECTORS: usize>(
    simd: S,
    steps: usize,
    tile: &mut Tile<V, VECTORS>,
    piece: impl Fn(usize) -> &'a [T],
) {
    let mut scratch = [V::splat(simd, T::default()); TILE];
    for (square, tile) in tile.chunks_exact_mut(V::LEN).take(steps.div_ceil(V::LEN)).enumerate() {
        for vector in 0..VECTORS {
            transpose(
                &mut scratch,
                #[inline(always)]
                |lane| {
                    V::from_slice(
                        simd,
                        &piece(lane * VECTORS + vector)[square * V::LEN..][..V::LEN],
                    )
                },
                #[inline(always)]
                |step, scores| tile[step][vector] = scores,
            );
        }
    }
}
