//! One progress report across the stages of a job.

use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::MsaError;

/// The total that callers are told of.
const STEPS: f64 = 1000.0;

/// A part of the caller's progress bar.
pub(crate) struct Stage<'a> {
    callback: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    start: f64,
    end: f64,
}

impl<'a> Stage<'a> {
    pub(crate) fn whole(callback: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> Self {
        Self { callback, start: 0.0, end: STEPS }
    }

    /// Splits off the first `share` of what is left.
    pub(crate) fn part(&mut self, share: f64) -> Stage<'_> {
        let start = self.start;
        self.start += share * (self.end - start);
        Stage { callback: self.callback, start, end: self.start }
    }

    pub(crate) fn call(&mut self, done: u64, total: u64) -> ControlFlow<()> {
        let left = if done < total { (total - done) as f64 / total as f64 } else { 0.0 };
        (self.callback)((self.end - left * (self.end - self.start)) as u64, STEPS as u64)
    }

    pub(crate) fn report(&mut self, done: usize, total: usize) -> Result<(), MsaError> {
        self.call(done as u64, total as u64).continue_value().ok_or(MsaError::Cancelled)
    }

    /// Works on the items in parallel, in rounds with a report after each.
    pub(crate) fn map<T: Sync, U: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>, MsaError> {
        let mut results = Vec::with_capacity(items.len());
        for round in items.chunks(32 * rayon::current_num_threads()) {
            results.par_extend(round.par_iter().map(&work));
            self.report(results.len(), items.len())?;
        }
        Ok(results)
    }
}
