//! One sequence against many: a target in each lane, and a new one as soon as a lane is free.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::ends::{End, EndSearch};
use super::packing::{BLOCK, Packing, Slot};
use super::recurrence::{Across, Border, Down, Lanes, Mask, Recurrence, Total};
use super::shuffle::{Lookup, TILE, transpose};
use super::trace::{Flag, Trace, Walk};
use super::{FreeEnds, Goal, Outcome, Path, Settings, Targets};

/// One query under one recurrence at one level.
pub(super) struct Batch<'a, S: Simd, R: Recurrence> {
    recurrence: R,
    targets: &'a Targets<'a, Total<R>>,
    ends: FreeEnds,
    goal: Goal,
    /// The kind of each row.
    kinds: Vec<u32>,
    /// For each kind of row, its score against each letter, and zero against padding.
    tables: Lookup<S, R::Lane>,
    /// For each kind of row, its scores in the current block.
    scores: Vec<[Lanes<S, R>; BLOCK]>,
    /// The `h` fields of column 0.
    left: Vec<R::Lane>,
    /// The `Across` fields of the last column done.
    h: Vec<Lanes<S, R>>,
    gap: Vec<Lanes<S, R>>,
    trace: Trace<S, R>,
}

/// A value for each column of each lane, stored lane by lane.
struct Streams<T> {
    values: Vec<T>,
    stride: usize,
}

impl<T: Copy> Streams<T> {
    fn new(lanes: usize, columns: usize, filler: T) -> Self {
        let stride = columns.next_multiple_of(TILE);
        Self { values: vec![filler; lanes * stride], stride }
    }

    #[inline(always)]
    fn of(&mut self, slot: &Slot) -> &mut [T] {
        &mut self.values[slot.lane * self.stride..][slot.columns.clone()]
    }

    /// Reads a tile of columns from `first`, one vector for each.
    #[simd]
    fn read<S: Simd, V: SimdBase<S, Element = T>>(
        &self,
        simd: S,
        first: usize,
        scratch: &mut [V; TILE],
        tile: &mut [V; TILE],
    ) {
        for (square, tile) in tile.chunks_exact_mut(V::LEN).enumerate() {
            let values = &self.values[first + square * V::LEN..];
            transpose(
                scratch,
                #[inline(always)]
                |lane| V::from_slice(simd, &values[lane * self.stride..][..V::LEN]),
                #[inline(always)]
                |column, vector| tile[column] = vector,
            );
        }
    }

    #[simd]
    fn write<S: Simd, V: SimdBase<S, Element = T>>(
        &mut self,
        _simd: S,
        first: usize,
        scratch: &mut [V; TILE],
        tile: &[V; TILE],
    ) {
        let stride = self.stride;
        for (square, tile) in tile.chunks_exact(V::LEN).enumerate() {
            let values = &mut self.values[first + square * V::LEN..];
            transpose(
                scratch,
                #[inline(always)]
                |column| tile[column],
                #[inline(always)]
                |lane, vector| vector.store_slice(&mut values[lane * stride..][..V::LEN]),
            );
        }
    }
}

impl<'a, S: Simd, R: Recurrence> Batch<'a, S, R> {
    pub(super) const LANES: usize = Lanes::<S, R>::LEN;

    /// Whether the letters of the targets, and padding, can be looked up in these lanes.
    pub(super) fn accepts(targets: &Targets<Total<R>>) -> bool {
        targets.table.b_kinds() < Lookup::<S, R::Lane>::MAX_ENTRIES
    }

    #[simd]
    pub(super) fn new(
        simd: S,
        recurrence: R,
        targets: &'a Targets<'a, Total<R>>,
        settings: Settings,
    ) -> Self {
        let Targets { a, table, .. } = *targets;
        let (zero, padding) = (Total::<R>::default(), table.b_kinds());
        let score = |kind: usize, letter| {
            recurrence.score(if letter == padding { zero } else { table.column(letter)[kind] })
        };
        let blank = SimdBase::splat(simd, R::Lane::default());
        Self {
            recurrence,
            targets,
            ends: settings.ends,
            goal: settings.goal,
            kinds: (0..a.len()).map(|row| a.kind(row) as u32).collect(),
            tables: Lookup::new(simd, a.kinds(), padding + 1, score),
            scores: vec![[blank; BLOCK]; a.kinds()],
            left: recurrence.border(zero, settings.ends.left()).take(a.len()).collect(),
            h: vec![blank; a.len()],
            gap: vec![blank; if R::AFFINE { a.len() } else { 0 }],
            trace: Trace::new(),
        }
    }

