//! The progress callback that every long call takes.

use std::fmt::Debug;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;

/// A progress callback that ignores its reports.
///
/// Long calls take a closure `FnMut(done: u64, total: u64) -> ControlFlow<()>`, which they call on
/// the caller's thread. Returning `Break` cancels the work.
pub fn no_progress(_done: u64, _total: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// The progress callback asked to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Counts a job's work for a progress callback, across its stages. The default has no callback.
///
/// ```
/// use std::ops::ControlFlow;
///
/// let mut heard = Vec::new();
/// let mut callback = |done, _total| ControlFlow::Continue(heard.push(done));
/// let mut progress = seqalign_core::Progress::new(100, &mut callback);
/// progress.advance(20)?;
/// progress.part(0.5).report(1, 4)?; // a quarter of the stage from 20 to 60
/// progress.advance(40)?;
/// assert_eq!(heard, [20, 30, 100]);
/// # Ok::<(), seqalign_core::Cancelled>(())
/// ```
#[derive(Default)]
pub struct Progress<'a> {
    callback: Option<&'a mut dyn FnMut(u64, u64) -> ControlFlow<()>>,
    /// What is left of this stage, out of the job's total.
    left: Range<u64>,
    total: u64,
}

impl<'a> Progress<'a> {
    /// For a job of `total` units.
    pub fn new(total: u64, callback: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> Self {
        Self { callback: Some(callback), left: 0..total, total }
    }

    /// Runs work that nobody watches. It must have no other way to fail than being cancelled.
    pub fn unwatched<T, E: Debug>(work: impl FnOnce(&mut Self) -> Result<T, E>) -> T {
        work(&mut Self::default()).expect("only a callback cancels")
    }

    /// So many more units are done.
    pub fn advance(&mut self, work: u64) -> Result<(), Cancelled> {
        self.left.start = self.left.start.saturating_add(work).min(self.left.end);
        self.report(0, 1)
    }

    /// Splits off the first `share` of what is left, as a stage.
    pub fn part(&mut self, share: f64) -> Progress<'_> {
        let start = self.left.start;
        self.left.start = self.after(share);
        let callback = self.callback.as_mut().map(|callback| &mut **callback as _);
        Progress { callback, left: start..self.left.start, total: self.total }
    }

    /// What is left as a callback of its own, for a call that counts in other units.
    pub fn callback(&mut self) -> impl FnMut(u64, u64) -> ControlFlow<()> {
        |done, total| {
            let done = self.after(if done < total { done as f64 / total as f64 } else { 1.0 });
            let callback = self.callback.as_mut();
            callback.map_or(ControlFlow::Continue(()), |callback| callback(done, self.total))
        }
    }

    /// This share of what is left is done.
    pub fn report(&mut self, done: usize, total: usize) -> Result<(), Cancelled> {
        self.callback()(done as u64, total as u64).continue_value().ok_or(Cancelled)
    }

    /// Works on the items in parallel, in rounds with a report after each.
    pub fn map<T: Sync, U: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Result<Vec<U>, Cancelled> {
        let mut results = Vec::with_capacity(items.len());
        for round in items.chunks(32 * rayon::current_num_threads()) {
            results.par_extend(round.par_iter().map(&work));
            self.report(results.len(), items.len())?;
        }
        Ok(results)
    }

    fn after(&self, share: f64) -> u64 {
        let length = self.left.end - self.left.start;
        self.left.start + length.min((share * length as f64) as u64)
    }
}
