//! Sweeping a grid of which only scattered patches are open.
//!
//! Nothing passes through a masked cell, so patches that do not touch are independent, and the
//! cells between them cost nothing.

use std::ops::Range;

use rayon::prelude::*;
use seqalign_core::Progress;

use super::{Cell, Direction, Edge, Edges, Grid, Real, Recurrence, STRIP, Tile, Visitor};
use crate::error::{Result, check_size};

/// An island keeps one cell in [`STRIP`] between its two sweeps.
const MOST_ISLAND_CELLS: u64 = 1 << 34;
const ISLANDS_A_ROUND: usize = 1024;

/// For each strip of rows, its open columns as ranges in order that do not touch.
pub(crate) struct Patches {
    height: usize,
    strips: Vec<Vec<Range<usize>>>,
}

impl Patches {
    pub(crate) fn new(height: usize, strips: Vec<Vec<Range<usize>>>) -> Self {
        Self { height, strips }
    }

    fn tile(&self, strip: usize, columns: Range<usize>) -> Tile {
        Tile { rows: strip * STRIP..self.height.min((strip + 1) * STRIP), columns }
    }

    /// The groups of patches that touch, each in the order of the forward sweep.
    fn islands(&self) -> Vec<Vec<Tile>> {
        let mut is_new: Vec<_> = self.strips.iter().map(|strip| vec![true; strip.len()]).collect();
        let patches = self.strips.iter().enumerate();
        let mut islands = Vec::new();
        for first in
            patches.flat_map(|(strip, patches)| (0..patches.len()).map(move |index| (strip, index)))
        {
            let (mut island, mut waiting) = (Vec::new(), vec![first]);
            while let Some((strip, index)) = waiting.pop() {
                if std::mem::take(&mut is_new[strip][index]) {
                    let columns = &self.strips[strip][index];
                    island.push(self.tile(strip, columns.clone()));
                    for beside in [strip.wrapping_sub(1), strip + 1] {
                        let others = self
                            .strips
                            .get(beside)
                            .map_or(0..0, |others| touching(others, columns, Clone::clone));
                        waiting.extend(others.map(|index| (beside, index)));
                    }
                }
            }
            island.sort_unstable_by_key(|tile| (tile.rows.start, tile.columns.start));
            islands.extend((!island.is_empty()).then_some(island));
        }
        islands
    }
}

/// Which of some items, in order, overlap a range or end where it starts, or start where it ends.
fn touching<T>(
    items: &[T],
    range: &Range<usize>,
    span: impl Fn(&T) -> Range<usize>,
) -> Range<usize> {
    items.partition_point(|item| span(item).end < range.start)
        ..items.partition_point(|item| span(item).start <= range.end)
}

impl<T: Real, R: Recurrence<N, Real = T>, const N: usize> Grid<'_, R, N> {
    /// As [`visit`](Self::visit) for the whole grid, with all cells outside the patches masked.
    pub(crate) fn visit_patches(
        &self,
        patches: &Patches,
        visitor: &impl Visitor<T, N>,
        progress: &mut Progress,
    ) -> Result<()> {
        let islands = patches.islands();
        let largest =
            islands.iter().map(|island| island.iter().map(Tile::cells).sum()).max().unwrap_or(0);
        check_size(
            "open cells that touch",
            largest,
            MOST_ISLAND_CELLS,
            "use longer words, or none",
        )?;
        patches.strips.par_iter().enumerate().for_each(|(strip, open)| {
            let starts = [0].into_iter().chain(open.iter().map(|columns| columns.end));
            let ends = open.iter().map(|columns| columns.start).chain([self.whole.columns.end]);
            let gaps = starts.zip(ends).filter(|(start, end)| start < end);
            gaps.for_each(|(start, end)| visitor.masked(&patches.tile(strip, start..end)));
        });
        let rounds = islands.chunks(ISLANDS_A_ROUND * rayon::current_num_threads());
        let share = (2 * self.whole.cells()).div_ceil(rounds.len().max(1) as u64);
        for round in rounds {
            round.par_iter().for_each(|island| self.visit_island(island, visitor));
            progress.advance(share)?;
        }
        Ok(())
    }

    fn visit_island(&self, island: &[Tile], visitor: &impl Visitor<T, N>) {
        let mut entering = Vec::with_capacity(island.len());
        self.cross(island.iter(), Direction::Forward, |tile, edges| {
            entering.push(edges.clone());
            if tile.rows != island[island.len() - 1].rows {
                Progress::unwatched(|quiet| self.sweep(tile, Direction::Forward, edges, quiet));
            }
        });
        self.cross(island.iter().rev(), Direction::Backward, |tile, edges| {
            let forward = entering.pop().expect("the forward sweep came to every patch");
            Progress::unwatched(|quiet| self.visit(tile, &forward, edges, visitor, quiet));
        });
    }

    /// Has `carry` take the edges across each patch, from what left the strip before.
    fn cross<'t>(
        &self,
        tiles: impl Iterator<Item = &'t Tile>,
        direction: Direction,
        mut carry: impl FnMut(&Tile, &mut Edges<T, N>),
    ) {
        let width = self.whole.columns.end;
        let (mut before, mut current, mut rows) =
            (Vec::new(), Vec::<(Range<usize>, Vec<Cell<T, N>>)>::new(), 0..0);
        for tile in tiles {
            if tile.rows != rows {
                (before, rows) = (std::mem::take(&mut current), tile.rows.clone());
            }
            let Range { start, end } = tile.columns;
            let places = if direction == Direction::Forward {
                start..end
            } else {
                width - end..width - start
            };
            // The corner comes first.
            let mut points = vec![self.masked; places.len() + 1];
            for (span, cells) in &before[touching(&before, &places, |(span, _)| span.clone())] {
                let skipped = places.start.saturating_sub(span.start + 1);
                let targets = points[(span.start + 1).saturating_sub(places.start)..].iter_mut();
                targets.zip(cells.iter().skip(skipped)).for_each(|(point, cell)| *point = *cell);
            }
            let corner = points.remove(0);
            let mut edges =
                Edges { row: Edge { corner, cells: points }, column: Edge::masked(corner) };
            carry(tile, &mut edges);
            current.push((places, edges.row.cells));
        }
    }
}
