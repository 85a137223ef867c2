//! Hanging a tree from another point.

use seqalign_core::Name;

use crate::tree::{Node, NodeId, Tree};

impl Tree {
    /// The same splits and path lengths, with three or more branches at every inner node.
    ///
    /// The two branches at a root become one, unless the tree has only two leaves. The root's own
    /// label and length belong to no split, and are dropped.
    ///
    /// ```
    /// let tree: phylo::Tree = "((A:1,B:2)90:3,(C:4,D:5):6);".parse()?;
    /// assert_eq!(tree.unrooted().to_newick(), b"(A:1,B:2,(C:4,D:5)90:9);");
    /// # Ok::<(), phylo::NewickError>(())
    /// ```
    #[must_use]
    pub fn unrooted(&self) -> Self {
        let simple = self.simplified();
        let root = simple.root();
        let inner_child = root.children().find(|child| !child.is_leaf());
        let top = inner_child.filter(|_| root.children().len() == 2).unwrap_or(root);
        let mut tree = Self::with_root(top.name().filter(|_| top.is_leaf()).cloned());
        tree.graft(tree.root().id(), top, None);
        tree.simplified()
    }

    /// The tree with its root on the branch between two neighbours, `offset` away from the first.
    pub(super) fn rooted_between(first: Node<'_>, second: Node<'_>, offset: Option<f64>) -> Self {
        let length = lower_of(first, second).length();
        let remainder = length.zip(offset).map(|(length, offset)| length - offset);
        let mut tree = Self::new();
        for (node, from, length) in [(first, second, offset), (second, first, remainder)] {
            let copy = tree.attach(tree.root().id(), label_of(node, from), length);
            tree.graft(copy, node, Some(from.id()));
        }
        tree.simplified()
    }

    /// Copies under `copy` all that can be reached from `node` without passing `from`.
    fn graft(&mut self, copy: NodeId, node: Node<'_>, from: Option<NodeId>) {
        let mut stack = vec![(copy, node, from)];
        while let Some((copy, node, from)) = stack.pop() {
            for next in neighbours(node).filter(|next| Some(next.id()) != from) {
                let child = self.attach(copy, label_of(next, node), lower_of(next, node).length());
                stack.push((child, next, Some(node.id())));
            }
        }
    }
}

/// The children, with the parent on the side where the node's siblings are.
fn neighbours(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_first_child =
        |parent: &Node<'_>| parent.children().next().map(Node::id) == Some(node.id());
    let before = node.parent().filter(|parent| !is_first_child(parent));
    before.into_iter().chain(node.children()).chain(node.parent().filter(is_first_child))
}

/// Of two neighbours, the one that holds the length and label of the branch between them.
fn lower_of<'t>(a: Node<'t>, b: Node<'t>) -> Node<'t> {
    if a.parent().map(Node::id) == Some(b.id()) { a } else { b }
}

/// What `node` is called when it hangs from `from`: an inner label stays with its branch.
fn label_of(node: Node<'_>, from: Node<'_>) -> Option<Name> {
    if from.is_leaf() { None } else { lower_of(node, from).name().cloned() }
}
