//! New trees from old: rerooted, unrooted or pruned. All take linear time.

mod midpoint;
mod outgroup;
mod prune;
mod root;

use std::collections::HashSet;

use seqalign_core::Name;

use super::names::{lacking, listed};
use super::{Node, Tree};

/// Why a tree could not be rerooted or pruned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// No leaf has these names.
    #[error("the tree has no leaf named {}", listed(.0))]
    UnknownLeaves(Vec<Name>),
    /// The outgroup is empty, or is the whole tree.
    #[error("an outgroup needs at least one leaf, and must leave at least one out")]
    OutgroupSize,
    /// No branch has the outgroup on one side and all other leaves on the other.
    #[error("no branch separates the outgroup {} from the other leaves", listed(.0))]
    NotASplit(Vec<Name>),
    /// A branch has no length, so the tree has no midpoint.
    #[error("rooting at the midpoint needs a length on every branch")]
    MissingLength,
    /// Pruning would remove the whole tree.
    #[error("pruning would leave no leaf")]
    NoLeafLeft,
}

impl Tree {
    /// A test for the leaves with these names, each of which must occur.
    fn select(&self, names: &[Name]) -> Result<impl Fn(Node<'_>) -> bool, EditError> {
        let unknown = lacking(self.leaves().filter_map(Node::name), names);
        if !unknown.is_empty() {
            return Err(EditError::UnknownLeaves(unknown));
        }
        let names: HashSet<_> = names.iter().collect();
        Ok(move |leaf: Node<'_>| leaf.name().is_some_and(|name| names.contains(name)))
    }

    /// For each node, how many of the leaves at or below it are selected.
    fn count_leaves(&self, is_selected: impl Fn(Node<'_>) -> bool) -> Vec<usize> {
        let mut counts = vec![0; self.node_count()];
        for leaf in self.leaves() {
            counts[leaf.id().index()] = usize::from(is_selected(leaf));
        }
        for (node, parent) in self.branches_upwards() {
            counts[parent.id().index()] += counts[node.id().index()];
        }
        counts
    }
}

/// The sum, held within the finite numbers as every length is.
fn finite_sum(a: f64, b: f64) -> f64 {
    (a + b).clamp(f64::MIN, f64::MAX)
}

/// The length of two branches made one. It is missing only if both are.
fn joined_length(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    [a, b].into_iter().flatten().reduce(finite_sum)
}
