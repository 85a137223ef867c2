//! Trees made by joining two clusters at a time.

mod bounds;
mod forest;
mod mutual;
mod neighbours;
mod search;
mod triangle;
mod ultrametric;

use std::ops::ControlFlow;

use fearless_simd::Level;
use seqalign_core::Cancelled;
use seqalign_core::triangle::pair_count;

use self::neighbours::Weighting;
use self::triangle::Triangle;
use self::ultrametric::Linkage;
use crate::{DistanceMatrix, Tree};

/// Criteria that differ by less than this share of their scale differ only by rounding, and tie.
const TIE: f64 = 1e-12;

/// How [`distance_tree`] chooses and joins clusters.
///
/// # Ties
///
/// Call the earliest taxon of a cluster its leader. Of tied pairs of clusters, the one with the
/// earliest leader is joined, and of those the one whose other leader is earliest. The side with
/// the earlier leader is the first child. Rounding does not break a tie: criteria count as equal
/// within about 10⁻¹² of the largest distance left (neighbour joining, BIONJ) or of their own
/// size (UPGMA, complete linkage). Single linkage follows the rule of [`LinkageMethod`](crate::LinkageMethod).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum TreeMethod {
    /// Saitou and Nei's neighbour joining. The tree is unrooted: its top node has three children.
    #[default]
    Nj,
    /// Gascuel's BIONJ: neighbour joining that trusts the side with the lower variance more.
    Bionj,
    /// Average linkage. The tree is rooted, with each join at half its distance above the leaves.
    Upgma,
    /// Like UPGMA, but two clusters are as far apart as their farthest members.
    Complete,
    /// Like UPGMA, but two clusters are as far apart as their closest members.
    Single,
}

/// Whether a branch may be shorter than zero, as distances that fit no tree can ask for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum NegativeLengths {
    /// Such a branch gets length zero, so that the tree is fit for likelihood.
    #[default]
    Zero,
    /// It keeps the raw estimate.
    Keep,
}

/// Builds the tree of a matrix, exactly, and on typical data in little more than O(n²) time.
///
/// The matrix is the working space, so only O(n) more memory is needed. Clone it to keep it.
/// `progress(done, total)` is called as the work goes on, and can cancel it.
///
/// One taxon gives a lone node, and two a top node halfway between them.
///
/// ```
/// use phylo::{DistanceMatrix, NegativeLengths, TreeMethod, distance_tree};
/// use seqalign_core::no_progress;
///
/// let names = ["A", "B", "C", "D"].map(Into::into).to_vec();
/// let matrix = DistanceMatrix::new(names, vec![3.0, 9.0, 10.0, 10.0, 11.0, 7.0])?;
/// let tree = distance_tree(matrix, TreeMethod::Nj, NegativeLengths::Zero, no_progress)?;
/// assert_eq!(tree.to_newick(), b"((A:1,B:2):5,C:3,D:4);");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn distance_tree(
    matrix: DistanceMatrix,
    method: TreeMethod,
    negative: NegativeLengths,
    mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Tree, Cancelled> {
    tree_at(Level::new(), matrix, method, negative, &mut progress)
}

fn tree_at(
    level: Level,
    DistanceMatrix { names, distances }: DistanceMatrix,
    method: TreeMethod,
    negative: NegativeLengths,
    progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Tree, Cancelled> {
    let total = pair_count(names.len());
    let report = &mut |done| progress(done, total).continue_value().ok_or(Cancelled);
    let triangle = Triangle::new(level, names.len(), distances);
    let forest = match method {
        TreeMethod::Nj => neighbours::join(triangle, Weighting::Equal, report),
        TreeMethod::Bionj => neighbours::join(triangle, Weighting::ByVariance, report),
        TreeMethod::Upgma => ultrametric::join(triangle, Linkage::Average, report),
        TreeMethod::Complete => ultrametric::join(triangle, Linkage::Complete, report),
        TreeMethod::Single => ultrametric::join_closest_members(&triangle, report),
    }?;
    report(total)?;
    Ok(forest.into_tree(names, negative))
}

/// Is told how many pairs are done with, and can cancel.
type Report<'a> = &'a mut dyn FnMut(u64) -> Result<(), Cancelled>;

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};
    use seqalign_core::no_progress;

    use super::*;

    #[test]
    fn the_lowest_simd_level_gives_the_same_tree() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let names = (0..100).map(|taxon| taxon.to_string().into()).collect();
        let distances = (0..pair_count(100)).map(|_| f64::from(random.random_range(0..30)) / 7.0);
        let matrix = DistanceMatrix::new(names, distances.collect()).unwrap();
        for method in [TreeMethod::Nj, TreeMethod::Bionj, TreeMethod::Upgma, TreeMethod::Complete] {
            let [best, lowest] = [Level::new(), Level::baseline()].map(|level| {
                tree_at(level, matrix.clone(), method, NegativeLengths::Keep, &mut no_progress)
            });
            assert_eq!(best, lowest);
        }
    }
}
