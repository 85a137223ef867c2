//! From probabilities between states to those between letters, and to scores.

use nalgebra::DMatrix;
use seqalign_core::{Alphabet, Matrix};

use crate::{Model, RateError, RateMatrix};

/// The states in a set of [`Alphabet::state_set`].
pub(crate) fn members(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

pub(crate) fn state_sets(alphabet: &Alphabet) -> Vec<u64> {
    alphabet.letters().map(|letter| alphabet.state_set(letter)).collect()
}

/// The chance that a site ends in the set `to`, given that it starts in the set `from`.
pub(crate) fn chance(probabilities: &DMatrix<f64>, frequencies: &[f64], from: u64, to: u64) -> f64 {
    let arriving = |start| members(to).map(|end| probabilities[(start, end)]).sum::<f64>();
    let joint: f64 = members(from).map(|start| frequencies[start] * arriving(start)).sum();
    joint / share(frequencies, from)
}

pub(crate) fn share(frequencies: &[f64], set: u64) -> f64 {
    members(set).map(|state| frequencies[state]).sum()
}

fn log_odds(rates: &RateMatrix, probabilities: &DMatrix<f64>) -> Matrix<f64> {
    let (sets, frequencies) = (state_sets(rates.alphabet()), rates.frequencies());
    Matrix::from_fn(rates.alphabet(), |a, b| {
        let (from, to) = (sets[a.index()], sets[b.index()]);
        (chance(probabilities, frequencies, from, to) / share(frequencies, to)).ln()
    })
}

impl RateMatrix {
    /// The scores ln(P(a becomes b) / frequency of b) at a distance, in nats, for any aligner.
    ///
    /// An ambiguity code is a set of states, so `N` and `X` score zero. What cannot happen, such as
    /// a change at distance zero, scores negative infinity.
    pub fn log_odds(&self, distance: f64) -> Result<Matrix<f64>, RateError> {
        Ok(log_odds(self, self.at(distance)?.probabilities()))
    }
}

impl Model {
    /// As [`RateMatrix::log_odds`], with the model's variation of rates among sites.
    pub fn log_odds(&self, distance: f64) -> Result<Matrix<f64>, RateError> {
        Ok(log_odds(self.rate_matrix(), self.at(distance)?.probabilities()))
    }
}
