//! Sequences that evolve along a tree, with their true alignment.

mod indels;
mod random_tree;
mod rope;
mod sites;

use std::ops::{ControlFlow, RangeInclusive};
use std::rc::Rc;

use mutation_models::{Compact, Model, RateError};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{DEFAULT_SEED, MultipleAlignment, Name, RowsError};

use self::indels::{Event, IndelProcess};
pub use self::indels::{IndelLengths, Indels};
pub use self::random_tree::random_tree;
use self::rope::Rope;
use self::sites::{Nursery, Site};
use crate::{Node, Tree};

/// The most leaves times columns that a simulation may reach.
pub const MAX_SIMULATED_CELLS: usize = 1_000_000_000;
/// With more events than this for each site, nothing of an ancestor is left.
const MOST_INDELS_ON_A_BRANCH: f64 = 100.0;

/// Why a simulation is refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum SimulationError {
    #[error("the {what} must be from {low} to {high}, not {}", Compact(*.value))]
    OutOfRange { what: &'static str, value: f64, low: f64, high: f64 },
    #[error("a branch on the way to leaf {leaf:?} has no length, or a negative one")]
    BranchLength { leaf: Name },
    #[error("the tree's leaves cannot name the sequences: {0}")]
    Names(#[from] RowsError),
    #[error(
        "{leaves} leaves with {columns} columns are past the limit of {MAX_SIMULATED_CELLS} cells"
    )]
    TooLarge { leaves: usize, columns: usize },
    #[error(transparent)]
    Rates(#[from] RateError),
    #[error("cancelled")]
    Cancelled,
}

impl SimulationError {
    pub(crate) fn check(
        what: &'static str,
        value: f64,
        range: RangeInclusive<f64>,
    ) -> Result<f64, Self> {
        let (low, high) = (*range.start(), *range.end());
        if range.contains(&value) {
            Ok(value)
        } else {
            Err(Self::OutOfRange { what, value, low, high })
        }
    }

    pub(crate) fn check_size(leaves: usize, columns: usize) -> Result<(), Self> {
        let fits = leaves.saturating_mul(columns) <= MAX_SIMULATED_CELLS;
        if fits { Ok(()) } else { Err(Self::TooLarge { leaves, columns }) }
    }
}

/// What to simulate. The same values and tree give the same sequences.
///
/// ```
/// use phylo::{IndelLengths, Indels, Simulation};
/// use seqalign_core::no_progress;
///
/// let lengths = IndelLengths::Geometric { mean: 3.0 };
/// let simulation = Simulation::new("K80{4}+G4{0.5}".parse()?, 500).with_indels(Indels { insertion_rate: 0.05, deletion_rate: 0.05, lengths });
/// let truth = simulation.run(&"((A:0.1,B:0.1):0.2,C:0.3);".parse()?, no_progress)?;
/// assert!(truth.rows()[0].as_str().contains('-'));
/// assert_eq!(truth.records().len(), 3); // the sequences alone
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Simulation {
    pub(crate) model: Model,
    pub(crate) length: usize,
    pub(crate) indels: Option<Indels>,
    pub(crate) seed: u64,
}

impl Simulation {
    /// `length` sites at the root, with no indels and the default seed.
    ///
    /// They are drawn from the model's frequencies, as inserted ones are. A site keeps its rate on every branch.
    pub fn new(model: Model, length: usize) -> Self {
        Self { model, length, indels: None, seed: DEFAULT_SEED }
    }

    /// The insertions and deletions, if any.
    pub fn with_indels(self, indels: impl Into<Option<Indels>>) -> Self {
        Self { indels: indels.into(), ..self }
    }

