//! The settings of a multiple alignment, and the calls that make one.

use std::fmt;
use std::ops::ControlFlow;

use phylo::Tree;
use seqalign_core::{MultipleAlignment, Progress, Record, SimdLevel};

use crate::family::Family;
use crate::job::{Job, Task};
use crate::{Floats, GuideTree, MsaError, MsaScoring, OtherStrand, Tar, strands};

/// The total that a progress callback is told of.
const STEPS: u64 = 1000;

/// What merges go by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum MsaMode {
    /// `Accurate` for up to 500 sequences, if all letters times those of the longest are at most
    /// 2 × 10⁸; else `Fast`.
    #[default]
    Auto,
    /// Profiles alone.
    Fast,
    /// Consistency of posterior probabilities too. It takes 10 to 20 times as long, and gives a
    /// confidence for each column.
    Accurate,
}

impl fmt::Display for MsaMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Fast => "fast",
            Self::Accurate => "accurate",
        })
    }
}

/// Aligns proteins, DNA or RNA.
///
/// Rows keep their headers, their letters' case and their order, and no column is all gaps. The
/// result is the same for any number of threads and any instruction set. Every call tells
/// `progress` how many thousandths of the work are done, and can be cancelled by it.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[must_use]
pub struct MsaAligner {
    pub(crate) mode: MsaMode,
    pub(crate) tar: Option<Tar>,
    pub(crate) guide: GuideTree,
    pub(crate) scoring: Option<MsaScoring>,
    other_strand: OtherStrand,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) level: SimdLevel,
}

/// An alignment, and how it came about.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Msa {
    /// The rows.
    pub alignment: MultipleAlignment,
    /// The tree that was followed. Given back as [`GuideTree::Given`], it leads to the same rows.
    pub guide_tree: Tree,
    /// The mode that ran: never `Auto`.
    pub mode: MsaMode,
    /// In the accurate mode, a number from 0 to 1 for each column: the chance that a third
    /// sequence which pairs one of its letters pairs another with the same. A lone letter has 0.
    pub confidence: Option<Vec<f32>>,
    /// What floating the gaps did.
    pub floats: Floats,
    /// The rows that hold a record's reverse complement, under [`OtherStrand::Reverse`].
    pub reversed: Vec<usize>,
}

impl Default for MsaAligner {
    fn default() -> Self {
        Self {
            mode: MsaMode::default(),
            tar: Some(Tar::default()),
            guide: GuideTree::default(),
            scoring: None,
            other_strand: OtherStrand::default(),
            level: SimdLevel::best(),
        }
    }
}

impl MsaAligner {
    /// What merges go by.
    pub fn with_mode(self, mode: MsaMode) -> Self {
        Self { mode, ..self }
    }

    /// How gaps float, or `None` to leave each where it was put. It is on by default.
    pub fn with_tar(self, tar: impl Into<Option<Tar>>) -> Self {
        Self { tar: tar.into(), ..self }
    }

    /// The order of the merges, which also gives the sequences their weights.
    pub fn with_guide(self, guide: GuideTree) -> Self {
        Self { guide, ..self }
    }

    /// Other scores than [`MsaScoring::standard`] in the sequences' alphabet.
    pub fn with_scoring(self, scoring: impl Into<Option<MsaScoring>>) -> Self {
        Self { scoring: scoring.into(), ..self }
    }

    /// What to do with records that are on the other strand. By default they are refused.
    pub fn with_other_strand(self, other_strand: OtherStrand) -> Self {
        Self { other_strand, ..self }
    }

    /// Runs on a given instruction set, to test or time it.
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// Aligns records of one alphabet, which must have different names.
    pub fn align(
        &self,
        records: &[Record],
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Msa, MsaError> {
        self.run(Task::Align, &[], records, progress)
    }

    /// Adds records below an alignment, whose rows only gain columns of gaps.
    pub fn add(
        &self,
        alignment: &MultipleAlignment,
        records: &[Record],
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Msa, MsaError> {
        self.run(Task::Align, &[alignment], records, progress)
    }

    /// Aligns two alignments with each other. The rows of each only gain columns of gaps.
    pub fn merge(
        &self,
        a: &MultipleAlignment,
        b: &MultipleAlignment,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Msa, MsaError> {
        self.run(Task::Align, &[a, b], &[], progress)
    }

    /// Floats the gaps of an alignment made elsewhere, until none moves or for ten rounds.
    ///
    /// There are no sides here, so all rows count alike, whatever the [trade](Tar::trade).
    ///
    /// ```
    /// use msa_tar::{MsaAligner, MsaMode};
    /// use seqalign_core::{Alphabet, MultipleAlignment, no_progress};
    ///
    /// let rows = [("X", "CCGAGATCGCGATCGA"), ("Y", "CCGA------GATCGA"), ("Z", "CCGTGATCGCTTCCGA")];
    /// let rough = MultipleAlignment::new(&Alphabet::dna(), rows)?;
    /// let aligner = MsaAligner::default().with_mode(MsaMode::Fast);
    /// let polished = aligner.polish(&rough, no_progress)?;
    /// assert_eq!(polished.alignment.rows()[1].as_str(), "CCGAGAT------CGA");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn polish(
        &self,
        alignment: &MultipleAlignment,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Msa, MsaError> {
        self.run(Task::Polish, &[alignment], &[], progress)
    }

    /// The tree that [`align`](Self::align) would follow.
    pub fn guide_tree(
        &self,
        records: &[Record],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Tree, MsaError> {
        let mut family = Family::new(&[], records)?;
        self.orient(&mut family, records.len())?;
        self.guide.build(&family, self.level.into(), Progress::new(STEPS, &mut progress))
    }

    fn run(
        &self,
        task: Task,
        aligned: &[&MultipleAlignment],
        records: &[Record],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Msa, MsaError> {
        let mut family = Family::new(aligned, records)?;
        let reversed = self.orient(&mut family, records.len())?;
        let job = Job { aligner: self, task, aligned, family: &family };
        Ok(Msa { reversed, ..job.run(Progress::new(STEPS, &mut progress))? })
    }

    /// Returns the members that it reversed, which are among the last `loose`.
    fn orient(&self, family: &mut Family, loose: usize) -> Result<Vec<usize>, MsaError> {
        if self.other_strand == OtherStrand::Keep || loose == 0 {
            return Ok(Vec::new());
        }
        let sequences: Vec<_> = family.members.iter().map(|member| &*member.sequence).collect();
        let strays = strands::strays(&sequences, family.len() - loose)?;
        if let (Some(&first), OtherStrand::Refuse) = (strays.first(), self.other_strand) {
            let first = family.members[first].name.clone();
            return Err(MsaError::OtherStrand { first, count: strays.len() });
        }
        strays.iter().for_each(|&member| family.members[member].reverse());
        Ok(strays)
    }
}
