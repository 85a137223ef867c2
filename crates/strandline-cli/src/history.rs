//! The options of TKF91, which `tkf` and `ppv` share, and the fits that they lead to.

use std::ops::ControlFlow;

use clap::Args;
use strandline::align::{Record, Sequence};
use strandline::models::Model;
use strandline::ppv::{Fitted, Likelihood, Parameters, PpvError, Tkf91, Tkf91Tree, Tkf91TreeFit};

use crate::failure::Failure;
use crate::input::Source;
use crate::terminal::{Progress, note};

#[derive(Args)]
#[command(next_help_heading = "TKF91 (a likelihood or a posterior fits what is not given)")]
pub(crate) struct HistoryOptions {
    /// Insertions for each link between letters and each unit of time; below MU
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) lambda: Option<f64>,
    /// Deletions for each letter and each unit of time
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) mu: Option<f64>,
    /// The distance of the pair, in substitutions per site
    #[arg(long, allow_negative_numbers = true)]
    pub(crate) time: Option<f64>,
    /// A Newick tree with lengths, for up to four short sequences taken together
    #[arg(long, value_name = "FILE", value_parser = Source::parser(), conflicts_with = "time")]
    pub(crate) tree: Option<Source>,
}

impl HistoryOptions {
    pub(crate) fn fit_pair(
        &self,
        model: &Model,
        (a, b): (&Sequence, &Sequence),
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Fitted<Tkf91, Likelihood>, PpvError> {
        Tkf91::fit(
            model,
            Parameters { lambda: self.lambda, mu: self.mu, time: self.time },
            a,
            b,
            progress,
        )
    }

    pub(crate) fn fit_tree(
        &self,
        source: &Source,
        model: &Model,
        band: Option<usize>,
        records: &[Record],
    ) -> Result<Fitted<Tkf91Tree, f64>, Failure> {
        let (tree, progress) = (source.read_tree()?, Progress::new("cells"));
        let fitted = Tkf91TreeFit::new(model, &tree)
            .with_lambda(self.lambda)
            .with_mu(self.mu)
            .with_band(band)
            .run(records, progress.callback())
            .map_err(|error| match error {
                PpvError::OutOfRange { name, .. } if name.contains("branch") => {
                    Failure::about(source, error)
                }
                _ => refusal(source, error),
            })?;
        note_if_open(fitted.is_determined);
        Ok(fitted)
    }
}

pub(crate) fn note_if_open(is_determined: bool) {
    if !is_determined {
        note(
            "the data leave a fitted value open, as identical, unrelated or partly overlapping sequences do",
        );
    }
}

/// Bad numbers are bad usage. Anything else is blamed on the input.
pub(crate) fn refusal(input: impl std::fmt::Display, error: PpvError) -> Failure {
    match error {
        PpvError::OutOfRange { .. } | PpvError::EndlessGrowth { .. } | PpvError::NotReversible => {
            Failure::Usage(error.to_string())
        }
        _ => Failure::about(input, error),
    }
}
