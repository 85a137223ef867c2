//! The search for the tree of highest likelihood.

mod alrt;
mod climber;
mod graft;
mod kernels;
mod lengths;
mod nni;
mod partials;
mod run;
mod spr;
#[cfg(test)]
mod tests;
mod topology;
mod twins;

use std::ops::ControlFlow;

use fearless_simd::Level;
use mutation_models::{AllPairs, Model, ModelSpec, OpenModel};
use run::Run;
use seqalign_core::watch::Watch;
use seqalign_core::{Alphabet, DEFAULT_SEED, MultipleAlignment, SimdLevel, no_progress};
use topology::{Port, Topology};
use twins::Twins;

use crate::likelihood::error::Result;
use crate::likelihood::patterns::Patterns;
use crate::likelihood::process::with_states;
use crate::{
    AnalysisError, Bootstrap, DistanceMatrix, FittedTree, InferredTree, LeafError, Lengths,
    LikelihoodError, NameMismatch, NegativeLengths, Tree, TreeLikelihood, TreeMethod,
    default_model, distance_tree,
};

/// The most different sequences in a search.
pub const MAX_SEARCH_TAXA: usize = 30_000;

/// A move must gain this much log-likelihood, so that rounding cannot keep the search going.
const LEAST_GAIN: f64 = 0.01;

/// What the inner branches of a tree are labelled with, in percent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Support {
    /// Nothing.
    None,
    /// The SH-like test of each branch against its two interchanges. It is fast; 80 or more is good support.
    Alrt {
        /// Resamplings of the columns' likelihoods. 1,000 are usual.
        replicates: u32,
    },
    /// How often a search on resampled columns, under the fitted model, finds the branch.
    Bootstrap {
        /// Each is a search of its own. 100 are usual.
        replicates: u32,
    },
}

/// Finds a maximum-likelihood tree with its model: from BIONJ, by interchanges and lazy regrafts.
///
/// Like every such search it is a heuristic, which ends at a local maximum. The tree is unrooted, and
/// identical rows hang from one node at no distance.
///
/// ```
/// use phylo::{Simulation, Tree, TreeSearch};
/// use seqalign_core::no_progress;
///
/// let truth: Tree = "((A:0.1,B:0.3):0.1,C:0.1,(D:0.3,E:0.1):0.1);".parse()?;
/// let alignment = Simulation::new("K80{4}+G4{0.5}".parse()?, 2000).run(&truth, no_progress)?;
///
/// let found = TreeSearch::new("HKY+G4".parse()?).run(&alignment, no_progress)?;
/// assert_eq!(found.tree.robinson_foulds(&truth)?, 0);
/// println!("{:.2} under {:.3}", found.ln_likelihood, found.model);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct TreeSearch {
    spec: ModelSpec,
    support: Support,
    seed: u64,
    start: Option<Tree>,
    collapses_ties: bool,
    level: SimdLevel,
}

impl TreeSearch {
    /// A search under a reversible model, whose open values are fitted, with the SH-like test.
    pub fn new(spec: ModelSpec) -> Self {
        Self {
            spec,
            support: Support::Alrt { replicates: 1000 },
            seed: DEFAULT_SEED,
            start: None,
            collapses_ties: false,
            level: SimdLevel::best(),
        }
    }

    /// The same under the [`default_model`].
    pub fn for_alphabet(alphabet: &Alphabet) -> Self {
        Self::new(default_model(alphabet))
    }

    /// With other support values, or none.
    pub fn with_support(self, support: Support) -> Self {
        Self { support, ..self }
    }

    /// The seed sets the order of the moves, and the resampling.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Starts from a tree with the rows as leaves, in place of BIONJ's.
    pub fn with_start(self, tree: Tree) -> Self {
        Self { start: Some(tree), ..self }
    }

