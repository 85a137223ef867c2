//! Fitting rates in context, and a phylo-HMM, by EM.

mod climb;
mod options;
mod rates;
mod reading;
mod slopes;
mod start;
mod step;

use std::ops::ControlFlow;

use fearless_simd::Level;
use mutation_models::ContextRates;
use seqalign_core::Cancelled;

use self::climb::{Climb, Summit};
pub use self::options::{ContextModel, ContextPrior};
use self::rates::RateSpace;
use self::reading::Reading;
use self::start::Start;
use self::step::{Estimate, Maximiser};
use super::error::{ContextError, Result};
use super::family::ContextMethod;
use super::grid::Grid;
use super::hmm::PhyloHmm;
use super::pairs::{Pairs, pair_patterns};
use crate::{AlignedBlocks, Tree};

const USUAL_ROUNDS: u64 = 50;

/// A fit of context-dependent rates and of branch lengths, on a given topology.
///
/// A phylo-HMM looks only to the left, so its rates are not those of the process. There are two stages of EM:
///
/// 1. The rates are fitted to all pairs of neighbouring columns. That is exact, and reads both strands.
/// 2. From there the phylo-HMM is fitted, with one sweep of the chosen method as each E step. The exact
///    method starts from the best of the three families' fits.
///
/// ```
/// use mutation_models::ContextRates;
/// use phylo::{ContextFit, ContextSimulation};
/// use seqalign_core::no_progress;
///
/// let truth = ContextSimulation::new(ContextRates::cpg(4.0, 10.0)?, 30_000)
///     .run(&"((A:0.05,B:0.05):0.05,C:0.1,D:0.1);".parse()?, no_progress)?;
/// let blocks = truth.alignment().clone().into();
///
/// let fitted = ContextFit::default().run(&"((A,B),C,D);".parse()?, &blocks, no_progress)?;
/// assert!((8.0..12.0).contains(&fitted.rates.cpg_ratio()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct ContextFit {
    model: ContextModel,
    method: ContextMethod,
    prior: ContextPrior,
    climb: Climb,
}

/// The result of a [`ContextFit`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FittedContext {
    /// The rates of the process, from the pairs of columns, with the frequencies at the root. Unless they
    /// were given, they make one substitution a site in sequences like the leaves.
    pub rates: ContextRates,
    /// With the lengths that go with those rates.
    pub tree: Tree,
    /// The fitted phylo-HMM, to which the bounds belong.
    pub hmm: PhyloHmm,
    /// The rates behind its tables, unless those are free. They are biased as rates of the process.
    pub hmm_rates: Option<ContextRates>,
    /// Entropy less energy: at most the log-likelihood, and equal to it if the method is exact.
    pub bound: f64,
    /// Minus the expected log-probability of all bases, known and unknown.
    pub energy: f64,
    /// That of the unknown bases.
    pub entropy: f64,
    /// The bound of each round. It never falls.
    pub bounds: Vec<f64>,
    /// Whether both stages came to rest before the limit of rounds.
    pub is_converged: bool,
}

impl Default for ContextFit {
    fn default() -> Self {
        let (model, method, prior) = Default::default();
        Self {
            model,
            method,
            prior,
            climb: Climb { tolerance: 0.01, most_rounds: Self::MOST_ROUNDS },
        }
    }
}

impl ContextFit {
    /// The default limit on the rounds of each stage.
    pub const MOST_ROUNDS: u32 = 300;

    /// Other rates than the general strand-symmetric ones, or free tables.
    pub fn with_model(self, model: ContextModel) -> Self {
        Self { model, ..self }
    }

    /// Another E step than by the product of trees.
    pub fn with_method(self, method: ContextMethod) -> Self {
        Self { method, ..self }
    }

    /// Another prior than the weak default.
    pub fn with_prior(self, prior: ContextPrior) -> Self {
        Self { prior, ..self }
    }

