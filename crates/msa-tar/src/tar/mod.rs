//! Traceback and realignment of gaps (TAR), after Lawren Smithline.

mod float;
mod search;
mod track;

use seqalign_core::MultipleAlignment;

pub(crate) use self::float::Sides;
use crate::MsaError;
use crate::family::{Family, Placed};

/// One letter of an alignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Residue {
    /// Its row.
    pub row: usize,
    /// Its place among the letters of that row, from 0. A `?` counts as a letter.
    pub position: usize,
}

/// A score that gaps can be floated under: a sum over the pairs of letters that share a column.
///
/// See [`Tar::float`] for an example.
pub trait MergeScore {
    /// Whatever must be known of some letters in one column. The default has no letters.
    type Column: Default;

    /// Puts a letter into a column.
    fn add(&self, column: &mut Self::Column, letter: Residue);

    /// Takes out a letter that was put in.
    fn remove(&self, column: &mut Self::Column, letter: Residue);

    /// The score of some letters with any column: the sum over the pairs of one letter from each.
    fn scorer(&self, letters: &Self::Column) -> impl Fn(&Self::Column) -> f32;

    /// What a pair of rows pays wherever a gap starts, or ends, in one and not in the other.
    ///
    /// It is multiplied by the weights of both. A row's own start and end count as such edges.
    fn edge_cost(&self) -> f32 {
        0.0
    }

    /// The weight of a row's edges.
    fn weight(&self, _row: usize) -> f32 {
        1.0
    }
}

/// How gaps float.
///
/// A gap floats when the letters at one of its edges cross over to the other. Once two alignments
/// are merged, each gap of either tries the places in its range. The rows of that side which share
/// the gap move together, to the place with the highest objective:
///
/// ```text
/// their score with the other side + trade * their score with the rest of their own side
/// ```
///
/// A gap moves only if that rises. So a tie within its own side is settled by the other, and so is
/// the place of letters that match their own side at neither edge.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Unchecked")
)]
pub struct Tar {
    reach: usize,
    trade: f32,
}

/// What floating did.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Floats {
    /// How many gaps moved. One that several rows share counts once.
    pub moves: usize,
    /// How much those moves raised their objectives, in all.
    pub gain: f64,
}

impl std::ops::AddAssign for Floats {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.gain += other.gain;
    }
}

impl Tar {
    /// A gap may float by `reach` columns either way at each merge. `trade` is what a loss within
    /// the smaller alignment that placed the gap counts for, against a gain in the larger one that
    /// the merge makes: at 1 every pair counts alike, and at 0 only the newcomers count.
    pub fn new(reach: usize, trade: f32) -> Result<Self, MsaError> {
        if trade.is_finite() && trade >= 0.0 {
            Ok(Self { reach, trade })
        } else {
            Err(MsaError::Trade)
        }
    }

    /// How many columns a gap may float by.
    pub fn reach(&self) -> usize {
        self.reach
    }

    /// The weight of a gap's own side.
    pub fn trade(&self) -> f32 {
        self.trade
    }

    pub(crate) fn among_equals(self) -> Self {
        Self { trade: 1.0, ..self }
    }

    /// Floats each gap once, in a merge of the rows before `split` with the others.
    ///
    /// Columns without a letter are dropped.
    ///
    /// ```
    /// use msa_tar::{MergeScore, Residue, Tar};
    /// use seqalign_core::{Alphabet, MultipleAlignment, Record};
    ///
    /// /// One point for each pair of equal letters.
    /// struct Matches(Vec<Record>);
    ///
    /// impl MergeScore for Matches {
    ///     type Column = [f32; 4];
    ///
    ///     fn add(&self, column: &mut [f32; 4], letter: Residue) {
    ///         column[self.0[letter.row].sequence.letters()[letter.position].index()] += 1.0;
    ///     }
    ///
    ///     fn remove(&self, column: &mut [f32; 4], letter: Residue) {
    ///         column[self.0[letter.row].sequence.letters()[letter.position].index()] -= 1.0;
    ///     }
    ///
    ///     fn scorer(&self, letters: &[f32; 4]) -> impl Fn(&[f32; 4]) -> f32 {
    ///         move |column| letters.iter().zip(column).map(|(x, y)| x * y).sum()
    ///     }
    /// }
    ///
    /// let rows = [("X", "CCGAGATCGCGATCGA"), ("Y", "CCGA------GATCGA"), ("Z", "CCGTGATCGCTTCCGA")];
    /// let merged = MultipleAlignment::new(&Alphabet::dna(), rows)?;
    /// let (floated, floats) = Tar::default().float(&merged, 2, &Matches(merged.records()))?;
    /// assert_eq!(floated.rows()[1].as_str(), "CCGAGAT------CGA");
    /// assert_eq!((floats.moves, floats.gain), (1, 3.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn float(
        &self,
        alignment: &MultipleAlignment,
        split: usize,
        score: &impl MergeScore,
    ) -> Result<(MultipleAlignment, Floats), MsaError> {
        let family = Family::new(&[alignment], &[])?;
        let mut rows = Placed::rows_of(alignment, 0);
        if split > rows.len() {
            return Err(MsaError::Split { split, rows: rows.len() });
        }
        let width = alignment.columns();
        let mut columns = [&rows[..split], &rows[split..]].map(|side| tally(side, width, score));
        let floats =
            self.sweep(Sides { rows: &mut rows, split, fixed: 0, columns: &mut columns }, score);
        let width = Placed::close_up(&mut rows, width).iter().filter(|&&kept| kept).count();
        Ok((family.alignment(rows, width)?, floats))
    }
}

impl Default for Tar {
    /// A reach of 24 columns, and a trade of 1.
    fn default() -> Self {
        Self { reach: 24, trade: 1.0 }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    reach: usize,
    trade: f32,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for Tar {
    type Error = MsaError;

    fn try_from(Unchecked { reach, trade }: Unchecked) -> Result<Self, MsaError> {
        Self::new(reach, trade)
    }
}

/// The columns that some rows make.
pub(crate) fn tally<M: MergeScore>(rows: &[Placed], width: usize, score: &M) -> Vec<M::Column> {
    let mut columns: Vec<_> = std::iter::repeat_with(M::Column::default).take(width).collect();
    for row in rows {
        for (position, &column) in row.columns.iter().enumerate() {
            score.add(&mut columns[column as usize], Residue { row: row.member, position });
        }
    }
    columns
}
