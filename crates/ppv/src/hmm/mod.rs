//! A pair HMM with two classes of affine gaps.

mod batch;
mod gaps;
mod recurrence;
mod rows;

use std::ops::ControlFlow;

use batch::{Batch, Pair};
pub use gaps::GapClass;
use gaps::Gaps;
use rayon::prelude::*;
use recurrence::Affine;
use seqalign_core::{Matrix, Progress, Sequence, SimdLevel};

use crate::error::{Result, check_pair, check_range, pick};
use crate::odds::Odds;
use crate::posterior::{self, SparsePosterior};
use crate::sweep::{Grid, MAX_LANES};

/// The largest table that is kept whole for every lane of a batch, at 64 bytes a cell.
const MOST_BATCH_CELLS: usize = 1 << 21;
/// How many batches each thread gets between two reports of progress.
const BATCHES_A_ROUND: usize = 32;

/// Posteriors of global alignment under affine gaps, for many pairs at once.
///
/// Between two pairs of letters there is at most one gap, of a short or a long class. A pair of
/// lengths n and m takes O(nm) time. No length or shape underflows.
///
/// ```
/// use mutation_models::Model;
/// use ppv::{GapClass, PairHmm};
/// use seqalign_core::{Alphabet, no_progress};
///
/// let log_odds = "LG".parse::<Model>()?.log_odds(1.0)?;
/// let (short, long) = (GapClass { open: 0.02, extend: 0.5 }, GapClass { open: 0.005, extend: 0.9 });
/// let hmm = PairHmm::new(&log_odds, short, long)?;
///
/// let family = ["MKWVTFISLLFLFSSAYS", "MKWVTFLLLLFSSAYS", "KWVTFISLLLLFSSAY"];
/// let family = family.map(|text| Alphabet::protein().encode(text).unwrap());
/// let found = hmm.posteriors(&family, &[(0, 1), (0, 2), (1, 2)], no_progress)?;
/// assert!(found[1].get(2, 1) > 0.95); // W with W
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct PairHmm {
    odds: Odds,
    gaps: Gaps,
    cutoff: f32,
    level: SimdLevel,
}

impl PairHmm {
    /// From scores in nats, which must lie between -20 and 20.
    pub fn new(log_odds: &Matrix<f64>, short: GapClass, long: GapClass) -> Result<Self> {
        let (odds, gaps) = (Odds::checked(log_odds)?, Gaps::new(short, long, None)?);
        Ok(Self { odds, gaps, cutoff: 0.01, level: SimdLevel::best() })
    }

    /// Adds a third class for the gaps before the first pair and after the last, such as fragments have.
    pub fn with_end_gaps(self, ends: GapClass) -> Result<Self> {
        let [short, long] = self.gaps.inner;
        Ok(Self { gaps: Gaps::new(short, long, Some(ends))?, ..self })
    }

    /// The least probability that is kept: 0.01 unless set.
    pub fn with_cutoff(self, cutoff: f64) -> Result<Self> {
        Ok(Self { cutoff: check_range("the cutoff", cutoff, 1e-6..=1.0)? as f32, ..self })
    }

    /// Runs on a given instruction set, to test or time it. Results do not depend on it.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// The posteriors of pairs of indices into `sequences`, in their order. Progress counts pairs.
    pub fn posteriors<A: AsRef<Sequence>>(
        &self,
        sequences: &[A],
        pairs: &[(usize, usize)],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<SparsePosterior>> {
        let pair = |&(a, b): &(usize, usize)| {
            let (a, b) = (pick(sequences, a)?, pick(sequences, b)?);
            check_pair(self.odds.alphabet(), a, b).map(|_| (a.letters(), b.letters()))
        };
        let pairs: Vec<Pair> = pairs.iter().map(pair).collect::<Result<_>>()?;

        let mut progress = Progress::new(pairs.len() as u64, &mut progress);
        let (groups, mut found) = (group(&pairs), vec![None; pairs.len()]);
        let threads = rayon::current_num_threads();
        let batches: Vec<_> =
            (0..threads).map(|_| std::sync::Mutex::new(Batch::default())).collect();
        for round in groups.chunks(BATCHES_A_ROUND * threads) {
            let run = |group: &Vec<usize>| {
                let members: Vec<_> = group.iter().map(|&index| pairs[index]).collect();
                let batch = &batches[rayon::current_thread_index().unwrap_or(0) % threads];
                let quick = match fits_a_batch(members[0]) {
                    true => batch.lock().expect("no sweep panics").run(self, &members),
                    false => vec![None],
                };
                let whole =
                    |(quick, pair): (Option<_>, _)| quick.map_or_else(|| self.alone(pair), Ok);
                quick.into_iter().zip(members).map(whole).collect::<Result<Vec<_>>>()
            };
            let results = round.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()?;
            for (&index, posterior) in round.iter().flatten().zip(results.into_iter().flatten()) {
                found[index] = Some(posterior);
            }
            progress.advance(round.iter().map(|group| group.len() as u64).sum())?;
        }
        Ok(found.into_iter().flatten().collect())
    }

    /// In tiles and wide numbers, for a pair that is too long or too lopsided for a batch.
    fn alone(&self, (a, b): Pair) -> Result<SparsePosterior> {
        if a.is_empty() || b.is_empty() {
            return Ok(SparsePosterior::empty(a.len(), b.len()));
        }
        let grid =
            Grid::new(Affine::new(self.gaps), &self.odds, (a, b), posterior::TILING, self.level);
        SparsePosterior::of_grid(&grid, self.cutoff, &mut Progress::default())
    }
}

fn fits_a_batch((a, b): Pair) -> bool {
    (1..=MOST_BATCH_CELLS).contains(&(a.len().saturating_mul(b.len())))
        && b.len() <= MOST_BATCH_CELLS / 256
}

/// Puts pairs of like shape together, since a batch takes as long as its most rows by its most columns.
fn group(pairs: &[Pair]) -> Vec<Vec<usize>> {
    let (mut batched, alone): (Vec<_>, Vec<_>) =
        (0..pairs.len()).partition(|&index| fits_a_batch(pairs[index]));
    let mut groups: Vec<_> = alone.into_iter().map(|index| vec![index]).collect();
    batched.sort_by_key(|&index| std::cmp::Reverse(pairs[index].0.len()));
    let slice = MAX_LANES * batched.len().div_ceil(MAX_LANES).isqrt().max(1);
    for slice in batched.chunks_mut(slice) {
        slice.sort_by_key(|&index| std::cmp::Reverse(pairs[index].1.len()));
        let mut rest = &*slice;
        while let Some(&widest) = rest.first() {
            let fits =
                |&&index: &&usize| pairs[index].0.len() * pairs[widest].1.len() <= MOST_BATCH_CELLS;
            let (group, later) =
                rest.split_at(rest.iter().take(MAX_LANES).take_while(fits).count());
            groups.push(group.to_vec());
            rest = later;
        }
    }
    groups
}
