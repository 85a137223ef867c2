//! How much likelier two letters are if related than by chance.

use seqalign_core::{Alphabet, Letter, Matrix, Scoring};

use crate::error::{Result, check_range};

/// In nats. Past this, neighbouring cells could differ by more than the scaling allows.
const LARGEST_SCORE: f64 = 20.0;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Odds {
    alphabet: Alphabet,
    ratios: Vec<Vec<f64>>,
}

impl Odds {
    /// From a user's scores, which must be moderate.
    pub(crate) fn checked(log_odds: &Matrix<f64>) -> Result<Self> {
        let letters = log_odds.alphabet().letters();
        for (a, b) in letters.clone().flat_map(|a| letters.clone().map(move |b| (a, b))) {
            let range = -LARGEST_SCORE..=LARGEST_SCORE;
            check_range("a log-odds score", log_odds.score(&a, &b), range)?;
        }
        Ok(Self::new(log_odds))
    }

    pub(crate) fn new(log_odds: &Matrix<f64>) -> Self {
        let alphabet = log_odds.alphabet().clone();
        let row = |a| alphabet.letters().map(|b| log_odds.score(&a, &b).exp()).collect();
        Self { ratios: alphabet.letters().map(row).collect(), alphabet }
    }

    pub(crate) fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    #[inline]
    pub(crate) fn of(&self, a: Letter, b: Letter) -> f64 {
        self.ratios[a.index()][b.index()]
    }

    /// The odds of a letter against each other one.
    pub(crate) fn row(&self, a: Letter) -> &[f64] {
        &self.ratios[a.index()]
    }

    pub(crate) fn smallest(&self) -> f64 {
        self.ratios.iter().flatten().copied().fold(1.0, f64::min)
    }

    pub(crate) fn largest(&self) -> f64 {
        self.ratios.iter().flatten().copied().fold(1.0, f64::max)
    }
}
