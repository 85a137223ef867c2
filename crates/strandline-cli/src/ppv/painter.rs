//! The method that the options ask for.

use strandline::align::{Alphabet, Record, Sequence, no_progress};
use strandline::models::Model;
use strandline::ppv::{
    Fitted, Panel, Parameters, Picture, PpvError, Repeats, Resolution, Tkf91, Tkf91Tree,
};

use super::{ArrayKind, Options};
use crate::failure::Failure;
use crate::history::{HistoryOptions, note_if_open, refusal};
use crate::model::ModelChoice;
use crate::terminal::{Progress, note};

pub(super) struct Painter<'a> {
    method: Method<'a>,
    records: &'a [Record],
    label: &'a str,
}

enum Method<'a> {
    Repeats(Repeats),
    Posterior(Tkf91),
    /// Each pair has a fit of its own.
    Posteriors(Model, &'a HistoryOptions),
    Tree(Tkf91Tree),
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        options: &'a Options,
        choice: &ModelChoice,
        records: &'a [Record],
        label: &'a str,
    ) -> Result<Self, Failure> {
        let (history, refuse) = (&options.history, |error| refusal(label, error));
        options.repeats.check_within(records).map_err(|cause| Failure::about(label, cause))?;
        let ends = [&records[0], &records[records.len() - 1]];
        let model = || {
            if records.len() > 2 {
                choice.complete(records, label)
            } else {
                choice.complete(&ends, label)
            }
        };
        let method = match (options.array, &history.tree) {
            (ArrayKind::Repeats, _) => {
                let repeats = unmasked_repeats(choice, history.time, model, label)?;
                Method::Repeats(options.repeats.apply(repeats, options.band).map_err(refuse)?)
            }
            (ArrayKind::Posterior, Some(tree)) => {
                Method::Tree(history.fit_tree(tree, &model()?, options.band, records)?.tkf)
            }
            (ArrayKind::Posterior, None) if records.len() > 2 => {
                Method::Posteriors(model()?, history)
            }
            (ArrayKind::Posterior, None) => {
                Method::Posterior(settle(history, &model()?, ends).map_err(refuse)?)
            }
        };
        Ok(Self { method, records, label })
    }

    pub(super) fn paint(
        &self,
        pairs: &[(usize, usize)],
        resolution: Resolution,
    ) -> Result<Vec<Panel>, Failure> {
        let progress = Progress::new(if pairs.len() == 1 { "cells" } else { "pairs" });
        let sequence = |index: usize| &self.records[index].sequence;
        let panels = match (&self.method, pairs) {
            (Method::Tree(tkf), _) => {
                tkf.pictures(self.records, resolution, Progress::new("cells").callback())
            }
            (_, &[(a, b)]) => {
                let picture =
                    self.picture((sequence(a), sequence(b)), resolution, &mut progress.callback());
                picture.map(|picture| vec![Panel { a, b, picture }])
            }
            _ => {
                let draw =
                    |a: &Sequence, b: &Sequence| self.picture((a, b), resolution, &mut no_progress);
                Panel::of_pairs(self.records, pairs, draw, progress.callback())
            }
        };
        panels.map_err(|error| refusal(self.label, error))
    }

    fn picture(
        &self,
        (a, b): (&Sequence, &Sequence),
        resolution: Resolution,
        progress: &mut dyn FnMut(u64, u64) -> std::ops::ControlFlow<()>,
    ) -> Result<Picture, PpvError> {
        match &self.method {
            Method::Repeats(repeats) => repeats.picture(a, b, resolution, progress),
            Method::Posterior(tkf) => tkf.picture(a, b, resolution, progress),
            Method::Posteriors(model, history) => history
                .fit_pair(model, (a, b), no_progress)?
                .tkf
                .picture(a, b, resolution, progress),
            Method::Tree(_) => unreachable!("a tree's pictures are made together"),
        }
    }
}

/// The repeat array with the odds that the model and the time ask for.
fn unmasked_repeats(
    choice: &ModelChoice,
    time: Option<f64>,
    model: impl FnOnce() -> Result<Model, Failure>,
    label: &str,
) -> Result<Repeats, Failure> {
    if choice.is_default() && time.is_none() {
        return Repeats::for_alphabet(choice.alphabet()).map_err(|error| refusal(label, error));
    }
    let is_dna = *choice.alphabet() == Alphabet::dna();
    let time = time.unwrap_or(if is_dna { 0.3 } else { 1.0 });
    let model = if is_dna && choice.is_default() {
        "JC".parse().expect("this model exists")
    } else {
        model()?
    };
    let repeats =
        model.log_odds(time).map_err(PpvError::from).and_then(|log_odds| Repeats::new(&log_odds));
    repeats.map_err(|error| Failure::Usage(format!("--time {time}: {error}")))
}

/// The model of a pair, with a note of what was fitted.
fn settle(
    history: &HistoryOptions,
    model: &Model,
    [a, b]: [&Record; 2],
) -> Result<Tkf91, PpvError> {
    if let (Some(lambda), Some(mu), Some(time)) = (history.lambda, history.mu, history.time) {
        return Tkf91::new(model, Parameters { lambda, mu, time });
    }
    let Fitted { tkf, is_determined, .. } =
        history.fit_pair(model, (&a.sequence, &b.sequence), Progress::new("cells").callback())?;
    let Parameters { lambda, mu, time } = tkf.parameters();
    note(format_args!("using --lambda {lambda:.9e} --mu {mu:.9e} --time {time:.5e}"));
    note_if_open(is_determined);
    Ok(tkf)
}
