//! Instantaneous rates of change.

use nalgebra::{Complex, DMatrix};
use seqalign_core::Alphabet;

use super::{
    LARGEST, MutationMatrix, RateError, Spectrum, check_distance, check_rows, functions, square,
};
use crate::RateClass;

/// The rate at which each unambiguous letter (row) becomes each other (column). Rows sum to 0.
///
/// It need not be reversible. Its scale sets the unit of distance.
#[derive(Debug, Clone, PartialEq)]
pub struct RateMatrix {
    alphabet: Alphabet,
    rates: DMatrix<f64>,
    frequencies: Vec<f64>,
    spectrum: Option<Spectrum>,
}

impl RateMatrix {
    /// Rows are "from", in the order of the alphabet. Every letter must be able to reach every other.
    pub fn from_rows(alphabet: &Alphabet, rows: &[impl AsRef<[f64]>]) -> Result<Self, RateError> {
        let rates = square(alphabet, rows)?;
        check_rows(alphabet, &rates, 0.0)?;
        Self::from_changes(alphabet, rates)
    }

    /// From checked entries. The diagonal is ignored.
    pub(crate) fn from_changes(
        alphabet: &Alphabet,
        rates: DMatrix<f64>,
    ) -> Result<Self, RateError> {
        let rates = functions::with_balanced_rows(rates);
        // Rescaling can overflow.
        if let Some(&value) = rates.iter().find(|rate| !(..=LARGEST).contains(&rate.abs())) {
            return Err(RateError::OutOfRange { what: "rate", value });
        }
        let frequencies = (functions::stationary(&rates).filter(|states| states.len() > 1))
            .ok_or(RateError::Reducible)?;
        let spectrum = Spectrum::of(&rates, &frequencies);
        Ok(Self { alphabet: alphabet.clone(), rates, frequencies, spectrum })
    }

    /// The alphabet whose unambiguous letters are the states.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The entries, indexed by `(from, to)`.
    pub fn rates(&self) -> &DMatrix<f64> {
        &self.rates
    }

    /// The stationary frequencies. All are positive.
    pub fn frequencies(&self) -> &[f64] {
        &self.frequencies
    }

    /// Whether change looks the same backwards in time.
    pub fn is_reversible(&self) -> bool {
        self.spectrum.is_some()
    }

    /// The eigenbasis, if the matrix is reversible.
    pub fn spectrum(&self) -> Option<&Spectrum> {
        self.spectrum.as_ref()
    }

    /// The eigenvalues by falling real part. `None` if the iteration does not converge.
    pub fn eigenvalues(&self) -> Option<Vec<Complex<f64>>> {
        functions::eigenvalues(&self.rates)
    }

    /// The mutation matrix exp(distance * Q).
    pub fn at(&self, distance: f64) -> Result<MutationMatrix, RateError> {
        Ok(self.mutations(self.exponential(check_distance(distance)?)))
    }

    /// The mean mutation matrix over a gamma-distributed distance: (I - scale * Q)^-shape.
    ///
    /// The mean distance is `shape * scale`. This is a model for a pair, not for a tree's branches.
    pub fn at_gamma(&self, shape: f64, scale: f64) -> Result<MutationMatrix, RateError> {
        check_distance(shape).map_err(|_| RateError::OutOfRange { what: "shape", value: shape })?;
        let bad_scale = RateError::OutOfRange { what: "scale", value: scale };
        check_distance(scale).map_err(|_| bad_scale.clone())?;
        if let Some(spectrum) = &self.spectrum {
            let change = |value: f64| (-shape * (-scale * value).ln_1p()).exp_m1();
            return Ok(self.mutations(spectrum.probabilities(change)));
        }
        // -log(I - scale * Q) is a rate matrix too.
        let identity = DMatrix::identity(self.rates.nrows(), self.rates.nrows());
        let logarithm = functions::logarithm(&(identity - scale * &self.rates)).ok_or(bad_scale)?;
        let rates = functions::with_balanced_rows(logarithm.map(|entry| (-entry).max(0.0)));
        Ok(self.mutations(functions::exponential(&rates, shape)))
    }

    /// The expected substitutions at a site in a unit of distance.
    pub fn substitution_rate(&self) -> f64 {
        -self.mean_diagonal(&self.rates)
    }

    /// The expected share of sites that differ after `distance`.
    pub fn changed_share(&self, distance: f64) -> Result<f64, RateError> {
        Ok(1.0 - self.mean_diagonal(&self.exponential(check_distance(distance)?)))
    }

    /// The distance of 1 PAM, at which 1% of sites differ. Fails if so many never do.
    pub fn pam_distance(&self) -> Result<f64, RateError> {
        let mut distance = 0.0;
        for _ in 0..200 {
            let probabilities = self.exponential(distance);
            let shortfall = self.mean_diagonal(&probabilities) - 0.99;
            if shortfall.abs() < 1e-14 {
                return Ok(distance);
            }
            let slope = -self.mean_diagonal(&(probabilities * &self.rates));
            let Ok(next) = check_distance(distance + shortfall / slope) else { break };
            distance = next;
        }
        Err(RateError::OutOfRange { what: "share of changed sites", value: 0.01 })
    }

    /// The same process with distances in PAM.
    pub fn per_pam(&self) -> Result<Self, RateError> {
        Self::from_changes(&self.alphabet, &self.rates * self.pam_distance()?)
    }

    /// The same process with distances in substitutions per site.
    pub fn per_substitution(&self) -> Result<Self, RateError> {
        Self::from_changes(&self.alphabet, &self.rates / self.substitution_rate())
    }

    /// The mean of the mutation matrices of some classes. The other sites do not change.
    pub(crate) fn mixture(&self, classes: &[RateClass], distance: f64) -> DMatrix<f64> {
        if let Some(spectrum) = &self.spectrum {
            return spectrum.probabilities(|value| {
                let change = |class: &RateClass| (value * class.rate * distance).exp_m1();
                classes.iter().map(|class| class.weight * change(class)).sum()
            });
        }
        let identity = DMatrix::identity(self.rates.nrows(), self.rates.nrows());
        classes.iter().fold(identity.clone(), |sum, class| {
            let probabilities = functions::exponential(&self.rates, class.rate * distance);
            sum + class.weight * (probabilities - &identity)
        })
    }

    pub(crate) fn exponential(&self, distance: f64) -> DMatrix<f64> {
        self.mixture(&[RateClass { rate: 1.0, weight: 1.0 }], distance)
    }

    fn mean_diagonal(&self, matrix: &DMatrix<f64>) -> f64 {
        self.frequencies.iter().zip(&matrix.diagonal()).map(|(share, entry)| share * entry).sum()
    }

    fn mutations(&self, probabilities: DMatrix<f64>) -> MutationMatrix {
        MutationMatrix { alphabet: self.alphabet.clone(), probabilities }
    }
}
