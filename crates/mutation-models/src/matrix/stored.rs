//! Matrices are stored as rows, and checked again when read.

use nalgebra::DMatrix;
use seqalign_core::Alphabet;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MutationMatrix, RateMatrix};

#[derive(Serialize, Deserialize)]
struct Stored {
    alphabet: Alphabet,
    rows: Vec<Vec<f64>>,
}

impl Stored {
    fn new(alphabet: &Alphabet, matrix: &DMatrix<f64>) -> Self {
        let rows = matrix.row_iter().map(|row| row.iter().copied().collect()).collect();
        Self { alphabet: alphabet.clone(), rows }
    }
}

impl Serialize for MutationMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(self.alphabet(), self.probabilities()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MutationMatrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { alphabet, rows } = Stored::deserialize(deserializer)?;
        Self::from_rows(&alphabet, &rows).map_err(D::Error::custom)
    }
}

impl Serialize for RateMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(self.alphabet(), self.rates()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RateMatrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { alphabet, rows } = Stored::deserialize(deserializer)?;
        Self::from_rows(&alphabet, &rows).map_err(D::Error::custom)
    }
}
