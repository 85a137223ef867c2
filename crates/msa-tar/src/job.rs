//! The stages of one call: guide tree, evidence, merges, rows.

use std::ops::RangeInclusive;

use seqalign_core::{MultipleAlignment, Progress};

use crate::block::{Block, Evidence, Floating};
use crate::consistency::{Consistency, witness_count};
use crate::family::{Family, Placed};
use crate::guide::{Guide, Plan};
use crate::profile::Profiles;
use crate::{Msa, MsaAligner, MsaError, MsaMode, MsaScoring, progressive};

/// Where the automatic mode is the accurate one. That takes a few seconds at most. With fewer
/// sequences there is next to no witness, and the posteriors only blur ties that letters would settle.
const AUTO_SEQUENCES: RangeInclusive<usize> = 4..=500;
const AUTO_CELLS: u64 = 200_000_000;
const POLISH_ROUNDS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    Align,
    Polish,
}

pub(crate) struct Job<'a> {
    pub(crate) aligner: &'a MsaAligner,
    pub(crate) task: Task,
    /// The alignments that the family's first members come from.
    pub(crate) aligned: &'a [&'a MultipleAlignment],
    pub(crate) family: &'a Family<'a>,
}

impl Job<'_> {
    pub(crate) fn run(&self, mut progress: Progress) -> Result<Msa, MsaError> {
        let (family, scoring, mode) = (self.family, self.scoring()?, self.mode()?);
        let tree_share = if mode == MsaMode::Fast { 0.4 } else { 0.05 };
        let guide_tree = self.aligner.guide.build(
            family,
            self.aligner.level.into(),
            progress.part(tree_share),
        )?;
        let guide = Guide::new(&guide_tree, family)?;
        let profiles = Profiles::new(family, guide.weights(), &scoring, self.aligner.level);

        let (rows, width, floats, confidence) = if mode == MsaMode::Fast {
            let (rows, columns, floats) =
                self.block(&guide, &profiles, progress.part(1.0))?.finish();
            (rows, columns.len(), floats, None)
        } else {
            let evidence = Consistency::new(
                family,
                profiles,
                &guide.order(),
                (&scoring, self.aligner.level),
                progress.part(0.6),
            )?;
            let (rows, columns, floats) =
                self.block(&guide, &evidence, progress.part(1.0))?.finish();
            let confidence = evidence.confidence(&rows, &columns);
            (rows, columns.len(), floats, Some(confidence))
        };
        progress.report(1, 1)?;
        let alignment = family.alignment(rows, width)?;
        Ok(Msa { alignment, guide_tree, mode, confidence, floats, reversed: Vec::new() })
    }

    fn scoring(&self) -> Result<MsaScoring, MsaError> {
        let found = &self.family.alphabet;
        match &self.aligner.scoring {
            None => MsaScoring::standard(found),
            Some(scoring) if scoring.matrix().alphabet() == found => Ok(scoring.clone()),
            Some(scoring) => Err(MsaError::WrongAlphabet {
                name: self.family.members[0].name.clone(),
                expected: scoring.matrix().alphabet().clone(),
                found: found.clone(),
            }),
        }
    }

    fn mode(&self) -> Result<MsaMode, MsaError> {
        let cells = self.family.letters() as u64 * self.family.longest() as u64;
        match self.aligner.mode {
            MsaMode::Auto if AUTO_SEQUENCES.contains(&self.family.len()) && cells <= AUTO_CELLS => {
                Ok(MsaMode::Accurate)
            }
            MsaMode::Auto | MsaMode::Fast => Ok(MsaMode::Fast),
            MsaMode::Accurate => witness_count(self.family).map(|_| MsaMode::Accurate),
        }
    }

    fn block<E: Evidence>(
        &self,
        guide: &Guide,
        evidence: &E,
        mut progress: Progress,
    ) -> Result<Block<E::Column>, MsaError> {
        let fixed = self.aligned.iter().map(|alignment| alignment.rows().len()).sum();
        let plan = match self.aligned {
            [_, _] => Plan { parts: 2, merges: vec![[0, 1]] },
            _ => guide.plan(fixed),
        };
        let floating =
            self.aligner.tar.map(|tar| Floating { tar, fixed, members: self.family.len() });
        let merge = |a: Block<_>, b| {
            let merged = a.merge(b, evidence, floating)?;
            self.family.check_width(merged.columns.len()).map(|()| merged)
        };
        let start = |part| Block::new(self.rows_of(part, fixed), evidence);
        let mut block = progressive::run(&plan, start, merge, &mut progress)?;

        if let Some(tar) = self.aligner.tar.filter(|_| self.task == Task::Polish) {
            for round in 0..POLISH_ROUNDS {
                progress.report(round, POLISH_ROUNDS)?;
                if !block.polish(tar, evidence) {
                    break;
                }
            }
        }
        Ok(block)
    }

    /// The parts are the given alignments, which have `fixed` rows in all, and then the records.
    fn rows_of(&self, part: usize, fixed: usize) -> Vec<Placed> {
        if let Some(alignment) = self.aligned.get(part) {
            let first = self.aligned[..part].iter().map(|earlier| earlier.rows().len()).sum();
            return Placed::rows_of(alignment, first);
        }
        let member = fixed + part - self.aligned.len();
        vec![Placed {
            member,
            columns: (0..self.family.members[member].sequence.len() as u32).collect(),
        }]
    }
}
