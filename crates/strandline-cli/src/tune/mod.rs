//! `strandline tune`.

mod files;
mod report;
mod subject;

use std::io;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{ArgGroup, Args};
use strandline::align::{Aligner, Alphabet, Decimal, triangle};
use strandline::tune::{
    CrossValidation, Inverse, Learner, MAX_PAIRS, Objective, References, Sampling, Trainer,
    TuneError, Validated,
};

use self::report::Report;
use self::subject::{Subject, SubjectOptions};
use crate::Common;
use crate::failure::Failure;
use crate::input::{Sequences, Source};
use crate::output::{Content, Outputs};
use crate::terminal::{Progress, note};

/// Accuracy is measured on up to so many times the pairs that are learned from, in less time.
const MEASURED_PER_LEARNED: usize = 100;

/// Learn the scores under which global alignment recovers trusted alignments best; writes JSON.
///
/// Without --matrix, the score is matches - mismatch * mismatches - indel * indels - gap * gaps,
/// where an indel is one '-' and a gap is a run of them. The result is also given as options of
/// the command align.
#[derive(Args)]
#[command(group = ArgGroup::new("by_program").args(["inverse", "learn_matrix"]).multiple(true))]
pub(crate) struct Options {
    /// Alignments of two or more rows, one family a file; in one with upper case, only that counts
    #[arg(value_name = "REFERENCE", required = true, value_parser = Source::parser())]
    references: Vec<Source>,
    #[command(flatten)]
    subject: SubjectOptions,
    /// Make the references optimal, or nearly so, by linear programming, instead of most accurate
    #[arg(long)]
    inverse: bool,
    /// In inverse alignment, the cost of moving a value by 1 from its start [default: 3 for a whole matrix, else 0]
    #[arg(long, value_name = "COST", requires = "by_program", allow_hyphen_values = true)]
    pull: Option<Decimal>,
    /// Learn from a random sample of at most N pairs
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count(1))]
    pairs: usize,
    /// Use at most N pairs of each family, so that large ones do not outweigh the others
    #[arg(long, value_name = "N", value_parser = count(1))]
    per_family: Option<usize>,
    /// Cross-validate with K folds of families
    #[arg(long, value_name = "K", value_parser = count(2))]
    folds: Option<usize>,
    /// Also cross-validate from 1, 2, 4 ... families: a learning curve
    #[arg(long, requires = "folds")]
    curve: bool,
    /// The error for which the sample size is given
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = share)]
    epsilon: f64,
    /// The chance with which the bounds may fail
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = share)]
    delta: f64,
    /// The seed of samples and folds
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write each pair's accuracy to FILE
    #[arg(long, value_name = "FILE")]
    per_pair: Option<PathBuf>,
    /// Write each pair's regions to FILE, with their features, alignments and exact corners
    #[arg(long, value_name = "FILE", conflicts_with = "learn_matrix")]
    regions: Option<PathBuf>,
    /// Draw the plane of the parameters around the result in FILE, coloured by accuracy
    #[arg(long, value_name = "FILE", conflicts_with = "learn_matrix")]
    svg: Option<PathBuf>,
}

fn count(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=MAX_PAIRS as u64)
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|&share| share > 0.0 && share < 1.0);
    share.ok_or("expected a number above 0 and below 1, such as 0.05")
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let paths = [&options.subject.learn_matrix, &options.per_pair, &options.regions, &options.svg];
    let outputs = Outputs::open(common, paths)?;
    let sequences = Sequences::read(&options.references)?;
    let subject = options.subject.settle(&sequences)?;
    let free =
        subject.objective.parameters().iter().filter(|parameter| parameter.is_free()).count();
    for (option, path, least) in [("--svg", &options.svg, 2), ("--regions", &options.regions, 1)] {
        if path.is_some() && free < least {
            let cause =
                format!("{option} needs {least} or more parameters that --range leaves free");
            return Err(Failure::Usage(cause));
        }
    }
    let measured = options.read(sequences, subject.objective.alphabet())?;
    let failure = |error| options.failure(error);
    let training = measured.sample(options.pairs, options.seed).map_err(failure)?;
    if options.regions.is_some() || options.svg.is_some() {
        training.check_divisible().map_err(failure)?;
    }
    if training.pairs().len() < measured.pairs().len() {
        note(format_args!("learning from {} random pairs; --pairs sets how many", options.pairs));
    }
    let (report, tuned) = options.tune(&subject, &measured, &training).map_err(failure)?;

    let sources = &options.references;
    let contents: [Content; 4] = [
        Box::new(|sink| files::matrix(sink, &tuned.aligner)),
        Box::new(|sink| files::per_pair(sink, sources, &measured, &tuned.accuracies)),
        Box::new(|sink| files::regions(sink, sources, &subject.objective, &training)),
        Box::new(|sink| {
            let svg = files::picture(&subject, &training, &tuned.values);
            sink.write_all(svg.map_err(io::Error::other)?.as_bytes())
        }),
    ];
    outputs.finish_with(format!("{:#}\n", report.finish()).as_bytes(), contents.map(Some))
}

