//! The results of many pairs, computed a round at a time and handed out in order.

use std::iter::Flatten;
use std::ops::{ControlFlow, Range};

use super::output::Output;
use super::pairs::Order;
use super::rounds::Rounds;
use super::{AlignError, Aligner, Paired, Pairs};
use crate::{Scoring, Sites};

pub(super) struct Stream<'a, S: Scoring, O: Output<S::Score>, P> {
    rounds: Rounds<'a, S>,
    order: Order,
    /// The numbers of the pairs that no round has taken.
    pending: Range<u64>,
    total: u64,
    ready: Flatten<std::vec::IntoIter<Vec<O::Value>>>,
    /// The pair whose result is the next of `ready`.
    next: (usize, usize),
    progress: P,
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
        let rounds = Rounds::new(aligner, &pairs, O::GOAL)?;
        let (total, ready) = (pairs.len(), Vec::new().into_iter().flatten());
        Ok(Self {
            rounds,
            order: pairs.order,
            pending: pairs.range,
            total,
            ready,
            next: (0, 0),
            progress,
        })
    }

    fn refill(&mut self) -> Result<(), AlignError> {
        let before = self.total - (self.pending.end - self.pending.start);
        let mut report = |done: u64| match (self.progress)(before + done, self.total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(AlignError::Cancelled),
        };
        let results = self.rounds.solve::<O>(&self.pending, &mut report)?;
        let done = results.iter().map(|values| values.len() as u64).sum();
        report(done)?;
        self.next = self.order.locate(self.pending.start);
        self.pending.start += done;
        self.ready = results.into_iter().flatten();
        Ok(())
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
            if let Err(error) = self.refill() {
                self.pending.start = self.pending.end;
                return Some(Err(error));
            }
        }
    }
}
