//! Progress reports, and estimates of work.

use std::ops::ControlFlow;

use crate::error::{PadicError, Result};

/// A progress callback that ignores its reports.
///
/// Long calls take a closure `FnMut(done: u64, total: u64) -> ControlFlow<()>`, which they call on
/// the caller's thread. Returning `Break` cancels the work. The total grows when a further attempt
/// is needed, and `done` reaches it only at the end.
pub fn no_progress(_done: u64, _total: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Counts steps for a progress callback.
pub(crate) struct Meter<'a> {
    callback: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    done: u64,
    total: u64,
}

impl Meter<'_> {
    pub(crate) fn run<T>(
        mut callback: impl FnMut(u64, u64) -> ControlFlow<()>,
        work: impl FnOnce(&mut Meter) -> Result<T>,
    ) -> Result<T> {
        let mut meter = Meter { callback: &mut callback, done: 0, total: 1 };
        let result = work(&mut meter)?;
        // The work is done, so there is nothing left to cancel.
        let _ = (meter.callback)(meter.total, meter.total);
        Ok(result)
    }

    /// Announces the steps that remain.
    pub(crate) fn expect(&mut self, steps: usize) {
        self.total = self.total.max(self.done + steps as u64 + 1);
    }

    pub(crate) fn advance(&mut self, steps: usize) -> Result<()> {
        self.done = (self.done + steps as u64).min(self.total - 1);
        match (self.callback)(self.done, self.total) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(PadicError::Cancelled),
        }
    }
}

/// A rough forecast. It chooses between methods and refuses what is hopeless, and that is all.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) cycles: f64,
    pub(crate) bytes: f64,
}

impl Cost {
    const MOST_CYCLES: f64 = 4e12;
    const MOST_BYTES: f64 = 6e9;

    /// This work and then the other.
    pub(crate) fn then(self, other: Self) -> Self {
        Self { cycles: self.cycles + other.cycles, bytes: self.bytes.max(other.bytes) }
    }

    pub(crate) fn is_allowed(self) -> bool {
        self.cycles <= Self::MOST_CYCLES && self.bytes <= Self::MOST_BYTES
    }

    pub(crate) fn check(self, what: &'static str) -> Result<()> {
        if self.is_allowed() { Ok(()) } else { Err(PadicError::TooLarge(what)) }
    }
}
