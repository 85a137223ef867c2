//! The branches of a tree that distances can tell apart.

use std::ops::Range;

use crate::{Node, Tree};

/// A tree in preorder, in which a chain of only children is one branch.
///
/// A branch also stands for the fork or leaf at its lower end. Branch 0 leads to the top fork.
pub(super) struct Branches<'t> {
    tree: &'t Tree,
    /// By node.
    branch_of: Vec<usize>,
    pub(super) parents: Vec<usize>,
    /// The leaves below each branch, by their places in the tree.
    pub(super) leaves: Vec<Range<usize>>,
    /// The second branch of a top fork of two. Branch 1 carries its length.
    twin: Option<usize>,
}

impl<'t> Branches<'t> {
    pub(super) fn of(tree: &'t Tree) -> Self {
        let mut branch_of = vec![0; tree.node_count()];
        let (mut parents, mut leaves, mut leaves_met) = (Vec::new(), Vec::new(), 0);
        for node in tree.preorder() {
            if node.parent().is_none_or(|parent| parent.children().len() > 1) {
                parents.push(node.parent().map_or(0, |parent| branch_of[parent.id().index()]));
                leaves.push(leaves_met..leaves_met + 1);
            }
            branch_of[node.id().index()] = parents.len() - 1;
            leaves_met += usize::from(node.is_leaf());
        }
        for (branch, &parent) in parents.iter().enumerate().rev() {
            leaves[parent].end = leaves[parent].end.max(leaves[branch].end);
        }
        let at_top: Vec<_> = (1..parents.len()).filter(|&branch| parents[branch] == 0).collect();
        let twin = (at_top.len() == 2).then(|| at_top[1]);
        Self { tree, branch_of, parents, leaves, twin }
    }

    pub(super) fn count(&self) -> usize {
        self.parents.len()
    }

    pub(super) fn is_leaf(&self, branch: usize) -> bool {
        self.leaves[branch].len() == 1
    }

    /// Whether the distances determine a length for this branch. The others are held at zero.
    pub(super) fn is_unknown(&self, branch: usize) -> bool {
        branch != 0 && Some(branch) != self.twin
    }

    /// The tree, with the length of each branch shared among its nodes.
    pub(super) fn with_lengths(&self, lengths: &[f64]) -> Tree {
        let carrier = |node: Node| match self.branch_of[node.id().index()] {
            branch if Some(branch) == self.twin => 1,
            branch => branch,
        };
        let old_length = |node: Node| node.length().unwrap_or(0.0).max(0.0);
        let mut totals = vec![(0.0_f64, 0.0); self.count()];
        for node in self.tree.preorder().skip(1) {
            let (old_total, nodes) = &mut totals[carrier(node)];
            (*old_total, *nodes) = (*old_total + old_length(node), *nodes + 1.0);
        }
        let mut tree = self.tree.clone();
        for node in self.tree.preorder().skip(1) {
            let (old_total, nodes) = totals[carrier(node)];
            let share =
                if old_total.is_normal() { old_length(node) / old_total } else { 1.0 / nodes };
            tree.set_length(node.id(), Some(share * lengths[carrier(node)] + 0.0))
                .expect("the node is the tree's own, and a settled length is finite");
        }
        tree
    }
}