    /// Each stage stops when two rounds in a row gain less: 0.01 by default.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { climb: Climb { tolerance, ..self.climb }, ..self }
    }

    /// Or after so many rounds, which are at least 1.
    pub fn with_most_rounds(self, most_rounds: u32) -> Self {
        Self { climb: Climb { most_rounds, ..self.climb }, ..self }
    }

    /// The leaves must have the names of the rows, and the tree needs no lengths. Its top node is the root.
    /// If its first fork has two branches, they keep their proportion, or are equal.
    ///
    /// `progress` hears of the rounds, out of a total that grows.
    pub fn run(
        &self,
        tree: &Tree,
        blocks: &AlignedBlocks,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FittedContext> {
        self.run_dyn(tree, blocks, &mut progress)
    }

    fn run_dyn(
        &self,
        tree: &Tree,
        blocks: &AlignedBlocks,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FittedContext> {
        let ContextPrior { spread, cpg_spread, pseudocount } = self.prior;
        if !(spread >= 0.01 && cpg_spread >= 0.01 && (0.0..=1e100).contains(&pseudocount)) {
            return Err(ContextError::BadPrior);
        }
        let grid = Grid::new(tree, blocks)?;
        let mut family = self.method.start(&grid, Level::new())?;
        let start = Start::new(tree, blocks, &grid, &mut |_, _| progress(0, USUAL_ROUNDS))?;
        let (space, coordinates) = &RateSpace::new(&self.model, &start, self.prior)?;
        let mut rounds = 0;
        let watch = &mut || {
            rounds += 1;
            Ok(progress(rounds, (rounds + 5).max(USUAL_ROUNDS))
                .continue_value()
                .ok_or(Cancelled)?)
        };
        // Two leaves cannot tell a gain on one side from a loss on the other, unless the root is like them.
        let (root, is_root_free) = (grid.shape().root(), grid.leaves().len() > 2);
        let maximiser = |reading, coordinates: &[f64], frequencies: &[f64; 16], first_free| {
            let start = Estimate::new(space, reading, coordinates.into(), frequencies)?;
            let free_nodes = first_free..root + usize::from(is_root_free);
            Result::Ok(Maximiser { space, reading, start, free_nodes, pseudocount })
        };

        let by_pairs = maximiser(Reading::Pairs, coordinates, start.rates.frequencies(), root)?;
        let by_pairs = self.climb.run(
            &mut Pairs::new(&grid, &pair_patterns(&grid))?,
            &by_pairs,
            &by_pairs.start,
            watch,
        )?;
        let Estimate { coordinates, tables } = &by_pairs.last.estimate;
        let frequencies = &tables[root].next[0];

        let has_rates = self.model != ContextModel::FreeTables;
        let by_chain =
            maximiser(Reading::Chain, coordinates, frequencies, if has_rates { root } else { 0 })?;
        let first = match self.method {
            ContextMethod::Exact => self.best_approximation(&grid, &by_chain, watch)?,
            _ => by_chain.start.clone(),
        };
        let Summit { last, bounds, is_converged } =
            self.climb.run(&mut *family, &by_chain, &first, watch)?;

        let (rates, lengths) = space.per_substitution(coordinates)?;
        let (hmm_rates, hmm_lengths) = space.per_substitution(&last.estimate.coordinates)?;
        let hmm_tree = with_lengths(tree, &grid, &hmm_lengths);
        Ok(FittedContext {
            rates: rates.with_frequencies(*frequencies)?,
            tree: with_lengths(tree, &grid, &lengths),
            hmm: PhyloHmm::of_shape(hmm_tree, &grid.outline, &last.estimate.tables),
            hmm_rates: has_rates.then_some(hmm_rates),
            bound: last.bound,
            energy: last.found.energy(&last.estimate.tables),
            entropy: last.found.entropy,
            bounds,
            is_converged: is_converged && by_pairs.is_converged,
        })
    }

    /// Exact rounds are dear, so they start where the best family ends. No family's fit can then be higher.
    fn best_approximation(
        &self,
        grid: &Grid,
        maximiser: &Maximiser,
        watch: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Estimate> {
        let mut best = (f64::NEG_INFINITY, maximiser.start.clone());
        for method in [ContextMethod::Trees, ContextMethod::Chains, ContextMethod::MeanField] {
            let mut family = method.start(grid, Level::new())?;
            let last = self.climb.run(&mut *family, maximiser, &maximiser.start, watch)?.last;
            if last.bound > best.0 {
                best = (last.bound, last.estimate);
            }
        }
        Ok(best.1)
    }
}

fn with_lengths(tree: &Tree, grid: &Grid, lengths: &[f64]) -> Tree {
    let mut changed = tree.clone();
    for (node, branch) in grid.outline.branches(tree) {
        changed.set_length(node.id(), Some(lengths[branch])).expect("the lengths are finite");
    }
    changed
}
