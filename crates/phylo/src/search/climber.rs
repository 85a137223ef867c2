//! A tree under rearrangement, with one partial likelihood for each inner node.
//!
//! Every node faces the place of work: its partial covers its two other links. So a change there
//! leaves them all valid, and moving on renews only those along the way.

use super::lengths::SHORTEST_BRANCH;
use super::partials::{Arm, Kernels, Partial, Side};
use super::topology::{Port, Topology};

/// How many branches away from a change a node is tried again.
const UNSETTLING_REACH: usize = 2;

pub(super) struct Climber<'k, const N: usize> {
    pub(super) kernels: &'k Kernels<'k, N>,
    pub(super) tree: &'k mut Topology,
    /// For each node, the link that it faces, and its partial.
    partials: Vec<Option<(usize, Partial<'k, N>)>>,
    /// The nodes near a change since they were last tried.
    pub(super) is_unsettled: &'k mut [bool],
}

impl<'k, const N: usize> Climber<'k, N> {
    pub(super) fn new(
        kernels: &'k Kernels<'k, N>,
        tree: &'k mut Topology,
        is_unsettled: &'k mut [bool],
    ) -> Self {
        Self { kernels, partials: (0..tree.nodes()).map(|_| None).collect(), tree, is_unsettled }
    }

    fn is_facing(&self, port: Port) -> bool {
        self.tree.is_leaf(port.node)
            || self.partials[port.node].as_ref().is_some_and(|(link, _)| *link == port.link)
    }

    /// Makes a node the place of work. It then has no partial of its own.
    pub(super) fn move_to(&mut self, node: usize) {
        self.partials[node] = None;
        let mut waiting = Port::all(node).map(|port| self.tree.across(port)).to_vec();
        while let Some(&port) = waiting.last() {
            if self.is_facing(port) {
                waiting.pop();
            } else if let Some(behind) = port
                .others()
                .map(|port| self.tree.across(port))
                .into_iter()
                .find(|&port| !self.is_facing(port))
            {
                waiting.push(behind);
            } else {
                self.partials[port.node] = None;
                let [one, other] = port.others();
                let joined = self.kernels.join(self.arm(one), self.arm(other));
                self.partials[port.node] = Some((port.link, joined));
            }
        }
    }

    /// Marks a node whose links are about to change.
    pub(super) fn forget(&mut self, node: usize) {
        self.partials[node] = None;
    }

    /// What lies beyond a port that leads away from the place of work.
    pub(super) fn arm(&self, port: Port) -> Arm<'_, N> {
        let far = self.tree.across(port);
        debug_assert!(self.is_facing(far));
        let side = self.partials[far.node].as_ref().map_or_else(
            || Side::Leaf(self.kernels.patterns.row(far.node)),
            |(_, partial)| partial.into(),
        );
        (side, self.tree.length(port).max(SHORTEST_BRANCH))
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
