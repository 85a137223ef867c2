//! The likelihood of an alignment on a given tree.

mod ancestors;
pub(crate) mod climb;
mod curvature;
pub(crate) mod error;
pub(crate) mod fit;
mod free_tables;
mod gradient;
pub(crate) mod lanes;
pub(crate) mod operand;
pub(crate) mod patterns;
pub(crate) mod process;
mod restarts;
pub(crate) mod shape;
mod slopes;
pub(crate) mod square;
mod survey;
pub(crate) mod tables;
pub(crate) mod up_down;

pub use ancestors::{Ancestors, BranchCounts};
use error::Result;
pub use error::{LikelihoodError, MAX_LIKELIHOOD_BYTES};
use fearless_simd::Level;
pub use fit::{FittedTree, Lengths, default_model, usual_models};
pub use free_tables::{Dirichlet, FreeTables, TableEstimate, TableFit};
use gradient::Gradient;
use lanes::Lanes;
use mutation_models::Model;
use patterns::Patterns;
use process::{Process, with_states};
use seqalign_core::{MultipleAlignment, Name, SimdLevel};
use shape::Outline;
use tables::{Tables, Walker};
use up_down::Blanks;

use crate::{LeafError, NameMismatch, NodeId, Tree};

/// An alignment on a tree: its likelihood under any model, and all that follows from that.
///
/// The tree may be rooted or not, with polytomies and lengths of zero. Its top node is the root, which
/// matters only if the model is not reversible. An ambiguity code is a set of states, and a gap is any.
///
/// A pass takes time in proportion to nodes, distinct columns, rate classes and states squared. Its memory
/// does not grow with the columns, and no size of tree underflows.
///
/// ```
/// use phylo::{Lengths, Tree, TreeLikelihood};
/// use seqalign_core::{Alphabet, MultipleAlignment, no_progress};
///
/// let rows = [("Cat", "ACGTTGCAAC"), ("Lion", "ACGTTGCRAT"), ("Dog", "ACATT-CGGT")];
/// let alignment = MultipleAlignment::new(&Alphabet::dna(), rows)?;
/// let tree: Tree = "((Cat:0.1,Lion:0.1):0.2,Dog:0.3);".parse()?;
/// let likelihood = TreeLikelihood::new(&tree, &alignment)?;
///
/// let model = "K80{4}".parse()?;
/// let fitted = likelihood.fit(&"K80".parse()?, Lengths::Fitted, no_progress)?;
/// assert!(fitted.ln_likelihood > likelihood.ln_likelihood(&model)?);
///
/// let cats = tree.root().children().next().unwrap().id();
/// assert_eq!(likelihood.ancestors(&model)?.sequence(cats).unwrap().as_str(), "ACGTTGCAAT");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct TreeLikelihood<'a> {
    tree: &'a Tree,
    alignment: &'a MultipleAlignment,
    names: Vec<Name>,
    patterns: Patterns,
    level: Level,
}

impl<'a> TreeLikelihood<'a> {
    /// The leaves must have the names of the rows.
    pub fn new(tree: &'a Tree, alignment: &'a MultipleAlignment) -> Result<Self> {
        let names = alignment.names();
        NameMismatch::check(("the tree", tree.leaf_names()?), ("the alignment", &names))
            .map_err(LeafError::from)?;
        let patterns =
            Patterns::new(alignment.alphabet(), &alignment.rows().iter().collect::<Vec<_>>());
        Ok(Self { tree, alignment, names, patterns, level: Level::new() })
    }

    /// Runs on a given instruction set, to test or time it.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level: level.into(), ..self }
    }

    /// The natural logarithm of the likelihood.
    pub fn ln_likelihood(&self, model: &Model) -> Result<f64> {
        Ok(self.patterns.total(&self.by_pattern(self.tree, model)?))
    }

    /// The same for each column.
    pub fn by_column(&self, model: &Model) -> Result<Vec<f64>> {
        Ok(self.patterns.by_column(&self.by_pattern(self.tree, model)?))
    }

    /// The derivative of the log-likelihood by the length above each node, in preorder.
    pub fn length_gradient(&self, model: &Model) -> Result<Vec<(NodeId, f64)>> {
        self.check_alphabet(model)?;
        let outline = Outline::new(self.tree, &self.names, |_| false);
        let by_length = with_states!(self.patterns.alphabet, N => {
            let process = Process::<N>::new(model, self.level);
            let mut walker = Walker::new(&outline.shape, &self.patterns, process.classes.len(), Blanks::Skipped, self.level)?;
            Gradient::new(&mut walker, &process, &outline.lengths(self.tree)?, false).by_length
        });
        Ok(outline
            .branches(self.tree)
            .map(|(node, branch)| (node.id(), by_length[branch]))
            .collect())
    }

    fn by_pattern(&self, tree: &Tree, model: &Model) -> Result<Vec<Lanes>> {
        let (outline, lengths) = self.exact_outline(tree, model)?;
        let ln_likelihoods = with_states!(self.patterns.alphabet, N => {
            let process = Process::<N>::new(model, self.level);
            let mut walker = Walker::new(&outline.shape, &self.patterns, process.classes.len(), Blanks::Skipped, self.level)?;
            walker.ln_likelihoods(&Tables::of(&process, &lengths))
        });
        self.check_possible(&ln_likelihoods).map(|()| ln_likelihoods)
    }

    /// Inner branches of length zero are merged into polytomies, where no state can underflow.
    fn exact_outline(&self, tree: &Tree, model: &Model) -> Result<(Outline, Vec<f64>)> {
        self.check_alphabet(model)?;
        let outline = Outline::new(tree, &self.names, |node| node.length() == Some(0.0));
        outline.lengths(tree).map(|lengths| (outline, lengths))
    }

    fn check_alphabet(&self, model: &Model) -> Result<()> {
        let (model, data) = (model.alphabet().clone(), self.patterns.alphabet.clone());
        (model == data).then_some(()).ok_or(LikelihoodError::WrongAlphabet { model, data })
    }

    fn check_possible(&self, ln_likelihoods: &[Lanes]) -> Result<()> {
        let columns = self.patterns.by_column(ln_likelihoods);
        columns
            .iter()
            .position(|value| !value.is_finite())
            .map_or(Ok(()), |column| Err(LikelihoodError::Impossible(column)))
    }
}
