//! The course of one search.

use fearless_simd::Level;
use mutation_models::OpenModel;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::Cancelled;
use seqalign_core::watch::Watch;

use super::alrt;
use super::climber::Climber;
use super::kernels::Kernels;
use super::topology::{Port, Topology};
use crate::likelihood::climb::{Climb, Estimate};
use crate::likelihood::error::{Result, check_memory};
use crate::likelihood::fit::TOLERANCE;
use crate::likelihood::lanes::LANES;
use crate::likelihood::patterns::Patterns;
use crate::likelihood::process::Process;

/// In log-likelihood: for the fit on the first tree, and for those between rearrangements.
const FIRST_TOLERANCE: f64 = 5.0;
const ROUGH_TOLERANCE: f64 = 0.5;
/// A stage that gains less, in all or for each leaf, ends the search. So does the last stage allowed.
const LEAST_STAGE_GAIN: f64 = 1.0;
const LEAST_GAIN_BY_LEAF: f64 = 0.01;
const MOST_STAGES: usize = 10;
const MOST_ROUNDS: usize = 50;
/// About how many messages a move holds besides those of the tree.
const PASSING_MESSAGES: usize = 50;
/// The most differences that the test of branches holds at once.
const MOST_DIFFERENCES: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
enum Moves {
    Interchanges,
    Regrafts,
}

pub(super) struct Run<'a, const N: usize> {
    pub(super) tree: Topology,
    pub(super) estimate: Estimate,
    patterns: &'a Patterns,
    open: &'a OpenModel,
    level: Level,
    random: ChaCha8Rng,
    /// Called between any two small steps.
    watch: Watch<'a>,
}

impl<'a, const N: usize> Run<'a, N> {
    pub(super) fn new(
        tree: Topology,
        (patterns, open): (&'a Patterns, &'a OpenModel),
        (level, seed): (Level, u64),
        watch: Watch<'a>,
    ) -> Result<Self> {
        let estimate = Estimate::start(open, Vec::new())?;
        Ok(Self {
            tree,
            estimate,
            patterns,
            open,
            level,
            random: ChaCha8Rng::seed_from_u64(seed),
            watch,
        })
    }

    pub(super) fn check_memory(patterns: &Patterns, leaves: usize, classes: usize) -> Result<()> {
        let (message, tables) = (patterns.vectors() * LANES * (N + 1), 2 * N * N);
        check_memory(&[leaves + PASSING_MESSAGES, classes, message + tables])
    }

    /// Rearranges until nothing near a change gains, refits, and tries all again while that pays.
    pub(super) fn climb(&mut self) -> Result<()> {
        let least_gain = LEAST_STAGE_GAIN.max(LEAST_GAIN_BY_LEAF * self.tree.leaves as f64);
        self.fit(FIRST_TOLERANCE)?;
        if self.rearrange(&[Moves::Interchanges])? > least_gain {
            self.fit(ROUGH_TOLERANCE)?;
        }
        for _ in 0..MOST_STAGES {
            if self.rearrange(&[Moves::Regrafts, Moves::Interchanges])? < least_gain {
                break;
            }
            self.fit(ROUGH_TOLERANCE)?;
        }
        self.fit(TOLERANCE)
    }

    fn fit(&mut self, tolerance: f64) -> Result<()> {
        let hanging = self.tree.hang();
        let start = Estimate {
            lengths: hanging.ports.iter().map(|&port| self.tree.length(port)).collect(),
            ..self.estimate.clone()
        };
        let climb = Climb {
            shape: &hanging.shape,
            patterns: self.patterns,
            open: self.open,
            moves_lengths: true,
            tolerance,
            level: self.level,
        };
        self.estimate = climb.run::<N>(start, self.watch)?;
        hanging
            .ports
            .iter()
            .zip(&self.estimate.lengths)
            .for_each(|(&port, &length)| self.tree.set_length(port, length));
        Ok(())
    }

    fn kernels(&self) -> Kernels<'a, N> {
        Kernels::new(self.patterns, Process::new(&self.estimate.model, self.level))
    }

    /// Tries every node, and then those near a change until there are none. Returns the gain.
    fn rearrange(&mut self, moves: &[Moves]) -> Result<f64> {
        let kernels = self.kernels();
        let (inner_nodes, mut gain) = (self.tree.leaves..self.tree.nodes(), 0.0);
        let mut is_unsettled: Vec<_> =
            (0..inner_nodes.end).map(|node| inner_nodes.contains(&node)).collect();
        let mut climber = Climber::new(&kernels, &mut self.tree, &mut is_unsettled);
        for _ in 0..MOST_ROUNDS {
            let top = self.random.random_range(inner_nodes.clone());
            for up in climber.tree.preorder(top).into_iter().chain([Port { node: top, link: 0 }]) {
                if !std::mem::take(&mut climber.is_unsettled[up.node]) {
                    continue;
                }
                (self.watch)().continue_value().ok_or(Cancelled)?;
                if moves.contains(&Moves::Interchanges)
                    && !climber.tree.is_leaf(climber.tree.across(up).node)
                {
                    gain += climber.interchange(up).unwrap_or(0.0);
                }
                if moves.contains(&Moves::Regrafts) {
                    gain += Port::all(up.node)
                        .into_iter()
                        .filter_map(|stem| climber.regraft(stem))
                        .sum::<f64>();
                }
            }
            if !climber.is_unsettled.contains(&true) {
                break;
            }
        }
        Ok(gain)
    }

    fn inner_branches(&self) -> Vec<Port> {
        let mut ports = self.tree.preorder(self.tree.top());
        ports.retain(|port| !self.tree.is_leaf(port.node));
        ports
    }

    /// Gives the length zero to each branch that the data leave open, whatever length it happens to have.
    pub(super) fn collapse_ties(&mut self) {
        let (kernels, mut ports) = (self.kernels(), self.inner_branches());
        let mut climber = Climber::new(&kernels, &mut self.tree, &mut []);
        ports.retain(|&port| climber.tree.length(port) > 0.0 && climber.rivals(port).is_tie());
        ports.into_iter().for_each(|port| climber.tree.set_length(port, 0.0));
    }

    /// By the node below each inner branch, as the tree hangs: the replicates that support the branch.
    pub(super) fn test_branches(&mut self, replicates: u32, seed: u64) -> Result<Vec<u32>> {
        let (kernels, ports) = (self.kernels(), self.inner_branches());
        let mut counts = vec![0; self.tree.nodes()];
        let mut climber = Climber::new(&kernels, &mut self.tree, &mut []);
        for ports in ports.chunks((MOST_DIFFERENCES / (self.patterns.vectors() * LANES)).max(1)) {
            let rivals = |&port: &Port| {
                (self.watch)().continue_value().map(|()| climber.rivals(port)).ok_or(Cancelled)
            };
            let rivals = ports.iter().map(rivals).collect::<std::result::Result<Vec<_>, _>>()?;
            let supporting = alrt::supporting(&rivals, self.patterns, replicates, seed, self.level);
            ports.iter().zip(supporting).for_each(|(port, count)| counts[port.node] = count);
        }
        Ok(counts)
    }
}
