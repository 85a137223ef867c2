//! `strandline tkf`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value as Json, json};
use strandline::align::io::{AlignmentFormat, write_alignment};
use strandline::align::{MultipleAlignment, Record};
use strandline::ppv::{Fitted, Parameters, PosteriorAlignment};

use crate::Common;
use crate::failure::Failure;
use crate::history::{HistoryOptions, note_if_open, refusal};
use crate::input::{Sequences, Source};
use crate::model::ModelOptions;
use crate::output::{Data, Outputs, json_name};
use crate::terminal::Progress;

/// The likelihood of a pair over all its alignments, under the TKF91 model of indels.
///
/// Writes JSON: the log-likelihood; the log-odds of homology, which a fit takes to about 10 by chance
/// alone; and lambda, mu and time, with the standard errors of those that were fitted.
#[derive(Args)]
pub(crate) struct Options {
    /// One file of two records, two files, or one record against itself; - is standard input
    #[arg(value_name = "PAIR", value_parser = Source::parser(), required = true, num_args = 1..=2)]
    inputs: Vec<Source>,
    /// Write the alignment of greatest expected accuracy to FILE, as FASTA
    #[arg(long, value_name = "FILE", conflicts_with = "tree")]
    alignment: Option<PathBuf>,
    /// Write a table of that alignment's columns to FILE, with the confidence of each
    #[arg(long, value_name = "FILE", conflicts_with = "tree")]
    confidence: Option<PathBuf>,
    /// On a tree, keep within N diagonals of those between the corners
    #[arg(long, value_name = "N", requires = "tree")]
    band: Option<usize>,
    #[command(flatten)]
    history: HistoryOptions,
    #[command(flatten)]
    model: ModelOptions,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let spared = &[Data::Sequences];
    let outputs = Outputs::sparing(
        common,
        spared,
        [(&options.alignment, &[Data::Unpaired]), (&options.confidence, spared)],
    )?;
    let sequences = Sequences::read(&options.inputs)?;
    let label = sequences.label();
    if options.history.tree.is_some() {
        sequences.check_names()?;
    }
    let (choice, files) = options.model.read_unaligned(sequences)?;
    let records = files.concat();
    if let Some(tree) = &options.history.tree {
        let model = choice.complete(&records, &label)?;
        let Fitted { tkf, likelihood, standard_errors, is_determined, .. } =
            options.history.fit_tree(tree, &model, options.band, &records)?;
        let (lambda, mu) = tkf.rates();
        let report = json!({
            "model": model.to_string(), "ln_joint": likelihood, "lambda": lambda, "mu": mu,
            "lambda_se": standard_errors.lambda, "mu_se": standard_errors.mu, "determined": is_determined,
        });
        return outputs.finish(format!("{report:#}\n").as_bytes(), [None, None]);
    }

    let pair @ [a, b] = match &records[..] {
        [a] => [a, a],
        [a, b] => [a, b],
        _ => {
            let cause =
                format!("{} records are not a pair; for three or four, give --tree", records.len());
            return Err(Failure::about(label, cause));
        }
    };
    let model = choice.complete(&pair, &label)?;
    let (sequences, refuse) = ((&a.sequence, &b.sequence), |error| refusal(&label, error));
    let Fitted { tkf, likelihood, standard_errors: errors, is_determined, .. } = options
        .history
        .fit_pair(&model, sequences, Progress::new("cells").callback())
        .map_err(refuse)?;
    note_if_open(is_determined);
    let Parameters { lambda, mu, time } = tkf.parameters();
    let mut report = json!({
        "a": json_name(&a.name), "b": json_name(&b.name), "model": model.to_string(),
        "ln_joint": likelihood.ln_joint, "ln_conditional": likelihood.ln_conditional, "ln_odds": likelihood.ln_odds,
        "lambda": lambda, "mu": mu, "time": time,
        "lambda_se": errors.lambda, "mu_se": errors.mu, "time_se": errors.time,
        "determined": is_determined,
    });
    let mut extra = [None, None];
    if options.alignment.is_some() || options.confidence.is_some() {
        let alignment = tkf
            .align(&a.sequence, &b.sequence, Progress::new("cells").callback())
            .map_err(refuse)?;
        let rows = alignment.rows(&a.sequence, &b.sequence).expect("these were aligned");
        report["expected_pairs"] = Json::from(alignment.expected_pairs);
        extra = [
            options.alignment.as_ref().map(|_| fasta(pair, &rows, &label)).transpose()?,
            Some(table(&alignment, &rows)),
        ];
    }
    outputs.finish(format!("{report:#}\n").as_bytes(), extra)
}

fn fasta(pair: [&Record; 2], rows: &[String; 2], label: &str) -> Result<Vec<u8>, Failure> {
    // FASTA shows only the headers, and these may be equal.
    let rows = (["a", "b"].into_iter().zip(pair).zip(rows))
        .map(|((name, record), row)| (name.into(), record.header.clone(), row));
    let alignment = MultipleAlignment::from_headers(pair[0].sequence.alphabet(), rows)
        .map_err(|error| Failure::about(label, error))?;
    let mut bytes = Vec::new();
    write_alignment(&mut bytes, &alignment, AlignmentFormat::Fasta)
        .map_err(|error| Failure::about(label, error))?;
    Ok(bytes)
}

fn table(alignment: &PosteriorAlignment, [a_row, b_row]: &[String; 2]) -> Vec<u8> {
    let position = |index: Option<usize>| index.map_or("-".into(), |index| (index + 1).to_string());
    let mut text = String::from("a_position\tb_position\ta_letter\tb_letter\tconfidence\n");
    for (column, (a, b)) in alignment.columns.iter().zip(a_row.chars().zip(b_row.chars())) {
        text += &format!(
            "{}\t{}\t{a}\t{b}\t{:.4}\n",
            position(column.a),
            position(column.b),
            column.confidence
        );
    }
    text.into()
}
