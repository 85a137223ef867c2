//! Sweeping a recurrence over all pairs of positions, from either end.
//!
//! A [`Grid`] is cut into tiles, which threads take along anti-diagonals. A tile is swept in strips,
//! with a row in each lane. Products and sums are never fused, and values are scaled only by powers
//! of two, so that no bit of a result depends on tiles, threads or lanes.

mod checkpoints;
mod edges;
mod grid;
mod islands;
mod profile;
mod real;
mod strip;
mod tiles;
mod transpose;

use std::ops::Range;

pub(crate) use checkpoints::Visitor;
pub(crate) use edges::{Cell, Edge, Edges};
use fearless_simd::prelude::*;
pub(crate) use grid::{Grid, Leaf};
pub(crate) use islands::Patches;
pub(crate) use profile::Profile;
pub(crate) use real::{Real, Vector};
pub(crate) use strip::STRIP;
pub(crate) use tiles::Tiling;
pub(crate) use transpose::{MAX_LANES, load_columns, store_columns};

/// The `N` values of a cell, from those of its neighbours. It must read the same from both ends.
///
/// The first value is the one that passes along the diagonal, and must stay positive.
pub(crate) trait Recurrence<const N: usize>: Copy + Send + Sync {
    type Real: Real;
    /// Whether to compile the careful form of [`cell`](Self::cell).
    const CAN_NEED_CARE: bool = false;

    /// What multiplies the diagonal neighbour, for two letters with these odds.
    fn weight(&self, odds: f64) -> f64;

    /// `IS_CAREFUL` says that the weight may be negative, or the NaN that marks a masked cell.
    fn cell<S: Simd, const IS_CAREFUL: bool>(
        &self,
        weight: Vector<Self::Real, S>,
        diagonal: Vector<Self::Real, S>,
        above: [Vector<Self::Real, S>; N],
        left: [Vector<Self::Real, S>; N],
    ) -> [Vector<Self::Real, S>; N];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The index of what a sweep meets in the given place, of `count` things.
    #[inline(always)]
    pub(crate) fn index(self, place: usize, count: usize) -> usize {
        if self == Self::Forward { place } else { count - 1 - place }
    }
}

/// A rectangle of cells. Rows are positions of the first sequence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tile {
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
}

impl Tile {
    pub(crate) fn cells(&self) -> u64 {
        self.rows.len() as u64 * self.columns.len() as u64
    }
}
