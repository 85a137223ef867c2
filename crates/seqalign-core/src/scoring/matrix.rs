//! Substitution matrices.

use super::Scoring;
use crate::{Alphabet, Decimal, Letter, Score};

/// A score for every ordered pair of letters. Rows belong to the first sequence.
///
/// See [`StandardMatrix`](crate::StandardMatrix) for BLOSUM62 and its kin, and [`Matrix::read`]
/// for files.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Matrix<T = Decimal> {
    alphabet: Alphabet,
    scores: Vec<Vec<T>>,
}

impl<T: Score> Matrix<T> {
    /// The matrix whose entries are `score(row, column)`.
    pub fn from_fn(alphabet: &Alphabet, mut score: impl FnMut(Letter, Letter) -> T) -> Self {
        let row = |a| alphabet.letters().map(|b| score(a, b)).collect();
        Self { alphabet: alphabet.clone(), scores: alphabet.letters().map(row).collect() }
    }

    /// The matrix with each score converted, as in `matrix.map(f64::from)`.
    pub fn map<U: Score>(&self, convert: impl Fn(T) -> U) -> Matrix<U> {
        Matrix::from_fn(&self.alphabet, |a, b| convert(self.score(&a, &b)))
    }

    /// The alphabet of rows and columns.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// The score of two symbols, or `None` if one is not in the alphabet.
    pub fn get(&self, a: u8, b: u8) -> Option<T> {
        Some(self.score(&self.alphabet.letter(a)?, &self.alphabet.letter(b)?))
    }
}

impl Matrix {
    /// `matched` for a letter against itself (`N` against `N` too), `mismatched` for all else.
    pub fn match_mismatch(
        alphabet: &Alphabet,
        matched: impl Into<Decimal>,
        mismatched: impl Into<Decimal>,
    ) -> Self {
        let (matched, mismatched) = (matched.into(), mismatched.into());
        Self::from_fn(alphabet, |a, b| if a == b { matched } else { mismatched })
    }
}

impl<T: Score> Scoring for Matrix<T> {
    type Score = T;
    type A = Letter;
    type B = Letter;

    /// A letter from a larger alphabet scores zero. Aligners refuse such letters beforehand.
    fn score(&self, a: &Letter, b: &Letter) -> T {
        self.scores.get(a.index()).and_then(|row| row.get(b.index())).copied().unwrap_or_default()
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        Some(&self.alphabet)
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Score + serde::Deserialize<'de>> serde::Deserialize<'de> for Matrix<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Unchecked<T> {
            alphabet: Alphabet,
            scores: Vec<Vec<T>>,
        }
        let Unchecked { alphabet, scores } = Unchecked::deserialize(deserializer)?;
        let size = alphabet.letters().len();
        if scores.len() != size || scores.iter().any(|row| row.len() != size) {
            return Err(serde::de::Error::custom(format!("expected {size} rows of {size} scores")));
        }
        Ok(Self { alphabet, scores })
    }
}
