//! How a run fails.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// What ends a run early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Input(String),
    /// Whoever reads the output has had enough, which is no fault.
    #[error("the output was closed")]
    OutputClosed,
}

impl Failure {
    /// Bad input, blamed on a file or an option.
    pub(crate) fn about(subject: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{subject}: {cause}"))
    }

    pub(crate) fn report(self) -> ExitCode {
        let status = match self {
            Self::OutputClosed => return ExitCode::SUCCESS,
            Self::Input(_) => 1,
            Self::Usage(_) => 2,
        };
        // With standard error closed too, the status is all that is left to say.
        let _ = writeln!(io::stderr(), "error: {self}");
        ExitCode::from(status)
    }
}
