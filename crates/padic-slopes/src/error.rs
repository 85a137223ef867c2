//! What can go wrong.

use crate::Slopes;

/// Why a request was refused, or could not be met.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PadicError {
    /// The number is 0, 1 or composite.
    #[error("{0} is not a prime")]
    NotPrime(u64),
    /// Tame level 1 has no forms of odd weight.
    #[error("the weight {0} is odd: forms of tame level 1 have even weight")]
    OddWeight(i64),
    /// The weight and the character of Koike's formula do not fit.
    #[error("the character {0}")]
    Character(&'static str),
    /// The basis does not exist for this prime.
    #[error("{0}")]
    Basis(&'static str),
    /// Every coefficient is zero.
    #[error("the zero polynomial has no Newton polygon")]
    ZeroPolynomial,
    /// A rational function was divided by zero.
    #[error("the denominator is zero")]
    ZeroDenominator,
    /// A row of a matrix has the wrong length.
    #[error("the matrix is not square: it has {size} rows, and rows[{row}] has {length} entries")]
    NotSquare {
        /// The number of rows.
        size: usize,
        /// The first such row, from 0.
        row: usize,
        /// Its length.
        length: usize,
    },
    /// The generating function has no power series.
    #[error("the denominator vanishes at x = y = 0, so the function generates no matrix")]
    PoleAtOrigin,
    /// The valuations of the denominator prove no compactness.
    #[error(
        "the operator is not compact for p = {0}: there are no rho > sigma such that each term \
         c x^a y^b of the denominator, scaled to begin with 1, has v(c) >= rho a - sigma b"
    )]
    NotCompact(u64),
    /// Two operators act on no common space.
    #[error("the operators are each compact, but at no common radius")]
    NoCommonRadius,
    /// Two operators are over different primes.
    #[error("the operators are over different primes, {0} and {1}")]
    DifferentPrimes(u64, u64),
    /// An argument is past a fixed limit.
    #[error("{what} is {found}, and the limit is {limit}")]
    Limit {
        /// The quantity.
        what: &'static str,
        /// Its value.
        found: u64,
        /// The largest value allowed.
        limit: u64,
    },
    /// The estimated time or memory is past its limit.
    #[error("{0} is past the limit on time and memory")]
    TooLarge(&'static str),
    /// The search for a certificate reached its limit. The operator may have no further slopes.
    #[error(
        "only {} of {wanted} slopes could be proved within the limit on work, on up to {size} rows",
        proved.len()
    )]
    Unproved {
        /// The number of slopes asked for.
        wanted: usize,
        /// The largest truncation tried.
        size: usize,
        /// The slopes that were proved.
        proved: Box<Slopes>,
    },
    /// A computed entry breaks a bound on which the certificates rest. This is a bug.
    #[error("internal error: an entry of the matrix breaks its proved bound")]
    BrokenBound,
    /// Stored data does not describe a value of its type.
    #[error("the stored {0} is not consistent")]
    Inconsistent(&'static str),
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

pub(crate) type Result<T, E = PadicError> = std::result::Result<T, E>;

pub(crate) fn check_limit<T: TryInto<u64>>(what: &'static str, found: T, limit: T) -> Result<()> {
    let [found, limit] = [found, limit].map(|value| value.try_into().unwrap_or(u64::MAX));
    if found > limit { Err(PadicError::Limit { what, found, limit }) } else { Ok(()) }
}
