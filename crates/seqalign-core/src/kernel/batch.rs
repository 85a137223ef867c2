//! One sequence against many: a target in each lane, and a new one as soon as a lane is free.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{BLOCK, Query};
use super::ends::{End, EndSearch};
use super::lattice::{Lattice, Walker};
use super::packing::{Packing, Slot};
use super::recurrence::{Across, Border, Lanes, Mask, Recurrence, Total};
use super::shuffle::{Lookup, TILE};
use super::streams::Streams;
use super::trace::Walk;
use super::{FreeEnds, Goal, Outcome, Path, Settings, Targets};

/// One query under one recurrence at one level.
pub(super) struct Batch<'a, S: Simd, R: Recurrence> {
    recurrence: R,
    targets: &'a Targets<'a, Total<R>>,
    ends: FreeEnds,
    query: Query<S, R>,
    /// The `h` fields of column 0.
    left: Vec<R::Lane>,
    /// The last column done.
    seam: Vec<Across<Lanes<S, R>>>,
    /// Present if paths are wanted. It needs one target to a lane.
    lattice: Option<Lattice<S, R>>,
}

impl<'a, S: Simd, R: Recurrence> Batch<'a, S, R> {
    pub(super) const LANES: usize = Lanes::<S, R>::LEN;

    /// The length of the lanes whose two streams fit in `bytes`.
    pub(super) fn most_columns(bytes: usize) -> usize {
        bytes / (2 * size_of::<Lanes<S, R>>())
    }

