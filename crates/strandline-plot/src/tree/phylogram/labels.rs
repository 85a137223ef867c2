//! Inner labels, placed where they touch nothing.

use std::collections::BTreeSet;

use phylo::{Node, Tree};

use super::MARGIN;
use super::grade::{Grade, Grader};
use super::layout::Layout;
use super::space::{Area, Space};
use crate::canvas::{Anchor, Canvas, Font, Point};
use crate::palette;

const FONT: Font = Font { size: 9.5, bold: false };
/// Half the height of a digit, and of a name with its descenders.
const HALF_LABEL: f64 = 3.5;
const HALF_NAME: f64 = 7.0;
/// The label of a shorter branch would be taken for that of its parent.
const SHORTEST_VISIBLE_BRANCH: f64 = 2.0;
/// From a node to its label, and from a branch to the middle of a label above or below it.
const GAP: f64 = 3.0;
const RISE: f64 = 6.0;

struct Spot {
    point: Point,
    anchor: Anchor,
    area: Area,
}

#[derive(Default)]
pub(super) struct Labels {
    written: Vec<(Spot, String)>,
    dots: Vec<(Point, Grade, String)>,
}

impl Labels {
    pub(super) fn place(tree: &Tree, layout: &Layout) -> Self {
        let inner_nodes = tree.preorder().filter(|node| !node.is_leaf());
        let mut wanted: Vec<_> =
            inner_nodes.filter_map(|node| Some((node, node.name()?.to_string()))).collect();
        wanted.retain(|(_, text)| !text.is_empty());
        let mut labels = Self::default();
        if wanted.is_empty() {
            return labels;
        }
        // Long branches go first: they are the groups that a reader sees.
        let extent = |node| layout.branch(node).map_or(0.0, |[start, end]| end.0 - start.0);
        wanted.sort_by(|(a, _), (b, _)| extent(*b).total_cmp(&extent(*a)));

        let grader = Grader::new(wanted.iter().map(|(_, text)| text.as_str()));
        let mut space = space_around(tree, layout);
        for (node, text) in wanted {
            let is_visible = node.parent().is_none() || extent(node) >= SHORTEST_VISIBLE_BRANCH;
            let fits = |spot: &Spot| {
                is_visible && spot.area.x.start > -MARGIN && space.is_free(&spot.area)
            };
            match spots(layout, node, FONT.width_of(&text)).into_iter().find(fits) {
                Some(spot) => {
                    space.take(&spot.area);
                    labels.written.push((spot, text));
                }
                None => labels.dots.push((layout.point(node), grader.grade(&text), text)),
            }
        }
        labels
    }

    pub(super) fn grades(&self) -> BTreeSet<Grade> {
        self.dots.iter().map(|&(_, grade, _)| grade).collect()
    }

    pub(super) fn right_edge(&self) -> f64 {
        self.written.iter().map(|(spot, _)| spot.area.x.end).fold(0.0, f64::max)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        canvas.tinted_group("support", palette::SUPPORT, |canvas| {
            for (spot, text) in &self.written {
                canvas.text(spot.point, spot.anchor, FONT, text);
            }
            for (centre, grade, text) in &self.dots {
                grade.draw(canvas, *centre, text);
            }
        });
    }
}

fn space_around(tree: &Tree, layout: &Layout) -> Space {
    let mut space = Space::default();
    for line in tree.preorder().flat_map(|node| [layout.branch(node), layout.fork(node)]).flatten()
    {
        space.take(&Area::of_line(line));
    }
    for &((x, y), ref name) in &layout.names {
        space.take(&Area { x: x..x + Font::BODY.width_of(name), y: y - HALF_NAME..y + HALF_NAME });
    }
    space
}

/// Where a label may stand, best first: above its branch, below it, or within the node's fork.
fn spots(layout: &Layout, node: Node<'_>, width: f64) -> [Spot; 3] {
    let (x, y) = layout.point(node);
    let spot = |point: Point, anchor, left: f64| {
        let y = point.1 - HALF_LABEL..point.1 + HALF_LABEL;
        Spot { point, anchor, area: Area { x: left - 1.0..left + width + 1.0, y } }
    };
    [
        spot((x - GAP, y - RISE), Anchor::End, x - GAP - width),
        spot((x - GAP, y + RISE), Anchor::End, x - GAP - width),
        spot((x + GAP, y), Anchor::Start, x + GAP),
    ]
}
