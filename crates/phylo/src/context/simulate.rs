//! Sequences that evolve in continuous time, each site at the rate that its neighbours set just then.

use std::ops::ControlFlow;

use mutation_models::{ContextRates, ContextTable};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{Alphabet, DEFAULT_SEED, MultipleAlignment};

use crate::simulate::{branch_length, exponential, leaf_name};
use crate::{Node, NodeId, SimulationError, Tree};

/// The most proposed changes of one site on one branch, which bounds the time.
const MOST_PROPOSALS: f64 = 1e4;
/// The neighbour of a sequence's first and last sites, in [`ContextRates::site_rates`].
const END: u8 = 4;

/// The true sequences at all nodes of a tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct History {
    alignment: MultipleAlignment,
    /// By the index of a node.
    sequences: Vec<String>,
}

impl History {
    /// The leaves, in the tree's order.
    pub fn alignment(&self) -> &MultipleAlignment {
        &self.alignment
    }

    /// The bases at any node. `None` if it is another tree's.
    pub fn sequence(&self, node: NodeId) -> Option<&str> {
        self.sequences.get(node.index()).map(String::as_str)
    }

    /// `descend` makes each node's bases from its parent's, with its own stream. The root's parent is all A.
    pub(super) fn grow(
        tree: &Tree,
        length: usize,
        seed: u64,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
        descend: impl Fn(Node, &[u8], &mut ChaCha8Rng) -> Vec<u8>,
    ) -> Result<Self, SimulationError> {
        SimulationError::check_size(tree.leaves().count(), length)?;
        let (mut bases, all_a) = (vec![Vec::new(); tree.node_count()], vec![0; length]);
        for (done, node) in (1..).zip(tree.preorder()) {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(done);
            let parent = node.parent().map_or(&all_a, |parent| &bases[parent.id().index()]);
            bases[node.id().index()] = descend(node, parent, &mut random);
            progress(done, bases.len() as u64)
                .continue_value()
                .ok_or(SimulationError::Cancelled)?;
        }
        let text = |bases: Vec<u8>| bases.into_iter().map(|base| letter(base.into())).collect();
        let sequences: Vec<String> = bases.into_iter().map(text).collect();
        let rows = tree.leaves().map(|leaf| (leaf_name(leaf), &sequences[leaf.id().index()]));
        Ok(Self { alignment: MultipleAlignment::new(&Alphabet::dna(), rows)?, sequences })
    }
}

pub(super) fn letter(base: usize) -> char {
    b"ACGT"[base].into()
}

/// A base, in proportion to the weights.
pub(super) fn draw(weights: &[f64; 4], random: &mut ChaCha8Rng) -> usize {
    let point = random.random::<f64>() * weights.iter().sum::<f64>();
    let ends = [weights[0], weights[0] + weights[1], weights[0] + weights[1] + weights[2]];
    ends.iter().filter(|&&end| end <= point).count()
}

/// A child's bases from left to right.
pub(super) fn draw_chain(table: &ContextTable, parent: &[u8], random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut left: Option<(usize, usize)> = None;
    let next = |&b: &u8| {
        let b = usize::from(b);
        let chances =
            left.map_or(&table.first[b], |(a, c)| &table.next[4 * a + b].as_chunks().0[c]);
        let d = draw(chances, random);
        left = Some((b, d));
        d as u8
    };
    parent.iter().map(next).collect()
}

/// What to simulate in continuous time. The simulation is exact, and has no insertions or deletions.
///
/// ```
/// use mutation_models::ContextRates;
/// use phylo::ContextSimulation;
/// use seqalign_core::no_progress;
///
/// let simulation = ContextSimulation::new(ContextRates::cpg(4.0, 10.0)?, 5000);
/// let history = simulation.run(&"(A:0.1,B:0.1);".parse()?, no_progress)?;
/// let count = |pair| history.alignment().rows()[0].as_str().matches(pair).count();
/// assert!(3 * count("CG") < count("GC"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct ContextSimulation {
    rates: ContextRates,
    length: usize,
    burn_in: f64,
    seed: u64,
}

impl ContextSimulation {
    /// Of so many sites, each of which changes at its [`site_rates`](ContextRates::site_rates).
    pub fn new(rates: ContextRates, length: usize) -> Self {
        Self { rates, length, burn_in: 2.0, seed: DEFAULT_SEED }
    }

    /// The root is drawn with the frequencies of the rates, and then evolves so long: 2 by default.
    pub fn with_burn_in(self, burn_in: f64) -> Self {
        Self { burn_in, ..self }
    }

    /// Each branch has its own stream of random numbers from this seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The sequences of all nodes. `progress` hears how many are done.
    pub fn run(
        &self,
        tree: &Tree,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<History, SimulationError> {
        let process = Process::new(&self.rates);
        let mut times = vec![self.burn_in; tree.node_count()];
        for node in tree.preorder().skip(1) {
            times[node.id().index()] = branch_length(node)?;
        }
        for time in &times {
            let what = "length of a branch or of the burn-in, times the fastest rate,";
            SimulationError::check(what, time * process.fastest, 0.0..=MOST_PROPOSALS)?;
        }
        let root = ContextTable::of_root(self.rates.frequencies());
        History::grow(tree, self.length, self.seed, progress, |node, parent, random| {
            let start = match node.parent() {
                None => &draw_chain(&root, parent, random),
                Some(_) => parent,
            };
            process.evolve(start, times[node.id().index()], random)
        })
    }
}

struct Process {
    rates: [[[[f64; 4]; 5]; 4]; 5],
    /// The largest total rate that a site can have.
    fastest: f64,
}

impl Process {
    fn new(rates: &ContextRates) -> Self {
        let rates = rates.site_rates();
        let totals = rates.as_flattened().as_flattened().iter().map(|to| to.iter().sum());
        Self { fastest: totals.fold(0.0, f64::max), rates }
    }

    /// Changes are proposed at the fastest rate, and each is taken with its own rate's share of that.
    fn evolve(&self, start: &[u8], time: f64, random: &mut ChaCha8Rng) -> Vec<u8> {
        let mut bases = [&[END], start, &[END]].concat();
        let mut proposals = time * self.fastest * start.len() as f64 - exponential(random);
        while proposals > 0.0 {
            let site = random.random_range(1..=start.len());
            let [left, from, right] = [site - 1, site, site + 1].map(|at| usize::from(bases[at]));
            let rates = &self.rates[left][from][right];
            if random.random::<f64>() * self.fastest < rates.iter().sum() {
                bases[site] = draw(rates, random) as u8;
            }
            proposals -= exponential(random);
        }
        bases[1..=start.len()].to_vec()
    }
}
