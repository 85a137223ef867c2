//! Named taxa and the distances between them.

use std::collections::HashSet;

use seqalign_core::Name;
use seqalign_core::triangle::{pair_index, row_range};

use crate::matrix::first_rejected;

/// Why names and numbers do not form a [`DistanceMatrix`].
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DistanceMatrixError {
    /// There are no names.
    #[error("a distance matrix needs at least one taxon")]
    NoTaxa,
    /// There are more than [`DistanceMatrix::MAX_TAXA`] names.
    #[error("{0} taxa are more than the limit of {max}", max = DistanceMatrix::MAX_TAXA)]
    TooManyTaxa(usize),
    /// There is not one distance for each pair.
    #[error("{distances} distances are not one for each pair of {taxa} taxa")]
    DistanceCount {
        /// The number of names.
        taxa: usize,
        /// The number of distances.
        distances: usize,
    },
    /// Two taxa have this name.
    #[error("two taxa are named {0:?}")]
    RepeatedName(Name),
    /// A distance is NaN, negative, or above [`DistanceMatrix::MAX_DISTANCE`].
    #[error(
        "the distance between {a:?} and {b:?} is {value:?}, but must be from 0 to {max:e}",
        max = DistanceMatrix::MAX_DISTANCE
    )]
    OutOfRange {
        /// The earlier taxon.
        a: Name,
        /// The later taxon.
        b: Name,
        /// The number given.
        value: f64,
    },
}

/// One or more taxa with distinct names, and a distance for each pair, in 8 bytes a pair.
///
/// ```
/// use phylo::DistanceMatrix;
///
/// let text = "3\nDog\nWolf 0.02\nDomestic Cat 0.3 0.31\n";
/// let matrix = DistanceMatrix::read_phylip(text.as_bytes())?;
/// assert_eq!(matrix.names()[2].to_string(), "Domestic Cat");
/// assert_eq!(matrix.distances(), [0.02, 0.3, 0.31]);
/// # Ok::<(), phylo::PhylipError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct DistanceMatrix {
    pub(super) names: Vec<Name>,
    pub(super) distances: Vec<f64>,
}

impl DistanceMatrix {
    /// The most taxa. Their distances take 40 GB.
    pub const MAX_TAXA: usize = 100_000;

    /// The largest distance. It keeps sums and squares of distances finite.
    pub const MAX_DISTANCE: f64 = 1e100;

    /// Takes the upper triangle row by row, without a copy: (0, 1), (0, 2), …, (1, 2), ….
    pub fn new(names: Vec<Name>, distances: Vec<f64>) -> Result<Self, DistanceMatrixError> {
        let taxa = names.len();
        check_taxon_count(taxa)?;
        if taxa.checked_mul(taxa - 1) != distances.len().checked_mul(2) {
            return Err(DistanceMatrixError::DistanceCount { taxa, distances: distances.len() });
        }
        let mut seen = HashSet::with_capacity(taxa);
        if let Some(name) = names.iter().find(|&name| !seen.insert(name)) {
            return Err(DistanceMatrixError::RepeatedName(name.clone()));
        }
        for a in 0..taxa {
            let row = &distances[row_range(taxa, a)];
            if let Some(place) = first_out_of_range(row) {
                let (a, b) = (names[a].clone(), names[a + 1 + place].clone());
                return Err(DistanceMatrixError::OutOfRange { a, b, value: row[place] });
            }
        }
        Ok(Self { names, distances })
    }

    /// The names of the taxa.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The distances, in the order that [`new`](Self::new) takes them.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// The distance between two taxa, in either order. A taxon is at 0 from itself.
    pub fn get(&self, a: usize, b: usize) -> Option<f64> {
        let (a, b, taxa) = (a.min(b), a.max(b), self.names.len());
        (b < taxa).then(|| if a == b { 0.0 } else { self.distances[pair_index(taxa, a, b)] })
    }
}

pub(super) fn check_taxon_count(taxa: usize) -> Result<(), DistanceMatrixError> {
    match taxa {
        0 => Err(DistanceMatrixError::NoTaxa),
        1..=DistanceMatrix::MAX_TAXA => Ok(()),
        _ => Err(DistanceMatrixError::TooManyTaxa(taxa)),
    }
}

pub(super) fn first_out_of_range(distances: &[f64]) -> Option<usize> {
    first_rejected(distances, |distance| (0.0..=DistanceMatrix::MAX_DISTANCE).contains(distance))
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for DistanceMatrix {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct DistanceMatrix {
            names: Vec<Name>,
            distances: Vec<f64>,
        }
        let DistanceMatrix { names, distances } = DistanceMatrix::deserialize(deserializer)?;
        Self::new(names, distances).map_err(serde::de::Error::custom)
    }
}
