//! `strandline align`.

mod report;

use std::num::NonZeroUsize;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use strandline::align::{AlignError, Hit, Mode, Search, Shard};

use self::report::{Layout, Report};
use crate::Common;
use crate::failure::Failure;
use crate::input::{FORMATS, Sequences, Source};
use crate::output::{Data, Output};
use crate::scoring::ScoringOptions;
use crate::shard::{self, ShardOption, Work};
use crate::terminal::{Progress, note};

/// Align pairs of sequences, exactly.
///
/// With one file: every unordered pair, in input order. With two: each of SEQS with each of
/// TARGETS. Positions count from 1, and ranges include both ends.
#[derive(Args)]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    seqs: Source,
    /// A second file of sequences
    #[arg(value_parser = Source::parser())]
    targets: Option<Source>,
    /// semi-global fits the whole first sequence into the second; overlap frees all end gaps
    #[arg(long, default_value_t, value_parser = mode_parser())]
    mode: Mode,
    /// Skip the traceback, and write the table: a, b, score
    #[arg(long)]
    score_only: bool,
    /// How to write the alignments [default: text]
    #[arg(long, conflicts_with = "json")]
    format: Option<Format>,
    /// Try the reverse complement of the first sequence too, and add a strand column (DNA only)
    #[arg(long)]
    both_strands: bool,
    /// Keep the N best partners of each of SEQS, best first
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    #[command(flatten)]
    part: ShardOption,
    #[command(flatten)]
    scoring: ScoringOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// For people to read
    Text,
    /// A table: a, b, score, the two ranges, identity, CIGAR
    Tsv,
    /// Two aligned records for each pair
    Fasta,
}

fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    let names = ["global", "local", "semi-global", "overlap"];
    let mode = |name: String| {
        Mode::ALL.into_iter().find(|mode| mode.to_string() == name).ok_or("unknown mode")
    };
    PossibleValuesParser::new(names).try_map(mode)
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let layout = match (options.format, options.score_only) {
        _ if common.json => Layout::Json,
        (Some(Format::Fasta), true) => {
            return Err(Failure::Usage(
                "--score-only leaves no alignments for --format fasta".into(),
            ));
        }
        (Some(Format::Fasta), _) => Layout::Fasta,
        (Some(Format::Tsv), _) | (_, true) => Layout::Table,
        (Some(Format::Text) | None, false) => Layout::Text,
    };
    let spared = if matches!(layout, Layout::Fasta) { Data::Unpaired } else { Data::Sequences };
    let mut output = Output::sparing(common, &[spared])?;
    let sequences = Sequences::read([&options.seqs].into_iter().chain(&options.targets))?;
    let (label, names_checked) = (sequences.label(), sequences.check_names());
    let (scheme, files) = options.scoring.apply(options.mode, sequences)?;
    if let Err(fault) = names_checked {
        note(format_args!("{fault}; only their order tells such records apart"));
    }

    let (a, b) = (&files[0], &files[files.len() - 1]);
    let mut search = match (files.len(), a.len()) {
        (1, 1) => {
            note("the file has one record, which is aligned with itself");
            Search::between(a, a)
        }
        (1, _) => Search::within(a),
        _ => Search::between(a, b),
    };
    search = search
        .with_both_strands(options.both_strands)
        .map_err(|error| Failure::about("--both-strands", error))?;
    if let Some(count) = options.top {
        search = search.with_top(count.get());
    }

    let report = Report { layout, scheme: &scheme, a, b, strands: options.both_strands };
    let (shard, progress) = (options.part.shard.unwrap_or(Shard::WHOLE), Progress::new("pairs"));
    let search = search.with_shard(shard);
    let write = |output: &mut Output| {
        let mut writer = Writer {
            report: &report,
            output,
            progress: &progress,
            label: &label,
            shard,
            follows_hits: search.first_pair() > 0,
        };
        match options.score_only {
            true => writer.write(search.scores(&scheme.aligner, progress.callback())),
            false => writer.write(search.alignments(&scheme.aligner, progress.callback())),
        }
    };
    if options.part.shard.is_none() {
        write(&mut output)?;
        return output.finish();
    }
    let settings =
        (scheme.to_string(), layout as u8, options.score_only, options.both_strands, options.top);
    let job = (&files, scheme.aligner.scoring(), settings);
    shard::write(output, (shard, common.json), (Work::Text, job), write)
}

/// Formats hits on all threads, since that can take as long as aligning them.
struct Writer<'a> {
    report: &'a Report<'a>,
    output: &'a mut Output,
    progress: &'a Progress,
    label: &'a str,
    shard: Shard,
    /// Whether an earlier shard has a hit.
    follows_hits: bool,
}

impl Writer<'_> {
    /// The letters of the pairs that are formatted together, which bounds their text.
    const ROUND_LETTERS: usize = 1 << 23;

    fn write<V: report::Value>(
        &mut self,
        hits: Result<impl Iterator<Item = Result<Hit<V>, AlignError>>, AlignError>,
    ) -> Result<(), Failure> {
        let (report, failure) = (self.report, |error| Failure::about(self.label, error));
        let mut hits = (usize::from(self.follows_hits)..).zip(hits.map_err(failure)?);
        if self.shard.number() == 1 {
            self.output.write(report.opening::<V>().as_bytes())?;
        }
        loop {
            let (mut round, mut letters) = (Vec::new(), 0);
            while letters < Self::ROUND_LETTERS
                && let Some((number, hit)) = hits.next()
            {
                let hit = hit.map_err(failure)?;
                letters += 100 + report.a[hit.a].sequence.len() + report.b[hit.b].sequence.len();
                round.push((number, hit));
            }
            if round.is_empty() {
                let is_last = self.shard.number() == self.shard.count();
                return self.output.write(if is_last { report.closing().as_bytes() } else { b"" });
            }
            let piece = round.len().div_ceil(4 * rayon::current_num_threads());
            let texts: Vec<_> = round.par_chunks(piece).map(|hits| report.hits(hits)).collect();
            self.progress.suspend(|| texts.iter().try_for_each(|text| self.output.write(text)))?;
        }
    }
}
