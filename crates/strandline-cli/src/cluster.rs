//! `strandline cluster`.

use std::path::PathBuf;

use clap::Args;
use serde_json::Value as Json;
use strandline::align::{Decimal, Mode, Name};
use strandline::phylo::{
    Dendrogram, LinkageMethod, ScoreTable, Tree, single_linkage, single_linkage_of_sequences,
};
use strandline::plot::DendrogramPlot;

use crate::Common;
use crate::failure::Failure;
use crate::input::{FORMATS, Sequences, Source};
use crate::output::{Data, Outputs, json_name, newick_line};
use crate::scoring::ScoringOptions;
use crate::terminal::Progress;

/// Cluster sequences by single linkage on their global scores.
///
/// Writes one cluster a line, largest first, with tabs between the names.
#[derive(Args)]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    seqs: Source,
    /// Sequences share a cluster if a chain of pairs that score at least T connects them
    #[arg(long, value_name = "T", allow_hyphen_values = true, required_unless_present_any = ["newick", "svg"])]
    threshold: Option<Decimal>,
    /// SEQS is a table of a, b and score, as `align --score-only` writes
    #[arg(long, conflicts_with = "scoring")]
    scores: bool,
    /// Write the whole tree to FILE
    #[arg(long, value_name = "FILE")]
    newick: Option<PathBuf>,
    /// Draw the tree, the cut and the clusters in FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    scoring: ScoringOptions,
}

struct Clustering {
    names: Vec<Name>,
    dendrogram: Dendrogram<Decimal>,
    axis_label: String,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let spared = &[if options.scores { Data::Scores } else { Data::Sequences }];
    let outputs =
        Outputs::sparing(common, spared, [(&options.newick, spared), (&options.svg, spared)])?;
    let clustering = if options.scores { from_table(options)? } else { from_sequences(options)? };
    let render = || -> Rendered<_> {
        let text = if common.json {
            clustering.json(options.threshold)?
        } else {
            clustering.lines(options.threshold)?
        };
        let svg = options.svg.as_ref().map(|_| clustering.svg(options.threshold)).transpose()?;
        let tree = options.newick.as_ref().map(|_| clustering.tree()).transpose()?;
        Ok((text, [tree.as_ref().map(newick_line), svg.map(String::into_bytes)]))
    };
    let (text, files) = render().map_err(|error| Failure::about(&options.seqs, error))?;
    outputs.finish(&text, files)
}

fn from_table(options: &Options) -> Result<Clustering, Failure> {
    let (names, matrix) = options.seqs.read(ScoreTable::read)?.into_parts();
    let dendrogram = single_linkage(&matrix, LinkageMethod::default());
    Ok(Clustering { names, dendrogram, axis_label: "Merge score".into() })
}

fn from_sequences(options: &Options) -> Result<Clustering, Failure> {
    let sequences = Sequences::read_unless(&options.seqs, Data::Scores, "--scores")?;
    sequences.check_names()?;
    let (scheme, mut files) = options.scoring.apply(Mode::Global, sequences)?;
    let records = files.remove(0);
    let dendrogram =
        single_linkage_of_sequences(&scheme.aligner, &records, Progress::new("pairs").callback())
            .map_err(|error| Failure::about(&options.seqs, error))?;

    // A picture gets passed on, so it shows a matrix file's name without its folders.
    let scores = scheme.name.rsplit(std::path::is_separator).next().unwrap_or_default();
    let gaps = scheme.aligner.gaps();
    let axis_label =
        format!("Merge score ({scores}; gap open {}, extend {})", gaps.first(), gaps.each());
    Ok(Clustering {
        names: records.into_iter().map(|record| record.name).collect(),
        dendrogram,
        axis_label,
    })
}

type Rendered<T> = Result<T, Box<dyn std::error::Error>>;

impl Clustering {
    fn clusters(&self, threshold: Option<Decimal>) -> Rendered<Vec<Vec<&Name>>> {
        Ok(threshold.map_or(Ok(Vec::new()), |threshold| {
            self.dendrogram.named_clusters(threshold, &self.names)
        })?)
    }

    fn lines(&self, threshold: Option<Decimal>) -> Rendered<Vec<u8>> {
        let mut text = Vec::new();
        for cluster in self.clusters(threshold)? {
            text.extend(
                cluster.iter().map(|name| name.as_bytes()).collect::<Vec<_>>().join(&b'\t'),
            );
            text.push(b'\n');
        }
        Ok(text)
    }

    fn json(&self, threshold: Option<Decimal>) -> Rendered<Vec<u8>> {
        let names = |cluster: Vec<&Name>| cluster.into_iter().map(json_name).collect::<Json>();
        let clusters: Json = self.clusters(threshold)?.into_iter().map(names).collect();
        let tree = json_name(&self.tree()?.to_newick().into());
        let threshold = threshold.map_or("null".into(), String::from);
        Ok(format!("{{\"threshold\":{threshold},\"clusters\":{clusters},\"tree\":{tree}}}\n")
            .into())
    }

    fn tree(&self) -> Rendered<Tree> {
        Ok(self.dendrogram.to_tree(&self.names)?)
    }

    fn svg(&self, threshold: Option<Decimal>) -> Rendered<String> {
        let plot =
            DendrogramPlot::new(&self.dendrogram, &self.names)?.with_axis_label(&self.axis_label);
        Ok(match threshold {
            Some(threshold) => plot.with_cut(threshold)?.to_svg(),
            None => plot.to_svg(),
        })
    }
}
