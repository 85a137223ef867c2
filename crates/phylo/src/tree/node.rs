//! The view of one node.

use std::fmt;

use seqalign_core::Name;

use super::{NodeId, Slot, Tree};

/// A node of a borrowed [`Tree`]. Unlike a bare [`NodeId`], it is always valid.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    id: NodeId,
}

impl<'t> Node<'t> {
    pub(super) fn new(tree: &'t Tree, id: NodeId) -> Self {
        Self { tree, id }
    }

    /// The id by which to find or change this node later.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The name of a leaf, or the label of an inner node.
    pub fn name(self) -> Option<&'t Name> {
        self.slot().name.as_ref()
    }

    /// The length of the branch above this node. It is always finite.
    pub fn length(self) -> Option<f64> {
        self.slot().length
    }

    /// The node above, unless this is the root.
    pub fn parent(self) -> Option<Self> {
        self.slot().parent.map(|id| Self::new(self.tree, id))
    }

    /// The nodes directly below, in the order they were added.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        self.slot().children.iter().map(move |&id| Self::new(self.tree, id))
    }

    /// Whether the node has no children.
    pub fn is_leaf(self) -> bool {
        self.slot().children.is_empty()
    }

    fn slot(self) -> &'t Slot {
        &self.tree.slots[self.id.0]
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node")
            .field("id", &self.id)
            .field("name", &self.name())
            .field("length", &self.length())
            .finish_non_exhaustive()
    }
}
