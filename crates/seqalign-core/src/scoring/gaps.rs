//! What a gap costs.

use std::fmt;

use crate::kernel::Number;
use crate::{Decimal, Score};

/// Linear or affine gap costs. They are not negative, and are subtracted from the score.
///
/// Programs disagree on what "open 11, extend 1" means, so each constructor names its convention.
///
/// ```
/// use seqalign_core::GapCost;
///
/// let blast: GapCost = GapCost::open_plus_each(11, 1)?; // k positions cost 11 + k
/// assert_eq!(blast, GapCost::first_then_each(12, 1)?); // 12 + (k - 1)
/// assert_eq!(blast.to_string(), "a gap of k positions costs 12 + (k - 1) * 1");
/// # Ok::<(), seqalign_core::GapError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct GapCost<T = Decimal> {
    first: T,
    each: T,
}

/// Why gap costs are refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GapError {
    /// The opening cost is unusable.
    #[error("the gap opening cost must be zero or more, and fit the score type exactly")]
    Open,
    /// The extension cost is unusable.
    #[error("the gap extension cost must be zero or more, and fit the score type exactly")]
    Extend,
    /// One long gap would cost more than its positions apart.
    #[error("extending a gap ({each}) must not cost more than its first position ({first})")]
    ExtendDearer {
        /// The cost of the first position.
        first: String,
        /// The cost of each further one.
        each: String,
    },
}

impl<T: Score> GapCost<T> {
    /// A gap of k positions costs `first + (k - 1) * each`, as in EMBOSS and parasail.
    pub fn first_then_each(
        first: impl TryInto<T>,
        each: impl TryInto<T>,
    ) -> Result<Self, GapError> {
        let first = checked(first).ok_or(GapError::Open)?;
        let each = checked(each).ok_or(GapError::Extend)?;
        if each > first {
            return Err(GapError::ExtendDearer {
                first: first.to_string(),
                each: each.to_string(),
            });
        }
        Ok(Self { first, each })
    }

    /// A gap of k positions costs `open + k * each`, as in BLAST and minimap2.
    pub fn open_plus_each(open: impl TryInto<T>, each: impl TryInto<T>) -> Result<Self, GapError> {
        let open = checked(open).ok_or(GapError::Open)?;
        let each = checked(each).ok_or(GapError::Extend)?;
        Self::first_then_each(open + each, each)
    }

    /// A gap of k positions costs `k * each`.
    pub fn linear(each: impl TryInto<T>) -> Result<Self, GapError> {
        let each = checked(each).ok_or(GapError::Extend)?;
        Ok(Self { first: each, each })
    }

    /// The cost of a gap's first position.
    pub fn first(&self) -> T {
        self.first
    }

    /// The cost of each further position.
    pub fn each(&self) -> T {
        self.each
    }
}

fn checked<T: Score>(cost: impl TryInto<T>) -> Option<T> {
    let usable = 0.0..T::LIMIT / 2.0;
    cost.try_into().ok().filter(|cost| usable.contains(&cost.to_number().as_f64()))
}

impl<T: Score> fmt::Display for GapCost<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a gap of k positions costs {} + (k - 1) * {}", self.first, self.each)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Score + serde::Deserialize<'de>> serde::Deserialize<'de> for GapCost<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Unchecked<T> {
            first: T,
            each: T,
        }
        let Unchecked::<T> { first, each } = Unchecked::deserialize(deserializer)?;
        Self::first_then_each(first, each).map_err(serde::de::Error::custom)
    }
}
