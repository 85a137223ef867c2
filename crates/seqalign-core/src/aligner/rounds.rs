//! Many pairs, cut into rounds of tasks that keep the lanes and the threads full.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::output::Output;
use super::pairs::Order;
use super::{AlignError, Aligner, Pairs, Total, check_alphabet};
use crate::kernel::{Goal, Side, Table};
use crate::triangle::pair_index;
use crate::{Letter, Scoring, Site, Sites};

const TASKS_PER_THREAD: u64 = 16;
/// A task is cut into at most so many, just to share it out.
const MOST_SHARES: u64 = 64;
/// The most that is done out of order, and so held back: a few seconds, and a few megabytes.
const SORTED_TASKS: u64 = 256;
const SORTED_PAIRS: u64 = 1 << 20;
/// Tasks are cut at multiples of the most lanes that a vector has.
const LANES: usize = 64;

/// Checked pairs, and the way to go through them.
pub(super) struct Rounds<'a, S: Scoring> {
    aligner: &'a Aligner<S>,
    a: Vec<&'a [S::A]>,
    b: Vec<&'a [S::B]>,
    order: Order,
    plan: Plan<'a, S>,
}

/// Swapping a pair's sequences keeps its score but not the choice among tied paths, so only the
/// first of these serves for alignments.
enum Plan<'a, S: Scoring> {
    /// Each task is one of `a` with a range of `b`.
    Rows,
    /// Too few of `b` to fill the lanes: each task is one of `b` with a range of `a`.
    Columns { swapped: Table<Total<S>> },
    /// Few sequences, so that a long one would hold up the lanes: each meets only the shorter ones.
    Sorted { symmetric: &'a Table<Total<S>>, sequences: Vec<&'a [Letter]> },
}

/// The memory and time that a pair takes, in cells.
fn weight(goal: Goal, a_length: usize, b_length: usize) -> u64 {
    let per_site = if goal == Goal::Path { 2048 } else { 256 };
    a_length as u64 * b_length as u64 + per_site * (a_length + b_length) as u64 + (1 << 16)
}

/// How many of the pairs with these weights make a task of about `limit`, and its weight.
fn cut(weights: impl Iterator<Item = u64>, limit: u64) -> (usize, u64) {
    let (mut count, mut sum) = (0, 0);
    for weight in weights {
        (count, sum) = (count + 1, sum + weight);
        if sum >= limit && (count % LANES == 0 || sum >= 8 * limit) {
            break;
        }
    }
    (count, sum)
}

fn length(pairs: &Range<u64>) -> usize {
    (pairs.end - pairs.start).try_into().unwrap_or(usize::MAX)
}

impl<'a, S: Scoring> Rounds<'a, S> {
    pub(super) fn new<A: Sites<S::A>, B: Sites<S::B>>(
        aligner: &'a Aligner<S>,
        pairs: &Pairs<'a, A, B>,
        goal: Goal,
    ) -> Result<Self, AlignError> {
        pairs.a.iter().try_for_each(|a| check_alphabet(aligner.scoring.alphabet(), a))?;
        pairs.b.iter().try_for_each(|b| check_alphabet(aligner.scoring.alphabet(), b))?;
        let a: Vec<_> = pairs.a.iter().map(Sites::sites).collect();
        let b: Vec<_> = pairs.b.iter().map(Sites::sites).collect();

        let order = pairs.order;
        let (mut longest, mut seen) = (None, b.len());
        for (row, a) in a.iter().enumerate().rev() {
            let first = order.first_column(row);
            longest = longest.max(b[first..seen].iter().map(|b| b.len()).max());
            seen = first;
            longest.map_or(Ok(()), |b_length| aligner.check_lengths(a.len(), b_length))?;
        }

        let mut rounds = Self { aligner, a, b, order, plan: Plan::Rows };
        if goal == Goal::Score && !pairs.is_empty() {
            let plan = if order.triangle {
                rounds.plan_sorted(pairs.len())
            } else {
                rounds.plan_by_columns()
            };
            rounds.plan = plan.unwrap_or(Plan::Rows);
        }
        Ok(rounds)
    }

