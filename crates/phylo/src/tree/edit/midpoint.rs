//! Rooting at the middle of the longest path.

use super::{EditError, finite_sum};
use crate::tree::{Node, Tree};

/// A path from a node down to a leaf.
#[derive(Clone, Copy)]
struct Arm<'t> {
    leaf: Node<'t>,
    length: f64,
}

/// A path between two leaves, as two arms from the node where it turns.
struct Path<'t> {
    top: Node<'t>,
    longer_arm: Arm<'t>,
    half_length: f64,
}

impl Tree {
    /// The tree rooted halfway along its longest path between two leaves.
    ///
    /// Lengths and labels are kept as by [`rooted_on_outgroup`](Self::rooted_on_outgroup). The root
    /// has two branches, one of length zero if the midpoint falls on a node. A lone leaf stays one.
    ///
    /// ```
    /// let tree: phylo::Tree = "(A:1,B:2,C:8);".parse()?;
    /// assert_eq!(tree.rooted_at_midpoint()?.to_newick(), b"(C:5,(A:1,B:2):3);");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rooted_at_midpoint(&self) -> Result<Self, EditError> {
        if self.branches_upwards().any(|(node, _)| node.length().is_none()) {
            return Err(EditError::MissingLength);
        }
        let tree = self.unrooted();
        let Some(path) = tree.longest_path() else { return Ok(tree) };
        let (mut node, mut remaining) = (path.longer_arm.leaf, path.half_length);
        while let Some(parent) = node.parent() {
            let length = node.length().unwrap_or_default();
            // Rounding must not carry the midpoint past the top of its arm.
            if remaining <= length || parent.id() == path.top.id() {
                let offset = remaining.clamp(length.min(0.0), length.max(0.0));
                return Ok(Self::rooted_between(node, parent, Some(offset)));
            }
            (node, remaining) = (parent, remaining - length);
        }
        Ok(tree)
    }

    fn longest_path(&self) -> Option<Path<'_>> {
        let mut longest_arms: Vec<Option<Arm<'_>>> = vec![None; self.node_count()];
        let mut longest: Option<Path<'_>> = None;
        for (node, top) in self.branches_upwards() {
            let below = longest_arms[node.id().index()].unwrap_or(Arm { leaf: node, length: 0.0 });
            let mut arm = Arm {
                length: finite_sum(below.length, node.length().unwrap_or_default()),
                ..below
            };
            if let Some(other) = longest_arms[top.id().index()] {
                let half_length = arm.length.midpoint(other.length);
                if other.length > arm.length {
                    arm = other;
                }
                if longest.as_ref().is_none_or(|path| half_length >= path.half_length) {
                    longest = Some(Path { top, longer_arm: arm, half_length });
                }
            }
            longest_arms[top.id().index()] = Some(arm);
        }
        longest
    }
}
