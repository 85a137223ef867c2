//! The progress callback that every long call takes.

use std::ops::ControlFlow;

/// A progress callback that ignores its reports.
///
/// Long calls take a closure `FnMut(done: u64, total: u64) -> ControlFlow<()>`, which they call on
/// the caller's thread. Returning `Break` cancels the work.
pub fn no_progress(_done: u64, _total: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
