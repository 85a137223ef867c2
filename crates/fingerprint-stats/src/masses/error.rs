//! What can be wrong with a search or its input.

use seqalign_core::{Cancelled, Name};

use super::{Digest, Index, Modification, Peaks, Site};
use crate::SheetError;

/// Why masses could not be computed or searched.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MassError {
    /// No enzyme has this name.
    #[error("{0:?} is no known enzyme; choose from {names}", names = super::Enzyme::names())]
    UnknownEnzyme(String),
    /// The text names no modification.
    #[error(
        "{0:?} is no modification; write a site and a shift in Da, as in C+57.02146 or \
         nterm+42.01057, or choose from {names}",
        names = Modification::names()
    )]
    UnknownModification(String),
    /// A modification is on no residue, or its shift is out of range.
    #[error("a modification needs an amino acid or an end, and a shift from -50 to 10,000 Da")]
    BadModification,
    /// Two modifications have the same site.
    #[error("{0} has two fixed modifications; give one with the sum of their shifts")]
    ModifiedTwice(Site),
    /// More missed cleavages than [`Digest::MAX_MISSED`].
    #[error("{0} missed cleavages are more than the limit of {max}", max = Digest::MAX_MISSED)]
    TooManyMissed(usize),
    /// A tolerance has no unit, or is out of range.
    #[error(
        "a tolerance is above 0, at most 10 Da or 10,000 ppm, and has its unit, as in 0.2Da or 50ppm"
    )]
    BadTolerance,
    /// A sequence is in another alphabet.
    #[error("record {0:?} is not a protein")]
    NotProtein(Name),
    /// The database is empty, or larger than [`Index::MAX_PROTEINS`].
    #[error("a database has from 1 to {max} proteins, not {0}", max = Index::MAX_PROTEINS)]
    DatabaseSize(usize),
    /// A peak is outside [`Peaks::RANGE`].
    #[error("{0} is not a peptide's mass, which is from 50 to 100,000 Da")]
    BadMass(f64),
    /// There are no peaks, or more than [`Peaks::MAX`].
    #[error("found {0} distinct masses; a list of picked peaks has from 1 to {max}", max = Peaks::MAX)]
    PeakCount(usize),
    /// The windows cannot be disjoint.
    #[error("the windows' width must be above 0, and their total width at most 1")]
    BadWindows,
    /// The exact chance would take too long.
    #[error("windows times values is above the limit of 10^8")]
    TooManySteps,
    /// The asymptotic form would be more than 3% off.
    #[error("the asymptotic form needs narrow windows and far more values; use the exact chance")]
    NotAsymptotic,
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl From<Cancelled> for MassError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Why a file is not a peak list. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum PeakFileError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("line {line}: expected a mass, found {text:?}; start comments with #")]
    NotANumber { line: u64, text: String },
    #[error("line {line}: {cause}; masses go in the first column, or in one headed m/z or mass")]
    Mass { line: u64, cause: MassError },
    #[error(
        "line {line}: cannot tell which column has the masses; head it m/z, or start a title with #"
    )]
    UnclearHeader { line: u64 },
    #[error(
        "line {line}: cannot tell whether every number is a mass; put one on each line, or head \
         their column m/z"
    )]
    UnclearColumns { line: u64 },
    #[error("line {line}: more cells than the header has; quote numbers that hold a comma")]
    ExtraCells { line: u64 },
    #[error("line {line}: the charge is {charge:?}; reduce the peaks to charge 1 first")]
    Charge { line: u64, charge: String },
    #[error(transparent)]
    Peaks(#[from] MassError),
}