    /// Solves the chosen targets, which come longest first, but for those that overflow.
    ///
    /// Returns `false`, with nothing solved, as soon as it is clear that most of them do.
    #[simd]
    pub(super) fn solve(
        &mut self,
        simd: S,
        chosen: &[usize],
        outcomes: &mut [Option<Outcome<Total<R>>>],
    ) -> bool {
        let (recurrence, zero, sequences) =
            (self.recurrence, Total::<R>::default(), self.targets.sequences);
        // The last column is only at hand if it ends a block. Padding that scores zero in front of a
        // target merely repeats the free border.
        let lengths = chosen.iter().map(|&target| (target, sequences[target].len()));
        let packing = Packing::new(lengths, Self::LANES, self.ends.in_last_column());

        let padding = Lookup::<S, R::Lane>::key(self.targets.table.b_kinds());
        let free = recurrence.border(zero, Border::Free).next().unwrap_or_default();
        let top: Vec<_> =
            recurrence.border(zero, self.ends.top()).take(sequences[chosen[0]].len()).collect();
        let mut keys = Streams::new(Self::LANES, packing.columns, padding);
        let mut lines = Streams::new(Self::LANES, packing.columns, free);
        for slot in &packing.slots {
            for (key, letter) in keys.of(slot).iter_mut().zip(sequences[slot.target]) {
                *key = Lookup::<S, R::Lane>::key(letter.index());
            }
            lines.of(slot).copy_from_slice(&top[..slot.columns.len()]);
        }

        let rows = self.kinds.len();
        let search = |slot: &Slot| EndSearch::new(self.ends, rows, slot.columns.len());
        let mut searches: Vec<_> = packing.slots.iter().map(search).collect();
        if !self.sweep(simd, &packing, &keys, &mut lines, &top, &mut searches) {
            return false;
        }

        let last_row_start = recurrence.follow(zero, &self.left);
        for (slot, mut search) in packing.slots.iter().zip(searches) {
            if !self.ends.local {
                search.last_row(recurrence, 0, last_row_start, lines.of(slot));
            } else if !search.column_bests(recurrence, 0, lines.of(slot)) {
                continue;
            }
            let end = search.best();
            let path =
                if self.goal == Goal::Path { self.trace_back(slot, end) } else { Path::default() };
            outcomes[slot.target] = Some(Outcome { score: end.score, path });
        }
        true
    }

