//! The chance that two positions are paired, summed over all global alignments.

mod accuracy;
mod sparse;

pub use accuracy::{Column, PosteriorAlignment};
use fearless_simd::{Level, dispatch};
use seqalign_core::Progress;
pub use sparse::{Entry, MAX_ENTRIES, SparsePosterior};

use crate::error::Result;
use crate::sweep::{Edge, Edges, Grid, Leaf, Recurrence, Tile, Tiling, Visitor};
use crate::wide::{Wide, exponent_of, power_of_two};

/// Small leaves follow a thin line of probability closely.
pub(crate) const TILING: Tiling = Tiling { leaf: (128, 256), edge_cells: 1 << 20 };

/// A recurrence that sums the weights of alignments.
pub(crate) trait PathSum<const N: usize>: Recurrence<N, Real = f64> {
    /// The first row and column of a table of this size.
    fn borders(&self, table: &Tile) -> Edges<f64, N>;

    /// The sum over all alignments, from the last row and column.
    fn total(&self, last: &Edges<f64, N>) -> Wide;

    /// What joins a forward value to a backward one, across a pair of letters with this weight.
    fn pairing(&self, weight: f64) -> f64;

    /// The least share of its weight that an alignment keeps when it is cut in two anywhere.
    fn kept_when_cut(&self) -> f64;
}

/// Gives `take` the posteriors of every leaf that may hold one above `floor`, row by row.
///
/// Progress advances by twice the number of cells.
pub(crate) fn visit<R: PathSum<N>, const N: usize>(
    grid: &Grid<R, N>,
    floor: f64,
    take: impl Fn(&Tile, &[f32]) + Sync,
    progress: &mut Progress,
) -> Result<Wide> {
    let (recurrence, whole) = (grid.recurrence, &grid.whole);
    let mut edges = recurrence.borders(whole);
    let checkpoints = grid.go_forward(whole, &mut edges, progress)?;
    let total = recurrence.total(&edges);
    let points = (whole.rows.len() + whole.columns.len() + 1) as f64;
    let negligible = total * (floor * recurrence.kept_when_cut() / points);
    let visitor = Combine { recurrence, level: grid.level, total, negligible, take };
    grid.go_back(checkpoints, &mut recurrence.borders(whole), &visitor, progress)?;
    Ok(total)
}

struct Combine<R, F> {
    recurrence: R,
    level: Level,
    total: Wide,
    negligible: Wide,
    take: F,
}

impl<R: PathSum<N>, F: Fn(&Tile, &[f32]) + Sync, const N: usize> Visitor<f64, N> for Combine<R, F> {
    const IS_CHOOSY: bool = true;

    /// Every alignment that pairs a cell of the tile passes a point of its top or its left.
    fn wants(&self, forward: &Edges<f64, N>, backward: &Edges<f64, N>) -> bool {
        let is_crossed = |forward: &Edge<f64, N>, backward: &Edge<f64, N>| {
            (forward.points().zip(backward.points().rev())).any(|(before, after)| {
                let mantissas = exponent_of(before.state[0]) + exponent_of(after.state[0]) + 2;
                before.exponent + after.exponent + mantissas > self.negligible.exponent
            })
        };
        is_crossed(&forward.row, &backward.row) || is_crossed(&forward.column, &backward.column)
    }

    fn leaf(&self, mut leaf: Leaf<f64>) {
        dispatch!(self.level, _ => combine(self.recurrence, self.total, &mut leaf));
        (self.take)(leaf.tile, leaf.values);
    }
}

#[inline(always)]
fn combine<const N: usize>(recurrence: impl PathSum<N>, total: Wide, leaf: &mut Leaf<f64>) {
    let (width, share) = (leaf.tile.columns.len(), total.mantissa.recip());
    for (row, values) in leaf.values.chunks_exact_mut(width).enumerate() {
        let (before, after) = (leaf.forward.row(row), leaf.backward.row(row));
        let sides = before.0.iter().zip(before.1).zip(after.0.iter().zip(after.1));
        for ((value, &weight), (before, after)) in
            values.iter_mut().zip(leaf.weights.row(row)).zip(sides)
        {
            let (before, after) = (Wide::new(*before.0, *before.1), Wide::new(*after.0, *after.1));
            let unit = power_of_two((before.exponent + after.exponent - total.exponent).max(-500));
            let chance =
                before.mantissa * after.mantissa * recurrence.pairing(weight) * share * unit;
            *value = if chance < f32::MIN_POSITIVE.into() { 0.0 } else { chance.min(1.0) as f32 };
        }
    }
}
