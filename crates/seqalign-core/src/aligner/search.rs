//! Searches: many pairs, on either strand, with only the best kept.

use std::fmt;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;

use super::output::{Output, ScoreOnly, Traced};
use super::{AlignError, Aligner, Pairs, Stream};
use crate::{AlignedRows, Alignment, Letter, Score, Scoring, Sequence, Shard, no_progress};

/// How many of the best hits are aligned at a time.
const HITS_AT_ONCE: usize = 4096;

/// The strand of the first sequence that was aligned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Strand {
    /// `+`: the sequence as given.
    Forward,
    /// `-`: its reverse complement.
    Reverse,
}

impl fmt::Display for Strand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Forward { "+" } else { "-" })
    }
}

/// One result of a [`Search`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit<V> {
    /// The index of the first sequence.
    pub a: usize,
    /// The index of the second sequence.
    pub b: usize,
    /// Which strand of the first sequence `value` is for.
    pub strand: Strand,
    /// The score or the alignment.
    pub value: V,
}

impl<T: Score> Hit<Alignment<T>> {
    /// The positions that take part, counted on the first sequence as given, whatever the strand.
    pub fn a_range(&self, a: &Sequence) -> Range<usize> {
        let range = self.value.a_range();
        match self.strand {
            Strand::Forward => range,
            Strand::Reverse => {
                a.len().saturating_sub(range.end)..a.len().saturating_sub(range.start)
            }
        }
    }

    /// As [`Alignment::rows`], for the sequences as given, whatever the strand.
    pub fn rows(&self, a: &Sequence, b: &Sequence) -> Option<AlignedRows> {
        match self.strand {
            Strand::Forward => self.value.rows(a, b),
            Strand::Reverse => {
                Some(self.value.rows(&a.reverse_complement_beside(b)?, b)?.with_a_reversed(a.len()))
            }
        }
    }
}

/// Sequences to compare, and which of the results to keep.
///
/// ```
/// use seqalign_core::{Aligner, Alphabet, GapCost, Mode, Search, StandardMatrix, Strand, no_progress};
///
/// let dna = Alphabet::dna();
/// let reads = [dna.encode("TGTAATC")?];
/// let genomes = [dna.encode("CCCCCCCCCC")?, dna.encode("CCGATTACACC")?];
/// let gaps = GapCost::first_then_each(16, 4)?;
/// let aligner = Aligner::new(StandardMatrix::Ednafull.matrix(), gaps, Mode::SemiGlobal);
///
/// let search = Search::between(&reads, &genomes).with_both_strands(true)?.with_top(1);
/// let hits: Vec<_> = search.alignments(&aligner, no_progress)?.collect::<Result<_, _>>()?;
/// assert_eq!((hits[0].b, hits[0].strand, hits[0].value.b_range()), (1, Strand::Reverse, 2..9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Search<'a> {
    a: Vec<&'a Sequence>,
    b: Vec<&'a Sequence>,
    within: bool,
    reversed: Option<Vec<Sequence>>,
    top: Option<usize>,
    shard: Shard,
}

/// The hits of a [`Search`], computed as they are asked for.
pub type Hits<'a, V> = Box<dyn Iterator<Item = Result<Hit<V>, AlignError>> + 'a>;

impl<'a> Search<'a> {
    /// Every unordered pair, as in [`Pairs::within`].
    pub fn within(sequences: &'a [impl AsRef<Sequence>]) -> Self {
        Self { within: true, ..Self::between(sequences, sequences) }
    }

    /// Each of `a` with each of `b`, as in [`Pairs::between`].
    pub fn between(a: &'a [impl AsRef<Sequence>], b: &'a [impl AsRef<Sequence>]) -> Self {
        let (a, b) = (a.iter().map(AsRef::as_ref).collect(), b.iter().map(AsRef::as_ref).collect());
        Self { a, b, within: false, reversed: None, top: None, shard: Shard::WHOLE }
    }

    /// Whether to try the reverse complement of each first sequence too, and take it if it scores more.
    pub fn with_both_strands(self, both_strands: bool) -> Result<Self, AlignError> {
        let reverse = |a: &&Sequence| {
            a.reverse_complement().ok_or_else(|| AlignError::NotDna { found: a.alphabet().clone() })
        };
        let reversed = both_strands.then(|| self.a.iter().map(reverse).collect()).transpose()?;
        Ok(Self { reversed, ..self })
    }

    /// Keeps the `count` best partners of each first sequence, best first, ties in input order.
    ///
    /// [`within`](Self::within) one set, each sequence's partners are all the others.
    #[must_use]
    pub fn with_top(self, count: usize) -> Self {
        Self { top: Some(count), ..self }
    }

