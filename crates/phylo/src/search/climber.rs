//! A tree under rearrangement, with one message for each inner node.
//!
//! Every node faces the place of work: its message covers its two other links. So a change there
//! leaves them all valid but for its own branches, and moving on renews only those along the way.

use std::sync::Arc;

use super::kernels::Kernels;
use super::lengths::{Arm, SHORTEST_BRANCH};
use super::partials::{Message, Side};
use super::topology::{Port, Topology};
use crate::likelihood::square::Square;

/// How many branches away from a change a node is tried again.
const UNSETTLING_REACH: usize = 2;

/// What a node holds for the branch that it faces.
struct Facing<'k, const N: usize> {
    link: usize,
    length: f64,
    tables: Vec<Square<N>>,
    /// A leaf's is quick to make, and keeping it would double the memory.
    message: Option<Arc<Message<'k, N>>>,
}

pub(super) struct Climber<'k, const N: usize> {
    pub(super) kernels: &'k Kernels<'k, N>,
    pub(super) tree: &'k mut Topology,
    facings: Vec<Option<Facing<'k, N>>>,
    /// Of the tree, once a move has found it.
    pub(super) ln_likelihood: f64,
    /// The nodes near a change since they were last tried.
    pub(super) is_unsettled: &'k mut [bool],
}

impl<'k, const N: usize> Climber<'k, N> {
    pub(super) fn new(
        kernels: &'k Kernels<'k, N>,
        tree: &'k mut Topology,
        is_unsettled: &'k mut [bool],
    ) -> Self {
        let facings = (0..tree.nodes()).map(|_| None).collect();
        Self { kernels, tree, facings, ln_likelihood: f64::NEG_INFINITY, is_unsettled }
    }

    pub(super) fn length(&self, port: Port) -> f64 {
        self.tree.length(port).max(SHORTEST_BRANCH)
    }

    /// What the node beyond a port holds, if it faces that port.
    fn facing(&self, port: Port) -> Option<&Facing<'k, N>> {
        let far = self.tree.across(port);
        let facing = self.facings[far.node].as_ref();
        facing.filter(|facing| facing.link == far.link && facing.length == self.length(port))
    }

    /// Makes a node the place of work. It then has no message of its own.
    pub(super) fn move_to(&mut self, node: usize) {
        self.forget(node);
        let mut waiting = Port::all(node).to_vec();
        while let Some(&port) = waiting.last() {
            let far = self.tree.across(port);
            let is_inner = !self.tree.is_leaf(far.node);
            if self.facing(port).is_some() {
                waiting.pop();
            } else if let Some(behind) =
                far.others().into_iter().find(|&port| is_inner && self.facing(port).is_none())
            {
                waiting.push(behind);
            } else {
                self.forget(far.node);
                let length = self.length(port);
                let tables = self.kernels.tables(length);
                let message = is_inner.then(|| self.kernels.carry(&self.side(port), &tables));
                self.facings[far.node] = Some(Facing { link: far.link, length, tables, message });
            }
        }
    }

    /// Marks a node whose links are about to change.
    pub(super) fn forget(&mut self, node: usize) {
        self.facings[node] = None;
    }

    /// What lies beyond a port that leads away from the place of work.
    pub(super) fn side(&self, port: Port) -> Side<'k, N> {
        let far = self.tree.across(port);
        match self.tree.is_leaf(far.node) {
            true => Side::Leaf(self.kernels.patterns.row(far.node)),
            false => Side::Pair(far.others().map(|port| self.message(port))),
        }
    }

    /// The tables of the branch at such a port.
    pub(super) fn tables(&self, port: Port) -> &[Square<N>] {
        &self.facing(port).expect("all face the place of work").tables
    }

    /// What arrives at such a port.
    pub(super) fn message(&self, port: Port) -> Arc<Message<'k, N>> {
        let Facing { tables, message, .. } = self.facing(port).expect("all face the place of work");
        message.clone().unwrap_or_else(|| self.kernels.carry(&self.side(port), tables))
    }

    pub(super) fn arm(&self, port: Port) -> Arm<'k, N> {
        Arm { side: self.side(port), length: self.length(port), message: Some(self.message(port)) }
    }

    pub(super) fn unsettle(&mut self, node: usize) {
        let mut near = vec![node];
        for _ in 0..=UNSETTLING_REACH {
            near.retain(|&node| !self.tree.is_leaf(node));
            near.iter().for_each(|&node| self.is_unsettled[node] = true);
            near = near
                .iter()
                .flat_map(|&node| Port::all(node))
                .map(|port| self.tree.across(port).node)
                .collect();
        }
    }
}
