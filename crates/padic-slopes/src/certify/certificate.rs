//! Certificates, as data. `docs/slopes-proofs.md` explains each figure.

use crate::TailBound;

/// The way to prove slopes. It never changes them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Method {
    /// Tries both, always going on with the one that will then have cost less.
    #[default]
    Auto,
    /// Elimination, on O(log n) digits. It may fail where the polygon is far from what the pivots
    /// predict, and just before a long edge.
    Fast,
    /// The characteristic polynomial of a truncation, on O(n) digits.
    Simple,
}

/// The figures from which slopes were proved.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(tag = "method", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Certificate {
    /// From [`Method::Fast`].
    Fast(FastCertificate),
    /// From [`Method::Simple`].
    Simple(SimpleCertificate),
    /// The whole characteristic series is that of a finite matrix, and was computed exactly.
    Polynomial {
        /// The number of rows of that matrix.
        size: usize,
    },
}

impl Certificate {
    /// The number of rows that were computed.
    pub fn size(&self) -> usize {
        match self {
            Self::Fast(FastCertificate { size, .. })
            | Self::Simple(SimpleCertificate { size, .. })
            | Self::Polynomial { size } => *size,
        }
    }
}

/// A factorisation whose errors are too small to move the pivots.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FastCertificate {
    /// The number N of rows that were computed.
    pub size: usize,
    /// The bounds d<sub>0</sub>, …, d<sub>N</sub> on the valuations of the rows.
    pub grades: Vec<i64>,
    /// Whether a row, rather than a column, takes the larger half of an odd grade.
    pub rounds_up: bool,
    /// The factors multiply to the matrix modulo p to this power.
    pub digits: i64,
    /// No entry of the factors' inverses has valuation below minus this.
    pub loss: i64,
    /// Every error is this many digits smaller than the pivots that it meets.
    pub margin: i64,
    /// What was not eliminated has at least this valuation.
    pub threshold: i64,
    /// The pivots, in the order in which they were taken.
    pub pivots: Vec<Pivot>,
    /// The n at which the polygon has a vertex whose height is the sum of the n lowest pivots.
    pub anchors: Vec<usize>,
    /// The pairs of anchors between which a small characteristic polynomial gave the polygon.
    pub windows: Vec<(usize, usize)>,
}

/// A pivot of the elimination, which works on the transposed matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Pivot {
    /// From 0.
    pub row: usize,
    /// From 0.
    pub column: usize,
    /// Its valuation with the grades taken out.
    pub valuation: i64,
    /// Its valuation with half the grade of its row, and half that of its column, put back.
    pub height: i64,
}

/// The characteristic polynomial of a truncation, with a bound on the error of each coefficient.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SimpleCertificate {
    /// The number N of rows that were computed.
    pub size: usize,
    /// For c<sub>1</sub>, …, c<sub>N</sub>: the computed value is right modulo p to this power.
    pub precisions: Vec<i64>,
    /// Their valuations, capped at those precisions. One that is below its cap is exact.
    pub valuations: Vec<i64>,
    /// The bound on the later coefficients.
    pub tail: TailBound,
}
