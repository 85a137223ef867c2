//! Depth-first walks, on a stack of their own.

use super::{Node, NodeId, Tree};

/// A walk meets each node twice: before its descendants and after them.
#[derive(Clone, Copy)]
pub(super) enum Step<'t> {
    Enter(Node<'t>),
    Leave(Node<'t>),
}

impl Tree {
    /// Every node, parents before their children, and children in order.
    pub fn preorder(&self) -> impl Iterator<Item = Node<'_>> {
        self.steps().filter_map(|step| match step {
            Step::Enter(node) => Some(node),
            Step::Leave(_) => None,
        })
    }

    /// Every node, children in order before their parent.
    pub fn postorder(&self) -> impl Iterator<Item = Node<'_>> {
        self.steps().filter_map(|step| match step {
            Step::Enter(_) => None,
            Step::Leave(node) => Some(node),
        })
    }

    /// The nodes without children, in the order that Newick lists them.
    pub fn leaves(&self) -> impl Iterator<Item = Node<'_>> {
        self.preorder().filter(|node| node.is_leaf())
    }

    /// Every node but the root, with its parent, and after all its descendants. Needs no stack.
    pub(super) fn branches_upwards(&self) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
        let nodes = (0..self.node_count()).rev().map(|index| Node::new(self, NodeId(index)));
        nodes.filter_map(|node| Some((node, node.parent()?)))
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let mut stack = vec![Step::Enter(self.root())];
        std::iter::from_fn(move || {
            let step = stack.pop()?;
            if let Step::Enter(node) = step {
                stack.push(Step::Leave(node));
                stack.extend(node.children().rev().map(Step::Enter));
            }
            Some(step)
        })
    }
}
