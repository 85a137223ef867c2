//! Why a tree has no likelihood.

use mutation_models::{ModelError, RateError};
use seqalign_core::{Alphabet, Cancelled};

use crate::{AnalysisError, LeafError};

/// The most working memory that a likelihood or a search may plan to use: 16 GiB.
pub const MAX_LIKELIHOOD_BYTES: u64 = 1 << 34;

/// Why there is no likelihood, fit or tree.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum LikelihoodError {
    #[error("the model is for {model}, but the alignment is {data}")]
    WrongAlphabet { model: Alphabet, data: Alphabet },
    #[error("the branch above {0} has no length: fit the lengths, or give them all")]
    MissingLength(String),
    #[error("the branch above {node} has the negative length {length}")]
    NegativeLength { node: String, length: f64 },
    #[error("column {} cannot arise on this tree: it needs a change on a branch of length zero", .0 + 1)]
    Impossible(usize),
    #[error("a search needs a reversible model, since it does not place the root")]
    NotReversible,
    #[error("{0} different sequences are past the limit of {max} for a search", max = crate::MAX_SEARCH_TAXA)]
    TooManyTaxa(usize),
    #[error("this would take {} GiB, which is past the limit of {}", .0 >> 30, MAX_LIKELIHOOD_BYTES >> 30)]
    TooLarge(u64),
    #[error("a prior's counts must be positive and finite, and at least 1 for its mode")]
    BadPrior,
    #[error("there are no models to choose from")]
    NoModels,
    #[error(transparent)]
    Leaves(#[from] LeafError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Rates(#[from] RateError),
    #[error(transparent)]
    Start(AnalysisError),
    #[error("{}", Cancelled)]
    Cancelled,
}

impl From<AnalysisError> for LikelihoodError {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::Cancelled => Self::Cancelled,
            other => Self::Start(other),
        }
    }
}

impl From<Cancelled> for LikelihoodError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub(crate) type Result<T> = std::result::Result<T, LikelihoodError>;

/// Refuses so many numbers of 8 bytes, the product of `counts`, if they are too many.
pub(crate) fn check_memory(counts: &[usize]) -> Result<()> {
    let bytes = counts.iter().fold(8_u64, |bytes, &count| bytes.saturating_mul(count as u64));
    (bytes <= MAX_LIKELIHOOD_BYTES).then_some(()).ok_or(LikelihoodError::TooLarge(bytes))
}
