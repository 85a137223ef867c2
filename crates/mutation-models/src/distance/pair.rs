//! The likelihood of one aligned pair.

use fearless_simd::{Level, dispatch};
use seqalign_core::MultipleAlignment;

use super::counting::Counter;
use super::{Count, DistanceError, Estimate, check_alignment, check_has_letters};
use crate::matrix::check_distance;
use crate::{Model, RateError};

/// The chance of the second row of a pair given the first, as a function of their distance.
///
/// An ambiguity code is a set of states. Columns with a gap, `?`, or a letter that may be anything
/// are left out.
///
/// ```
/// use mutation_models::Model;
/// use seqalign_core::{Alphabet, MultipleAlignment};
///
/// let rows = MultipleAlignment::new(&Alphabet::dna(), [("s", "AACTTGCGG"), ("t", "ACCTGGCGC")])?;
/// let pair = "JC".parse::<Model>()?.pair(&rows, 0, 1)?;
/// let distance = pair.estimate().distance;
/// assert!((distance - 0.75 * 1.8_f64.ln()).abs() < 1e-9);
/// assert!(pair.ln_likelihood(distance)? > pair.ln_likelihood(0.4)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct PairLikelihood {
    model: Model,
    counts: Vec<Count>,
}

impl Model {
    /// The likelihood of two rows. Which is the ancestor matters only if the model is not reversible.
    pub fn pair(
        &self,
        alignment: &MultipleAlignment,
        ancestor: usize,
        descendant: usize,
    ) -> Result<PairLikelihood, DistanceError> {
        check_alignment(self, alignment)?;
        let rows = alignment.rows();
        let row = |index| {
            let row =
                rows.get(index).ok_or(DistanceError::NoSuchRow { index, rows: rows.len() })?;
            check_has_letters(row).map(|()| row)
        };
        let counter = Counter::new(self.alphabet(), [row(ancestor)?, row(descendant)?]);
        let mut counts = Vec::new();
        dispatch!(Level::new(), simd => counter.count(simd, (0, 1), &mut counts));
        Ok(PairLikelihood { model: self.clone(), counts })
    }
}

impl PairLikelihood {
    /// The model of the likelihood.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of columns in which both rows say something.
    pub fn sites(&self) -> u64 {
        self.counts.iter().map(|count| u64::from(count.sites)).sum()
    }

    /// The most likely distance, with its variance.
    pub fn estimate(&self) -> Estimate {
        self.model.tables().estimate(&self.counts)
    }

    /// The natural logarithm of the likelihood. Rows that differ have negative infinity at zero.
    pub fn ln_likelihood(&self, distance: f64) -> Result<f64, RateError> {
        Ok(self.model.tables().ln_likelihood(&self.counts, check_distance(distance)?))
    }
}
