//! Removing leaves, and the nodes that then no longer branch.

use seqalign_core::Name;

use super::{EditError, joined_length};
use crate::tree::{Node, Tree};

impl Tree {
    /// The tree of only the leaves with these names, in their present order.
    ///
    /// Where a node is left with one child, its two branches become one, with the sum of their
    /// lengths and the lower of their labels. Paths between leaves keep their lengths.
    ///
    /// ```
    /// use phylo::Tree;
    ///
    /// let tree: Tree = "((A:1,B:2):3,(C:4,D:5)90:6);".parse()?;
    /// let pruned = tree.pruned_to(&["A".into(), "C".into(), "D".into()])?;
    /// assert_eq!(pruned.to_newick(), b"(A:4,(C:4,D:5)90:6);");
    /// assert_eq!(pruned, tree.pruned_of(&["B".into()])?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pruned_to(&self, names: &[Name]) -> Result<Self, EditError> {
        self.pruned(self.select(names)?)
    }

    /// The tree without the leaves that have these names. See [`pruned_to`](Self::pruned_to).
    pub fn pruned_of(&self, names: &[Name]) -> Result<Self, EditError> {
        let is_removed = self.select(names)?;
        self.pruned(|leaf| !is_removed(leaf))
    }

    /// The tree without nodes that have just one child.
    pub(super) fn simplified(&self) -> Self {
        self.restricted_to(|_| true)
    }

    fn pruned(&self, is_kept: impl Fn(Node<'_>) -> bool) -> Result<Self, EditError> {
        let kept_below = self.count_leaves(is_kept);
        let survives = |node: Node<'_>| kept_below[node.id().index()] > 0;
        survives(self.root()).then(|| self.restricted_to(survives)).ok_or(EditError::NoLeafLeft)
    }

    /// Copies the surviving nodes, but for those with just one surviving child.
    fn restricted_to(&self, survives: impl Fn(Node<'_>) -> bool) -> Self {
        let mut tree = Self::new();
        let mut stack = vec![(self.root(), tree.root().id())];
        while let Some((node, copy)) = stack.pop() {
            let slot = &mut tree.slots[copy.index()];
            slot.length = joined_length(slot.length, node.length());
            if node.is_leaf() || node.name().is_some() {
                slot.name = node.name().cloned();
            }
            let children = || node.children().filter(|&child| survives(child));
            let branches = children().nth(1).is_some();
            for child in children() {
                stack.push((child, if branches { tree.attach(copy, None, None) } else { copy }));
            }
        }
        tree
    }
}
