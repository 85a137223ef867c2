//! `strandline ppv`.

mod painter;
mod repeats;
mod report;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use painter::Painter;
use repeats::RepeatOptions;
use strandline::align::{Alphabet, Record};
use strandline::plot::ArrayPlot;
use strandline::ppv::Resolution;

use crate::Common;
use crate::failure::Failure;
use crate::history::HistoryOptions;
use crate::input::{Sequences, Source};
use crate::model::{ModelOptions, model_help};
use crate::output::{Content, Outputs};
use crate::terminal::note;

const PIXELS: usize = 1000;
const LEAST_PANEL_PIXELS: usize = 200;
const MOST_RECORDS: usize = 50;

/// A probability for each pair of positions, the bands in that array, and pictures of it.
///
/// Writes a table of the bands: stretches of the two sequences that are related. More than two
/// records give a grid of all pairs.
///
/// The repeat array uses BLOSUM62, or JC at time 0.3. With --time, protein uses LG.
#[derive(Args)]
#[command(mut_arg("model", |model| model.help(model_help("HKY or LG; for the repeat array, JC or BLOSUM62"))))]
pub(crate) struct Options {
    /// One file of two records, two files, or one record against itself; - is standard input
    #[arg(value_name = "PAIR", value_parser = Source::parser(), required = true, num_args = 1..=2)]
    inputs: Vec<Source>,
    /// Which array
    #[arg(long, default_value = "repeats")]
    array: ArrayKind,
    /// Write the bare picture to FILE
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Write a figure with axes and a colour bar to FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the array to FILE as NPY, the first sequence down the rows; whole unless --pixels is given
    #[arg(long, value_name = "FILE")]
    npy: Option<PathBuf>,
    /// Reduce the array to at most N values a side [default: 1000, for pictures]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=20_000))]
    pixels: Option<u16>,
    /// Keep within N diagonals of those between the corners, in the repeat array or on a tree
    #[arg(long, value_name = "N")]
    band: Option<usize>,
    #[command(flatten)]
    repeats: RepeatOptions,
    #[command(flatten)]
    history: HistoryOptions,
    #[command(flatten)]
    model: ModelOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ArrayKind {
    /// The chance that a related stretch passes here; shows every repeat
    Repeats,
    /// The exact chance under TKF91 that two positions are homologous; shows one path
    Posterior,
}

impl Options {
    fn check(&self) -> Result<(), Failure> {
        let HistoryOptions { lambda, mu, tree, .. } = &self.history;
        let fault = match self.array {
            ArrayKind::Repeats if lambda.or(*mu).is_some() || tree.is_some() => {
                "--lambda, --mu and --tree need --array posterior"
            }
            ArrayKind::Posterior if self.repeats != RepeatOptions::default() => {
                "strands, masks, --delta, --rho and --nu need --array repeats"
            }
            ArrayKind::Posterior if self.band.is_some() && tree.is_none() => {
                "--band needs --array repeats, or --tree"
            }
            _ => return Ok(()),
        };
        Err(Failure::Usage(fault.into()))
    }

    /// The pairs to draw, as indices into the records of all files.
    fn pairs(&self, files: &[Vec<Record>]) -> Vec<(usize, usize)> {
        let (first, all) = (files[0].len(), files.iter().map(Vec::len).sum::<usize>());
        let is_with_itself = all == 1 || (all > 2 && self.array == ArrayKind::Repeats);
        let start =
            move |a: usize| if all > first { first } else { a + usize::from(!is_with_itself) };
        (0..first).flat_map(|a| (start(a)..all).map(move |b| (a, b))).collect()
    }
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    options.check()?;
    let outputs = Outputs::open(common, [&options.png, &options.svg, &options.npy])?;
    let sequences = Sequences::read(&options.inputs)?;
    let label = sequences.label();
    let naming = sequences.check_names();
    let (choice, files) = options.model.read_unaligned(sequences)?;
    let records = files.concat();
    if records.len() > 2 {
        naming?;
        if options.npy.is_some() {
            return Err(Failure::about(
                label,
                format!("--npy needs one pair, not {} records", records.len()),
            ));
        }
    }
    if records.len() > MOST_RECORDS {
        let cause =
            format!("{} records are past the limit of {MOST_RECORDS} for a grid", records.len());
        return Err(Failure::about(label, cause));
    }
    if let Some(empty) = records.iter().find(|record| record.sequence.is_empty()) {
        return Err(Failure::about(
            label,
            format!("record {:?} has no letters to draw", empty.name),
        ));
    }

    let (pairs, painter) =
        (options.pairs(&files), Painter::new(options, &choice, &records, &label)?);
    let tracks = if pairs.len() == 1 { 1 } else { files.iter().map(Vec::len).max().unwrap_or(1) };
    let pixels = options
        .pixels
        .map_or((PIXELS / tracks).max(LEAST_PANEL_PIXELS), |side| usize::from(side) / tracks);
    let is_drawn = options.png.is_some() || options.svg.is_some();
    let is_reduced = records.iter().any(|record| record.sequence.len() > pixels);
    let whole = (options.npy.is_some() && options.pixels.is_none())
        .then(|| painter.paint(&pairs, Resolution::Cells))
        .transpose()?;
    let reduced = (whole.is_none() || is_drawn && is_reduced)
        .then(|| painter.paint(&pairs, Resolution::Pixels(pixels)))
        .transpose()?;
    let panels = reduced.as_ref().or(whole.as_ref()).expect("one of the two was painted");

    let names: Vec<_> = records.iter().map(|record| record.name.clone()).collect();
    let is_repeats = options.array == ArrayKind::Repeats;
    let main = match common.json {
        true => report::json(panels, &names, is_repeats.then(|| options.repeats.parameters().nu)),
        false => report::table(panels, &names, is_repeats && *choice.alphabet() == Alphabet::dna()),
    };
    if let ([panel], false) = (&panels[..], common.json) {
        panel.picture.period.inspect(|period| note(format_args!("the repeat period is {period}")));
    }
    let plot = ArrayPlot::grid(panels, &names).expect("every record has a name");
    let plot = plot.with_scale_label(if is_repeats {
        "Chance of a related stretch"
    } else {
        "Chance of homology"
    });
    let array = &whole.as_ref().unwrap_or(panels)[0].picture.array;
    let extra: [Content; 3] = [
        Box::new(|sink| sink.write_all(&plot.to_png())),
        Box::new(|sink| sink.write_all(plot.to_svg().as_bytes())),
        Box::new(|sink| array.write_npy(sink)),
    ];
    outputs.finish_with(&main, extra.map(Some))
}
