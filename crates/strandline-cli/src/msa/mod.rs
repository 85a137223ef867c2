//! `strandline msa`.

mod method;
mod report;

use std::ops::Range;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use strandline::align::{Alphabet, MultipleAlignment, Record};
use strandline::msa::{Msa, MsaAligner, MsaError};

use self::method::MethodOptions;
use crate::Common;
use crate::failure::Failure;
use crate::format::{FormatOptions, alignment_text};
use crate::input::{FORMATS, Sequences, Source};
use crate::output::{Data, Outputs, newick_line};
use crate::scoring::ScoringOptions;
use crate::terminal::{Progress, note};

/// Align many sequences, and write the rows in input order.
#[derive(Args)]
#[command(
    group = ArgGroup::new("task").args(["add_to", "merge_with", "polish", "score_only"]),
    mut_arg("matrix", |arg| arg.help("A matrix file, or a name such as BLOSUM62 or EDNAFULL [default: PFASUM43 for protein; for DNA 5, or -2 for a transition, or -4]")),
    mut_arg("gap_open", |arg| arg.help("The cost of a gap's first position, before the profiles vary it [default: to suit the matrix]")),
    mut_arg("gap_extend", |arg| arg.help("The cost of each further position [default: to suit the matrix]")),
)]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    seqs: Source,
    /// Add SEQS below this alignment, whose rows only gain columns of gaps
    #[arg(long, value_name = "ALIGNMENT", value_parser = Source::parser())]
    add_to: Option<Source>,
    /// SEQS is an alignment: merge it with this one, and keep the columns of both
    #[arg(long, value_name = "ALIGNMENT", value_parser = Source::parser())]
    merge_with: Option<Source>,
    /// SEQS is an alignment: only float its gaps
    #[arg(long, conflicts_with = "no_tar")]
    polish: bool,
    /// SEQS is an alignment: only write its sum-of-pairs score
    #[arg(long, conflicts_with_all = ["method", "format", "interleaved", "newick", "confidence"])]
    score_only: bool,
    /// With --score-only, also write SP and TC against the upper-case columns of this alignment
    #[arg(long, value_name = "ALIGNMENT", value_parser = Source::parser(), requires = "score_only", conflicts_with_all = ["add_to", "merge_with", "polish"])]
    reference: Option<Source>,
    #[command(flatten)]
    format: FormatOptions,
    /// Write the guide tree to FILE
    #[arg(long, value_name = "FILE")]
    newick: Option<PathBuf>,
    /// Write each column's confidence to FILE; this takes the accurate mode
    #[arg(long, value_name = "FILE")]
    confidence: Option<PathBuf>,
    /// Draw the alignment in FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw only these columns, such as 101-180
    #[arg(long, value_name = "FIRST-LAST", requires = "svg", value_parser = column_range)]
    svg_columns: Option<Range<usize>>,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    scoring: ScoringOptions,
}

fn column_range(text: &str) -> Result<Range<usize>, &'static str> {
    let ends = text
        .split_once('-')
        .and_then(|(first, last)| Some((first.parse().ok()?, last.parse().ok()?)));
    match ends {
        Some((first @ 1_usize.., last)) if first <= last => Ok(first - 1..last),
        _ => Err("expected two column numbers from 1 up, as in 101-180"),
    }
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let format = options.format.choose(common)?;
    let spared = if options.score_only { Data::Sequences } else { Data::Unaligned };
    let extra = [&options.newick, &options.confidence, &options.svg];
    let outputs =
        Outputs::sparing(common, &[spared], extra.map(|path| (path, &[Data::Sequences][..])))?;
    let second =
        [&options.add_to, &options.merge_with, &options.reference].into_iter().flatten().next();
    let aligner = options.method.aligner(options.confidence.is_some())?;
    let sequences = Sequences::read([&options.seqs].into_iter().chain(second))?;
    sequences.check_names()?;
    let (label, scoring) = (sequences.label(), options.scoring.for_multiple(&sequences)?);
    let alphabet = scoring.matrix().alphabet().clone();
    let (seqs, second) = sequences.split();
    let second = second.map(|file| file.into_alignment(&alphabet)).transpose()?;

    if options.score_only {
        let alignment = seqs.into_alignment(&alphabet)?;
        let text = report::scores(&alignment, second.as_ref(), &scoring, common.json);
        let svg = report::picture(options, &alignment, None)?;
        return outputs.finish(
            text.map_err(|error| Failure::about(label, error))?.as_bytes(),
            [None, None, svg],
        );
    }
    let msa = options
        .align(&aligner.with_scoring(scoring), seqs, second.as_ref(), &alphabet)?
        .map_err(|error| options.method.failure(&label, error))?;
    note_reversed(&msa);
    if options.polish {
        note(format_args!("gaps moved: {}", msa.floats.moves));
    } else if options.method.is_auto() && options.confidence.is_none() {
        note(format_args!("used the {} mode; --mode overrides the choice", msa.mode));
    }

    let Msa { alignment, guide_tree, confidence, .. } = msa;
    let newick = options.newick.as_ref().map(|_| newick_line(&guide_tree));
    let table =
        options.confidence.as_ref().and(confidence.as_deref()).map(report::confidence_table);
    let svg = report::picture(options, &alignment, confidence.as_deref())?;
    outputs.finish(&alignment_text(&alignment, format)?, [newick, table, svg])
}

pub(crate) fn note_reversed(msa: &Msa) {
    if let Some(&first) = msa.reversed.first() {
        let (count, first) = (msa.reversed.len(), msa.alignment.rows()[first].name());
        note(format_args!(
            "took the reverse complement of {count} of the sequences, first {first:?}"
        ));
    }
}

impl Options {
    /// The outer error is that of reading SEQS.
    fn align(
        &self,
        aligner: &MsaAligner,
        seqs: Sequences,
        second: Option<&MultipleAlignment>,
        alphabet: &Alphabet,
    ) -> Result<Result<Msa, MsaError>, Failure> {
        let progress = Progress::new("steps");
        let records =
            |seqs: Sequences| Ok::<Vec<Record>, Failure>(seqs.into_records(alphabet)?.remove(0));
        Ok(match second {
            Some(second) if self.add_to.is_some() => {
                aligner.add(second, &records(seqs)?, progress.callback())
            }
            Some(second) => {
                aligner.merge(&seqs.into_alignment(alphabet)?, second, progress.callback())
            }
            None if self.polish => {
                aligner.polish(&seqs.into_alignment(alphabet)?, progress.callback())
            }
            None => aligner.align(&records(seqs)?, progress.callback()),
        })
    }
}
