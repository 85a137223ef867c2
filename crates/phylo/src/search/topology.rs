//! An unrooted binary tree that can be rearranged.

use std::collections::HashMap;

use seqalign_core::Name;

use crate::likelihood::shape::Shape;
use crate::{NodeId, Tree};

/// One end of a branch: a node, and which of its links.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Port {
    pub(super) node: usize,
    pub(super) link: usize,
}

impl Port {
    /// The other two ports of an inner node.
    pub(super) fn others(self) -> [Self; 2] {
        [1, 2].map(|turn| Self { link: (self.link + turn) % 3, ..self })
    }

    pub(super) fn all(node: usize) -> [Self; 3] {
        [0, 1, 2].map(|link| Self { node, link })
    }
}

/// The leaves come first, with the numbers of their rows, and use only their first link.
#[derive(Clone)]
pub(super) struct Topology {
    pub(super) leaves: usize,
    links: Vec<[(Port, f64); 3]>,
}

/// A topology hung from an inner node, children first.
pub(super) struct Hanging {
    pub(super) shape: Shape,
    /// For each branch, the port of the node below it.
    pub(super) ports: Vec<Port>,
}

impl Topology {
    /// From a tree whose leaves have these names, of which there are at least three. Polytomies are
    /// resolved in any way.
    pub(super) fn new(tree: &Tree, names: &[Name]) -> Self {
        let rows: HashMap<_, _> = names.iter().zip(0..).collect();
        let mut topology =
            Self { leaves: names.len(), links: vec![Default::default(); names.len()] };
        let (mut waiting, mut left) = (Vec::<(Port, f64)>::new(), names.len());
        for node in tree.postorder() {
            let length = node.length().unwrap_or(0.05).max(0.0);
            if let Some(name) = node.name().filter(|_| node.is_leaf()) {
                waiting.push((Port { node: rows[name], link: 0 }, 0.0));
            }
            for _ in 1..node.children().len() {
                let [second, first] =
                    [(); 2].map(|()| waiting.pop().expect("each child left a port"));
                left -= 1;
                if left == 1 {
                    topology.connect(first.0, second.0, first.1 + second.1);
                    return topology;
                }
                let [up, one, other] = Port::all(topology.links.len());
                topology.links.push(Default::default());
                topology.connect(one, first.0, first.1);
                topology.connect(other, second.0, second.1);
                waiting.push((up, 0.0));
            }
            waiting.last_mut().expect("this node left a port").1 += length;
        }
        unreachable!("the last join ends the loop")
    }

    pub(super) fn nodes(&self) -> usize {
        self.links.len()
    }

    pub(super) fn is_leaf(&self, node: usize) -> bool {
        node < self.leaves
    }

    /// The other end of a branch.
    pub(super) fn across(&self, port: Port) -> Port {
        self.links[port.node][port.link].0
    }

    pub(super) fn length(&self, port: Port) -> f64 {
        self.links[port.node][port.link].1
    }

    pub(super) fn connect(&mut self, one: Port, other: Port, length: f64) {
        self.links[one.node][one.link] = (other, length);
        self.links[other.node][other.link] = (one, length);
    }

    pub(super) fn set_length(&mut self, port: Port, length: f64) {
        self.connect(port, self.across(port), length);
    }

    /// For each node but `top`, its port towards `top`, parents first and each subtree together.
    pub(super) fn preorder(&self, top: usize) -> Vec<Port> {
        let (mut order, mut waiting) = (Vec::with_capacity(self.nodes()), Port::all(top).to_vec());
        while let Some(down) = waiting.pop() {
            let up = self.across(down);
            order.push(up);
            if !self.is_leaf(up.node) {
                waiting.extend(up.others());
            }
        }
        order
    }

    /// The inner node beside the first leaf.
    pub(super) fn top(&self) -> usize {
        self.across(Port::default()).node
    }

    pub(super) fn hang(&self) -> Hanging {
        let (mut shape, mut places, mut ports) =
            (Shape::default(), vec![0; self.nodes()], self.preorder(self.top()));
        ports.reverse();
        let below = |places: &[usize], down: &[Port]| {
            down.iter().map(|&port| places[self.across(port).node]).collect()
        };
        for up in &ports {
            places[up.node] = if self.is_leaf(up.node) {
                shape.add_leaf(up.node)
            } else {
                shape.add_inner(below(&places, &up.others()))
            };
        }
        shape.add_inner(below(&places, &Port::all(self.top())));
        Hanging { shape, ports }
    }

    /// The tree, in which `attach` adds each leaf and `label` names the branch at a port.
    ///
    /// Children are in the order of their first rows, so equal trees are written alike.
    pub(super) fn to_tree(
        &self,
        attach: impl Fn(&mut Tree, NodeId, usize, f64),
        label: impl Fn(Port) -> Option<Name>,
    ) -> Tree {
        let mut first_rows: Vec<_> = (0..self.nodes()).collect();
        for up in self.preorder(self.top()).into_iter().rev() {
            let parent = self.across(up).node;
            first_rows[parent] = first_rows[parent].min(first_rows[up.node]);
        }
        let children = |down: &[Port], parent: NodeId| {
            let mut children: Vec<_> =
                down.iter().map(|&port| (self.across(port), parent)).collect();
            children.sort_by_key(|(up, _)| std::cmp::Reverse(first_rows[up.node]));
            children
        };
        let mut tree = Tree::new();
        let mut waiting = children(&Port::all(self.top()), tree.root().id());
        while let Some((up, parent)) = waiting.pop() {
            if self.is_leaf(up.node) {
                attach(&mut tree, parent, up.node, self.length(up));
            } else {
                waiting.extend(children(
                    &up.others(),
                    tree.attach(parent, label(up), Some(self.length(up))),
                ));
            }
        }
        tree
    }
}
