//! Why there is no result in context.

use mutation_models::{ContextRateError, RateError};
use seqalign_core::{Alphabet, Cancelled};

use super::exact::{MAX_EXACT_HIDDEN, MAX_EXACT_STATES};
use crate::{LeafError, LikelihoodError};

/// Why a context model cannot be made, used or fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum ContextError {
    #[error("context models are for DNA, but the alignment is {0}")]
    NotDna(Alphabet),
    #[error("the tree must have at least two leaves")]
    OneLeaf,
    #[error("no column has bases of two species, so there is nothing to fit")]
    NothingShared,
    #[error("a table's numbers must be from 0 to 1e100")]
    BadTable,
    #[error("a prior's spread must be at least 0.01, and its pseudocount from 0 to 1e100")]
    BadPrior,
    #[error("one pair changes over a million times as fast as most, so no lengths can be fitted")]
    TooUneven,
    #[error(
        "exact inference takes {MAX_EXACT_HIDDEN} unknown bases in a column, counting ancestors and \
         gaps, but here are {0}: use the method trees"
    )]
    TooManyHidden(usize),
    #[error(
        "exact inference takes {MAX_EXACT_STATES} states in all columns together, but here are {0}: \
         use the method trees"
    )]
    TooManyStates(usize),
    #[error(transparent)]
    Likelihood(LikelihoodError),
    #[error(transparent)]
    Leaves(#[from] LeafError),
    #[error(transparent)]
    Rates(#[from] ContextRateError),
    #[error(transparent)]
    Length(#[from] RateError),
    #[error("{}", Cancelled)]
    Cancelled,
}

impl From<LikelihoodError> for ContextError {
    fn from(error: LikelihoodError) -> Self {
        match error {
            LikelihoodError::Cancelled => Self::Cancelled,
            other => Self::Likelihood(other),
        }
    }
}

impl From<Cancelled> for ContextError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub(super) type Result<T> = std::result::Result<T, ContextError>;
