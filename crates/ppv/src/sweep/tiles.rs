//! Cutting a tile into smaller ones, and sweeping those in waves.

use std::ops::Range;

use rayon::prelude::*;
use seqalign_core::Progress;

use super::{Direction, Edge, Edges, Grid, Real, Recurrence, Tile};
use crate::error::Result;
use crate::mask::Cover;

/// A tile too large for its checkpoints is still cut about this many times along its longer side.
const FEWEST_CUTS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Tiling {
    /// The rows and columns of a leaf: a tile that is not cut further.
    pub(crate) leaf: (usize, usize),
    /// About how many cells the edges of a tile's parts should have together.
    pub(crate) edge_cells: u64,
}

impl Tiling {
    pub(crate) fn is_leaf(self, tile: &Tile) -> bool {
        tile.rows.len() <= self.leaf.0 && tile.columns.len() <= self.leaf.1
    }

    pub(crate) fn cut(self, tile: &Tile) -> Parts {
        let longer = tile.rows.len().max(tile.columns.len());
        let edge_cells = |side: usize| {
            [self.leaf.0, self.leaf.1]
                .map(|leaf| tile.cells() / side.max(leaf) as u64)
                .iter()
                .sum::<u64>()
        };
        let mut side = self.leaf.0;
        while edge_cells(side) > self.edge_cells && side * FEWEST_CUTS < longer {
            side *= 2;
        }
        let cut = |range: &Range<usize>, leaf: usize| {
            let step = side.next_multiple_of(leaf);
            range.clone().step_by(step).map(|start| start..range.end.min(start + step)).collect()
        };
        Parts { rows: cut(&tile.rows, self.leaf.0), columns: cut(&tile.columns, self.leaf.1) }
    }
}

/// The parts of a tile, numbered row by row.
pub(crate) struct Parts {
    rows: Vec<Range<usize>>,
    columns: Vec<Range<usize>>,
}

impl Parts {
    pub(crate) fn count(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    pub(crate) fn tile(&self, number: usize) -> Tile {
        let across = self.columns.len();
        Tile {
            rows: self.rows[number / across].clone(),
            columns: self.columns[number % across].clone(),
        }
    }
}

/// Where the parts lie along an edge, in the order of a sweep.
fn places(parts: &[Range<usize>], direction: Direction) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |place| {
        let start = end;
        end += parts[direction.index(place, parts.len())].len();
        start..end
    };
    (0..parts.len()).map(place).collect()
}

impl<T: Real, R: Recurrence<N, Real = T>, const N: usize> Grid<'_, R, N> {
    /// How many cells must be swept, counted only until they exceed `enough`.
    pub(crate) fn open_cells(&self, tile: &Tile, enough: u64) -> u64 {
        match self.cover(tile) {
            Cover::All => 0,
            Cover::Some if !self.tiling.is_leaf(tile) => {
                let parts = self.tiling.cut(tile);
                (0..parts.count()).fold(0, |sum, number| match enough.checked_sub(sum) {
                    Some(left) => sum + self.open_cells(&parts.tile(number), left),
                    None => sum,
                })
            }
            _ => tile.cells(),
        }
    }

    /// Carries the edges across a tile.
    pub(crate) fn sweep(
        &self,
        tile: &Tile,
        direction: Direction,
        edges: &mut Edges<T, N>,
        progress: &mut Progress,
    ) -> Result<()> {
        if self.skip(tile, edges) {
            return Ok(progress.advance(tile.cells())?);
        }
        if self.tiling.is_leaf(tile) {
            self.sweep_leaf(tile, direction, edges);
            return Ok(progress.advance(tile.cells())?);
        }
        let parts = self.tiling.cut(tile);
        self.in_waves(&parts, direction, edges, progress, |number, edges| {
            Progress::unwatched(|quiet| self.sweep(&parts.tile(number), direction, edges, quiet));
        })
    }

    /// Has `carry` take the edges across each part. The parts on an anti-diagonal run in parallel.
    pub(super) fn in_waves(
        &self,
        parts: &Parts,
        direction: Direction,
        edges: &mut Edges<T, N>,
        progress: &mut Progress,
        carry: impl Fn(usize, &mut Edges<T, N>) + Sync,
    ) -> Result<()> {
        let (down, across) = (places(&parts.rows, direction), places(&parts.columns, direction));
        let cut = |edge: &Edge<T, N>, places: &[Range<usize>]| -> Vec<_> {
            places.iter().map(|places| edge.part(places.clone(), self.masked)).collect()
        };
        let (mut tops, mut lefts) = (cut(&edges.row, &across), cut(&edges.column, &down));
        for wave in 0..down.len() + across.len() - 1 {
            let rows = (wave + 1).saturating_sub(across.len())..down.len().min(wave + 1);
            let tops = tops[wave + 1 - rows.end..=wave - rows.start].par_iter_mut().rev();
            let fronts = (rows.clone(), tops, &mut lefts[rows]).into_par_iter();
            let cells = fronts.map(|(row, top, left)| {
                let take = |edge| std::mem::replace(edge, Edge::masked(self.masked));
                let mut edges = Edges { row: take(&mut *top), column: take(&mut *left) };
                carry(direction.index(row * across.len() + wave - row, parts.count()), &mut edges);
                (*top, *left) = (edges.row, edges.column);
                down[row].len() as u64 * across[wave - row].len() as u64
            });
            progress.advance(cells.sum())?;
        }
        edges.row = Edge::joined(&tops, &across, self.masked);
        edges.column = Edge::joined(&lefts, &down, self.masked);
        Ok(())
    }
}
