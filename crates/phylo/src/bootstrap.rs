//! Felsenstein's bootstrap, for any method that makes a tree from an alignment.

use std::ops::{ControlFlow, Range};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::watch::{Watch, map_watched};
use seqalign_core::{Cancelled, DEFAULT_SEED, MultipleAlignment, Shard};

use crate::{LeafError, SupportCounter, Tree};

/// With more rows than this, one replicate for each thread is memory enough.
const FEW_ROWS: usize = 300;

/// How many resampled alignments to draw, and from what seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Bootstrap {
    pub(crate) replicates: u32,
    pub(crate) seed: u64,
    shard: Shard,
}

impl Bootstrap {
    /// The usual number of replicates.
    pub const USUAL_REPLICATES: u32 = 100;

    /// So many replicates, from the default seed.
    pub fn new(replicates: u32) -> Self {
        Self { replicates, seed: DEFAULT_SEED, shard: Shard::WHOLE }
    }

    /// Each replicate has its own stream of random numbers from this seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Only one machine's part of the replicates.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The replicate with this number: as many columns as the alignment has, drawn with replacement.
    pub fn replicate(&self, alignment: &MultipleAlignment, number: u32) -> MultipleAlignment {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(number.into());
        let mut columns: Vec<_> =
            (0..alignment.columns()).map(|_| random.random_range(0..alignment.columns())).collect();
        columns.sort_unstable();
        alignment.select_columns(&columns).expect("the columns are the alignment's own")
    }

    /// `tree` with, as each inner label, the percentage of replicates whose tree has that split. With a
    /// [shard](Self::with_shard), only its replicates count.
    ///
    /// `build` makes a replicate's tree, on the caller's rayon pool. `progress` hears of replicates, and
    /// cancels those under way through the callback that `build` is given.
    pub fn support<E: From<LeafError> + From<Cancelled> + Send>(
        &self,
        tree: &Tree,
        alignment: &MultipleAlignment,
        build: impl Fn(
            &MultipleAlignment,
            &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
        ) -> Result<Tree, E>
        + Sync,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Tree, E> {
        let counter = SupportCounter::new(tree)?;
        for replicate in self.trees(alignment, build, progress) {
            counter.add(&replicate?)?;
        }
        Ok(counter.labelled_tree())
    }

    /// The replicates' trees, in order, built as they are asked for.
    ///
    /// A [`SupportCounter`] that is given those of all [shards](Self::with_shard) finds what
    /// [`support`](Self::support) does for the whole.
    pub fn trees<E: From<Cancelled> + Send>(
        &self,
        alignment: &MultipleAlignment,
        build: impl Fn(
            &MultipleAlignment,
            &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
        ) -> Result<Tree, E>
        + Sync,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> impl Iterator<Item = Result<Tree, E>> {
        let Range { start, end } = self.shard.of(self.replicates.into());
        let at_once =
            rayon::current_num_threads() * if alignment.rows().len() > FEW_ROWS { 1 } else { 8 };
        let rounds = (start..end).step_by(at_once).scan(false, move |has_failed, first| {
            (!*has_failed).then(|| {
                let numbers: Vec<_> = (first..end.min(first + at_once as u64)).collect();
                let tree = |&number: &u64, watch: Watch| {
                    build(&self.replicate(alignment, number as u32), &mut |_, _| watch())
                };
                let trees = map_watched(&numbers, tree, |done, _| {
                    progress(first - start + done, end - start)
                });
                *has_failed = trees.is_err();
                trees.map_or_else(
                    |error| vec![Err(error)],
                    |trees| trees.into_iter().map(Ok).collect(),
                )
            })
        });
        rounds.flatten()
    }
}
