//! `strandline simulate`.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use strandline::align::{Alphabet, DEFAULT_SEED};
use strandline::models::Model;
use strandline::phylo::{IndelLengths, Indels, Simulation, SimulationError, random_tree};

use crate::Common;
use crate::failure::Failure;
use crate::format::{FormatOptions, alignment_text, fasta_text};
use crate::input::{AlphabetName, Source, check_alphabet};
use crate::model::ModelArgument;
use crate::output::{Data, Outputs, newick_line};
use crate::terminal::Progress;

/// Evolve sequences along a tree, and write their true alignment.
#[derive(Args)]
#[command(group = ArgGroup::new("shape").required(true).args(["tree", "leaves"]), allow_negative_numbers = true)]
#[command(group = ArgGroup::new("indels").multiple(true).args(["insertion_rate", "deletion_rate"]))]
pub(crate) struct Options {
    /// A Newick tree, with lengths in substitutions per site; - is standard input
    #[arg(long, value_name = "FILE", value_parser = Source::parser())]
    tree: Option<Source>,
    /// Make up a tree with N leaves
    #[arg(long, value_name = "N")]
    leaves: Option<usize>,
    /// The mean length of that tree's branches
    #[arg(long, value_name = "D", default_value_t = 0.05, conflicts_with = "tree")]
    mean_branch: f64,
    /// A model with all its values, such as 'HKY{4}+F{0.3,0.2,0.2,0.3}+G4{0.5}' [default: JC for DNA, LG for protein]
    #[arg(long, short)]
    model: Option<ModelArgument>,
    /// The kind of sequences [default: that of the model, else dna]
    #[arg(long, ignore_case = true)]
    alphabet: Option<AlphabetName>,
    /// The number of sites at the root
    #[arg(long, value_name = "N", default_value_t = 1000)]
    length: usize,
    /// Insertions for each site in a unit of branch length
    #[arg(long, value_name = "R", default_value_t = 0.0)]
    insertion_rate: f64,
    /// Deletions for each site in a unit of branch length
    #[arg(long, value_name = "R", default_value_t = 0.0)]
    deletion_rate: f64,
    /// The mean length of an indel, under a geometric law
    #[arg(long, value_name = "K", default_value_t = 3.0, requires = "indels")]
    indel_mean: f64,
    /// Draw the lengths of indels from a Zipf law with this exponent
    #[arg(long, value_name = "THETA", conflicts_with = "indel_mean", requires = "indels")]
    indel_zipf: Option<f64>,
    /// The longest indel under that law
    #[arg(long, value_name = "K", default_value_t = 100, requires = "indel_zipf")]
    indel_max: usize,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    format: FormatOptions,
    /// Also write the sequences without gaps to FILE, as FASTA
    #[arg(long, value_name = "FILE")]
    sequences: Option<PathBuf>,
    /// Also write the tree to FILE
    #[arg(long, value_name = "FILE")]
    newick: Option<PathBuf>,
}

impl Options {
    fn model(&self) -> Result<Model, Failure> {
        let alphabet = self.alphabet.map(Alphabet::from);
        let spec = match &self.model {
            Some(model) => model.load()?,
            None => if alphabet == Some(Alphabet::protein()) { "LG" } else { "JC" }
                .parse()
                .expect("these models exist"),
        };
        if let Some(given) = &alphabet {
            check_alphabet(given, &spec.alphabet(), "the model")?;
        }
        spec.to_model().map_err(|error| Failure::Usage(format!("--model: {error}")))
    }

    fn indels(&self) -> Indels {
        let lengths = match self.indel_zipf {
            Some(exponent) => IndelLengths::Zipf { exponent, longest: self.indel_max },
            None => IndelLengths::Geometric { mean: self.indel_mean },
        };
        Indels { insertion_rate: self.insertion_rate, deletion_rate: self.deletion_rate, lengths }
    }
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let failure = |error| match (&options.tree, error) {
        (
            Some(source),
            error @ (SimulationError::BranchLength { .. } | SimulationError::Names(_)),
        ) => Failure::about(source, error),
        (_, error) => Failure::Usage(error.to_string()),
    };
    let (format, model) = (options.format.choose(common)?, options.model()?);
    let extra = [(&options.sequences, &[][..]), (&options.newick, &[Data::Sequences])];
    let outputs = Outputs::sparing(common, &[], extra)?;
    let tree = match &options.tree {
        Some(source) => source.read_tree()?,
        None => random_tree(options.leaves.unwrap_or_default(), options.mean_branch, options.seed)
            .map_err(failure)?,
    };
    let simulation = Simulation::new(model, options.length)
        .with_indels(options.indels())
        .with_seed(options.seed);
    let truth = simulation.run(&tree, Progress::new("nodes").callback()).map_err(failure)?;

    let sequences = options.sequences.as_ref().map(|_| fasta_text(&truth.records()));
    let newick = options.newick.as_ref().map(|_| newick_line(&tree));
    outputs.finish(&alignment_text(&truth, format)?, [sequences, newick])
}
