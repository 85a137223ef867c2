//! Both sweeps at every cell, in bounded memory.
//!
//! The forward sweep keeps only what enters each part of a tile. The backward sweep then treats each
//! part in the same way, down to leaves, for which both tables fit in the cache.

use std::sync::OnceLock;

use seqalign_core::Progress;

use super::tiles::Parts;
use super::{Direction, Edges, Grid, Leaf, Real, Recurrence, Tile};
use crate::error::Result;

/// Takes the tiles of a grid, on any thread and in any order.
pub(crate) trait Visitor<T: Real, const N: usize>: Sync {
    /// Whether to ask [`wants`](Self::wants), at the cost of sweeping wanted tiles once more.
    const IS_CHOOSY: bool = false;

    /// Decides on a tile from both sweeps' values along its top and its left.
    fn wants(&self, _forward: &Edges<T, N>, _backward: &Edges<T, N>) -> bool {
        true
    }

    fn leaf(&self, leaf: Leaf<T>);

    fn masked(&self, _tile: &Tile) {}
}

pub(crate) struct Checkpoints<T: Real, const N: usize> {
    parts: Parts,
    entering: Vec<OnceLock<Edges<T, N>>>,
}

impl<T: Real, R: Recurrence<N, Real = T>, const N: usize> Grid<'_, R, N> {
    /// Carries the edges forward across a tile, and keeps what [`go_back`](Self::go_back) needs.
    pub(crate) fn go_forward(
        &self,
        tile: &Tile,
        edges: &mut Edges<T, N>,
        progress: &mut Progress,
    ) -> Result<Checkpoints<T, N>> {
        let parts = self.tiling.cut(tile);
        let entering = vec![OnceLock::new(); parts.count()];
        self.in_waves(&parts, Direction::Forward, edges, progress, |number, edges| {
            entering[number].get_or_init(|| edges.clone());
            let part = parts.tile(number);
            Progress::unwatched(|quiet| self.sweep(&part, Direction::Forward, edges, quiet));
        })?;
        Ok(Checkpoints { parts, entering })
    }

    /// Carries the edges backward, and shows the visitor each leaf.
    pub(crate) fn go_back(
        &self,
        Checkpoints { parts, entering }: Checkpoints<T, N>,
        edges: &mut Edges<T, N>,
        visitor: &impl Visitor<T, N>,
        progress: &mut Progress,
    ) -> Result<()> {
        self.in_waves(&parts, Direction::Backward, edges, progress, |number, backward| {
            let forward = entering[number].get().expect("the forward sweep came to every part");
            let part = parts.tile(number);
            Progress::unwatched(|quiet| self.visit(&part, forward, backward, visitor, quiet));
        })
    }

    /// Goes forward and back over a tile, unless it is masked or unwanted.
    pub(crate) fn visit<V: Visitor<T, N>>(
        &self,
        tile: &Tile,
        forward: &Edges<T, N>,
        backward: &mut Edges<T, N>,
        visitor: &V,
        progress: &mut Progress,
    ) -> Result<()> {
        if self.skip(tile, backward) {
            visitor.masked(tile);
            return Ok(progress.advance(2 * tile.cells())?);
        }
        if V::IS_CHOOSY {
            let entering = backward.clone();
            self.sweep(tile, Direction::Backward, backward, progress)?;
            if !visitor.wants(forward, backward) {
                return Ok(());
            }
            *backward = entering;
        }
        let forward = &mut forward.clone();
        if self.tiling.is_leaf(tile) {
            self.visit_leaf(tile, [forward, backward], |leaf| visitor.leaf(leaf));
            return Ok(progress.advance(2 * tile.cells())?);
        }
        let checkpoints = self.go_forward(tile, forward, progress)?;
        self.go_back(checkpoints, backward, visitor, progress)
    }
}
