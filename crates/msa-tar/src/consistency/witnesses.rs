//! The posteriors of every sequence with a few witnesses.

use std::borrow::Cow;
use std::collections::HashMap;

use ppv::{GapClass, PairHmm, SparsePosterior};
use rayon::prelude::*;
use seqalign_core::{Matrix, Progress, Sequence, SimdLevel};

use super::support::Lists;
use crate::family::Family;
use crate::fitted::Fitted;
use crate::{MAX_ACCURATE_CELLS, MAX_ACCURATE_LETTERS, MsaError, MsaScoring};

/// More would add time, and next to no accuracy.
const MOST: usize = 16;
/// At the limits of size there are only so many.
const FEWEST: usize = 4;
/// The least posterior that is kept.
const CUTOFF: f64 = 0.03;
/// Sequences whose posteriors are computed together.
const BATCH: usize = 256;

/// The members that all others are compared with, each with its share of the vote.
pub(super) struct Witnesses(Vec<(usize, f32)>);

/// How many witnesses a family can afford.
pub(crate) fn count(family: &Family) -> Result<usize, MsaError> {
    let (letters, longest) = (family.letters(), family.longest());
    let load = f64::max(
        letters as f64 / MAX_ACCURATE_LETTERS as f64,
        letters as f64 * longest as f64 / MAX_ACCURATE_CELLS as f64,
    );
    if load > 1.0 {
        return Err(MsaError::TooLargeForAccurate { letters, longest });
    }
    Ok(((FEWEST as f64 / load) as usize).min(MOST))
}

/// The fitted model, with its gaps as much rarer and shorter as `scoring` makes them dearer.
pub(super) fn pair_hmm(scoring: &MsaScoring, level: SimdLevel) -> Result<PairHmm, MsaError> {
    let alphabet = scoring.matrix().alphabet();
    let (Fitted { hmm, open, extend, .. }, costs) = (Fitted::of(alphabet), scoring.gap_nats());
    let class = |class: GapClass| GapClass {
        open: (class.open * (open - costs.0).exp()).clamp(1e-6, 0.2),
        extend: (class.extend * (extend - costs.1).min(0.0).exp()).max(1e-6),
    };
    let log_odds = Matrix::from_fn(alphabet, |a, b| {
        (scoring.nats(a, b) * hmm.scale + hmm.shift).clamp(-20.0, 20.0)
    });
    let model = PairHmm::new(&log_odds, class(hmm.short), class(hmm.long))?;
    Ok(model.with_end_gaps(hmm.ends)?.with_cutoff(CUTOFF)?.with_simd_level(level))
}

impl Witnesses {
    /// At most `count` of some weighted members, evenly spaced by weight.
    pub(super) fn choose(members: &[(usize, f32)], count: usize) -> Self {
        let total: f64 = members.iter().map(|&(_, weight)| f64::from(weight)).sum();
        let shares = members.iter().map(|&(member, weight)| (member, f64::from(weight) / total));
        if members.len() <= count {
            return Self(shares.map(|(member, share)| (member, share as f32)).collect());
        }
        let mut passed = 0.5;
        let chosen = shares.filter_map(|(member, share)| {
            passed = passed % 1.0 + share * count as f64;
            (passed >= 1.0).then(|| (member, passed.floor() as f32 / count as f32))
        });
        Self(chosen.collect())
    }

    /// For each letter of each witness in turn, the root of that witness's share.
    pub(super) fn scales(&self, sequences: &[&Sequence]) -> Vec<f32> {
        let scales = |&(witness, share): &(usize, f32)| {
            std::iter::repeat_n(share.sqrt(), sequences[witness].len())
        };
        self.0.iter().flat_map(scales).collect()
    }

    /// For each letter of each sequence, the chance that it is paired with each witness's letter.
    ///
    /// Each is scaled by the root of the witness's share, so that a product has the share itself.
    pub(super) fn supports(
        &self,
        hmm: &PairHmm,
        sequences: &[&Sequence],
        mut progress: Progress,
    ) -> Result<Vec<Lists>, MsaError> {
        let mut supports = Vec::with_capacity(sequences.len());
        for first in (0..sequences.len()).step_by(BATCH) {
            let batch = first..sequences.len().min(first + BATCH);
            let is_mirrored = |member, witness| {
                batch.contains(&witness)
                    && member <= witness
                    && self.0.iter().any(|&(other, _)| other == member)
            };
            let pairs = batch
                .clone()
                .flat_map(|member| self.0.iter().map(move |&(witness, _)| (member, witness)));
            let pairs: Vec<_> =
                pairs.filter(|&(member, witness)| !is_mirrored(member, witness)).collect();
            let mut stage = progress.part(batch.len() as f64 / (sequences.len() - first) as f64);
            let found = hmm.posteriors(sequences, &pairs, stage.callback())?;
            let found: HashMap<_, _> = pairs.into_iter().zip(found).collect();
            supports.par_extend(
                batch.into_par_iter().map(|member| self.support(member, sequences, &found)),
            );
        }
        Ok(supports)
    }

    fn support(
        &self,
        member: usize,
        sequences: &[&Sequence],
        found: &HashMap<(usize, usize), SparsePosterior>,
    ) -> Lists {
        let posterior = |&(witness, _): &(usize, f32)| match found.get(&(member, witness)) {
            Some(posterior) => Some(Cow::Borrowed(posterior)),
            None => found.get(&(witness, member)).map(|mirrored| Cow::Owned(mirrored.transpose())),
        };
        let (posteriors, mut lists): (Vec<_>, _) =
            (self.0.iter().map(posterior).collect(), Lists::new());
        for position in 0..sequences[member].len() {
            let mut first = 0;
            for (&(witness, share), posterior) in self.0.iter().zip(&posteriors) {
                let scale = share.sqrt();
                match posterior {
                    Some(posterior) => lists.extend(
                        posterior
                            .row(position)
                            .iter()
                            .map(|entry| (first + entry.column, scale * entry.probability)),
                    ),
                    // The member is this witness.
                    None => lists.extend([(first + position as u32, scale)]),
                }
                first += sequences[witness].len() as u32;
            }
            lists.end_list();
        }
        lists
    }
}