    /// Each branch has its own stream of random numbers from this seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The true alignment of the leaves, in the tree's order. No column is all gaps.
    ///
    /// Branch lengths are substitutions per site. `progress` hears how many nodes are done.
    pub fn run(
        &self,
        tree: &Tree,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<MultipleAlignment, SimulationError> {
        let indels = self.indels.map(IndelProcess::new).transpose()?;
        let leaf_count = self.check(tree, indels.as_ref())?;

        let mut nursery = Nursery::new(&self.model);
        // For each node, its sequence while a child still needs it.
        let mut inherited: Vec<Option<Rc<Vec<Site>>>> = vec![None; tree.node_count()];
        let mut leaves = Vec::with_capacity(leaf_count);
        for (done, node) in (1..).zip(tree.preorder()) {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            // Stream 0 is left to `random_tree`, so that one seed can serve both.
            random.set_stream(done);
            let sites = match inherited[node.id().index()].take() {
                None => nursery.bear(None, self.length, &mut random),
                Some(parent) => {
                    let (mut sites, length) =
                        (Rc::unwrap_or_clone(parent), node.length().unwrap_or_default());
                    sites::substitute(&self.model, length, &mut sites, &mut random)?;
                    match &indels {
                        Some(indels) => insert_and_delete(
                            &sites,
                            length,
                            indels,
                            (&mut nursery, leaf_count),
                            &mut random,
                        )?,
                        None => sites,
                    }
                }
            };
            if node.is_leaf() {
                leaves.push((leaf_name(node), sites));
            } else {
                let sites = Rc::new(sites);
                node.children()
                    .for_each(|child| inherited[child.id().index()] = Some(sites.clone()));
            }
            progress(done, tree.node_count() as u64)
                .continue_value()
                .ok_or(SimulationError::Cancelled)?;
        }

        let (places, columns) = nursery.places(leaves.iter().map(|(_, sites)| sites.as_slice()));
        let symbols = self.model.alphabet().symbols().as_bytes();
        let row = |(name, sites): (Name, Vec<Site>)| {
            let mut text = vec![b'-'; columns];
            sites.iter().for_each(|site| {
                text[places[site.column as usize] as usize] = symbols[usize::from(site.state)]
            });
            (name, text)
        };
        Ok(MultipleAlignment::new(self.model.alphabet(), leaves.into_iter().map(row))?)
    }

    /// Finds what can be found before any work, and returns the number of leaves.
    fn check(&self, tree: &Tree, indels: Option<&IndelProcess>) -> Result<usize, SimulationError> {
        let names = MultipleAlignment::new(
            self.model.alphabet(),
            tree.leaves().map(|leaf| (leaf_name(leaf), "")),
        )?;
        SimulationError::check_size(names.rows().len(), self.length)?;
        for node in tree.preorder().skip(1) {
            let events = branch_length(node)? * indels.map_or(0.0, IndelProcess::rate);
            SimulationError::check(
                "number of indels for each site on a branch",
                events,
                0.0..=MOST_INDELS_ON_A_BRANCH,
            )?;
        }
        Ok(names.rows().len())
    }
}

/// The length above a node that is not the root.
pub(crate) fn branch_length(node: Node) -> Result<f64, SimulationError> {
    node.length().filter(|&length| length >= 0.0).ok_or_else(|| {
        let leaf = std::iter::successors(Some(node), |node| node.children().next()).last();
        SimulationError::BranchLength { leaf: leaf_name(leaf.unwrap_or(node)) }
    })
}

pub(crate) fn leaf_name(leaf: Node) -> Name {
    leaf.name().cloned().unwrap_or_default()
}

/// New sites are stationary whenever they are born, so they need no substitutions on this branch.
fn insert_and_delete(
    sites: &[Site],
    mut time: f64,
    indels: &IndelProcess,
    (nursery, leaves): (&mut Nursery, usize),
    random: &mut ChaCha8Rng,
) -> Result<Vec<Site>, SimulationError> {
    let mut sites = Rope::new(sites);
    while let Some(event) = indels.next(sites.len(), &mut time, random) {
        match event {
            Event::Insert { at, length } => {
                SimulationError::check_size(leaves, nursery.born() + length)?;
                sites.insert(at, |left| nursery.bear(left, length, random));
            }
            Event::Delete(range) => sites.remove(range),
        }
    }
    Ok(sites.into_vec())
}

/// A waiting time of mean 1.
pub(crate) fn exponential(random: &mut ChaCha8Rng) -> f64 {
    -(-random.random::<f64>()).ln_1p()
}