    /// Only one machine's part. The hits of all parts, one part after another, are those of the whole.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// The number of the shard's first pair: how many pairs the shards before it have.
    pub fn first_pair(&self) -> u64 {
        self.pairs(&self.a).range.start
    }

    /// The hits with their scores. See [`Aligner::score_pairs`] for `progress` and errors.
    pub fn scores<'s, S: Scoring<A = Letter, B = Letter>>(
        &'s self,
        aligner: &'s Aligner<S>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()> + 's,
    ) -> Result<Hits<'s, S::Score>, AlignError> {
        let hits = self.every::<S, ScoreOnly>(aligner, progress)?;
        Ok(match self.top {
            Some(count) => self.best(hits, count),
            None => hits,
        })
    }

    /// The hits with their alignments. With [`with_top`](Self::with_top), only those kept are traced.
    pub fn alignments<'s, S: Scoring<A = Letter, B = Letter>>(
        &'s self,
        aligner: &'s Aligner<S>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()> + 's,
    ) -> Result<Hits<'s, Alignment<S::Score>>, AlignError> {
        if self.top.is_none() {
            return self.every::<S, Traced>(aligner, progress);
        }
        let trace = |hit: Result<Hit<S::Score>, AlignError>| {
            let Hit { a, b, strand, .. } = hit?;
            let reversed = self.reversed.as_ref().filter(|_| strand == Strand::Reverse);
            let value =
                aligner.align(reversed.map_or(self.a[a], |reversed| &reversed[a]), self.b[b])?;
            Ok(Hit { a, b, strand, value })
        };
        let mut hits = self.scores(aligner, progress)?;
        let rounds = std::iter::from_fn(move || {
            let round: Vec<_> = hits.by_ref().take(HITS_AT_ONCE).collect();
            (!round.is_empty()).then(|| round.into_par_iter().map(trace).collect::<Vec<_>>())
        });
        Ok(Box::new(rounds.flatten()))
    }

    /// The shard's pairs. To choose its best partners, a first sequence needs them all.
    fn pairs<'s, A>(&'s self, a: &'s [A]) -> Pairs<'s, A, &'a Sequence> {
        let pairs = Pairs::new(a, &self.b, self.within && self.top.is_none());
        let together = self.top.map_or(1, |_| self.b.len().max(1) as u64);
        let Range { start, end } = self.shard.of(pairs.len() / together);
        pairs.with_range(start * together..end * together)
    }

    /// Every pair on its better strand.
    fn every<'s, S: Scoring<A = Letter, B = Letter>, O: Output<S::Score> + 's>(
        &'s self,
        aligner: &'s Aligner<S>,
        progress: impl FnMut(u64, u64) -> ControlFlow<()> + 's,
    ) -> Result<Hits<'s, O::Value>, AlignError> {
        let forward = Stream::<S, O, _>::new(aligner, self.pairs(&self.a), progress)?;
        let reverse = |a| Stream::<S, O, _>::new(aligner, self.pairs(a), no_progress);
        let mut reverse = self.reversed.as_deref().map(reverse).transpose()?;
        Ok(Box::new(forward.map(move |pair| {
            let (a, b, value) = pair?;
            Ok(match reverse.as_mut().and_then(Iterator::next).transpose()? {
                Some((.., other)) if O::score(&other) > O::score(&value) => {
                    Hit { a, b, strand: Strand::Reverse, value: other }
                }
                _ => Hit { a, b, strand: Strand::Forward, value },
            })
        })))
    }

    /// The best `count` of each row of hits.
    fn best<'s, T: Score>(&'s self, mut hits: Hits<'s, T>, count: usize) -> Hits<'s, T> {
        let rows = std::iter::from_fn(move || {
            let row: Result<Vec<_>, _> = hits.by_ref().take(self.b.len()).collect();
            let mut row = match row {
                Ok(row) if row.is_empty() => return None,
                Ok(row) => row,
                Err(error) => return Some(vec![Err(error)]),
            };
            row.retain(|hit| !self.within || hit.a != hit.b);
            let rank = |x: &Hit<T>, y: &Hit<T>| {
                y.value
                    .partial_cmp(&x.value)
                    .unwrap_or(std::cmp::Ordering::Equal)
                    .then(x.b.cmp(&y.b))
            };
            if count < row.len() {
                row.select_nth_unstable_by(count, rank);
                row.truncate(count);
            }
            row.sort_unstable_by(rank);
            Some(row.into_iter().map(Ok).collect())
        });
        Box::new(rows.flatten())
    }
}
