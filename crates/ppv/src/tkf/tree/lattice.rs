//! The points of a table with an axis for each sequence, as lines along the last axis.

use std::ops::Range;

use phylo::NodeId;
use seqalign_core::{Letter, Sequence};

use super::MAX_TREE_CELLS;
use crate::error::{Result, check_size};
use crate::mask::band_diagonals;

/// A point's place on all axes but the last. Unused axes stay at 0.
pub(super) type Place = [usize; 3];

/// One sequence.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) record: usize,
    pub(super) leaf: NodeId,
    /// Those that it uses.
    pub(super) letters: Vec<Letter>,
    pub(super) stride: usize,
    /// For each prefix, what its last letter adds to a column's place in a table of weights.
    pub(super) codes: Vec<usize>,
}

impl Axis {
    pub(super) fn new(record: usize, leaf: NodeId, sequence: &Sequence, stride: usize) -> Self {
        let mut letters = sequence.letters().to_vec();
        letters.sort_unstable();
        letters.dedup();
        let code = |letter: &Letter| stride * letters.partition_point(|known| known <= letter);
        let codes = [0].into_iter().chain(sequence.letters().iter().map(code)).collect();
        Self { record, leaf, letters, stride, codes }
    }

    pub(super) fn len(&self) -> usize {
        self.codes.len() - 1
    }

    pub(super) fn reversed(&self) -> Self {
        let mut reversed = self.clone();
        reversed.codes[1..].reverse();
        reversed
    }
}

pub(super) struct Lattice {
    /// The lines whose places sum to 0, 1, 2 and so on, each wave in order. A wave's lines are independent.
    pub(super) waves: Vec<Vec<(Place, Range<usize>)>>,
    pub(super) cells: u64,
}

impl Lattice {
    /// The points that are within the band for every two axes.
    pub(super) fn new(axes: &[Axis], margin: Option<usize>) -> Result<Self> {
        let outer = axes.len() - 1;
        let allowed = |before: &[usize], axis: usize| {
            let (length, margin) = (axes[axis].len(), margin.unwrap_or(usize::MAX));
            before.iter().zip(axes).fold(0..length + 1, |range, (&at, other)| {
                let band = band_diagonals(other.len(), length, margin);
                let point = |diagonal: i64| (at as i64 + diagonal).max(0) as usize;
                range.start.max(point(band.start))..range.end.min(point(band.end))
            })
        };
        let along = |before: &[usize]| {
            if before.len() < outer { allowed(before, before.len()) } else { 0..1 }
        };
        let mut waves = vec![Vec::new(); axes[..outer].iter().map(Axis::len).sum::<usize>() + 1];
        let mut cells = 0;
        for x in along(&[]) {
            for place in along(&[x]).flat_map(|y| along(&[x, y]).map(move |z| [x, y, z])) {
                let span = allowed(&place[..outer], outer);
                cells += span.len() as u64;
                check_size(
                    "cells on a tree",
                    cells,
                    MAX_TREE_CELLS,
                    "keep to a band, or to a narrower one",
                )?;
                if !span.is_empty() {
                    waves[place.iter().sum::<usize>()].push((place, span));
                }
            }
        }
        Ok(Self { waves, cells })
    }

    /// A line's wave, and its number there.
    pub(super) fn find(&self, place: Place) -> Option<(usize, usize)> {
        let wave = place.iter().sum::<usize>();
        Some((wave, self.waves[wave].binary_search_by_key(&place, |line| line.0).ok()?))
    }
}
