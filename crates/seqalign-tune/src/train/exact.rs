//! The exact best point of a line or a plane.
//!
//! Mapping a pair is the cost, and most of it goes on regions far from the best point. So pairs are
//! mapped in rounds. After each, the domain loses the parts that could not beat the best point
//! known, even if all remaining pairs were recovered whole there.

use seqalign_core::{Decimal, Progress};

use super::map::{Map, WHOLE, share};
use super::narrow::narrow;
use super::peak::peak;
use crate::error::Result;
use crate::geometry::Slice;
use crate::{Objective, ReferencePair, References};

/// There are about so many rounds, of at least as many pairs as `LEAST_ROUND`.
const ROUNDS: usize = 25;
const LEAST_ROUND: usize = 6;

/// Values, and each pair's accuracy when it is aligned with them.
#[derive(Clone)]
pub(super) struct Measured {
    pub(super) values: Vec<Decimal>,
    pub(super) accuracies: Vec<f64>,
}

impl Measured {
    pub(super) fn at(
        values: Vec<Decimal>,
        objective: &Objective,
        references: &References,
        progress: &mut Progress,
    ) -> Result<Self> {
        // Beside mapping this work counts for nothing, but it can be cancelled.
        let aligner = objective.integer_aligner(&values)?;
        let accuracies = references.accuracies(&aligner, progress.part(0.0).callback())?;
        Ok(Self { values, accuracies })
    }

    pub(super) fn total(&self) -> u64 {
        self.accuracies.iter().copied().map(share).sum()
    }
}

/// The best point inside a region of the slice, unless `rival` is better than all of them.
pub(super) fn best(
    objective: &Objective,
    references: &References,
    slice: &Slice,
    mut rival: Measured,
    mut progress: Progress,
) -> Result<Measured> {
    let pairs = references.pairs();
    let measure = |steps: &[Decimal], progress: &mut Progress| {
        Measured::at(slice.values_after(steps), objective, references, progress)
    };
    let (mut domain, mut maps) = (slice.domain.clone(), Vec::<Map>::new());
    let mut waiting = in_order(pairs, &rival);
    let (mut work_left, mut narrowings) = (pairs.iter().map(work).sum::<usize>(), 0_usize);
    for round in waiting.chunks_mut(pairs.len().div_ceil(ROUNDS).max(LEAST_ROUND)) {
        let unmapped = (pairs.len() - maps.len()) as u64 * WHOLE;
        if rival.total() > unmapped {
            narrowings += 1;
            // The best point of the pairs so far is usually near that of them all.
            if [1, 4].contains(&narrowings)
                && let Some(steps) = peak(slice, &domain, &maps, 0, &mut progress)?
            {
                rival =
                    std::cmp::max_by_key(rival, measure(&steps, &mut progress)?, Measured::total);
            }
            let Some(narrowed) = narrow(&domain, &maps, rival.total() - unmapped)? else {
                return Ok(rival);
            };
            domain = narrowed;
            maps.iter_mut().for_each(|map| map.trim_to(&domain));
        }
        // The longest start first, so that the threads end together.
        round.sort_by_key(|pair| std::cmp::Reverse(pair.cells()));
        let round_work = round.iter().copied().map(work).sum::<usize>();
        let mut stage = progress.part(round_work as f64 / work_left as f64);
        maps.extend(Map::of_each(slice, &domain, round, stage.callback())?);
        work_left -= round_work;
    }
    peak(slice, &domain, &maps, rival.total(), &mut progress)?
        .map_or(Ok(rival), |steps| measure(&steps, &mut progress))
}

/// A pair has about as many regions as letters.
fn work(pair: &ReferencePair) -> usize {
    pair.cells() * pair.cells().isqrt() / 1000 + 1
}

/// First the pairs that, for their work, take the most from the bound on the others' accuracy.
fn in_order<'a>(pairs: &'a [ReferencePair], rival: &Measured) -> Vec<&'a ReferencePair> {
    let worth = |index: &usize| (1.05 - rival.accuracies[*index]) / work(&pairs[*index]) as f64;
    let mut order: Vec<_> = (0..pairs.len()).collect();
    order.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    order.into_iter().map(|index| &pairs[index]).collect()
}
