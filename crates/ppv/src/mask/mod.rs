//! Cells that the repeat array leaves out.

mod complexity;
mod stencil;
mod words;

use std::ops::Range;

use seqalign_core::Sequence;
pub(crate) use stencil::{Cover, Stencil, on_strand};
pub(crate) use words::near_words;

/// Cells that are set to the equilibrium, and cost next to no work. The parts add up.
///
/// A masked cell acts as the border does: nothing passes through it.
///
/// ```
/// use ppv::Mask;
///
/// let mask = Mask::new().outside_band(200).low_complexity().rectangle(0..50, 0..50);
/// assert_ne!(mask, Mask::new());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mask {
    band: Option<usize>,
    rectangles: Vec<(Range<usize>, Range<usize>)>,
    windows: Vec<(Range<usize>, Range<usize>)>,
    low_complexity: bool,
    lower_case: bool,
    words: Option<WordLength>,
}

/// How long a shared word must be to open the cells around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum WordLength {
    /// Long enough to be rare by chance: from 12 bases or 5 amino acids, rising with the lengths.
    Automatic,
    /// This many letters: up to 32 bases or 12 amino acids.
    Letters(usize),
}

impl Mask {
    /// No cell is masked.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the diagonals between the two corners', and `margin` more on each side.
    #[must_use]
    pub fn outside_band(self, margin: usize) -> Self {
        Self { band: Some(margin), ..self }
    }

    /// Masks these positions of the first sequence against those of the second.
    #[must_use]
    pub fn rectangle(mut self, a: Range<usize>, b: Range<usize>) -> Self {
        self.rectangles.push((a, b));
        self
    }

    /// Keeps only this rectangle, and any others given in the same way.
    #[must_use]
    pub fn outside_rectangle(mut self, a: Range<usize>, b: Range<usize>) -> Self {
        self.windows.push((a, b));
        self
    }

    /// Masks the rows and columns of stretches that repeat a few letters or short words.
    #[must_use]
    pub fn low_complexity(self) -> Self {
        Self { low_complexity: true, ..self }
    }

    /// Masks the rows and columns of soft-masked letters: those in lower case.
    #[must_use]
    pub fn lower_case(self) -> Self {
        Self { lower_case: true, ..self }
    }

    /// Keeps only the cells near a word that both sequences have.
    ///
    /// This is a heuristic for long input: a relation without such a word is lost.
    #[must_use]
    pub fn away_from_words(self, length: WordLength) -> Self {
        Self { words: Some(length), ..self }
    }

    /// Whether each letter is masked against all others.
    fn letters(&self, sequence: &Sequence) -> Vec<bool> {
        let mut is_masked = if self.low_complexity {
            complexity::low_complexity(sequence)
        } else {
            vec![false; sequence.len()]
        };
        for (is_masked, symbol) in is_masked.iter_mut().zip(sequence.as_str().bytes()) {
            *is_masked |= self.lower_case && symbol.is_ascii_lowercase();
        }
        is_masked
    }
}

/// The values of column less row that a band keeps.
pub(crate) fn band_diagonals(rows: usize, columns: usize, margin: usize) -> Range<i64> {
    let (corner, margin) = (columns as i64 - rows as i64, margin.min(rows + columns) as i64);
    corner.min(0) - margin..corner.max(0) + margin + 1
}
