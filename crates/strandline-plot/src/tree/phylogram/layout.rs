//! Where the nodes and names lie, from the top left of the tree.

use phylo::{Node, Tree};
use seqalign_core::Name;

use crate::canvas::{Font, Point};

const ROW_HEIGHT: f64 = 18.0;
/// Free above the first row and below the last.
const INSET: f64 = 6.0;
const ROOT_X: f64 = 8.0;
const NAME_PADDING: f64 = 5.0;
const WIDEST_CLADOGRAM_STEP: f64 = 48.0;

/// What the horizontal extent of a branch means.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// The longest branch has this length and these pixels. Negative ones have none.
    Lengths { longest: f64, pixels: f64, has_negative: bool },
    /// No branch has a positive length.
    Flat,
    /// Nothing, since lengths are missing.
    Cladogram,
    /// The tree is one node.
    NoBranches,
}

pub(super) struct Layout {
    points: Vec<Point>,
    /// The name of each leaf, and where it starts.
    pub(super) names: Vec<(Point, String)>,
    pub(super) scale: Scale,
    pub(super) width: f64,
    pub(super) height: f64,
}

impl Layout {
    pub(super) fn new(tree: &Tree) -> Self {
        let rows = tree.leaves().count() as f64;
        // More leaves bring shorter branches, which need more room.
        let (xs, scale) = columns(tree, (500.0 + 4.0 * rows).min(1200.0));
        let mut points: Vec<Point> = xs.into_iter().map(|x| (ROOT_X + x, 0.0)).collect();
        let mut names = Vec::new();
        for node in tree.postorder() {
            let y = match outer_children(node) {
                Some([first, last]) => points[index(first)].1.midpoint(points[index(last)].1),
                None => INSET + (names.len() as f64 + 0.5) * ROW_HEIGHT,
            };
            points[index(node)].1 = y;
            if node.is_leaf() {
                let name = node.name().map(Name::to_string).unwrap_or_default();
                names.push(((points[index(node)].0 + NAME_PADDING, y), name));
            }
        }
        let name_ends = names.iter().map(|((x, _), name)| x + Font::BODY.width_of(name));
        let width = name_ends.fold(0.0, f64::max);
        Self { points, names, scale, width, height: rows * ROW_HEIGHT + 2.0 * INSET }
    }

    pub(super) fn point(&self, node: Node<'_>) -> Point {
        self.points[index(node)]
    }

    /// The horizontal line to a node. A root has a stub, unless it is the top of an unrooted tree.
    pub(super) fn branch(&self, node: Node<'_>) -> Option<[Point; 2]> {
        let (x, y) = self.point(node);
        let stub = (node.children().len() < 3).then_some(0.0);
        let start = node.parent().map(|parent| self.point(parent).0).or(stub)?;
        Some([(start, y), (x, y)])
    }

    /// The vertical line from which a node's children branch off.
    pub(super) fn fork(&self, node: Node<'_>) -> Option<[Point; 2]> {
        let x = self.point(node).0;
        Some(outer_children(node)?.map(|child| (x, self.point(child).1)))
    }
}

/// How far right of the root each node lies, up to `width`.
fn columns(tree: &Tree, width: f64) -> (Vec<f64>, Scale) {
    let lengths: Option<Vec<_>> = branches(tree).map(|(node, _)| node.length()).collect();
    let Some(lengths) = lengths else { return (cladogram_columns(tree, width), Scale::Cladogram) };
    let longest = lengths.iter().copied().fold(0.0, f64::max);
    let mut depths = vec![0.0; tree.node_count()];
    if longest == 0.0 {
        return (depths, if lengths.is_empty() { Scale::NoBranches } else { Scale::Flat });
    }
    // Measured in longest branches, depths can neither overflow nor vanish.
    for ((node, parent), length) in branches(tree).zip(&lengths) {
        depths[index(node)] = depths[index(parent)] + length.max(0.0) / longest;
    }
    let pixels = width / depths.iter().copied().fold(0.0, f64::max);
    let has_negative = lengths.iter().any(|&length| length < 0.0);
    let columns = depths.into_iter().map(|depth| depth * pixels).collect();
    (columns, Scale::Lengths { longest, pixels, has_negative })
}

/// Leaves line up, and each other node lies one step left of its leftmost child.
fn cladogram_columns(tree: &Tree, width: f64) -> Vec<f64> {
    let mut heights = vec![0.0; tree.node_count()];
    for node in tree.postorder() {
        let above_children = node.children().map(|child| heights[index(child)] + 1.0);
        heights[index(node)] = above_children.fold(0.0, f64::max);
    }
    let steps = heights[index(tree.root())];
    let step = (width / steps).min(WIDEST_CLADOGRAM_STEP);
    heights.into_iter().map(|height| (steps - height) * step).collect()
}

/// Every node but the root, with its parent, in preorder.
fn branches(tree: &Tree) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    tree.preorder().filter_map(|node| Some((node, node.parent()?)))
}

fn outer_children(node: Node<'_>) -> Option<[Node<'_>; 2]> {
    Some([node.children().next()?, node.children().next_back()?])
}

fn index(node: Node<'_>) -> usize {
    node.id().index()
}
