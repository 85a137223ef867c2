//! The record of the joins, and the tree that it becomes.

use seqalign_core::Name;

use super::NegativeLengths;
use crate::{Subtree, Tree};

/// Subtrees that are joined until one is left. Each is known by its leader, its earliest taxon.
pub(super) struct Forest {
    led_by: Vec<Subtree>,
    /// The branches of all joins, and where those of each join end.
    branches: Vec<(Subtree, f64)>,
    ends: Vec<usize>,
}

impl Forest {
    pub(super) fn of_leaves(taxa: usize) -> Self {
        let led_by = (0..taxa).map(Subtree::Item).collect();
        Self { led_by, branches: Vec::with_capacity(2 * taxa), ends: vec![0] }
    }

    /// Hangs subtrees below a new node. Each side is a leader and a length; the first leads on.
    pub(super) fn join<const SIDES: usize>(&mut self, sides: [(usize, f64); SIDES]) {
        self.branches.extend(sides.map(|(leader, length)| (self.led_by[leader], length)));
        self.led_by[sides[0].0] = Subtree::Merge(self.ends.len() - 1);
        self.ends.push(self.branches.len());
    }

    pub(super) fn into_tree(self, mut names: Vec<Name>, negative: NegativeLengths) -> Tree {
        let Subtree::Merge(top) = self.led_by[0] else {
            return Tree::with_root(names.pop());
        };
        let mut tree = Tree::new();
        let mut stack = vec![(tree.root().id(), top)];
        while let Some((parent, join)) = stack.pop() {
            for &(subtree, raw) in &self.branches[self.ends[join]..self.ends[join + 1]] {
                let keep = raw > 0.0 || (raw < 0.0 && negative == NegativeLengths::Keep);
                let length = Some(if keep { raw } else { 0.0 });
                match subtree {
                    Subtree::Item(taxon) => {
                        tree.attach(parent, Some(std::mem::take(&mut names[taxon])), length);
                    }
                    Subtree::Merge(below) => stack.push((tree.attach(parent, None, length), below)),
                }
            }
        }
        tree
    }
}
