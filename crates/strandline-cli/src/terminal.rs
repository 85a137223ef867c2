//! Notes and progress, on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) fn note(text: impl Display) {
    // A note that cannot be shown is no reason to stop.
    let _ = writeln!(io::stderr(), "note: {text}");
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new(unit: &'static str) -> Self {
        let template = "{wide_bar} {human_pos} of {human_len} {msg}, {eta} left";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Self(bar.with_message(unit))
    }

    /// The callback that the library's long calls take.
    pub(crate) fn callback(&self) -> impl FnMut(u64, u64) -> ControlFlow<()> {
        |done, total| {
            if done < total {
                self.0.set_length(total);
                self.0.set_position(done);
            } else {
                self.0.finish_and_clear();
            }
            ControlFlow::Continue(())
        }
    }

    /// Takes the bar off the terminal while `write` may print there.
    pub(crate) fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.0.suspend(write)
    }
}
