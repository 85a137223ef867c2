//! Where the parts of a dendrogram's picture lie.

use std::ops::Range;

use phylo::{Dendrogram, Subtree};
use seqalign_core::Score;

use crate::axis::Axis;
use crate::canvas::Point;

pub(super) const ROW_HEIGHT: f64 = 16.0;
const INSET: f64 = 8.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Placed {
    pub(super) point: Point,
    /// An item at or below this node.
    pub(super) item: usize,
}

pub(super) struct Layout {
    pub(super) axis: Axis,
    /// The extent of the rows, with a little room above and below.
    pub(super) y: Range<f64>,
    pub(super) leaves: Vec<Placed>,
    pub(super) merges: Vec<Placed>,
}

impl Layout {
    pub(super) fn new<T: Score>(dendrogram: &Dendrogram<T>, axis: Axis, top: f64) -> Self {
        let items = dendrogram.item_count();
        let y = top..top + items as f64 * ROW_HEIGHT + 2.0 * INSET;
        let mut layout =
            Self { axis, y, leaves: vec![Placed::default(); items], merges: Vec::new() };
        for (row, item) in dendrogram.leaf_order().into_iter().enumerate() {
            let point = (layout.axis.pixels().end, layout.row_y(row));
            layout.leaves[item] = Placed { point, item };
        }
        for merge in dendrogram.merges() {
            let (left, right) = (layout.place(merge.left), layout.place(merge.right));
            let point = (layout.axis.x(merge.score.to_f64()), left.point.1.midpoint(right.point.1));
            layout.merges.push(Placed { point, item: left.item });
        }
        layout
    }

    pub(super) fn place(&self, subtree: Subtree) -> Placed {
        match subtree {
            Subtree::Item(item) => self.leaves[item],
            Subtree::Merge(place) => self.merges[place],
        }
    }

    /// The middle of a row of names.
    pub(super) fn row_y(&self, row: usize) -> f64 {
        self.y.start + INSET + (row as f64 + 0.5) * ROW_HEIGHT
    }
}
