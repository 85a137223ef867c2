//! `strandline tree`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;
use strandline::align::{Alphabet, MultipleAlignment, Name, no_progress};
use strandline::msa::MsaAligner;
use strandline::phylo::{
    Bootstrap, DEFAULT_SEED, DistanceAnalysis, DistanceMatrix, NegativeLengths, Tree, TreeMethod,
    distance_tree, least_squares_lengths,
};
use strandline::plot::PhylogramPlot;

use crate::Common;
use crate::failure::Failure;
use crate::input::{Sequences, Source};
use crate::model::{ModelOptions, note_saturated};
use crate::output::{Outputs, json_name, newick_line};
use crate::terminal::{Progress, note};

/// Build a tree from sequences, aligned or not, or from distances, and write it as Newick.
#[derive(Args)]
pub(crate) struct Options {
    /// FASTA, Clustal, PHYLIP or Stockholm, plain or gzipped; - is standard input. Sequences of
    /// unequal lengths are aligned first, as `msa` does by default
    #[arg(value_parser = Source::parser())]
    input: Source,
    /// INPUT is a PHYLIP matrix of distances
    #[arg(long, conflicts_with_all = ["modelling", "replicates"])]
    distances: bool,
    /// Align INPUT afresh, even if it has gaps or equal lengths
    #[arg(long, conflicts_with = "distances")]
    align: bool,
    /// How to join the sequences
    #[arg(long, default_value = "bionj", ignore_case = true)]
    method: Method,
    /// Fit the branch lengths again by least squares, weighted by the variances if INPUT is an alignment
    #[arg(long)]
    least_squares: bool,
    /// Keep branch lengths below zero as they are estimated, in place of 0
    #[arg(long)]
    negative_lengths: bool,
    /// What to label the inner branches with [default: none, or bootstrap with --replicates]
    #[arg(long)]
    support: Option<Support>,
    /// The number of bootstrap replicates [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    replicates: Option<u32>,
    /// The seed of the bootstrap
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Root the tree on this sequence; repeat the option for a group
    #[arg(long, value_name = "NAME")]
    outgroup: Vec<std::ffi::OsString>,
    /// Root the tree halfway along its longest path
    #[arg(long, conflicts_with = "outgroup")]
    midpoint: bool,
    /// Draw the tree in FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// Neighbour joining (unrooted)
    Nj,
    /// Neighbour joining that allows for the noise of long distances (unrooted)
    Bionj,
    /// Average linkage, which assumes a molecular clock
    Upgma,
    /// Single linkage
    Single,
    /// Complete linkage
    Complete,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Support {
    None,
    /// The percentage of resampled alignments that give the same split
    Bootstrap,
}

impl Options {
    fn method(&self) -> TreeMethod {
        match self.method {
            Method::Nj => TreeMethod::Nj,
            Method::Bionj => TreeMethod::Bionj,
            Method::Upgma => TreeMethod::Upgma,
            Method::Single => TreeMethod::Single,
            Method::Complete => TreeMethod::Complete,
        }
    }

    fn negative_lengths(&self) -> NegativeLengths {
        if self.negative_lengths { NegativeLengths::Keep } else { NegativeLengths::Zero }
    }

    fn bootstrap(&self) -> Result<Option<Bootstrap>, Failure> {
        let replicates = self.replicates.unwrap_or(Bootstrap::default().replicates);
        match (self.support, self.replicates) {
            (Some(Support::None), Some(_)) => {
                Err(Failure::Usage("--replicates needs --support bootstrap".into()))
            }
            (Some(Support::None) | None, None) => Ok(None),
            _ if self.distances => Err(Failure::Usage(
                "--support bootstrap needs an alignment, not --distances".into(),
            )),
            _ => Ok(Some(Bootstrap { replicates, seed: self.seed })),
        }
    }

    /// The outgroup, checked before the long work starts.
    fn outgroup(&self, names: &[Name]) -> Result<Vec<Name>, Failure> {
        let outgroup: Vec<Name> =
            self.outgroup.iter().map(|name| name.as_encoded_bytes().into()).collect();
        match outgroup.iter().find(|name| !names.contains(name)) {
            Some(unknown) => {
                Err(Failure::about("--outgroup", format!("{} has no {unknown:?}", self.input)))
            }
            None => Ok(outgroup),
        }
    }