    /// Turns `lines` from the top border into the last row or, if local, each column's best.
    #[inline(always)]
    fn sweep(
        &mut self,
        simd: S,
        packing: &Packing,
        keys: &Streams<R::Lane>,
        lines: &mut Streams<R::Lane>,
        top: &[R::Lane],
        searches: &mut [EndSearch<Total<R>>],
    ) -> bool {
        let origin = Lanes::<S, R>::splat(simd, self.recurrence.hold(Total::<R>::default()));
        let [mut scratch, mut key_tile, mut line_tile] = [[origin; TILE]; 3];
        let (mut corner, mut greatest) = (origin, origin);
        let mut trace = std::mem::replace(&mut self.trace, Trace::new());
        let traced_columns = if self.goal == Goal::Path { packing.columns } else { 0 };
        let block_bytes = self.kinds.len() * BLOCK * Trace::<S, R>::VECTOR_BYTES;
        let mut rooms = trace.room(traced_columns * self.kinds.len()).chunks_exact_mut(block_bytes);

        let mut ending: Vec<_> =
            packing.slots.iter().zip(searches).filter(|_| self.ends.in_last_column()).collect();
        ending.sort_by_key(|(slot, _)| std::cmp::Reverse(slot.columns.end));
        let mut last_column = Vec::new();

        for (first, starts) in (0..).step_by(TILE).zip(packing.starts.chunks(TILE / BLOCK)) {
            keys.read(simd, first, &mut scratch, &mut key_tile);
            lines.read(simd, first, &mut scratch, &mut line_tile);
            let blocks =
                key_tile.as_chunks::<BLOCK>().0.iter().zip(line_tile.as_chunks_mut::<BLOCK>().0);
            for (block, ((keys, line), &starts)) in blocks.zip(starts).enumerate() {
                if starts != 0 {
                    let starts = Mask::<S, R>::from_bitmask(simd, starts);
                    self.restart(starts);
                    corner = starts.select(origin, corner);
                }
                let mut down = [self.recurrence.enter::<S>(origin, origin); BLOCK];
                for (down, &above) in down.iter_mut().zip(&*line) {
                    *down =
                        self.recurrence.enter::<S>(above, std::mem::replace(&mut corner, above));
                }
                for (kind, scores) in self.scores.iter_mut().enumerate() {
                    *scores = self.tables.get(kind, *keys);
                }
                let down = match rooms.next() {
                    Some(room) => self.descend::<true>(down, room),
                    None => self.descend::<false>(down, &mut []),
                };
                for (result, down) in line.iter_mut().zip(down) {
                    *result = if R::ABSOLUTE && self.ends.local { down.best } else { down.h };
                    greatest = greatest.max(down.best);
                }

                let done = first + (block + 1) * BLOCK;
                while let Some((slot, search)) = ending.pop_if(|(slot, _)| slot.columns.end == done)
                {
                    last_column.clear();
                    last_column.extend(self.h.iter().map(|h| h[slot.lane]));
                    let start =
                        self.recurrence.follow(Total::<R>::default(), &top[..slot.columns.len()]);
                    search.last_column(self.recurrence, 0, start, &last_column);
                }
            }
            lines.write(simd, first, &mut scratch, &line_tile);

            // Only the first target of each lane is a fair sample.
            let overflowed =
                greatest.simd_gt(self.recurrence.ceiling()).to_bitmask().count_ones() as usize;
            if first < top.len() && 2 * overflowed > Self::LANES.min(packing.slots.len()) {
                return false;
            }
        }
        self.trace = trace;
        true
    }

    /// Puts column 0 in the lanes where a target starts.
    #[inline(always)]
    fn restart(&mut self, starts: Mask<S, R>) {
        let simd = starts.token();
        for (h, &left) in self.h.iter_mut().zip(&self.left) {
            *h = starts.select(SimdBase::splat(simd, left), *h);
        }
        for (gap, &h) in self.gap.iter_mut().zip(&self.h) {
            *gap = starts.select(h - self.recurrence.opening(), *gap);
        }
    }

    /// The inner loop: one block of columns, from the first row to the last.
    #[inline(always)]
    fn descend<const TRACE: bool>(
        &mut self,
        mut down: [Down<Lanes<S, R>>; BLOCK],
        room: &mut [u8],
    ) -> [Down<Lanes<S, R>>; BLOCK] {
        let (recurrence, kinds, scores) = (self.recurrence, &self.kinds[..], &self.scores[..]);
        let h = &mut self.h[..kinds.len()];
        let gap = &mut self.gap[..if R::AFFINE { kinds.len() } else { 0 }];
        let row_bytes = if TRACE { BLOCK * Trace::<S, R>::VECTOR_BYTES } else { 0 };
        for (row, &kind) in kinds.iter().enumerate() {
            let (scores, room) =
                (&scores[kind as usize], &mut room[row * row_bytes..][..row_bytes]);
            let mut across = Across { h: h[row], gap: if R::AFFINE { gap[row] } else { h[row] } };
            for column in 0..BLOCK {
                let flags = recurrence.cell::<S>(scores[column], &mut across, &mut down[column]);
                if TRACE {
                    Trace::<S, R>::write(room, column, flags);
                }
            }
            h[row] = across.h;
            if R::AFFINE {
                gap[row] = across.gap;
            }
        }
        down
    }

    fn trace_back(&self, slot: &Slot, end: End<Total<R>>) -> Path {
        let rows = self.kinds.len();
        let place = |row: usize, column: usize| {
            let column = slot.columns.start + column - 1;
            ((column / BLOCK * rows + row - 1) * BLOCK + column % BLOCK, slot.lane)
        };
        let mut walk = Walk::from(end.row, end.column);
        if self.ends.local && end.column > 0 {
            let record =
                (1..=rows).rfind(|&row| self.trace.read(place(row, end.column), Flag::Record));
            walk.row = record.expect("a positive best was once a record");
        }
        walk.follow(&self.trace, |row, column| Some(place(row, column)));
        walk.finish(self.ends)
    }
}
