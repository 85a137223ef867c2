//! The pairs that parameters are learned from.

mod pair;

use std::ops::ControlFlow;
use std::sync::Arc;

use pair::Member;
pub use pair::ReferencePair;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use seqalign_core::triangle::{pair_at, pair_count};
use seqalign_core::{
    Aligner, Alphabet, DEFAULT_SEED, Letter, MultipleAlignment, Progress, Scoring,
};

use crate::error::{MAX_PAIRS, Result, TuneError, check_alphabet};

/// Progress is reported after about so many cells.
const CELLS_PER_REPORT: usize = 1 << 30;

/// One or more pairs of rows from trusted alignments, each of which is a family.
///
/// If an alignment has upper-case letters, only those are core. Otherwise all are. A pair of rows
/// that shares no core column has no accuracy, and is left out.
#[derive(Debug, Clone)]
pub struct References {
    pairs: Vec<ReferencePair>,
}

/// Which pairs of rows to take. Samples are uniform, and keep the order of the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[must_use]
pub struct Sampling {
    per_family: Option<usize>,
    total: Option<usize>,
    seed: u64,
}

/// Every pair.
impl Default for Sampling {
    fn default() -> Self {
        Self { per_family: None, total: None, seed: DEFAULT_SEED }
    }
}

impl Sampling {
    /// At most so many pairs from a family, so that large ones do not outweigh the others.
    pub fn with_per_family(self, pairs: usize) -> Self {
        Self { per_family: Some(pairs), ..self }
    }

    /// At most so many pairs in all.
    pub fn with_total(self, pairs: usize) -> Self {
        Self { total: Some(pairs), ..self }
    }

    /// Another seed than 1.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl References {
    /// Every pair of rows of each alignment.
    pub fn new(families: &[MultipleAlignment]) -> Result<Self> {
        Self::sampled(families, Sampling::default())
    }

    /// A sample of them. Time and memory go by the rows and the sample, not by all pairs.
    pub fn sampled(families: &[MultipleAlignment], sampling: Sampling) -> Result<Self> {
        let mut random = ChaCha8Rng::seed_from_u64(sampling.seed);
        let members = |(index, family): (usize, &MultipleAlignment)| {
            check_alphabet(families[0].alphabet(), family.alphabet())?;
            core_members(index, family)
        };
        let members: Vec<_> = families.iter().enumerate().map(members).collect::<Result<_>>()?;
        let count = |rows: &Vec<_>| pair_count(rows.len()) as usize;
        let offered: Vec<_> = members
            .iter()
            .map(|rows| count(rows).min(sampling.per_family.unwrap_or(usize::MAX)))
            .collect();
        let all: usize = offered.iter().sum();
        let total = all.min(sampling.total.unwrap_or(usize::MAX));
        if total > MAX_PAIRS {
            return Err(TuneError::TooManyPairs(total as u64));
        }

        let (slots, mut end, mut pairs) = (choose(&mut random, all, total), 0, Vec::new());
        for (family, (rows, offered)) in members.iter().zip(offered).enumerate() {
            let before = |end| slots.partition_point(|&slot| slot < end);
            let taken = before(end + offered) - before(end);
            end += offered;
            let chosen = choose(&mut random, count(rows), taken);
            pairs.extend(chosen.into_iter().filter_map(|index| {
                let (a, b) = pair_at(rows.len(), index as u64)?;
                ReferencePair::new(family, [a, b].map(|row| rows[row].clone()))
            }));
        }
        Self::of(pairs)
    }

    fn of(pairs: Vec<ReferencePair>) -> Result<Self> {
        if pairs.is_empty() { Err(TuneError::NoPairs) } else { Ok(Self { pairs }) }
    }

    /// A uniform sample of at most so many of these pairs.
    pub fn sample(&self, pairs: usize, seed: u64) -> Result<Self> {
        let (mut random, all) = (ChaCha8Rng::seed_from_u64(seed), self.pairs.len());
        let chosen = choose(&mut random, all, pairs.min(all));
        Self::of(chosen.into_iter().map(|index| self.pairs[index].clone()).collect())
    }

    /// The pairs that pass a test.
    pub fn filter(&self, mut keep: impl FnMut(&ReferencePair) -> bool) -> Result<Self> {
        Self::of(self.pairs.iter().filter(|pair| keep(pair)).cloned().collect())
    }

    /// The pairs, family by family, in the order in which `align` takes them.
    pub fn pairs(&self) -> &[ReferencePair] {
        &self.pairs
    }

    /// The pairs of each family that has any.
    pub fn families(&self) -> impl Iterator<Item = &[ReferencePair]> {
        self.pairs.chunk_by(|a, b| a.family() == b.family())
    }

    /// The alphabet of the sequences.
    pub fn alphabet(&self) -> &Alphabet {
        self.pairs[0].sequences()[0].alphabet()
    }

    /// Refuses a pair of more than [`MAX_CELLS`](crate::MAX_CELLS), as all work on regions does.
    pub fn check_divisible(&self) -> Result<()> {
        self.pairs.iter().try_for_each(ReferencePair::check_divisible)
    }

    /// The mean over the pairs of the share of their core pairs that an aligner recovers.
    pub fn accuracy(
        &self,
        aligner: &Aligner<impl Scoring<A = Letter, B = Letter>>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<f64> {
        Ok(self.accuracies(aligner, progress)?.iter().sum::<f64>() / self.pairs.len() as f64)
    }

    /// That share for each pair.
    pub fn accuracies(
        &self,
        aligner: &Aligner<impl Scoring<A = Letter, B = Letter>>,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<f64>> {
        let largest = self.pairs.iter().map(ReferencePair::cells).max().unwrap_or(1);
        let at_once = (CELLS_PER_REPORT / largest).max(4 * rayon::current_num_threads());
        let mut accuracies = Vec::with_capacity(self.pairs.len());
        let mut progress = Progress::new(self.pairs.len() as u64, &mut progress);
        for pairs in self.pairs.chunks(at_once) {
            let accuracy = |pair: &ReferencePair| {
                let [a, b] = pair.sequences();
                Ok(pair.accuracy(&aligner.align(a, b)?))
            };
            accuracies.extend(pairs.par_iter().map(accuracy).collect::<Result<Vec<_>>>()?);
            progress.advance(pairs.len() as u64)?;
        }
        Ok(accuracies)
    }
}

fn core_members(index: usize, family: &MultipleAlignment) -> Result<Vec<Arc<Member>>> {
    let rows = family.rows();
    let has_upper_case =
        rows.iter().any(|row| row.as_str().bytes().any(|s| s.is_ascii_uppercase()));
    let members = rows.iter().map(|row| Member::new(index, row, family.alphabet(), has_upper_case));
    let members = members.collect::<Result<Vec<_>>>()?;
    Ok(members.into_iter().filter(Member::has_core).map(Arc::new).collect())
}

/// So many different numbers below `all`, in order.
fn choose(random: &mut ChaCha8Rng, all: usize, count: usize) -> Vec<usize> {
    let mut chosen = rand::seq::index::sample(random, all, count).into_vec();
    chosen.sort_unstable();
    chosen
}