    /// Gaps in rows of unequal length mean a damaged alignment, which is not aligned unasked.
    fn alignment(
        &self,
        sequences: Sequences,
        alphabet: &Alphabet,
    ) -> Result<MultipleAlignment, Failure> {
        match (self.align, sequences.are_aligned(), sequences.have_gaps()) {
            (false, true, _) => return sequences.into_alignment(alphabet),
            (false, false, true) => {
                let hinted =
                    |fault| Failure::Input(format!("{fault}; --align aligns the sequences afresh"));
                return sequences.into_alignment(alphabet).map_err(hinted);
            }
            (false, false, false) => {
                note("the sequences differ in length, so they are aligned first")
            }
            (true, ..) => {}
        }
        sequences.check_names()?;
        let records = sequences.into_records(alphabet)?.remove(0);
        self.outgroup(&records.iter().map(|record| record.name.clone()).collect::<Vec<_>>())?;
        let msa = MsaAligner::default().align(&records, Progress::new("steps").callback());
        Ok(msa.map_err(|error| self.failure(error))?.alignment)
    }

    fn root(&self, tree: Tree, outgroup: &[Name]) -> Result<Tree, Failure> {
        match outgroup {
            [] if self.midpoint => {
                tree.rooted_at_midpoint().map_err(|error| Failure::about("--midpoint", error))
            }
            [] => Ok(tree),
            names => {
                tree.rooted_on_outgroup(names).map_err(|error| Failure::about("--outgroup", error))
            }
        }
    }

    fn failure(&self, error: impl std::fmt::Display) -> Failure {
        Failure::about(&self.input, error)
    }
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let bootstrap = options.bootstrap()?;
    let outputs = Outputs::open(common, [&options.svg])?;
    let (tree, mut report) = match options.distances {
        true => (from_distances(options)?, json!({})),
        false => from_alignment(options, bootstrap)?,
    };
    let svg = options.svg.as_ref().map(|_| {
        let plot = PhylogramPlot::new(&tree);
        if options.distances { plot } else { plot.unit("substitutions per site") }.to_svg().into()
    });
    let text = if common.json {
        report["tree"] = json_name(&tree.to_newick().into());
        format!("{report}\n").into()
    } else {
        newick_line(&tree)
    };
    outputs.finish(&text, [svg])
}

fn from_distances(options: &Options) -> Result<Tree, Failure> {
    let matrix = options.input.read(DistanceMatrix::read_phylip)?;
    let outgroup = options.outgroup(matrix.names())?;
    let (kept, negative) =
        (options.least_squares.then(|| matrix.clone()), options.negative_lengths());
    let tree = distance_tree(matrix, options.method(), negative, Progress::new("steps").callback());
    let mut tree = tree.map_err(|error| options.failure(error))?;
    if let Some(matrix) = kept {
        tree = least_squares_lengths(&tree, &matrix, None, negative, no_progress)
            .map_err(|error| options.failure(error))?;
    }
    options.root(tree, &outgroup)
}

/// The tree, and what else `--json` reports.
fn from_alignment(
    options: &Options,
    bootstrap: Option<Bootstrap>,
) -> Result<(Tree, serde_json::Value), Failure> {
    let sequences = Sequences::read([&options.input])?;
    let choice = options.model.choose(&sequences)?;
    let alignment = options.alignment(sequences, choice.alphabet())?;
    let model = choice.fit(&alignment, &options.input)?;
    let outgroup = options.outgroup(&alignment.names())?;
    let (method, negative_lengths) = (options.method(), options.negative_lengths());
    let analysis =
        DistanceAnalysis { model, method, least_squares: options.least_squares, negative_lengths };
    let found = analysis
        .tree(&alignment, Progress::new("steps").callback())
        .map_err(|error| options.failure(error))?;
    note_saturated(&alignment, found.saturated_pairs, found.first_saturated);

    let mut tree = options.root(found.tree, &outgroup)?;
    if let Some(bootstrap) = bootstrap {
        let supported =
            analysis.support(&tree, &alignment, bootstrap, Progress::new("replicates").callback());
        tree = supported.map_err(|error| options.failure(error))?;
    }
    Ok((
        tree,
        json!({"model": analysis.model.to_string(), "saturated_pairs": found.saturated_pairs}),
    ))
}