    #[simd]
    pub(super) fn new(
        simd: S,
        recurrence: R,
        targets: &'a Targets<'a, Total<R>>,
        settings: Settings,
    ) -> Self {
        let (rows, blank) = (targets.a.len(), SimdBase::splat(simd, R::Lane::default()));
        Self {
            recurrence,
            targets,
            ends: settings.ends,
            query: Query::new(simd, recurrence, targets.a, targets.table),
            left: recurrence.border(Default::default(), settings.ends.left()).take(rows).collect(),
            seam: vec![Across { h: blank, gap: blank }; rows],
            lattice: (settings.goal == Goal::Path).then(|| Lattice::new(rows)),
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

        let search = |slot: &Slot| EndSearch::new(self.ends, self.left.len(), slot.columns.len());
        let mut searches: Vec<_> = packing.slots.iter().map(search).collect();
        if !self.sweep(simd, &packing, &keys, &mut lines, &top, &mut searches) {
            return false;
        }

        let last_row_start = recurrence.follow(zero, &self.left);
        let mut solved = Vec::with_capacity(chosen.len());
        for (slot, mut search) in packing.slots.iter().zip(searches) {
            if !self.ends.local {
                search.last_row(recurrence, 0, last_row_start, lines.of(slot));
            } else if !search.column_bests(recurrence, 0, lines.of(slot)) {
                continue;
            }
            solved.push((slot, search.best()));
        }
        let mut paths = self.trace_back(simd, &solved).into_iter();
        for (slot, end) in solved {
            outcomes[slot.target] =
                Some(Outcome { score: end.score, path: paths.next().unwrap_or_default() });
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
        let (recurrence, zero) = (self.recurrence, Total::<R>::default());
        let origin = Lanes::<S, R>::splat(simd, recurrence.hold(zero));
        let [mut scratch, mut key_tile, mut line_tile] = [[origin; TILE]; 3];
        let (mut corner, mut greatest) = (origin, origin);
        if let Some(lattice) = &mut self.lattice {
            lattice.restart(packing.columns);
        }
        let mut ending: Vec<_> =
            packing.slots.iter().zip(searches).filter(|_| self.ends.in_last_column()).collect();
        ending.sort_by_key(|(slot, _)| Reverse(slot.columns.end));
        let mut last_column = Vec::new();

        for (first, starts) in (0..).step_by(TILE).zip(packing.starts.chunks(TILE / BLOCK)) {
            keys.read(simd, first, &mut scratch, &mut key_tile);
            lines.read(simd, first, &mut scratch, &mut line_tile);
            let blocks =
                key_tile.as_chunks::<BLOCK>().0.iter().zip(line_tile.as_chunks_mut::<BLOCK>().0);
            for (index, ((keys, line), &starts)) in blocks.zip(starts).enumerate() {
                if starts != 0 {
                    let starts = Mask::<S, R>::from_bitmask(simd, starts);
                    self.restart(starts);
                    corner = starts.select(origin, corner);
                }
                self.sweep_block(simd, keys, line, &mut corner);
                for &best in &*line {
                    greatest = greatest.max(best);
                }

                let done = first + (index + 1) * BLOCK;
                while let Some((slot, search)) = ending.pop_if(|(slot, _)| slot.columns.end == done)
                {
                    last_column.clear();
                    last_column.extend(self.seam.iter().map(|cell| cell.h[slot.lane]));
                    let start = recurrence.follow(zero, &top[..slot.columns.len()]);
                    search.last_column(recurrence, 0, start, &last_column);
                }
            }
            lines.write(simd, first, &mut scratch, &line_tile);

            // Only the first target of each lane is a fair sample.
            let overflowed =
                greatest.simd_gt(recurrence.ceiling()).to_bitmask().count_ones() as usize;
            if first < top.len() && 2 * overflowed > Self::LANES.min(packing.slots.len()) {
                return false;
            }
        }
        true
    }

    /// Puts column 0 in the lanes where a target starts.
    #[inline(always)]
    fn restart(&mut self, starts: Mask<S, R>) {
        let opening = self.recurrence.opening();
        for (cell, &left) in self.seam.iter_mut().zip(&self.left) {
            let left = Lanes::<S, R>::splat(starts.token(), left);
            cell.h = starts.select(left, cell.h);
            if R::AFFINE {
                cell.gap = starts.select(left - opening, cell.gap);
            }
        }
    }

    /// As `sweep`, for one block. `corner` is the top border of the column before.
    #[simd]
    fn sweep_block(
        &mut self,
        simd: S,
        keys: &[Lanes<S, R>; BLOCK],
        line: &mut [Lanes<S, R>; BLOCK],
        corner: &mut Lanes<S, R>,
    ) {
        self.query.meet(*keys, 0..self.seam.len());
        let mut block = [self.recurrence.enter::<S>(*corner, *corner); BLOCK];
        for (down, &above) in block.iter_mut().zip(&*line) {
            *down = self.recurrence.enter::<S>(above, std::mem::replace(corner, above));
        }
        match &mut self.lattice {
            Some(lattice) => lattice.record(&self.query, *keys, &mut block, &mut self.seam),
            None => self.query.descend::<false, true>(simd, &mut block, 0, &mut self.seam, &mut []),
        }
        for (result, down) in line.iter_mut().zip(block) {
            *result = if R::ABSOLUTE && self.ends.local { down.best } else { down.h };
        }
    }

    /// The path to each end, or none if no paths are wanted.
    fn trace_back(&mut self, simd: S, solved: &[(&Slot, End<Total<R>>)]) -> Vec<Path> {
        let Some(lattice) = &mut self.lattice else { return Vec::new() };
        let walker = |&(slot, end): &(&Slot, End<Total<R>>)| {
            let seeking_row = self.ends.local && end.column > 0;
            let row = match seeking_row {
                true => lattice.row_below_best(
                    slot.lane,
                    end.column - 1,
                    self.recurrence.hold(end.score),
                ),
                false => end.row,
            };
            Walker {
                walk: Walk::from(row, end.column),
                lane: slot.lane,
                offset: slot.columns.start,
                seeking_row,
            }
        };
        let mut walkers: Vec<_> = solved.iter().map(walker).collect();
        lattice.trace_back(simd, &mut self.query, &mut walkers);
        walkers.into_iter().map(|walker| walker.walk.finish(self.ends)).collect()
    }
}
