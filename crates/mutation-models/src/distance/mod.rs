//! Maximum-likelihood distances. A pair is reduced to counts, and tables turn counts into a curve.

mod all_pairs;
mod counting;
mod pair;
mod tables;

pub use all_pairs::{AllPairs, Distances};
pub(crate) use counting::Count;
pub use pair::PairLikelihood;
use seqalign_core::{AlignError, Cancelled, MultipleAlignment, Name, Row};
pub(crate) use tables::Tables;

use crate::{Model, ModelError, RateError};

/// The largest distance searched, in substitutions per site. A saturated pair has just this one.
pub const MAX_DISTANCE: f64 = 9.0;
/// The variance of a saturated pair. No other is reported as larger.
pub const MAX_VARIANCE: f64 = MAX_DISTANCE * MAX_DISTANCE;
/// The most columns. One difference among more would be too short a distance to find.
pub const MAX_COLUMNS: usize = 1_000_000_000;
/// The most pairs in one call: all those of 65,536 rows, which take 16 GiB.
pub const MAX_PAIRS: u64 = 1 << 31;

/// The most likely distance of a pair.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Estimate {
    /// Substitutions per site, from 0 to [`MAX_DISTANCE`].
    pub distance: f64,
    /// -1 over the curvature of the log-likelihood, up to [`MAX_VARIANCE`]. Always positive.
    ///
    /// At distance zero it is 1 / n² for n shared sites, about what one difference would give.
    pub variance: f64,
}

impl Estimate {
    pub(crate) const SATURATED: Self = Self { distance: MAX_DISTANCE, variance: MAX_VARIANCE };

    /// Whether the likelihood still rises at [`MAX_DISTANCE`], or the pair shares no site.
    pub fn is_saturated(&self) -> bool {
        self.distance >= MAX_DISTANCE
    }
}

/// Why there is no distance.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum DistanceError {
    #[error("{0:?} has no letters, so it has no distance to the others")]
    EmptyRow(Name),
    #[error("there is no row {index} among {rows}")]
    NoSuchRow { index: usize, rows: usize },
    #[error("{0} columns are more than the limit of {MAX_COLUMNS}")]
    TooManyColumns(usize),
    #[error("{0} pairs are more than memory or the limit of {MAX_PAIRS} allows")]
    TooManyPairs(u64),
    #[error("cancelled")]
    Cancelled,
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Rates(#[from] RateError),
    #[error(transparent)]
    Align(#[from] AlignError),
    #[error(transparent)]
    Gaps(#[from] seqalign_core::GapError),
}

impl From<Cancelled> for DistanceError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

fn check_alignment(model: &Model, alignment: &MultipleAlignment) -> Result<(), DistanceError> {
    model.spec().check_alphabet(alignment.alphabet())?;
    match alignment.columns() {
        columns if columns > MAX_COLUMNS => Err(DistanceError::TooManyColumns(columns)),
        _ => Ok(()),
    }
}

fn check_has_letters(row: &Row) -> Result<(), DistanceError> {
    let has_letters = row.cells().iter().any(|cell| cell.letter().is_some());
    has_letters.then_some(()).ok_or_else(|| DistanceError::EmptyRow(row.name().clone()))
}
