//! The part of the table in which a pair's alignments lie, so that a fit need sweep no more.

use std::collections::BTreeMap;
use std::sync::Mutex;

use seqalign_core::{Progress, Sequence};

use super::{LIKELIHOOD_TILING, Tkf91};
use crate::error::Result;
use crate::posterior::{self, PathSum};
use crate::sweep::{Cell, Direction, Edge, Edges, Tile};
use crate::wide::geometric;

/// Low enough for the corridor to hold as the parameters move.
const FLOOR: f64 = 1e-30;

/// Tiles, one below the other, from corner to corner. None starts or ends left of the one above.
pub(super) struct Corridor(Vec<Tile>);

impl Corridor {
    /// Neither sequence may be empty.
    pub(super) fn new(
        tkf: &Tkf91,
        a: &Sequence,
        b: &Sequence,
        progress: &mut Progress,
    ) -> Result<Self> {
        let spans = Mutex::new(BTreeMap::new());
        let widen = |tile: &Tile, _: &[f32]| {
            let mut spans = spans.lock().expect("no sweep panics");
            let span = spans.entry(tile.rows.start).or_insert(tile.columns.clone());
            *span = span.start.min(tile.columns.start)..span.end.max(tile.columns.end);
        };
        posterior::visit(&tkf.grid(a, b, posterior::TILING), FLOOR, widen, progress)?;

        let (spans, height) =
            (spans.into_inner().expect("no sweep panics"), posterior::TILING.leaf.0);
        let mut tiles: Vec<Tile> = Vec::new();
        for first in (0..a.len()).step_by(height) {
            let span = spans.get(&first).cloned().unwrap_or(0..b.len());
            let columns = tiles.last().map_or(0..span.end, |Tile { columns: above, .. }| {
                span.start.clamp(above.start, above.end)..span.end.max(above.end)
            });
            let end = if first + height < a.len() { columns.end } else { b.len() };
            tiles.push(Tile {
                rows: first..a.len().min(first + height),
                columns: columns.start..end,
            });
        }
        Ok(Self(tiles))
    }

    /// A lower bound of the log of the joint likelihood: the histories that keep to the corridor.
    pub(super) fn ln_joint(&self, tkf: &Tkf91, a: &Sequence, b: &Sequence) -> f64 {
        let (grid, branch) = (tkf.grid(a, b, LIKELIHOOD_TILING), tkf.branch);
        let (mut row, mut first) = (branch.borders(&Tile { rows: 0..0, columns: 0..0 }).row, 0);
        for tile in &self.0 {
            // Runs of insertions and of deletions stand for the cells outside, since zeros cannot be scaled.
            let insertions =
                geometric(row.last().value(0), branch.birth).skip(1).map(Cell::bordering);
            let mut cells =
                row.points().copied().chain(insertions).skip(tile.columns.start - first);
            let corner = cells.next().expect("the insertions are endless");
            let mut edges = Edges {
                row: Edge { corner, cells: cells.take(tile.columns.len()).collect() },
                column: Edge::bordering(
                    geometric(corner.value(0), branch.extinction),
                    tile.rows.len(),
                ),
            };
            Progress::unwatched(|quiet| grid.sweep(tile, Direction::Forward, &mut edges, quiet));
            (row, first) = (edges.row, tile.columns.start);
        }
        tkf.likelihood_from(row.last().value(0), a, b).ln_joint
    }
}
