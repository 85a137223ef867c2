//! Counting work for a caller's callback.

use std::ops::ControlFlow;

use crate::error::{PpvError, Result};

#[derive(Default)]
pub(crate) struct Progress<'a> {
    callback: Option<&'a mut dyn FnMut(u64, u64) -> ControlFlow<()>>,
    done: u64,
    total: u64,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(
        total: u64,
        callback: &'a mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Self {
        Self { callback: Some(callback), done: 0, total }
    }

    /// Runs work that nobody watches, and so nobody can cancel.
    pub(crate) fn unwatched<T>(work: impl FnOnce(&mut Self) -> Result<T>) -> T {
        work(&mut Self::default()).expect("only a callback cancels")
    }

    pub(crate) fn advance(&mut self, work: u64) -> Result<()> {
        self.done = (self.done + work).min(self.total);
        match self.callback.as_mut().map(|callback| callback(self.done, self.total)) {
            Some(ControlFlow::Break(())) => Err(PpvError::Cancelled),
            _ => Ok(()),
        }
    }
}
