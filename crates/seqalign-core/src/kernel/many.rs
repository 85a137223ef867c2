//! One sequence against many: which targets share a batch, and which go alone.

use std::cmp::Reverse;

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::batch::Batch;
use super::block::Query;
use super::ladder::Job;
use super::lattice::Lattice;
use super::number::Lane;
use super::recurrence::{Recurrence, Total};
use super::{Costs, FreeEnds, Goal, Grid, Number, Outcome, Settings, Side, Table};
use crate::Letter;

/// Two sequences this long go alone, where they cost by their difference and not by their area.
const LONG: usize = 5000;
/// A longer query's column of vectors would fall out of the caches.
const LONGEST_QUERY: usize = 1 << 16;
/// Pairs with fewer cells in all are not worth waking other threads for.
const PARALLEL_CELLS: usize = 1 << 22;

/// One sequence, `a`, and those that it is to meet.
#[derive(Clone, Copy)]
pub(crate) struct Targets<'a, N> {
    pub(crate) a: Side<'a>,
    pub(crate) sequences: &'a [&'a [Letter]],
    pub(crate) table: &'a Table<N>,
}

pub(super) fn solve<N: Number>(targets: &Targets<N>, settings: Settings) -> Vec<Outcome<N>> {
    let Targets { a, sequences, table } = *targets;
    let mut outcomes: Vec<_> = sequences.iter().map(|_| None).collect();
    if (1..=LONGEST_QUERY).contains(&a.len()) && sequences.len() > 1 {
        let suits = |&target: &usize| (1..LONG).contains(&sequences[target].len().min(a.len()));
        let mut waiting: Vec<_> = (0..sequences.len()).filter(suits).collect();
        waiting.sort_unstable_by_key(|&target| Reverse(sequences[target].len()));
        if !waiting.is_empty() {
            N::climb(&mut BatchJob { targets, settings, waiting, outcomes: &mut outcomes });
        }
    }

    let alone = |(outcome, letters): (Option<_>, &&[Letter])| {
        let grid = Grid { a, b: Side::Letters(letters), table, on_demand: None };
        outcome.unwrap_or_else(|| N::solve_pair(&grid, settings))
    };
    let unsolved = outcomes.iter().zip(sequences).filter(|(outcome, _)| outcome.is_none());
    if unsolved.map(|(_, letters)| letters.len()).sum::<usize>().saturating_mul(a.len())
        < PARALLEL_CELLS
    {
        outcomes.into_iter().zip(sequences).map(alone).collect()
    } else {
        outcomes.into_par_iter().zip(sequences).map(alone).collect()
    }
}

struct BatchJob<'a, N> {
    targets: &'a Targets<'a, N>,
    settings: Settings,
    /// Unsolved targets that may yet join a batch, longest first.
    waiting: Vec<usize>,
    outcomes: &'a mut [Option<Outcome<N>>],
}

impl<N: Number> Job<N> for BatchJob<'_, N> {
    const TRIES_LOCAL_BYTES: bool = true;

    fn costs(&self) -> Costs<N> {
        self.targets.table.costs
    }

    fn ends(&self) -> FreeEnds {
        self.settings.ends
    }

    fn total_length(&self) -> usize {
        self.targets.a.len() + self.targets.sequences[self.waiting[0]].len()
    }

    fn run<R: Recurrence<Lane: Lane<Number = N>>>(&mut self, recurrence: R) -> bool {
        let batched = dispatch!(self.settings.level.0, simd => {
            run_batches(simd, recurrence, self.targets, self.settings, &self.waiting, self.outcomes)
        });
        let overflowed =
            self.waiting[batched..].iter().any(|&target| self.outcomes[target].is_none());
        self.waiting.retain(|&target| self.outcomes[target].is_none());
        !overflowed
    }
}

/// Batches `waiting` from the first target that is better off so, and returns that one's place.
fn run_batches<S: Simd, R: Recurrence>(
    simd: S,
    recurrence: R,
    targets: &Targets<Total<R>>,
    settings: Settings,
    waiting: &[usize],
    outcomes: &mut [Option<Outcome<Total<R>>>],
) -> usize {
    if !Query::<S, R>::accepts(targets.table) {
        return waiting.len();
    }
    let (rows, lanes) = (targets.a.len(), Batch::<S, R>::LANES);
    let lengths: Vec<_> = waiting.iter().map(|&target| targets.sequences[target].len()).collect();
    let batch_bytes = settings.budget.batch_bytes;
    let most_columns = Batch::<S, R>::most_columns(batch_bytes);
    let too_long = lengths.partition_point(|&length| {
        length > most_columns
            || (settings.goal == Goal::Path && Lattice::<S, R>::bytes(rows, length) > batch_bytes)
    });
    let first = too_long + outliers(rows, &lengths[too_long..], lanes);
    if first < waiting.len() {
        let (mut batch, mut next) = (Batch::new(simd, recurrence, targets, settings), first);
        while next < waiting.len() {
            let per_lane =
                if settings.goal == Goal::Path { 1 } else { most_columns / lengths[next] };
            let chosen = &waiting[next..waiting.len().min(next + per_lane * lanes)];
            next = if batch.solve(simd, chosen, outcomes) {
                next + chosen.len()
            } else {
                waiting.len()
            };
        }
    }
    first
}

/// How many of the longest targets should go alone, since the other lanes would wait for them.
fn outliers(rows: usize, lengths: &[usize], lanes: usize) -> usize {
    // Costs are in vectors of cells. A lone pair has a ramp, and must gather its scores.
    let alone = |length: usize| 6 * (length.div_ceil(2 * lanes) * rows + length) + 500;
    let mut rest: usize = lengths.iter().sum();
    let (mut spent, mut best) = (0, (usize::MAX, 0));
    for (count, &longest) in lengths.iter().chain(&[0]).enumerate() {
        best = best.min((spent + (rows + 30) * longest.max(rest / lanes), count));
        if longest <= rest / lanes {
            break;
        }
        spent += alone(longest);
        rest -= longest;
    }
    best.1
}
