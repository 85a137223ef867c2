//! The branch lengths that fit distances best on a given tree.

mod branches;
mod equations;
mod preconditioner;
mod solver;

use std::collections::HashMap;
use std::ops::ControlFlow;

use seqalign_core::triangle::{pair_index, row_range};
use seqalign_core::{Cancelled, Name};

use self::branches::Branches;
use self::equations::Equations;
use crate::matrix::first_rejected;
use crate::{DistanceMatrix, LeafError, NameMismatch, NegativeLengths, Tree};

/// No pair weighs less than this share of the heaviest, so that rounding cannot swamp it.
const LIGHTEST: f64 = 1e-10;

/// Why branch lengths could not be fitted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LeastSquaresError {
    /// The leaves of the tree are not the taxa of the matrix.
    #[error(transparent)]
    Leaves(#[from] LeafError),
    /// There is not one variance for each distance.
    #[error("got {variances} variances for {distances} distances")]
    VarianceCount {
        /// The number of distances.
        distances: usize,
        /// The number of variances.
        variances: usize,
    },
    /// A variance is NaN or negative.
    #[error("the variance of {a:?} and {b:?} is {value:?}, but must be zero or more")]
    Variance {
        /// The earlier taxon.
        a: Name,
        /// The later taxon.
        b: Name,
        /// The number given.
        value: f64,
    },
    /// The fit was given up after this many steps.
    #[error("the lengths did not settle in {0} steps: try variances that differ less")]
    Unsettled(u64),
    /// The progress callback asked to stop.
    #[error("{}", Cancelled)]
    Cancelled,
}

impl From<Cancelled> for LeastSquaresError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// The tree with the lengths that minimise Σ (path length − distance)² / variance over all pairs.
///
/// `variances` are in the order of the distances; without them all pairs weigh the same. A variance
/// of zero counts as the least positive one, and none counts as more than 10¹⁰ times that.
/// A length that rests only on such very light pairs is less precise in proportion.
/// With [`NegativeLengths::Zero`] the result is the best of all fits without a negative length.
///
/// Distances fix only the sum of the two branches at a root, and of those around a node with one
/// child. That sum is shared out in proportion to their old lengths, or else equally.
///
/// Each step takes O(n²) time. Their number is not known ahead, so `progress` is told the steps
/// done and one more.
///
/// ```
/// use phylo::{DistanceMatrix, NegativeLengths, Tree, least_squares_lengths};
/// use seqalign_core::no_progress;
///
/// let matrix = DistanceMatrix::read_phylip("4\nA\nB 3\nC 9 10\nD 10 11 7".as_bytes())?;
/// let shape: Tree = "((A,B),C,D);".parse()?;
/// let tree = least_squares_lengths(&shape, &matrix, None, NegativeLengths::Zero, no_progress)?;
/// let lengths = tree.preorder().filter_map(|node| node.length()).map(f64::round);
/// assert!(lengths.eq([5.0, 1.0, 2.0, 3.0, 4.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn least_squares_lengths(
    tree: &Tree,
    matrix: &DistanceMatrix,
    variances: Option<&[f64]>,
    negative: NegativeLengths,
    mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Tree, LeastSquaresError> {
    fit(tree, matrix, variances, negative, &mut progress)
}

fn fit(
    tree: &Tree,
    matrix: &DistanceMatrix,
    variances: Option<&[f64]>,
    negative: NegativeLengths,
    progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Tree, LeastSquaresError> {
    let taxa = taxa_of_leaves(tree, matrix)?;
    let least = variances.map_or(Ok(1.0), |variances| least_variance(variances, matrix))?;
    let unit = matrix.distances.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let branches = Branches::of(tree);
    let equations = Equations::new(&branches, |x, y| {
        let pair = pair_index(taxa.len(), taxa[x].min(taxa[y]), taxa[x].max(taxa[y]));
        let weight = variances.map_or(1.0, |all| (least / all[pair].abs()).clamp(LIGHTEST, 1.0));
        (matrix.distances[pair] / unit, weight)
    });
    let mut lengths = solver::solve(&equations, negative, progress)?;
    lengths.iter_mut().for_each(|length| *length *= unit);
    Ok(branches.with_lengths(&lengths))
}

fn taxa_of_leaves(tree: &Tree, matrix: &DistanceMatrix) -> Result<Vec<usize>, LeafError> {
    let leaves = tree.leaf_names()?;
    NameMismatch::check(("the tree", leaves.iter().copied()), ("the matrix", &matrix.names))?;
    let taxa: HashMap<_, _> = matrix.names.iter().zip(0..).collect();
    Ok(leaves.iter().map(|name| taxa[name]).collect())
}

/// Checks the variances, and returns the least positive one.
fn least_variance(variances: &[f64], matrix: &DistanceMatrix) -> Result<f64, LeastSquaresError> {
    let (names, distances) = (&matrix.names, matrix.distances.len());
    if variances.len() != distances {
        return Err(LeastSquaresError::VarianceCount { distances, variances: variances.len() });
    }
    for a in 0..names.len() {
        let row = &variances[row_range(names.len(), a)];
        if let Some(place) = first_rejected(row, |&variance| variance >= 0.0) {
            let (a, b) = (names[a].clone(), names[a + 1 + place].clone());
            return Err(LeastSquaresError::Variance { a, b, value: row[place] });
        }
    }
    Ok(variances.iter().copied().filter(|&variance| variance > 0.0).fold(f64::MAX, f64::min))
}
