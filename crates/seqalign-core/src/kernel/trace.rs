//! What each cell records for the way back, and the walk that reads it. The tie rule lives here.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::FreeEnds;
use super::recurrence::{Lanes, Mask, Recurrence};
use crate::{Op, Run};

/// A fact about a cell.
#[derive(Clone, Copy)]
pub(super) enum Flag {
    /// Pairing the two sites attains H.
    Paired,
    /// A gap down the column attains H.
    FromAbove,
    /// Opening a gap here attains the F of the cell below.
    OpensDown,
    /// Opening a gap here attains the E of the cell on the right.
    OpensAcross,
    /// A local path starts here.
    Starts,
    /// H is greater than all above it.
    Record,
}

pub(super) const FLAGS: usize = Flag::Record as usize + 1;
pub(super) const GLOBAL_FLAGS: usize = Flag::OpensAcross as usize + 1;

/// The flags of a run of vectors of cells, one bit for each flag and lane.
pub(super) struct Trace<S, R> {
    bytes: Vec<u8>,
    layout: PhantomData<(S, R)>,
}

impl<S: Simd, R: Recurrence> Trace<S, R> {
    const MASK_BYTES: usize = Lanes::<S, R>::LEN.div_ceil(8);
    pub(super) const VECTOR_BYTES: usize = Self::MASK_BYTES * R::FLAGS;

    pub(super) fn new() -> Self {
        Self { bytes: Vec::new(), layout: PhantomData }
    }

    /// Room for so many vectors, with arbitrary contents.
    pub(super) fn room(&mut self, vectors: usize) -> &mut [u8] {
        let bytes = vectors * Self::VECTOR_BYTES;
        if self.bytes.len() < bytes {
            self.bytes = vec![0; bytes];
        }
        &mut self.bytes[..bytes]
    }

    #[inline(always)]
    pub(super) fn write(room: &mut [u8], vector: usize, flags: [Mask<S, R>; FLAGS]) {
        let room = &mut room[vector * Self::VECTOR_BYTES..][..Self::VECTOR_BYTES];
        for (bytes, mask) in room.chunks_exact_mut(Self::MASK_BYTES).zip(flags) {
            bytes.copy_from_slice(&mask.to_bitmask().to_le_bytes()[..Self::MASK_BYTES]);
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, (vector, lane): (usize, usize), flag: Flag) -> bool {
        if flag as usize >= R::FLAGS {
            // A linear gap opens anew at each position, and only absolute scores can be local.
            return matches!(flag, Flag::OpensDown | Flag::OpensAcross);
        }
        let mask = vector * Self::VECTOR_BYTES + flag as usize * Self::MASK_BYTES;
        self.bytes[mask + lane / 8] >> (lane % 8) & 1 == 1
    }
}

/// A path through the grid: the cell it starts from, and runs of `Pair`, `Insertion`, `Deletion`.
#[derive(Debug, Default)]
pub(crate) struct Path {
    pub(crate) start: (usize, usize),
    pub(crate) runs: Vec<Run>,
}

/// A path being traced from its end.
pub(crate) struct Walk {
    pub(crate) row: usize,
    pub(crate) column: usize,
    /// The kind of the gap that the walk is inside.
    gap: Option<Op>,
    at_local_start: bool,
    reversed: Vec<Run>,
}

impl Walk {
    pub(crate) fn from(row: usize, column: usize) -> Self {
        Self { row, column, gap: None, at_local_start: false, reversed: Vec::with_capacity(8) }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.row == 0 || self.column == 0 || self.at_local_start
    }

    /// Steps back over `length` columns of the alignment.
    #[inline(always)]
    pub(crate) fn retreat(&mut self, op: Op, length: usize) {
        self.row -= if op == Op::Deletion { 0 } else { length };
        self.column -= if op == Op::Insertion { 0 } else { length };
        Run::append(&mut self.reversed, op, length);
    }

    /// Walks on until done, or until `locate` finds no vector and lane for a row and column.
    #[inline(always)]
    pub(super) fn follow<S: Simd, R: Recurrence>(
        &mut self,
        trace: &Trace<S, R>,
        locate: impl Fn(usize, usize) -> Option<(usize, usize)>,
    ) {
        while !self.is_done()
            && let Some(cell) = locate(self.row, self.column)
        {
            let has = |flag| trace.read(cell, flag);
            match self.gap {
                Some(Op::Insertion) if !has(Flag::OpensDown) => self.retreat(Op::Insertion, 1),
                Some(Op::Deletion) if !has(Flag::OpensAcross) => self.retreat(Op::Deletion, 1),
                _ if has(Flag::Starts) => self.at_local_start = true,
                _ if has(Flag::Paired) => {
                    // Most of a path is runs of pairs, which deserve a loop of their own.
                    let goes_on = |&back: &usize| {
                        locate(self.row - back, self.column - back).is_some_and(|cell| {
                            trace.read(cell, Flag::Paired) && !trace.read(cell, Flag::Starts)
                        })
                    };
                    let pairs = 1 + (1..self.row.min(self.column)).take_while(goes_on).count();
                    self.gap = None;
                    self.retreat(Op::Pair, pairs);
                }
                _ => {
                    let op = if has(Flag::FromAbove) { Op::Insertion } else { Op::Deletion };
                    self.gap = Some(op);
                    self.retreat(op, 1);
                }
            }
        }
    }

    /// Adds the leading gap, if it is paid for.
    pub(crate) fn finish(mut self, ends: FreeEnds) -> Path {
        if !ends.a {
            self.retreat(Op::Insertion, self.row);
        }
        if !ends.b {
            self.retreat(Op::Deletion, self.column);
        }
        self.reversed.reverse();
        Path { start: (self.row, self.column), runs: self.reversed }
    }
}
