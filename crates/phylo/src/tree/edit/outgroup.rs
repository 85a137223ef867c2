//! Rooting on an outgroup.

use seqalign_core::Name;

use super::{EditError, joined_length};
use crate::tree::{Node, Tree};

impl Tree {
    /// The tree rooted halfway along the branch that separates these leaves from all others.
    /// The outgroup becomes the root's first child.
    ///
    /// The tree is first [`unrooted`](Self::unrooted). Paths between leaves keep their lengths, and
    /// inner labels stay with their splits: both halves of the divided branch carry its label.
    ///
    /// ```
    /// let tree: phylo::Tree = "(A:1,B:2,(C:4,D:6)90:3);".parse()?;
    /// let rooted = tree.rooted_on_outgroup(&["D".into()])?;
    /// assert_eq!(rooted.to_newick(), b"(D:3,((A:1,B:2)90:3,C:4):3);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rooted_on_outgroup(&self, outgroup: &[Name]) -> Result<Self, EditError> {
        let tree = self.unrooted();
        let [chosen, all] =
            [tree.count_leaves(tree.select(outgroup)?), tree.count_leaves(|_| true)];
        let outgroup_and_others = |node: Node<'_>| {
            let index = node.id().index();
            (chosen[index], all[index] - chosen[index])
        };
        let (outgroup_size, others) = outgroup_and_others(tree.root());
        if outgroup_size == 0 || others == 0 {
            return Err(EditError::OutgroupSize);
        }
        let branch =
            tree.branches_upwards().find_map(|(node, parent)| match outgroup_and_others(node) {
                below if below == (outgroup_size, 0) => Some((node, parent, node.length())),
                below if below == (0, others) => Some((parent, node, node.length())),
                _ => None,
            });
        let (outer, inner, length) = branch.ok_or_else(|| EditError::NotASplit(outgroup.into()))?;
        Ok(Self::rooted_between(outer, inner, length).with_even_root_branches())
    }

    /// Halving comes last because, between two leaves, the branch is whole only after rerooting.
    fn with_even_root_branches(mut self) -> Self {
        let length = self.root().children().map(Node::length).fold(None, joined_length);
        for child in self.root().children().map(Node::id).collect::<Vec<_>>() {
            self.slots[child.index()].length = length.map(|length| length / 2.0);
        }
        self
    }
}
