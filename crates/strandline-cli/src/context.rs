//! `strandline context`.

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Map, Value as Json, json};
use strandline::align::Alphabet;
use strandline::align::io::SequenceFile;
use strandline::models::ContextRates;
use strandline::phylo::{
    AlignedBlocks, ContextError, ContextFit, ContextInference, ContextMethod, ContextModel, Node,
    Tree,
};
use strandline::plot::ContextPlot;

use crate::Common;
use crate::failure::Failure;
use crate::input::{AlphabetName, Sequences, Source};
use crate::likelihood::name_ancestors;
use crate::output::{Content, Data, Outputs, json_name};
use crate::terminal::{Progress, note};

/// Fit substitution rates that depend on the neighbouring bases, such as those at CpG.
///
/// Writes JSON: the CpG ratio, the rates and the tree, and a phylo-HMM's bound on the log-likelihood.
#[derive(Args)]
pub(crate) struct Options {
    /// DNA as MAF, FASTA, Clustal, PHYLIP or Stockholm, plain or gzipped; - is standard input
    #[arg(value_parser = Source::parser())]
    alignment: Source,
    /// A Newick tree with the species as its leaves; it needs no lengths, and its top node is the root
    #[arg(long, value_name = "FILE", value_parser = Source::parser())]
    tree: Source,
    /// How the phylo-HMM's unknown bases, and the ancestors, are inferred
    #[arg(long, default_value = "trees")]
    method: Method,
    /// What is fitted besides the branch lengths
    #[arg(long, short, default_value = "general", ignore_case = true)]
    model: Model,
    /// Keep these rates, a table as --save-rates writes, and fit the rest
    #[arg(long, value_name = "FILE", value_parser = Source::parser(), conflicts_with = "model")]
    rates: Option<Source>,
    /// The most rounds of EM in each stage
    #[arg(long, value_name = "N", default_value_t = ContextFit::MOST_ROUNDS, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Read the letters as DNA even if they look like protein
    #[arg(long, ignore_case = true)]
    alphabet: Option<AlphabetName>,
    /// Write the likeliest sequence of each inner node to FILE, as FASTA; the tree gets their names
    #[arg(long, value_name = "FILE")]
    ancestors: Option<PathBuf>,
    /// Write the rate matrix of pairs of bases to FILE, as a table
    #[arg(long, value_name = "FILE")]
    save_rates: Option<PathBuf>,
    /// Draw the rates by context, and the bound by round
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// Each column whole: the closest bound, and the fastest
    Trees,
    /// Each node's sequence whole
    Chains,
    /// Each base on its own
    MeanField,
    /// No approximation, for about five species at most
    Exact,
}

#[derive(Clone, Copy, ValueEnum)]
enum Model {
    /// A rate for each change beside each base, the same on both strands
    General,
    /// A rate for each change, and one for the transitions that destroy a CpG
    Cpg,
    /// The general rates, and then a phylo-HMM with a free table on each branch
    FreeTables,
}

impl Options {
    fn method(&self) -> ContextMethod {
        match self.method {
            Method::Trees => ContextMethod::Trees,
            Method::Chains => ContextMethod::Chains,
            Method::MeanField => ContextMethod::MeanField,
            Method::Exact => ContextMethod::Exact,
        }
    }

    fn model(&self) -> Result<ContextModel, Failure> {
        Ok(match (&self.rates, self.model) {
            (Some(source), _) => ContextModel::Given(source.read(ContextRates::read)?),
            (None, Model::General) => ContextModel::StrandSymmetric,
            (None, Model::Cpg) => ContextModel::Cpg,
            (None, Model::FreeTables) => ContextModel::FreeTables,
        })
    }

    fn blocks(&self, tree: &Tree) -> Result<AlignedBlocks, Failure> {
        let (source, mut bytes) = (&self.alignment, Vec::new());
        source.read(|mut file| io::copy(&mut file, &mut bytes))?;
        if AlignedBlocks::is_maf(&bytes[..]) {
            let species: Vec<_> = tree.leaves().filter_map(Node::name).collect();
            return AlignedBlocks::read_maf(&bytes[..], &species)
                .map_err(|e| Failure::about(source, e));
        }
        let file = SequenceFile::read(&bytes[..]).map_err(|error| Failure::about(source, error))?;
        let sequences = Sequences::of(source, file);
        let alphabet = sequences.alphabet(self.alphabet, Some((&Alphabet::dna(), "context")))?;
        Ok(sequences.into_alignment(&alphabet)?.into())
    }
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let spared = &[Data::Sequences];
    let outputs = Outputs::sparing(
        common,
        spared,
        [
            (&options.ancestors, &[Data::Observed]),
            (&options.save_rates, spared),
            (&options.svg, spared),
        ],
    )?;
    let (tree, model) = (options.tree.read_tree()?, options.model()?);
    let blocks = options.blocks(&tree)?;
    let refuse = |error| match (&error, &options.rates) {
        (ContextError::Leaves(_) | ContextError::OneLeaf, _) => {
            Failure::about(&options.tree, error)
        }
        (ContextError::TooUneven, Some(rates)) => Failure::about(rates, error),
        _ => Failure::about(&options.alignment, error),
    };

    let fit = ContextFit::default().with_model(model).with_method(options.method());
    let fit = fit.with_most_rounds(options.rounds);
    let fitted = fit.run(&tree, &blocks, Progress::new("rounds").callback()).map_err(refuse)?;
    if !fitted.is_converged {
        note(format_args!(
            "the fit was still rising after {} rounds; see --rounds",
            options.rounds
        ));
    }
    let (rates, mut tree) = (&fitted.rates, fitted.tree);
    let mut ancestors = Vec::new();
    if options.ancestors.is_some() {
        let inference = ContextInference::default().with_method(options.method());
        let found = inference.ancestors(&tree, rates, &blocks, Progress::new("sweeps").callback());
        let found = found.map_err(refuse)?;
        ancestors = name_ancestors(&mut tree, blocks.alignment(), |node| found.sequence(node));
    }

    let report = json!({
        "bound": fitted.bound,
        "bounds": fitted.bounds,
        "energy": fitted.energy,
        "entropy": fitted.entropy,
        "converged": fitted.is_converged,
        "cpg_ratio": rates.cpg_ratio(),
        "rates": rates.by_name().map(|(name, rate)| (name, Json::from(rate))).collect::<Map<_, _>>(),
        "tree": json_name(&tree.to_newick().into()),
    });
    let plot = || ContextPlot::new(rates).with_bounds(&fitted.bounds);
    let extra: [Content; 3] = [
        Box::new(|sink| sink.write_all(&ancestors)),
        Box::new(|sink| write!(sink, "{rates}")),
        Box::new(|sink| sink.write_all(plot().to_svg().as_bytes())),
    ];
    outputs.finish_with(format!("{report:#}\n").as_bytes(), extra.map(Some))
}
