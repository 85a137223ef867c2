//! Alignment under any concave gap cost, by lists of candidates (Miller and Myers, 1988).

mod cost;
mod openings;
mod sweep;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use rayon::prelude::*;

pub use self::cost::{ConcaveCost, LogAffine};
use crate::aligner::check_alphabet;
use crate::kernel::{Number, Path, Side};
use crate::score::Represented;
use crate::{AlignError, Alignment, Mode, Score, Scoring, Sites};

/// The greatest product of a pair's lengths under a concave cost: two sequences of 316,000.
pub const MAX_CONCAVE_CELLS: u64 = 100_000_000_000;

/// Finds optimal alignments where long gaps are cheap: logarithmic, log-affine or your own.
///
/// It takes O(nm log n) time, and keeps the modes and the tie rule of [`Aligner`](crate::Aligner).
/// Each cell's work depends on the data, so this does not run on vectors, and is far slower.
///
/// ```
/// use seqalign_core::{Alphabet, ConcaveAligner, LogAffine, Matrix, Mode};
///
/// let dna = Alphabet::dna();
/// let gaps = LogAffine { first: 4.0, each: 0.0, log: 1.7 }; // 4 + 1.7 ln k
/// let aligner = ConcaveAligner::new(Matrix::match_mismatch(&dna, 2, -3).map(f64::from), gaps, Mode::Global);
///
/// let gene = dna.encode(format!("GATTACA{}TGCATGA", "C".repeat(200)))?;
/// let spliced = aligner.align(&gene, &dna.encode("GATTACATGCATGA")?)?;
/// assert_eq!(spliced.cigar().to_string(), "7=200I7=");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct ConcaveAligner<S, G> {
    scoring: S,
    gaps: G,
    mode: Mode,
}

impl<S: Scoring, G: ConcaveCost<S::Score>> ConcaveAligner<S, G> {
    /// The costs are checked when they are used.
    pub fn new(scoring: S, gaps: G, mode: Mode) -> Self {
        Self { scoring, gaps, mode }
    }

    /// The best score of a pair.
    pub fn score(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        b: &(impl Sites<S::B> + ?Sized),
    ) -> Result<S::Score, AlignError> {
        Ok(self.solve(&a, &b, false)?.0)
    }

    /// The best alignment of a pair. A large grid is traced from checkpoints, in O(m √n) memory.
    pub fn align(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        b: &(impl Sites<S::B> + ?Sized),
    ) -> Result<Alignment<S::Score>, AlignError> {
        let (score, path) = self.solve(&a, &b, true)?;
        Ok(Alignment::new(score, path, Side::of(a.sites()), Side::of(b.sites())))
    }

    /// The score of `a` with each target, in order, on the caller's rayon pool.
    pub fn score_many(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        targets: &[impl Sites<S::B>],
    ) -> Result<Vec<S::Score>, AlignError> {
        targets.par_iter().map(|b| self.score(a, b)).collect::<Vec<_>>().into_iter().collect()
    }

    /// The alignment of `a` with each target, in order, on the caller's rayon pool.
    pub fn align_many(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        targets: &[impl Sites<S::B>],
    ) -> Result<Vec<Alignment<S::Score>>, AlignError> {
        targets.par_iter().map(|b| self.align(a, b)).collect::<Vec<_>>().into_iter().collect()
    }

    fn solve(
        &self,
        a: &impl Sites<S::A>,
        b: &impl Sites<S::B>,
        traced: bool,
    ) -> Result<(S::Score, Path), AlignError> {
        check_alphabet(self.scoring.alphabet(), a)?;
        check_alphabet(self.scoring.alphabet(), b)?;
        let (a, b) = (a.sites(), b.sites());
        let (a_length, b_length) = (a.len(), b.len());
        AlignError::check_size(a_length, b_length, MAX_CONCAVE_CELLS)?;
        let costs = cost::tabulate(&self.gaps, a_length.max(b_length))?;

        // No H is below two whole gaps, and a pair that scores less than two short ones is never used.
        let out_of_range = AlignError::ScoreRange { a_length, b_length };
        let (dearest, shortest) = (costs[costs.len() - 1], costs[1.min(costs.len() - 1)]);
        if 8.0 * dearest.to_number().as_f64() > S::Score::LIMIT {
            return Err(out_of_range);
        }
        let useless = -(shortest + shortest + shortest) - S::Score::from_number(1.into());
        let (ceiling, fault) =
            (S::Score::LIMIT / a_length.min(b_length).max(1) as f64, Cell::new(None));
        let score = |i: usize, j: usize| match self.scoring.score(&a[i], &b[j]) {
            score if score < useless => useless,
            score if score.to_number().as_f64() <= ceiling => score,
            score => {
                fault.set(Some(score.to_f64()));
                useless
            }
        };
        let grid = sweep::Grid {
            rows: a_length,
            columns: b_length,
            score,
            costs: &costs,
            ends: self.mode.free_ends(),
        };
        let solution = grid.solve(traced);
        match fault.get() {
            None => Ok(solution),
            Some(score) if score.is_finite() => Err(out_of_range),
            Some(_) => Err(AlignError::NotANumber),
        }
    }
}
