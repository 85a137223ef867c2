//! What a given phylo-HMM says of an alignment.

use std::ops::ControlFlow;

use fearless_simd::Level;
use mutation_models::{ContextRates, ContextTable};
use seqalign_core::{Cancelled, SimdLevel};

use super::error::Result;
use super::family::{ContextMethod, Expectations};
use super::grid::Grid;
use super::hmm::{PhyloHmm, pair_chances};
use super::posteriors::Posteriors;
use crate::{AlignedBlocks, Tree};

/// Inference of the unknown bases under a given model. Gaps and ambiguity codes are missing data.
///
/// The leaves must have the names of the rows. A sweep of any method but the exact one takes time in
/// proportion to nodes times columns.
///
/// ```
/// use mutation_models::ContextRates;
/// use phylo::{ContextInference, ContextMethod, PhyloHmm, Tree};
/// use seqalign_core::{Alphabet, MultipleAlignment, no_progress};
///
/// let tree: Tree = "((Cat:0.1,Lion:0.1):0.1,Dog:0.2);".parse()?;
/// let rates = ContextRates::cpg(4.0, 10.0)?;
/// let rows = [("Cat", "AATGTT"), ("Lion", "AACATT"), ("Dog", "AA--TT")];
/// let blocks = MultipleAlignment::new(&Alphabet::dna(), rows)?.into();
///
/// let (hmm, trees) = (PhyloHmm::new(&tree, &rates)?, ContextInference::default());
/// let exact = trees.with_method(ContextMethod::Exact).run(&hmm, &blocks, no_progress)?;
/// assert!(trees.run(&hmm, &blocks, no_progress)?.bound < exact.bound);
///
/// // TG in one cat and CA in the other are two ways for a CpG to decay.
/// let cats = tree.root().children().next().unwrap().id();
/// let ancestors = trees.ancestors(&tree, &rates, &blocks, no_progress)?;
/// assert_eq!(ancestors.sequence(cats).unwrap(), "AACGTT");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct ContextInference {
    method: ContextMethod,
    tolerance: f64,
    most_sweeps: u32,
    level: Level,
}

/// A distribution over the unknown bases, and the bound that it gives.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Inferred {
    /// Entropy less energy: at most the log-likelihood, and equal to it if the method is exact.
    pub bound: f64,
    /// Minus the expected log-probability of all bases, known and unknown.
    pub energy: f64,
    /// That of the unknown bases.
    pub entropy: f64,
    /// The bound after each sweep.
    pub bounds: Vec<f64>,
    /// The expected counts of each table's entries, by the [index](crate::NodeId::index) of its node.
    pub counts: Vec<ContextTable>,
    /// Under the model as it is, which looks only to the left.
    pub posteriors: Posteriors,
}

impl Default for ContextInference {
    fn default() -> Self {
        let method = ContextMethod::default();
        Self { method, tolerance: 1e-8, most_sweeps: 100, level: Level::new() }
    }
}

impl ContextInference {
    /// Another family than the product of trees, or exact inference.
    pub fn with_method(self, method: ContextMethod) -> Self {
        Self { method, ..self }
    }

    /// Stops at a sweep that gains less for each column: 1e-8 by default.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Or after so many sweeps: 100 by default, and at least 1.
    pub fn with_most_sweeps(self, most_sweeps: u32) -> Self {
        Self { most_sweeps, ..self }
    }

    /// Runs on a given instruction set, to test or time it.
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level: level.into(), ..self }
    }

    /// The bound, the posteriors and the counts. Progress counts sweeps.
    pub fn run(
        &self,
        hmm: &PhyloHmm,
        blocks: &AlignedBlocks,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Inferred> {
        let grid = Grid::new(hmm.tree(), blocks)?;
        self.converge(&grid, &hmm.tables_for(&grid), &mut progress)
    }

    /// The ancestors' bases, with both strands treated alike. Progress counts sweeps.
    ///
    /// A phylo-HMM's posteriors see a CpG behind CA but not behind TG. These come from
    /// [two-sided](ContextTable::two_sided) weights, which give no bound.
    pub fn ancestors(
        &self,
        tree: &Tree,
        rates: &ContextRates,
        blocks: &AlignedBlocks,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Posteriors> {
        let grid = Grid::new(tree, blocks)?;
        let (branches, root) = (pair_chances(tree, rates)?.1, [*rates.frequencies(); 16]);
        let two_sided = |chances| ContextTable::two_sided(chances, rates.frequencies());
        let tables: Vec<_> = branches.iter().chain([&root]).map(two_sided).collect();
        Ok(self.converge(&grid, &tables, &mut progress)?.posteriors)
    }

    fn converge(
        &self,
        grid: &Grid,
        tables: &[ContextTable],
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Inferred> {
        let mut family = self.method.start(grid, self.level)?;
        let (mut chances, mut bounds) = (Posteriors::room(grid)?, Vec::new());
        let found = loop {
            let found = family.sweep(tables, &mut chances);
            let bound = found.bound(tables);
            let gain = bounds.last().map_or(f64::INFINITY, |last| bound - last);
            bounds.push(bound);
            if self.method == ContextMethod::Exact
                || gain <= self.tolerance * grid.columns as f64
                || bounds.len() >= self.most_sweeps as usize
            {
                break found;
            }
            progress(bounds.len() as u64, self.most_sweeps.into())
                .continue_value()
                .ok_or(Cancelled)?;
        };
        Ok(Inferred {
            bound: found.bound(tables),
            energy: found.energy(tables),
            entropy: found.entropy,
            bounds,
            counts: counts_by_index(grid, &found),
            posteriors: Posteriors::new(grid, tables, chances),
        })
    }
}

/// The counts in the order of the tree's own nodes.
pub(super) fn counts_by_index(grid: &Grid, found: &Expectations) -> Vec<ContextTable> {
    grid.outline.places.iter().map(|&place| found.counts[place].clone()).collect()
}
