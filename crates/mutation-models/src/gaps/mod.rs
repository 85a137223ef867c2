//! How often gaps occur, and how long they are.

mod counts;
mod fit;

use std::f64::consts::{LN_2, LN_10};

pub use counts::GapCounts;
pub use fit::{FittedLaw, GapFit, GapFitError};
use seqalign_core::LogAffine;

/// ln P(a gap of length k opens at a site, at distance d) = d0 + d1 ln d - theta ln k - decay (k - 1).
///
/// A Zipf law has `decay` zero, and a geometric law `theta` zero. Distances are in substitutions per
/// site, and `d0` includes the normalising constant of the lengths.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GapLaw {
    /// The log-probability of a gap of length 1 at distance 1.
    pub d0: f64,
    /// The power of the distance.
    pub d1: f64,
    /// The Zipf exponent.
    pub theta: f64,
    /// What each further position takes from the log-probability.
    pub decay: f64,
}

impl GapLaw {
    /// The geometric law behind the protein gap scores of the Dessimoz lab's `PyOPA`.
    ///
    /// In units of 10 log10, a gap opens at -37.64 + 7.434 log10(PAM) and extends at -1.3961. One
    /// substitution per site is taken as 100 PAM.
    pub const PROTEIN: Self = Self {
        d0: (-37.64 + 2.0 * 7.434) * LN_10 / 10.0,
        d1: 0.7434,
        theta: 0.0,
        decay: 1.3961 * LN_10 / 10.0,
    };

    /// The law's value for a length of 1 or more.
    pub fn ln_probability(&self, length: usize, distance: f64) -> f64 {
        let length = length as f64;
        self.d0 + self.d1 * distance.ln() - self.theta * length.ln() - self.decay * (length - 1.0)
    }

    /// Minus the log-probability, in the nats of [`Model::log_odds`](crate::Model::log_odds).
    ///
    /// At great distances the law would make a gap's first position cheaper than its second, which no
    /// aligner takes. It then costs the same.
    pub fn cost(&self, distance: f64) -> LogAffine {
        let (first, second) = (-self.ln_probability(1, distance), self.decay + self.theta * LN_2);
        LogAffine {
            first: if first < second { second } else { first },
            each: self.decay,
            log: self.theta,
        }
    }
}
