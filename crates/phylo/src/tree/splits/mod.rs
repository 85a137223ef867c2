//! The ways in which a tree's branches divide its leaves.

mod span;
mod support;

use std::collections::{HashMap, HashSet};

use seqalign_core::Name;
use span::{Span, inner_branches};
pub use support::SupportCounter;

use super::{LeafError, NameMismatch, Node, NodeId, Tree};

/// The splits of a tree that have two or more leaves on each side, indexed for comparison.
///
/// The root does not count: its two branches, if it has just two, are one split. Building and
/// comparing are exact, and take time and memory linear in the size of the trees.
///
/// ```
/// use phylo::Tree;
///
/// let tree: Tree = "((A,B),(C,(D,E)));".parse()?;
/// let splits = tree.splits()?;
/// let sizes: Vec<_> = splits.iter().map(|split| split.side.len()).collect();
/// assert_eq!(sizes, [3, 2]); // C D E, and D E
/// assert_eq!(splits.robinson_foulds(&"(A,C,(B,(D,E)));".parse()?)?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Splits<'t> {
    names: Vec<&'t Name>,
    ranks: HashMap<&'t Name, usize>,
    splits: Vec<(NodeId, Span)>,
    /// The place of each span in `splits`.
    places: HashMap<Span, usize>,
}

/// One of a tree's [`Splits`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split<'s> {
    /// The node below the first branch, in preorder, that makes this split.
    pub node: NodeId,
    /// The leaves on the side away from the tree's first leaf, in the tree's order.
    pub side: &'s [&'s Name],
}

impl Tree {
    /// The non-trivial splits. Every leaf needs a name of its own.
    pub fn splits(&self) -> Result<Splits<'_>, LeafError> {
        let names = self.leaf_names()?;
        let ranks = names.iter().copied().zip(0..).collect();
        let (mut splits, mut places) = (Vec::new(), HashMap::new());
        for (node, span) in inner_branches(self, 0..names.len()) {
            places.entry(span).or_insert_with(|| {
                splits.push((node.id(), span));
                splits.len() - 1
            });
        }
        Ok(Splits { names, ranks, splits, places })
    }

    /// The number of splits that only one of the two trees has. Roots and lengths do not count.
    ///
    /// The trees must have the same leaves. To compare many with one, keep its [`Splits`].
    pub fn robinson_foulds(&self, other: &Self) -> Result<usize, LeafError> {
        self.splits()?.robinson_foulds(other)
    }
}

impl Splits<'_> {
    /// Each split once, in preorder.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Split<'_>> {
        let side = |span: Span| &self.names[span.lowest..=span.highest];
        self.splits.iter().map(move |&(node, span)| Split { node, side: side(span) })
    }

    /// As [`Tree::robinson_foulds`].
    pub fn robinson_foulds(&self, other: &Tree) -> Result<usize, LeafError> {
        let theirs: HashSet<_> = self.branches_of(other)?.map(|(_, span)| span).collect();
        let shared = theirs.iter().filter(|span| self.places.contains_key(span)).count();
        Ok(self.splits.len() + theirs.len() - 2 * shared)
    }

    /// The inner branches of a tree with the same leaves, in terms of our ranks.
    fn branches_of<'o>(
        &self,
        other: &'o Tree,
    ) -> Result<impl Iterator<Item = (Node<'o>, Span)>, LeafError> {
        let names = other.leaf_names()?;
        let ranks: Vec<_> = names.iter().filter_map(|name| self.ranks.get(name).copied()).collect();
        if ranks.len() != names.len() || ranks.len() != self.names.len() {
            let ours = self.names.iter().copied();
            NameMismatch::check(("the first tree", ours), ("the second tree", names))?;
        }
        Ok(inner_branches(other, ranks.into_iter()))
    }
}
