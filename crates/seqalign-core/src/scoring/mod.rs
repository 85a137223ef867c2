//! What a column of an alignment is worth.

mod builtin;
mod gaps;
mod matrix;
mod matrix_file;
mod site;

pub use builtin::StandardMatrix;
pub use gaps::{GapCost, GapError};
pub use matrix::Matrix;
pub use matrix_file::MatrixError;
pub use site::{Site, Sites};

use crate::{Alphabet, Score};

/// The score of pairing a site of the first sequence with a site of the second.
///
/// A site is whatever a position holds: a [`Letter`](crate::Letter), a column of a profile, or just
/// its own index. Scores are tabulated before the inner loop starts, so every implementation runs
/// on the vector kernels. It is fastest when the second sequence is made of letters.
///
/// `score` must give the same value each time. A float may be negative infinity, to forbid a pair.
///
/// ```
/// use seqalign_core::{Aligner, Alphabet, GapCost, Letter, Mode, Scoring};
///
/// /// Log-odds of A, C, G and T at each position of a motif.
/// struct Motif(Alphabet);
///
/// impl Scoring for Motif {
///     type Score = f64;
///     type A = [f64; 4];
///     type B = Letter;
///
///     fn score(&self, column: &[f64; 4], base: &Letter) -> f64 {
///         column.get(base.index()).copied().unwrap_or(0.0)
///     }
///
///     fn alphabet(&self) -> Option<&Alphabet> {
///         Some(&self.0)
///     }
/// }
///
/// let (t, a) = ([-2.0, -2.0, -2.0, 1.25], [1.25, -2.0, -2.0, -0.5]);
/// let gaps = GapCost::first_then_each(3.5, 0.5)?;
/// let aligner = Aligner::new(Motif(Alphabet::dna()), gaps, Mode::SemiGlobal);
/// let hit = aligner.align(&[t, a, t, a], &Alphabet::dna().encode("GGCTATAGC")?)?;
/// assert_eq!((hit.score(), hit.b_range()), (5.0, 3..7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Scoring: Sync {
    /// The number type of scores and gap costs.
    type Score: Score;
    /// A site of the first sequence.
    type A: Site;
    /// A site of the second sequence.
    type B: Site;

    /// The score of the column that pairs `a` with `b`.
    fn score(&self, a: &Self::A, b: &Self::B) -> Self::Score;

    /// The alphabet of the sites that are letters; `None` only if neither side has letters.
    fn alphabet(&self) -> Option<&Alphabet>;
}

impl<S: Scoring + ?Sized> Scoring for &S {
    type Score = S::Score;
    type A = S::A;
    type B = S::B;

    fn score(&self, a: &S::A, b: &S::B) -> S::Score {
        S::score(self, a, b)
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        S::alphabet(self)
    }
}
