//! Rooted trees in an index arena.

mod edit;
mod names;
mod newick;
mod node;
#[cfg(feature = "serde")]
mod serialize;
mod splits;
mod walk;

use seqalign_core::Name;

pub use edit::EditError;
pub use names::{LeafError, NameMismatch};
pub use newick::{MAX_NEWICK_BYTES, MAX_NEWICK_NODES, NewickError, NewickFault};
pub use node::Node;
pub use splits::{Split, Splits, SupportCounter};

/// The place of a node in its [`Tree`]. It stays valid as the tree grows, and in clones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeId(usize);

impl NodeId {
    /// A number below [`Tree::node_count`], for keeping data on each node in a plain array.
    pub fn index(self) -> usize {
        self.0
    }
}

/// Why a tree could not be built or changed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// The id belongs to another tree.
    #[error("the tree has no node {}", .0.index())]
    UnknownNode(NodeId),
    /// A branch length is NaN or infinite.
    #[error("a branch length must be finite, not {0}")]
    LengthNotFinite(f64),
}

/// A rooted tree. Each node has any number of children, and may have a name and a branch length.
///
/// No operation recurses, so depth is no limit. Two trees are equal when they have the same shape,
/// order of children, names and lengths, whatever order they were built in.
///
/// ```
/// use phylo::Tree;
///
/// let mut tree = Tree::new();
/// let apes = tree.add_child(tree.root().id(), None, Some(0.5))?;
/// tree.add_child(apes, Some("Human".into()), Some(0.1))?;
/// tree.add_child(apes, Some("Pan paniscus".into()), None)?;
/// tree.add_child(tree.root().id(), Some("Mouse".into()), Some(2.0))?;
///
/// assert_eq!(tree.leaves().count(), 3);
/// assert_eq!(tree.to_newick(), b"((Human:0.1,'Pan paniscus'):0.5,Mouse:2);");
/// # Ok::<(), phylo::TreeError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Tree {
    /// The root comes first, and every node after its parent.
    slots: Vec<Slot>,
}

#[derive(Debug, Clone, Default)]
struct Slot {
    parent: Option<NodeId>,
    children: Vec<NodeId>,
    name: Option<Name>,
    length: Option<f64>,
}

impl Tree {
    /// A tree of one node, the root, without name or length.
    pub fn new() -> Self {
        Self::with_root(None)
    }

    pub(crate) fn with_root(name: Option<Name>) -> Self {
        Self { slots: vec![Slot { name, ..Slot::default() }] }
    }

    /// The node that has no parent.
    pub fn root(&self) -> Node<'_> {
        Node::new(self, NodeId(0))
    }

    /// The node with this id, if the tree has one.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        (id.0 < self.slots.len()).then(|| Node::new(self, id))
    }

    /// The number of nodes, leaves included.
    pub fn node_count(&self) -> usize {
        self.slots.len()
    }

    /// Adds a node as the last child of `parent`, on a branch of the given length.
    pub fn add_child(
        &mut self,
        parent: NodeId,
        name: Option<Name>,
        length: Option<f64>,
    ) -> Result<NodeId, TreeError> {
        check_length(length)?;
        self.slot_mut(parent)?;
        Ok(self.attach(parent, name, length))
    }

    /// Sets or removes the name of a node. On an inner node it is a label, such as a support value.
    pub fn set_name(&mut self, id: NodeId, name: Option<Name>) -> Result<(), TreeError> {
        self.slot_mut(id)?.name = name;
        Ok(())
    }

    /// Sets or removes the length of the branch above a node. It may be negative.
    pub fn set_length(&mut self, id: NodeId, length: Option<f64>) -> Result<(), TreeError> {
        check_length(length)?;
        self.slot_mut(id)?.length = length;
        Ok(())
    }

    /// [`add_child`](Self::add_child), for a parent and a length that are known to be valid.
    pub(crate) fn attach(
        &mut self,
        parent: NodeId,
        name: Option<Name>,
        length: Option<f64>,
    ) -> NodeId {
        let child = NodeId(self.slots.len());
        self.slots[parent.0].children.push(child);
        self.slots.push(Slot { parent: Some(parent), children: Vec::new(), name, length });
        child
    }

    fn slot_mut(&mut self, id: NodeId) -> Result<&mut Slot, TreeError> {
        self.slots.get_mut(id.0).ok_or(TreeError::UnknownNode(id))
    }
}

fn check_length(length: Option<f64>) -> Result<(), TreeError> {
    match length {
        Some(length) if !length.is_finite() => Err(TreeError::LengthNotFinite(length)),
        _ => Ok(()),
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        // The numbers of children, in preorder, determine the shape.
        let [ours, theirs] = [self, other].map(|tree| {
            tree.preorder().map(|node| (node.children().len(), node.name(), node.length()))
        });
        ours.eq(theirs)
    }
}
