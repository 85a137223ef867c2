//! Guide trees.

mod fragments;
mod lcs;
mod neighbours;
mod plan;
mod similarity;
mod sketch;

use fearless_simd::Level;
use phylo::{DistanceMatrix, NegativeLengths, Tree, TreeMethod, distance_tree};
use seqalign_core::Progress;

pub(crate) use self::plan::{Guide, Plan};
use self::similarity::Similarity;
use crate::family::Family;
use crate::{MAX_MATRIX_SEQUENCES, MsaError};

/// The order in which sequences are merged.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum GuideTree {
    /// Single linkage. Beyond 2,000 different sequences it compares only likely neighbours.
    #[default]
    Single,
    /// Average linkage.
    Upgma,
    /// Neighbour joining, rooted at the midpoint as in CLUSTAL.
    Nj,
    /// A tree whose leaves have the names of the sequences. It is used as it is rooted, the children
    /// of a node are joined from first to last, and the lengths, if any, give the weights.
    Given(Tree),
}

impl GuideTree {
    pub(crate) fn build(
        &self,
        family: &Family,
        level: Level,
        progress: Progress,
    ) -> Result<Tree, MsaError> {
        match self {
            Self::Given(tree) => Ok(tree.clone()),
            Self::Single => by_single_linkage(family, level, progress),
            Self::Upgma => by_matrix(family, TreeMethod::Upgma, level, progress),
            Self::Nj => {
                let tree = by_matrix(family, TreeMethod::Nj, level, progress)?;
                Ok(tree.rooted_at_midpoint().unwrap_or(tree))
            }
        }
    }
}

fn by_single_linkage(family: &Family, level: Level, progress: Progress) -> Result<Tree, MsaError> {
    let sequences = family.sequences();
    let dendrogram = neighbours::dendrogram(family, &Similarity::new(&sequences, level), progress)?;
    let mut tree = dendrogram.to_tree(&family.names()).expect("each item has a name");
    // As in the other trees, a join lies at half the distance above the leaves.
    let closest = dendrogram.merges().first().map_or(0.0, |merge| 1.0 - f64::from(merge.score));
    let length = |node: phylo::Node| {
        Some((node.id(), (node.length()? + if node.is_leaf() { closest } else { 0.0 }) / 2.0))
    };
    for (node, length) in tree.preorder().filter_map(length).collect::<Vec<_>>() {
        tree.set_length(node, Some(length)).expect("the node exists, and the length is finite");
    }
    Ok(tree)
}

fn by_matrix(
    family: &Family,
    method: TreeMethod,
    level: Level,
    mut progress: Progress,
) -> Result<Tree, MsaError> {
    if family.len() > MAX_MATRIX_SEQUENCES {
        return Err(MsaError::TooManyForMatrix(family.len()));
    }
    let (sequences, mut members) = (family.sequences(), (0..family.len()).collect::<Vec<_>>());
    let similarity = Similarity::new(&sequences, level);
    similarity.sort_by_length(&mut members);
    let distances = similarity.all_pairs(
        &members,
        |score| (1.0 - f64::from(score)).max(0.0),
        progress.part(0.7),
    )?;
    let names = members.iter().map(|&member| family.members[member].name.clone()).collect();
    let matrix = DistanceMatrix::new(names, distances).expect("names and distances are checked");
    distance_tree(matrix, method, NegativeLengths::Zero, progress.callback())
        .or(Err(MsaError::Cancelled))
}
