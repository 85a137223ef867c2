//! What a fit may change, and what it believes beforehand.

use mutation_models::ContextRates;

/// What is fitted besides the branch lengths.
#[derive(Debug, Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ContextModel {
    /// The 48 rates of [`ContextRates::strand_symmetric`].
    #[default]
    StrandSymmetric,
    /// A rate for each of the 12 changes of a base, and one for the transitions that destroy a CpG.
    Cpg,
    /// No rates: these stay as they are.
    Given(ContextRates),
    /// A table for each branch, with no rates behind them. They start from the strand-symmetric rates.
    FreeTables,
}

/// What a fit believes before it sees the data. It matters where a context is rare.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ContextPrior {
    /// The standard deviation of a log rate about its mean over the contexts: 0.3 by default.
    pub spread: f64,
    /// The same for the changes of a CpG: 1.5 by default.
    pub cpg_spread: f64,
    /// What is added to each row of the root's table and of free ones, shared as at the start: 1 by default.
    pub pseudocount: f64,
}

impl ContextPrior {
    /// No prior, for maximum likelihood.
    pub const FLAT: Self =
        Self { spread: f64::INFINITY, cpg_spread: f64::INFINITY, pseudocount: 0.0 };
}

impl Default for ContextPrior {
    fn default() -> Self {
        Self { spread: 0.3, cpg_spread: 1.5, pseudocount: 1.0 }
    }
}