/// The values that were learned, their aligner, and the accuracy of each measured pair under it.
struct Tuned {
    values: Vec<Decimal>,
    aligner: Aligner,
    accuracies: Vec<f64>,
}

impl Options {
    /// The pairs on which accuracy is measured.
    fn read(&self, sequences: Sequences, alphabet: &Alphabet) -> Result<References, Failure> {
        let (mut families, mut unread) = (Vec::new(), Some(sequences));
        while let Some((first, others)) = unread.map(Sequences::split) {
            families.push(first.into_alignment(alphabet)?);
            unread = others;
        }
        let total = (self.pairs.max(2000) * MEASURED_PER_LEARNED).min(MAX_PAIRS);
        let sampling = Sampling::default().with_total(total).with_seed(self.seed);
        let sampling = self.per_family.map_or(sampling, |pairs| sampling.with_per_family(pairs));
        let references =
            References::sampled(&families, sampling).map_err(|error| self.failure(error))?;

        let pairs_of = |rows: usize| {
            (triangle::pair_count(rows) as usize).min(self.per_family.unwrap_or(usize::MAX))
        };
        let offered: usize = families.iter().map(|family| pairs_of(family.rows().len())).sum();
        let (used, sampled) = (references.pairs().len(), offered.min(total));
        if sampled < offered {
            note(format_args!(
                "accuracy is that of {used} of the {offered} pairs, taken at random"
            ));
        } else if used < offered {
            note(format_args!(
                "left out {} pairs of rows that share no core column",
                offered - used
            ));
        }
        for (source, _) in
            self.references.iter().zip(&families).filter(|(_, f)| f.rows().len() == 1)
        {
            note(format_args!("{source} has one row, and so no pair"));
        }
        Ok(references)
    }

    fn tune(
        &self,
        subject: &Subject,
        measured: &References,
        training: &References,
    ) -> Result<(Report, Tuned), TuneError> {
        let objective = &subject.objective;
        let inverse =
            self.pull.map_or(Inverse::default(), |pull| Inverse::default().with_pull(pull));
        let is_inverse = self.inverse || self.subject.learn_matrix.is_some();
        let trainer = Trainer::default().with_seed(self.seed);
        let curve =
            self.validate(if is_inverse { &inverse } else { &trainer }, objective, training)?;

        let mut report = Report::default();
        let values = if is_inverse {
            report.add_inverted(inverse.solve(
                objective,
                training,
                Progress::new("steps").callback(),
            )?)
        } else {
            report.add_trained(trainer.train(
                objective,
                training,
                Progress::new("steps").callback(),
            )?)
        };
        let aligner = objective.aligner(&values)?;
        let accuracies = measured.accuracies(&aligner, Progress::new("pairs").callback())?;
        report.add_values(subject, &values, &aligner);
        report.add_accuracy(subject, measured, training, &accuracies)?;
        report.add_bounds(objective, measured, [self.epsilon, self.delta])?;
        report.add_validation(subject, &curve, &self.references, self.curve);
        Ok((report, Tuned { values, aligner, accuracies }))
    }

    /// The learning curve, or only its last point, or nothing.
    fn validate(
        &self,
        learner: &dyn Learner,
        objective: &Objective,
        references: &References,
    ) -> Result<Vec<Validated>, TuneError> {
        let Some(folds) = self.folds else { return Ok(Vec::new()) };
        let (validation, progress) =
            (CrossValidation::new(folds).with_seed(self.seed), Progress::new("steps"));
        match self.curve {
            true => validation.learning_curve(learner, objective, references, progress.callback()),
            false => {
                Ok(vec![validation.run(learner, objective, references, progress.callback())?])
            }
        }
    }

    fn failure(&self, error: TuneError) -> Failure {
        match (&error, &self.references[..]) {
            (TuneError::NoGapCosts, _) => Failure::Usage(format!("--range: {error}")),
            (TuneError::Pull, _) => Failure::Usage(format!("--pull: {error}")),
            (TuneError::Folds { .. }, _) => Failure::about("--folds", error),
            (
                TuneError::TooLong { family, .. } | TuneError::TooManyCells { family, .. },
                sources,
            ) => Failure::about(&sources[*family], error),
            (_, [only]) => Failure::about(only, error),
            _ => Failure::about("the references", error),
        }
    }
}
