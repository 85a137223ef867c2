//! The aligner: checks its input, tabulates the scores and calls the kernels.

mod error;
mod mode;
mod output;
mod pairs;
mod rounds;
mod search;
mod stream;
mod tabulate;

use std::ops::ControlFlow;

pub use error::{AlignError, MAX_CELLS, MAX_LENGTH};
pub use mode::Mode;
use output::Output;
pub use pairs::Pairs;
pub use search::{Hit, Hits, Search, Strand};
use stream::Stream;
pub(crate) use tabulate::check_alphabet;

use crate::kernel::{Budget, Table};
use crate::score::Represented;
use crate::{
    Alignment, Alphabet, GapCost, Matrix, Scoring, SimdLevel, Sites, StandardMatrix, no_progress,
};

/// The type that the kernels total the scores of `S` in.
type Total<S> = <<S as Scoring>::Score as Represented>::Number;

/// Finds optimal alignments: of one pair, of one sequence with many, or of all pairs.
///
/// Results are exact, and the same in every shape, on every CPU and with any number of threads.
/// The calls on many pairs are much faster than a loop, and use the caller's rayon pool.
///
/// # Ties
///
/// Of several optimal alignments, the aligner returns the one that these rules pick:
///
/// 1. It ends as early in `b` as it can, and then as early in `a`.
/// 2. Read backwards from there, a local alignment stops as soon as it has its whole score.
/// 3. Still backwards, each step is a pair if it can be, else a gap of sites of `a` (`I`), else one
///    of sites of `b` (`D`), each gap as short as it can be. So gaps sit as far left as they can.
#[derive(Debug, Clone)]
pub struct Aligner<S: Scoring = Matrix> {
    scoring: S,
    gaps: GapCost<S::Score>,
    mode: Mode,
    level: SimdLevel,
    budget: &'static Budget,
    /// Where both sequences are made of letters.
    letter_table: Option<Result<Table<Total<S>>, AlignError>>,
}

impl Aligner {
    /// An aligner with the usual scores: BLOSUM62, 11 and 1 for protein, and EDNAFULL, 16 and 4 for DNA.
    ///
    /// Any other alphabet gets 5 for a match and -4 for a mismatch, with the gap costs of DNA.
    pub fn standard(alphabet: &Alphabet, mode: Mode) -> Self {
        let matrix = StandardMatrix::for_alphabet(alphabet)
            .map_or_else(|| Matrix::match_mismatch(alphabet, 5, -4), StandardMatrix::matrix);
        let (first, each) = if *alphabet == Alphabet::protein() { (11, 1) } else { (16, 4) };
        Self::new(matrix, GapCost::first_then_each(first, each).expect("the costs are valid"), mode)
    }
}

impl<S: Scoring> Aligner<S> {
    /// An aligner on the best instruction set of this CPU. Make it once and share it.
    pub fn new(scoring: S, gaps: GapCost<S::Score>, mode: Mode) -> Self {
        let (level, budget) = (SimdLevel::best(), Budget::USUAL);
        let mut aligner = Self { scoring, gaps, mode, level, budget, letter_table: None };
        aligner.letter_table = aligner.tabulate_letters(false);
        aligner
    }

    /// The same aligner on another instruction set.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// For tests: takes small pairs the way of large ones, in many rounds and tasks. The results are the same.
    #[doc(hidden)]
    #[must_use]
    pub fn with_tiny_budget(self) -> Self {
        Self { budget: Budget::TINY, ..self }
    }

    /// The scores of paired sites.
    pub fn scoring(&self) -> &S {
        &self.scoring
    }

    /// The costs of gaps.
    pub fn gaps(&self) -> GapCost<S::Score> {
        self.gaps
    }

    /// Which parts of the sequences are aligned.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The best score of a pair, in linear memory.
    pub fn score(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        b: &(impl Sites<S::B> + ?Sized),
    ) -> Result<S::Score, AlignError> {
        self.one::<output::ScoreOnly>(&a, &b)
    }

    /// The best alignment of a pair, in memory that grows with its length and not its area.
    pub fn align(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        b: &(impl Sites<S::B> + ?Sized),
    ) -> Result<Alignment<S::Score>, AlignError> {
        self.one::<output::Traced>(&a, &b)
    }

    /// The score of `a` with each target, in order.
    pub fn score_many(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        targets: &[impl Sites<S::B>],
    ) -> Result<Vec<S::Score>, AlignError> {
        self.score_pairs(Pairs::between(&[a], targets), no_progress)?
            .map(|pair| Ok(pair?.2))
            .collect()
    }

    /// The alignment of `a` with each target, in order.
    pub fn align_many(
        &self,
        a: &(impl Sites<S::A> + ?Sized),
        targets: &[impl Sites<S::B>],
    ) -> Result<Vec<Alignment<S::Score>>, AlignError> {
        self.align_pairs(Pairs::between(&[a], targets), no_progress)?
            .map(|pair| Ok(pair?.2))
            .collect()
    }

    /// The two indices and the score of each of `pairs`, in order, computed as they are asked for.
    ///
    /// `progress` hears how many pairs are done, after each batch; see [`no_progress`]. With
    /// letters on both sides every check is made at once, so the only later error is `Cancelled`.
    ///
    /// ```
    /// use seqalign_core::{Aligner, Alphabet, GapCost, Matrix, Mode, Pairs, no_progress};
    ///
    /// let dna = Alphabet::dna();
    /// let reads = [dna.encode("GATTACA")?, dna.encode("GATCACA")?, dna.encode("GACA")?];
    /// let edits = Aligner::new(Matrix::match_mismatch(&dna, 0, -1), GapCost::linear(1)?, Mode::Global);
    /// let mut table = Vec::new();
    /// for pair in edits.score_pairs(Pairs::within(&reads), no_progress)? {
    ///     let (a, b, score) = pair?;
    ///     table.push(format!("{a} {b} {}", -score));
    /// }
    /// assert_eq!(table, ["0 1 1", "0 2 3", "1 2 3"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn score_pairs<'a, A: Sites<S::A>, B: Sites<S::B>>(
        &'a self,
        pairs: Pairs<'a, A, B>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<impl Iterator<Item = Paired<S::Score>>, AlignError> {
        Stream::<S, output::ScoreOnly, _>::new(self, pairs, progress)
    }

    /// As [`score_pairs`](Self::score_pairs), with alignments.
    pub fn align_pairs<'a, A: Sites<S::A>, B: Sites<S::B>>(
        &'a self,
        pairs: Pairs<'a, A, B>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<impl Iterator<Item = Paired<Alignment<S::Score>>>, AlignError> {
        Stream::<S, output::Traced, _>::new(self, pairs, progress)
    }

    fn one<O: Output<S::Score>>(
        &self,
        a: &impl Sites<S::A>,
        b: &impl Sites<S::B>,
    ) -> Result<O::Value, AlignError> {
        check_alphabet(self.scoring.alphabet(), a)?;
        check_alphabet(self.scoring.alphabet(), b)?;
        self.solve_pair::<O>(a.sites(), b.sites())
    }
}

/// An item of a stream of pairs: the index of the first sequence, that of the second, the result.
pub type Paired<T> = Result<(usize, usize, T), AlignError>;
