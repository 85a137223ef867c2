//! Day's interval method: a split in three numbers, without hashing its leaves.
//!
//! Leaves are ranked in the order of a reference tree, and a split is known by its side without
//! rank 0. In the reference, every such side is a run of ranks. A side in another tree is the same
//! set exactly when it has the same lowest rank, highest rank and size. Within one tree, sides are
//! nested or disjoint, so those numbers tell them apart too.

use crate::tree::{Node, Tree};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub(super) lowest: usize,
    pub(super) highest: usize,
    size: usize,
}

impl Span {
    const EMPTY: Self = Self { lowest: usize::MAX, highest: 0, size: 0 };

    fn join(self, other: Self) -> Self {
        Self {
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            size: self.size + other.size,
        }
    }
}

/// The branches with two or more leaves on each side, in preorder, each by the node below it.
/// `ranks` are those of the tree's leaves, in their order.
pub(super) fn inner_branches(
    tree: &Tree,
    ranks: impl Iterator<Item = usize>,
) -> impl Iterator<Item = (Node<'_>, Span)> {
    let mut spans = vec![Span::EMPTY; tree.node_count()];
    for (leaf, rank) in tree.leaves().zip(ranks) {
        spans[leaf.id().index()] = Span { lowest: rank, highest: rank, size: 1 };
    }
    for (node, parent) in tree.branches_upwards() {
        spans[parent.id().index()] = spans[parent.id().index()].join(spans[node.id().index()]);
    }
    let leaf_count = spans[tree.root().id().index()].size;

    // On the way down to rank 0, the side without it is the one above the branch.
    let (mut node, mut above) = (tree.root(), Span::EMPTY);
    while let Some(next) = node.children().find(|child| spans[child.id().index()].lowest == 0) {
        let siblings = node.children().filter(|child| child.id() != next.id());
        above = siblings.map(|sibling| spans[sibling.id().index()]).fold(above, Span::join);
        spans[next.id().index()] = above;
        node = next;
    }

    let branches = tree.preorder().map(move |node| (node, spans[node.id().index()]));
    branches.filter(move |(_, span)| span.size >= 2 && leaf_count - span.size >= 2)
}