    /// Runs on a given instruction set, to test or time it.
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// The tree. How many steps that takes is not known beforehand, so the total of `progress` may grow.
    pub fn run(
        &self,
        alignment: &MultipleAlignment,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FittedTree> {
        let is_empty =
            |row: &&seqalign_core::Row| row.cells().iter().all(|cell| cell.letter().is_none());
        if let Some(row) = alignment.rows().iter().find(is_empty) {
            return Err(AnalysisError::from(mutation_models::DistanceError::EmptyRow(
                row.name().clone(),
            ))
            .into());
        }
        let resamplings = match self.support {
            Support::Bootstrap { replicates } => replicates,
            _ => 0,
        };
        // Each replicate counts for as many steps as the first search.
        let (mut steps, searches) = (0, 1 + u64::from(resamplings));
        let mut found = self.search(alignment, &mut |done, total| {
            steps = total;
            progress(done, searches * total)
        })?;
        if let Support::Bootstrap { .. } = self.support {
            found.tree = Bootstrap::new(resamplings).with_seed(self.seed).support(
                &found.tree,
                alignment,
                |replicate, progress| self.replicate_tree(&found.model, replicate, progress),
                |done, _| progress((1 + done) * steps.max(1), searches * steps.max(1)),
            )?;
        }
        Ok(found)
    }

    /// The tree of one resampled alignment, under a model that is held fixed.
    ///
    /// A branch that is no better than an interchange around it gets the length zero, and so supports nothing.
    pub fn replicate_tree(
        &self,
        model: &Model,
        replicate: &MultipleAlignment,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Tree> {
        let fixed = Self {
            spec: model.spec().clone(),
            support: Support::None,
            start: None,
            collapses_ties: true,
            ..*self
        };
        Ok(fixed.search(replicate, &mut progress)?.tree)
    }

    fn search(
        &self,
        alignment: &MultipleAlignment,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FittedTree> {
        let (mut steps, expected) = (0, 8 * alignment.rows().len() as u64 + 100);
        let watch = &mut || {
            steps += 1;
            progress(steps, expected.max(steps + steps / 8))
        };
        let (open, twins) = (self.spec.opened(alignment)?, Twins::of(alignment));
        let first_model = open.at(&[])?;
        if !first_model.rate_matrix().is_reversible() {
            return Err(LikelihoodError::NotReversible);
        }
        if let Some(start) = &self.start {
            NameMismatch::check(
                ("the tree", start.leaf_names()?),
                ("the alignment", &alignment.names()),
            )
            .map_err(LeafError::from)?;
        }
        match twins.len() {
            ..3 => self.fit_the_only_tree(alignment, &twins),
            3..=MAX_SEARCH_TAXA => {
                with_states!(alignment.alphabet(), N => self.climb::<N>(alignment, &twins, (&open, &first_model), watch))
            }
            count => Err(LikelihoodError::TooManyTaxa(count)),
        }
    }

    fn fit_the_only_tree(
        &self,
        alignment: &MultipleAlignment,
        twins: &Twins,
    ) -> Result<FittedTree> {
        let mut tree = Tree::new();
        let root = tree.root().id();
        match alignment.rows() {
            [only] => tree = Tree::with_root(Some(only.name().clone())),
            _ => (0..twins.len()).for_each(|group| twins.attach(&mut tree, root, group, 0.05)),
        }
        TreeLikelihood::new(&tree, alignment)?.with_simd_level(self.level).fit(
            &self.spec,
            Lengths::Fitted,
            no_progress,
        )
    }

    fn climb<const N: usize>(
        &self,
        alignment: &MultipleAlignment,
        twins: &Twins,
        (open, first_model): (&OpenModel, &Model),
        watch: Watch,
    ) -> Result<FittedTree> {
        let (patterns, names) =
            (Patterns::new(alignment.alphabet(), &twins.firsts()), twins.names());
        Run::<N>::check_memory(&patterns, twins.len(), first_model.rate_classes().len() + 1)?;
        let (start, saturated_pairs, first_saturated) = match &self.start {
            Some(tree) => (tree.pruned_to(&names).expect("the tree has these leaves"), 0, None),
            None => bionj(alignment.alphabet(), twins, first_model, watch)
                .map(|found| (found.tree, found.saturated_pairs, found.first_saturated))?,
        };
        let mut run = Run::<N>::new(
            Topology::new(&start, &names),
            (&patterns, open),
            (Level::from(self.level), self.seed),
            watch,
        )?;
        run.climb()?;
        if self.collapses_ties {
            run.collapse_ties();
        }
        let tested = match self.support {
            Support::Alrt { replicates: replicates @ 1.. } => {
                Some((run.test_branches(replicates, self.seed)?, u64::from(replicates)))
            }
            _ => None,
        };
        let label = |port: Port| {
            tested.as_ref().map(|(counts, all)| {
                ((100 * u64::from(counts[port.node]) + all / 2) / all).to_string().into()
            })
        };
        let tree = run.tree.to_tree(
            |tree, parent, group, length| twins.attach(tree, parent, group, length),
            label,
        );
        let parameters = open.degrees_of_freedom() + tree.node_count() - 1;
        let fitted = FittedTree::new(
            tree,
            run.estimate.model,
            run.estimate.ln_likelihood,
            parameters,
            patterns.columns(),
        );
        let row =
            |group: usize| alignment.rows().iter().position(|row| *row.name() == names[group]);
        let first_saturated = first_saturated.and_then(|(a, b)| row(a).zip(row(b)));
        Ok(FittedTree { saturated_pairs, first_saturated, ..fitted })
    }
}

fn bionj(
    alphabet: &Alphabet,
    twins: &Twins,
    model: &Model,
    watch: Watch,
) -> std::result::Result<InferredTree, AnalysisError> {
    let rows = twins.firsts().into_iter().map(|row| (row.name().clone(), row.as_str()));
    let distinct = MultipleAlignment::new(alphabet, rows).expect("these rows are an alignment's");
    let found = AllPairs::new(model, &distinct).with_empty_rows(true).run(|_, _| watch())?;
    let (saturated_pairs, first_saturated) = (found.saturated().count(), found.saturated().next());
    let matrix = DistanceMatrix::new(twins.names(), found.distances)?;
    let tree = distance_tree(matrix, TreeMethod::Bionj, NegativeLengths::Zero, |_, _| watch())?;
    Ok(InferredTree { tree, saturated_pairs, first_saturated })
}
