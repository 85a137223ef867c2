//! From an alignment to a supported tree, by way of its distances.

use std::ops::ControlFlow;

use mutation_models::{AllPairs, Model};
use seqalign_core::{Cancelled, MultipleAlignment};

use crate::{
    Bootstrap, DistanceMatrix, DistanceMatrixError, LeafError, LeastSquaresError, NegativeLengths,
    Tree, TreeMethod, distance_tree, least_squares_lengths,
};

/// How to make a tree from an alignment: maximum-likelihood distances, and then joining.
///
/// ```
/// use phylo::{Bootstrap, DistanceAnalysis, Simulation, Tree};
/// use seqalign_core::no_progress;
///
/// let truth: Tree = "((A:0.1,B:0.1):0.1,C:0.2,D:0.3);".parse()?;
/// let alignment = Simulation::new("K80{4}".parse()?, 1000).run(&truth, no_progress)?;
///
/// let model = "HKY".parse::<mutation_models::ModelSpec>()?.fit(&alignment, no_progress)?;
/// let analysis = DistanceAnalysis::new(model);
/// let tree = analysis.tree(&alignment, no_progress)?.tree;
/// assert_eq!(tree.robinson_foulds(&truth)?, 0);
///
/// let supported = analysis.support(&tree, &alignment, Bootstrap::new(100), no_progress)?;
/// assert!(String::from_utf8(supported.to_newick())?.contains(")100:"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct DistanceAnalysis {
    pub(crate) model: Model,
    pub(crate) method: TreeMethod,
    pub(crate) least_squares: bool,
    pub(crate) negative_lengths: NegativeLengths,
}

/// A tree, and how far its distances can be trusted.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct InferredTree {
    /// Branch lengths are substitutions per site.
    pub tree: Tree,
    /// How many pairs are saturated or share no site, and so stand at the largest distance searched.
    pub saturated_pairs: usize,
    /// The rows of the first such pair.
    pub first_saturated: Option<(usize, usize)>,
}

/// Why an alignment gives no tree.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each wraps a documented error")]
pub enum AnalysisError {
    #[error(transparent)]
    Distances(mutation_models::DistanceError),
    #[error(transparent)]
    Matrix(#[from] DistanceMatrixError),
    #[error(transparent)]
    LeastSquares(LeastSquaresError),
    #[error(transparent)]
    Leaves(#[from] LeafError),
    #[error("{}", Cancelled)]
    Cancelled,
}

impl From<mutation_models::DistanceError> for AnalysisError {
    fn from(error: mutation_models::DistanceError) -> Self {
        match error {
            mutation_models::DistanceError::Cancelled => Self::Cancelled,
            other => Self::Distances(other),
        }
    }
}

impl From<LeastSquaresError> for AnalysisError {
    fn from(error: LeastSquaresError) -> Self {
        match error {
            LeastSquaresError::Cancelled => Self::Cancelled,
            other => Self::LeastSquares(other),
        }
    }
}

impl From<Cancelled> for AnalysisError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl DistanceAnalysis {
    /// BIONJ with its own branch lengths, none of them negative.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            method: TreeMethod::Bionj,
            least_squares: false,
            negative_lengths: NegativeLengths::Zero,
        }
    }

    /// How clusters are joined.
    pub fn with_method(self, method: TreeMethod) -> Self {
        Self { method, ..self }
    }

    /// Whether to fit the branch lengths again, by least squares weighted by the distances' variances.
    pub fn with_least_squares(self, least_squares: bool) -> Self {
        Self { least_squares, ..self }
    }

    /// Whether a branch may be shorter than zero.
    pub fn with_negative_lengths(self, negative_lengths: NegativeLengths) -> Self {
        Self { negative_lengths, ..self }
    }

    /// The model of the distances.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The tree. `progress` counts each pair twice: for its distance, and as it is joined.
    pub fn tree(
        &self,
        alignment: &MultipleAlignment,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<InferredTree, AnalysisError> {
        let pairs = AllPairs::new(&self.model, alignment).with_variances(self.least_squares);
        let found = pairs.run(|done, total| progress(done, 2 * total))?;
        let (saturated_pairs, first_saturated) =
            (found.saturated().count(), found.saturated().next());

        let matrix = DistanceMatrix::new(alignment.names(), found.distances)?;
        let weighted = found.variances.map(|variances| {
            (matrix.clone(), variances.into_iter().map(f64::from).collect::<Vec<_>>())
        });
        let tree = distance_tree(matrix, self.method, self.negative_lengths, |done, total| {
            progress(total + done, 2 * total)
        })?;
        let tree = match weighted {
            Some((matrix, variances)) => {
                let all = 2 * variances.len() as u64;
                least_squares_lengths(
                    &tree,
                    &matrix,
                    Some(&variances),
                    self.negative_lengths,
                    |_, _| progress(all, all),
                )?
            }
            None => tree,
        };
        Ok(InferredTree { tree, saturated_pairs, first_saturated })
    }

    /// `tree` with bootstrap percentages as its inner labels. The model is not fitted again.
    pub fn support(
        &self,
        tree: &Tree,
        alignment: &MultipleAlignment,
        bootstrap: Bootstrap,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Tree, AnalysisError> {
        bootstrap.support(
            tree,
            alignment,
            |replicate, progress| self.replicate_tree(replicate, progress),
            progress,
        )
    }

    /// The tree of one resampled alignment, in which a row may have lost all its letters.
    pub fn replicate_tree(
        &self,
        replicate: &MultipleAlignment,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Tree, AnalysisError> {
        let found = AllPairs::new(&self.model, replicate)
            .with_empty_rows(true)
            .run(|done, total| progress(done, 2 * total))?;
        let matrix = DistanceMatrix::new(replicate.names(), found.distances)?;
        Ok(distance_tree(matrix, self.method, NegativeLengths::Zero, |done, total| {
            progress(total + done, 2 * total)
        })?)
    }
}
