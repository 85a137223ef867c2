//! The numbers of TKF91, known or not.

use crate::error::{PpvError, Result, check_range};

/// Indel rates, in events per unit of time, and a time in substitutions per site.
///
/// With `Option<f64>` it says which values are known, or holds standard errors.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Parameters<T = f64> {
    /// The rate of insertion at each of a sequence's n + 1 links.
    pub lambda: T,
    /// The rate of deletion of each residue. It must exceed `lambda`.
    pub mu: T,
    /// The whole distance from one sequence to the other.
    pub time: T,
}

impl Parameters {
    /// Within these ranges, neighbouring cells differ by no more than the scaling allows.
    pub(super) fn checked(self) -> Result<Self> {
        let Self { lambda, mu, time } = self;
        Parameters { lambda: Some(lambda), mu: Some(mu), time: Some(time) }.check()?;
        check_range("lambda times time", lambda * time, 1e-12..=1e6)?;
        check_range("lambda over mu", lambda / mu, 1e-9..=1.0)?;
        Ok(self)
    }

    /// The log of the chance that a sequence has this length.
    pub(super) fn ln_length(self, length: usize) -> f64 {
        let ending = (self.mu - self.lambda) / self.mu;
        let ln_ratio = if ending < 0.5 { (-ending).ln_1p() } else { (self.lambda / self.mu).ln() };
        ending.ln() + length as f64 * ln_ratio
    }
}

impl Parameters<Option<f64>> {
    /// Whether a value that is not known has no standard error either.
    pub(super) fn leaves_open(self, errors: Self) -> bool {
        [self.lambda.or(errors.lambda), self.mu.or(errors.mu), self.time.or(errors.time)]
            .contains(&None)
    }

    pub(super) fn check(self) -> Result<()> {
        for (name, value) in [("lambda", self.lambda), ("mu", self.mu), ("time", self.time)] {
            value.map(|value| check_range(name, value, 1e-12..=1e12)).transpose()?;
        }
        match self.lambda.zip(self.mu) {
            Some((lambda, mu)) if lambda >= mu => Err(PpvError::EndlessGrowth { lambda, mu }),
            _ => Ok(()),
        }
    }
}
