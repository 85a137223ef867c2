//! The scores and gap costs of a multiple alignment.

use std::sync::LazyLock;

use seqalign_core::{Alphabet, Decimal, GapCost, Letter, Matrix, Scoring};

use crate::MsaError;
use crate::fitted::Fitted;

/// A matrix is scaled so that a match scores so many nats above a mismatch, on average.
const CONTRAST: f64 = 1.8;
/// No gap cost may be greater, in nats. Scores are cut off at a tenth of it.
const MOST_NATS: f64 = 200.0;

static PFASUM43: LazyLock<Matrix> = LazyLock::new(|| {
    Matrix::read(&include_bytes!("../matrices/PFASUM43")[..]).expect("the tests read the matrix")
});

/// A substitution matrix for DNA or protein, and gap costs in its units.
///
/// These are what a merge starts from. It then adds a small bonus to every pair of letters, makes
/// end gaps cheap, and varies the other gaps' costs along the profiles. An ambiguous letter counts
/// as a mix of those that it may be, and one that may be any scores as `N` or `X` does.
///
/// ```
/// use msa_tar::MsaScoring;
/// use seqalign_core::{GapCost, StandardMatrix};
///
/// let scoring = MsaScoring::from_matrix(StandardMatrix::Blosum62.matrix())?;
/// let scoring = scoring.with_gaps(GapCost::first_then_each(11, 1)?)?;
/// assert_eq!(scoring.gaps().first(), 11);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "(Matrix, GapCost)", try_from = "(Matrix, GapCost)")
)]
pub struct MsaScoring {
    matrix: Matrix,
    gaps: GapCost,
    /// The nats in one unit of the matrix.
    unit: f64,
}

impl MsaScoring {
    /// PFASUM43 for protein. For nucleotides, 5 for a match, -2 for a transition and else -4.
    pub fn standard(alphabet: &Alphabet) -> Result<Self, MsaError> {
        if *alphabet == Alphabet::protein() {
            return Self::from_matrix(PFASUM43.clone());
        }
        let score = |a: Letter, b: Letter| match (
            a.index().max(b.index()),
            a.index().abs_diff(b.index()),
        ) {
            (4.., _) => 0.into(),
            (_, 0) => 5.into(),
            (_, 2) => (-2).into(),
            _ => Decimal::from(-4),
        };
        Self::from_matrix(Matrix::from_fn(alphabet, score))
    }

    /// A matrix in any units, with the standard gap costs in those units.
    pub fn from_matrix(matrix: Matrix) -> Result<Self, MsaError> {
        let alphabet = matrix.alphabet();
        if ![Alphabet::dna(), Alphabet::protein()].contains(alphabet) {
            return Err(MsaError::CustomAlphabet(alphabet.clone()));
        }
        let states = alphabet.letters().take(alphabet.states());
        let lead = |a| {
            states
                .clone()
                .map(|b| f64::from(matrix.score(&a, &a)) - f64::from(matrix.score(&a, &b)))
                .sum::<f64>()
        };
        let contrast =
            states.clone().map(lead).sum::<f64>() / (states.len() * (states.len() - 1)) as f64;
        if contrast < 1e-3 {
            return Err(MsaError::FlatMatrix);
        }
        let fitted = Fitted::of(alphabet);
        let unit = CONTRAST / contrast;
        let [first, each] =
            [fitted.open + fitted.extend, fitted.extend].map(|nats| three_digits(nats / unit));
        let gaps = GapCost::first_then_each(first, each).or(Err(MsaError::ExtremeCosts))?;
        Ok(Self { matrix, gaps, unit })
    }

    /// The same matrix with other gap costs.
    pub fn with_gaps(self, gaps: GapCost) -> Result<Self, MsaError> {
        let fits = f64::from(gaps.first()) * self.unit <= MOST_NATS;
        if fits { Ok(Self { gaps, ..self }) } else { Err(MsaError::ExtremeCosts) }
    }

    /// The scores of pairs of letters.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// The costs of gaps.
    pub fn gaps(&self) -> GapCost {
        self.gaps
    }

    /// Neither side of a merge comes first, so the matrix is averaged with its transpose.
    pub(crate) fn nats(&self, a: Letter, b: Letter) -> f64 {
        let sum = f64::from(self.matrix.score(&a, &b)) + f64::from(self.matrix.score(&b, &a));
        (sum / 2.0 * self.unit).clamp(-MOST_NATS / 10.0, MOST_NATS / 10.0)
    }

    /// A gap of k positions costs the first plus k times the second.
    pub(crate) fn gap_nats(&self) -> (f64, f64) {
        let (first, each) = (f64::from(self.gaps.first()), f64::from(self.gaps.each()));
        ((first - each) * self.unit, each * self.unit)
    }
}

/// More digits would not read well, and the fit does not support them.
fn three_digits(cost: f64) -> Decimal {
    let millionths = (cost * 1e6) as i64;
    let step = 10_i64.pow(millionths.max(1).ilog10().saturating_sub(2));
    Decimal::from_millionths(millionths.saturating_add(step / 2) / step * step)
}

#[cfg(feature = "serde")]
impl From<MsaScoring> for (Matrix, GapCost) {
    fn from(scoring: MsaScoring) -> Self {
        (scoring.matrix, scoring.gaps)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<(Matrix, GapCost)> for MsaScoring {
    type Error = MsaError;

    fn try_from((matrix, gaps): (Matrix, GapCost)) -> Result<Self, MsaError> {
        Self::from_matrix(matrix)?.with_gaps(gaps)
    }
}