    fn plan_by_columns(&self) -> Option<Plan<'a, S>> {
        (self.b.len() < 2 * LANES && self.a.len() > 2 * self.b.len()).then_some(())?;
        Some(Plan::Columns { swapped: self.aligner.tabulate_letters(true)?.ok()? })
    }

    fn plan_sorted(&self, pairs: u64) -> Option<Plan<'a, S>> {
        let symmetric = self.aligner.letter_table.as_ref()?.as_ref().ok()?;
        let same = |(a, b)| {
            S::A::as_letters(a).filter(|&a| S::B::as_letters(b).is_some_and(|b| std::ptr::eq(a, b)))
        };
        let sequences: Vec<_> =
            self.a.iter().copied().zip(self.b.iter().copied()).map(same).collect::<Option<_>>()?;
        let mean_length =
            sequences.iter().map(|letters| letters.len()).sum::<usize>() / sequences.len();
        let small = pairs <= SORTED_PAIRS
            && pairs.saturating_mul(weight(Goal::Score, mean_length, mean_length))
                <= SORTED_TASKS * self.aligner.budget.task_weight;
        let ends = self.aligner.mode.free_ends();
        (pairs == self.order.row_start(sequences.len())
            && small
            && ends == ends.swapped()
            && symmetric.is_symmetric())
        .then_some(Plan::Sorted { symmetric, sequences })
    }

    /// The results of the first few of `pending`, which is not empty, in pieces.
    ///
    /// A long round tells `report` how many pairs it has done so far.
    pub(super) fn solve<O: Output<S::Score>>(
        &self,
        pending: &Range<u64>,
        report: impl FnMut(u64) -> Result<(), AlignError>,
    ) -> Result<Vec<Vec<O::Value>>, AlignError> {
        match &self.plan {
            Plan::Rows => self.by_rows::<O>(pending),
            Plan::Columns { swapped } => Ok(vec![self.by_columns::<O>(swapped, pending)?]),
            Plan::Sorted { symmetric, sequences } => self.sorted::<O>(symmetric, sequences, report),
        }
    }

    fn by_rows<O: Output<S::Score>>(
        &self,
        pending: &Range<u64>,
    ) -> Result<Vec<Vec<O::Value>>, AlignError> {
        let (a, b, threads) = (&self.a, &self.b, rayon::current_num_threads() as u64);
        let task_weight = self.aligner.budget.task_weight;
        let plan = |limit: u64| {
            let (mut tasks, mut sum) = (Vec::new(), 0);
            let ((mut row, mut column), mut left) =
                (self.order.locate(pending.start), length(pending));
            while left > 0 && sum < task_weight * TASKS_PER_THREAD * threads {
                let weights =
                    b[column..].iter().take(left).map(|b| weight(O::GOAL, a[row].len(), b.len()));
                let (count, weight) = cut(weights, limit);
                tasks.push((a[row], &b[column..column + count]));
                (row, column) = self.order.after((row, column + count - 1));
                (left, sum) = (left - count, sum + weight);
            }
            (tasks, sum)
        };
        let (mut tasks, sum) = plan(task_weight);
        if threads > 1 && (tasks.len() as u64) < 4 * threads {
            tasks = plan((task_weight / MOST_SHARES).max(sum / (4 * threads))).0;
        }
        tasks
            .into_par_iter()
            .with_max_len(1)
            .map(|(a, targets)| self.aligner.solve_many::<O>(a, targets))
            .collect()
    }

    fn by_columns<O: Output<S::Score>>(
        &self,
        table: &Table<Total<S>>,
        pending: &Range<u64>,
    ) -> Result<Vec<O::Value>, AlignError> {
        let (aligner, b, threads) = (self.aligner, &self.b, rayon::current_num_threads());
        let (first_row, first_column) = self.order.locate(pending.start);
        let rows = &self.a[first_row..=self.order.locate(pending.end - 1).0];
        let mean_length = b.iter().map(|b| b.len()).sum::<usize>() / b.len();
        let weights = rows.iter().map(|a| weight(O::GOAL, a.len(), mean_length));
        let task_weight = aligner.budget.task_weight;
        let most_blocks = (threads * TASKS_PER_THREAD as usize).div_ceil(b.len());
        let (count, sum) = cut(weights, task_weight * most_blocks as u64);
        let blocks = threads.div_ceil(b.len()).max(sum.div_ceil(task_weight) as usize);

        let ends = aligner.mode.free_ends().swapped();
        let solve = |rows: &[&[S::A]]| {
            let columns =
                b.par_iter().map(|b| aligner.solve_letters::<O, _>(table, ends, Side::of(b), rows));
            let mut columns: Vec<_> =
                columns.map(|values| values.map(Vec::into_iter)).collect::<Result<_, _>>()?;
            Ok((0..rows.len() * b.len())
                .filter_map(|pair| columns[pair % b.len()].next())
                .collect())
        };
        let blocks = rows[..count].par_chunks(count.div_ceil(blocks).next_multiple_of(LANES));
        let blocks: Vec<Vec<_>> = blocks.map(solve).collect::<Result<_, AlignError>>()?;
        Ok(blocks.into_iter().flatten().skip(first_column).take(length(pending)).collect())
    }

    fn sorted<O: Output<S::Score>>(
        &self,
        table: &Table<Total<S>>,
        sequences: &[&[Letter]],
        mut report: impl FnMut(u64) -> Result<(), AlignError>,
    ) -> Result<Vec<Vec<O::Value>>, AlignError> {
        let mut ranked: Vec<_> = (0..sequences.len()).collect();
        ranked.sort_by_key(|&index| Reverse(sequences[index].len()));
        let sorted: Vec<_> = ranked.iter().map(|&index| sequences[index]).collect();
        let ends = self.aligner.mode.free_ends();
        let solve = |rank: usize| {
            self.aligner.solve_letters::<O, _>(
                table,
                ends,
                Side::Letters(sorted[rank]),
                &sorted[rank + 1..],
            )
        };

        let mut results: Vec<_> = (0..self.order.row_start(sorted.len())).map(|_| None).collect();
        let at_once = 4 * TASKS_PER_THREAD as usize * rayon::current_num_threads();
        for first in (0..sorted.len()).step_by(at_once) {
            if first > 0 {
                report(self.order.row_start(first))?;
            }
            let ranks = (first..sorted.len().min(first + at_once)).into_par_iter();
            let solved: Vec<_> = ranks.with_max_len(1).map(solve).collect::<Result<_, _>>()?;
            for (rank, values) in (first..).zip(solved) {
                for (&other, value) in ranked[rank + 1..].iter().zip(values) {
                    let (row, column) = (other.min(ranked[rank]), other.max(ranked[rank]));
                    results[pair_index(sorted.len(), row, column)] = Some(value);
                }
            }
        }
        Ok(vec![results.into_iter().flatten().collect()])
    }
}
