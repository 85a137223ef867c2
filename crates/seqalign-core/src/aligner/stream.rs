//! Many pairs: cut into tasks, solved a round at a time by all threads, and handed out in order.

use std::iter::Flatten;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;

use super::output::Output;
use super::pairs::Order;
use super::{AlignError, Aligner, Paired, Pairs, Total};
use crate::kernel::{Goal, Side, Table};
use crate::{Scoring, Sites};

/// The weight of a task: some tens of milliseconds, and a few megabytes. Unit tests get many tasks.
const TASK_WEIGHT: u64 = if cfg!(test) { 1 << 22 } else { 1 << 31 };
const TASKS_PER_THREAD: u64 = 16;
/// A task is not made smaller than this just to share it out.
const LEAST_TASK_WEIGHT: u64 = TASK_WEIGHT >> 6;
/// Tasks are cut at multiples of the most lanes that a vector has.
const LANES: usize = 64;

pub(super) struct Stream<'a, S: Scoring, O: Output<S::Score>, P> {
    aligner: &'a Aligner<S>,
    a: Vec<&'a [S::A]>,
    b: Vec<&'a [S::B]>,
    order: Order,
    /// Set if there are too few of `b` to fill the lanes, and `a` can fill them instead.
    swapped_table: Option<Table<Total<S>>>,
    /// The numbers of the pairs that no round has taken.
    pending: Range<u64>,
    total: u64,
    /// The pair whose result is the next of `ready`.
    next: (usize, usize),
    ready: Flatten<std::vec::IntoIter<Vec<O::Value>>>,
    progress: P,
}

/// The memory and time that pairs take, in cells.
fn weight(goal: Goal, a_length: usize, b_length: usize) -> u64 {
    let per_site = if goal == Goal::Path { 4096 } else { 512 };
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

impl<'a, S, O, P> Stream<'a, S, O, P>
where
    S: Scoring,
    O: Output<S::Score>,
    P: FnMut(u64, u64) -> ControlFlow<()>,
{
    pub(super) fn new<A: Sites<S::A>, B: Sites<S::B>>(
        aligner: &'a Aligner<S>,
        pairs: Pairs<'a, A, B>,
        progress: P,
    ) -> Result<Self, AlignError> {
        pairs.a.iter().try_for_each(|a| aligner.check_alphabet(a))?;
        pairs.b.iter().try_for_each(|b| aligner.check_alphabet(b))?;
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

        // Swapping the sequences keeps the score, but not the choice among tied paths.
        let swaps = O::GOAL == Goal::Score
            && !order.triangle
            && b.len() < 2 * LANES
            && a.len() > 2 * b.len();
        let swapped_table = swaps.then(|| aligner.tabulate_letters(true)).flatten().transpose()?;
        let next = if pairs.is_empty() { (0, 0) } else { order.locate(pairs.range.start) };
        let (total, pending, ready) = (pairs.len(), pairs.range, Vec::new().into_iter().flatten());
        Ok(Self { aligner, a, b, order, swapped_table, pending, total, next, ready, progress })
    }

    fn round(&mut self) -> Result<Vec<Vec<O::Value>>, AlignError> {
        let results = match &self.swapped_table {
            Some(table) => vec![self.round_by_columns(table)?],
            None => self.round_by_rows()?,
        };
        self.pending.start += results.iter().map(|values| values.len() as u64).sum::<u64>();
        let done = self.total - (self.pending.end - self.pending.start);
        match (self.progress)(done, self.total) {
            ControlFlow::Continue(()) => Ok(results),
            ControlFlow::Break(()) => Err(AlignError::Cancelled),
        }
    }

    /// Each task is one of `a` with a range of `b`.
    fn round_by_rows(&self) -> Result<Vec<Vec<O::Value>>, AlignError> {
        let (aligner, a, b) = (self.aligner, &self.a, &self.b);
        let threads = rayon::current_num_threads() as u64;
        let plan = |limit: u64| {
            let (mut tasks, mut sum) = (Vec::new(), 0);
            let ((mut row, mut column), mut left) =
                (self.next, self.pending.end - self.pending.start);
            while left > 0 && sum < TASK_WEIGHT * TASKS_PER_THREAD * threads {
                let targets = b[column..].iter().take(left.try_into().unwrap_or(usize::MAX));
                let (count, weight) =
                    cut(targets.map(|b| weight(O::GOAL, a[row].len(), b.len())), limit);
                tasks.push((a[row], &b[column..column + count]));
                (row, column) = self.order.after((row, column + count - 1));
                (left, sum) = (left - count as u64, sum + weight);
            }
            (tasks, sum)
        };
        let (mut tasks, sum) = plan(TASK_WEIGHT);
        if threads > 1 && (tasks.len() as u64) < 4 * threads {
            tasks = plan(LEAST_TASK_WEIGHT.max(sum / (4 * threads))).0;
        }
        tasks
            .into_par_iter()
            .with_max_len(1)
            .map(|(a, targets)| aligner.solve_many::<O>(a, targets))
            .collect()
    }

    /// Each task is one of `b` with a range of `a`.
    fn round_by_columns(&self, table: &Table<Total<S>>) -> Result<Vec<O::Value>, AlignError> {
        let (aligner, b, threads) = (self.aligner, &self.b, rayon::current_num_threads());
        let (first_row, first_column) = self.next;
        let rows = &self.a[first_row..=self.order.locate(self.pending.end - 1).0];
        let mean_length = b.iter().map(|b| b.len()).sum::<usize>() / b.len();
        let weights = rows.iter().map(|a| weight(O::GOAL, a.len(), mean_length));
        let tasks = (threads * TASKS_PER_THREAD as usize).div_ceil(b.len());
        let (count, sum) = cut(weights, TASK_WEIGHT * tasks as u64);
        let tasks =
            tasks.min(threads.div_ceil(b.len()) * 4).max(sum.div_ceil(TASK_WEIGHT) as usize);

        let ends = aligner.mode.free_ends().swapped();
        let solve = |rows: &[&[S::A]]| {
            let columns =
                b.par_iter().map(|b| aligner.solve_letters::<O, _>(table, ends, Side::of(b), rows));
            let mut columns: Vec<_> =
                columns.map(|values| values.map(Vec::into_iter)).collect::<Result<_, _>>()?;
            Ok((0..rows.len() * b.len()).flat_map(|pair| columns[pair % b.len()].next()).collect())
        };
        let blocks = rows[..count].par_chunks(count.div_ceil(tasks).next_multiple_of(LANES));
        let blocks: Vec<Vec<_>> = blocks.map(solve).collect::<Result<_, AlignError>>()?;
        let left = (self.pending.end - self.pending.start).try_into().unwrap_or(usize::MAX);
        Ok(blocks.into_iter().flatten().skip(first_column).take(left).collect())
    }
}

impl<S, O, P> Iterator for Stream<'_, S, O, P>
where
    S: Scoring,
    O: Output<S::Score>,
    P: FnMut(u64, u64) -> ControlFlow<()>,
{
    type Item = Paired<O::Value>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(value) = self.ready.next() {
                let (row, column) = self.next;
                self.next = self.order.after(self.next);
                return Some(Ok((row, column, value)));
            }
            if self.pending.is_empty() {
                return None;
            }
            match self.round() {
                Ok(results) => self.ready = results.into_iter().flatten(),
                Err(error) => {
                    self.pending.start = self.pending.end;
                    return Some(Err(error));
                }
            }
        }
    }
}
