//! What a guide tree is needed for: the order of the merges, and the weights of the sequences.

use std::collections::HashMap;

use phylo::{NameMismatch, Node, Tree};

use crate::MsaError;
use crate::family::Family;

/// So that a sequence on a branch of no length still counts.
const LEAST_WEIGHT: f64 = 0.06;

/// Merges that join some parts into one. Node `parts + k` is the result of merge `k`.
pub(crate) struct Plan {
    pub(crate) parts: usize,
    /// Depth first, with the larger subtree first.
    pub(crate) merges: Vec<[usize; 2]>,
}

/// A tree whose leaves are the members of a family.
pub(crate) struct Guide<'a> {
    tree: &'a Tree,
    /// By node: the member at a leaf.
    members: Vec<Option<usize>>,
    /// By node: the number of leaves below.
    sizes: Vec<usize>,
}

impl<'a> Guide<'a> {
    pub(crate) fn new(tree: &'a Tree, family: &Family) -> Result<Self, MsaError> {
        let places: HashMap<_, _> =
            family.members.iter().map(|member| member.name).zip(0..).collect();
        let (mut members, mut sizes) = (vec![None; tree.node_count()], vec![0; tree.node_count()]);
        let mut seen = vec![false; family.len()];
        for node in tree.postorder() {
            let index = node.id().index();
            members[index] =
                node.name().filter(|_| node.is_leaf()).and_then(|name| places.get(name).copied());
            members[index].into_iter().for_each(|member: usize| seen[member] = true);
            sizes[index] =
                node.children().map(|child| sizes[child.id().index()]).sum::<usize>().max(1);
        }
        if seen.contains(&false) || sizes[tree.root().id().index()] != family.len() {
            let names = family.members.iter().map(|member| member.name);
            NameMismatch::check(("the guide tree", tree.leaf_names()?), ("the input", names))?;
        }
        Ok(Self { tree, members, sizes })
    }

    fn size(&self, node: Node) -> usize {
        self.sizes[node.id().index()]
    }

    /// The members from left to right.
    pub(crate) fn order(&self) -> Vec<usize> {
        self.tree.leaves().filter_map(|leaf| self.members[leaf.id().index()]).collect()
    }

    /// The merges of the tree, where the members before `aligned` are already one part, the first.
    ///
    /// Every other member is a part of its own. The children of a node join from first to last.
    pub(crate) fn plan(&self, aligned: usize) -> Plan {
        let skipped = aligned.saturating_sub(1);
        let parts = self.size(self.tree.root()) - skipped;
        let mut merges = Vec::with_capacity(parts - 1);
        // `None` stands for the aligned part, whose node changes as it grows.
        let (mut results, mut grown) = (vec![None; self.members.len()], 0);
        for node in self.larger_first() {
            let own = self.members[node.id().index()].filter(|&member| member >= aligned);
            let children = node.children().map(|child| results[child.id().index()]);
            let joined = children.reduce(|a: Option<usize>, b| {
                if a.or(b).is_some() {
                    merges.push([a, b].map(|side| side.unwrap_or(grown)));
                    if a.and(b).is_none() {
                        grown = parts + merges.len() - 1;
                    }
                }
                a.and(b).map(|_| parts + merges.len() - 1)
            });
            results[node.id().index()] = joined.unwrap_or(own.map(|member| member - skipped));
        }
        Plan { parts, merges }
    }

    /// Children before their parent, the largest first, so that few results wait at any time.
    fn larger_first(&self) -> impl Iterator<Item = Node<'a>> {
        let (mut order, mut stack) =
            (Vec::with_capacity(self.members.len()), vec![self.tree.root()]);
        while let Some(node) = stack.pop() {
            order.push(node);
            let first = stack.len();
            stack.extend(node.children());
            stack[first..].sort_by_key(|&child| std::cmp::Reverse(self.size(child)));
        }
        order.into_iter().rev()
    }

    /// As in CLUSTAL W, the leaves below a branch share its length. The mean weight is 1.
    pub(crate) fn weights(&self) -> Vec<f32> {
        let count = self.size(self.tree.root());
        let (mut shares, mut weights) = (vec![0.0; self.members.len()], vec![0.0; count]);
        let longest = self.tree.preorder().skip(1).filter_map(Node::length).fold(0.0, f64::max);
        for node in self.tree.preorder() {
            let Some(parent) = node.parent() else { continue };
            let length =
                if longest > 0.0 { node.length().unwrap_or(0.0).max(0.0) / longest } else { 1.0 };
            let share = shares[parent.id().index()] + length / self.size(node) as f64;
            shares[node.id().index()] = share;
            self.members[node.id().index()].into_iter().for_each(|member| weights[member] = share);
        }
        let mean = weights.iter().sum::<f64>() / count as f64;
        let scale = |weight: f64| {
            if mean > 0.0 { LEAST_WEIGHT + (1.0 - LEAST_WEIGHT) * weight / mean } else { 1.0 }
        };
        weights.into_iter().map(|weight| scale(weight) as f32).collect()
    }
}
