//! The layout of a batch: which target goes where in which lane.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::block::BLOCK;

/// The place of one target.
pub(super) struct Slot {
    pub(super) target: usize,
    pub(super) lane: usize,
    /// The target's columns and its padding.
    pub(super) padded: Range<usize>,
    pub(super) columns: Range<usize>,
}

/// Targets laid end to end in lanes of nearly equal length.
pub(super) struct Packing {
    pub(super) slots: Vec<Slot>,
    /// The length of the longest lane.
    pub(super) columns: usize,
    /// For each block, a bit for each lane in which a target starts.
    pub(super) starts: Vec<u64>,
}

impl Packing {
    /// Gives each target in turn to the shortest lane, so the longest should come first.
    pub(super) fn new(
        targets: impl Iterator<Item = (usize, usize)>,
        lanes: usize,
        pad_front: bool,
    ) -> Self {
        // One integer for length and lane makes the heap's comparisons cheap.
        let mut shortest: BinaryHeap<_> = (0..lanes).map(Reverse).collect();
        let place = |(target, length): (usize, usize)| {
            let mut top = shortest.peek_mut().expect("a vector has lanes");
            let (start, lane) = (top.0 / 64, top.0 % 64);
            let padded = start..start + length.next_multiple_of(BLOCK);
            top.0 = padded.end * 64 + lane;
            let first = if pad_front { padded.end - length } else { start };
            Slot { target, lane, padded, columns: first..first + length }
        };
        let slots: Vec<_> = targets.map(place).collect();
        let columns = slots.iter().map(|slot| slot.padded.end).max().unwrap_or(0);
        let mut starts = vec![0; columns / BLOCK];
        for slot in &slots {
            starts[slot.padded.start / BLOCK] |= 1 << slot.lane;
        }
        Self { slots, columns, starts }
    }
}
