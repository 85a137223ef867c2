//! The `strandline` program: arguments, files and progress around the library.

mod align;
mod cluster;
mod context;
mod convert;
mod dist;
mod failure;
mod fingerprint;
mod format;
mod history;
mod input;
mod likelihood;
mod model;
mod msa;
mod output;
mod padic;
mod paternity;
mod ppv;
mod scoring;
mod shard;
mod simulate;
mod terminal;
mod tkf;
mod tree;
mod tune;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::failure::Failure;
use crate::input::Source;
use crate::output::{ending, is_gzip};

/// Compare biological sequences, and compute exact p-adic slopes.
#[derive(Parser)]
#[command(name = "strandline", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Align(align::Options),
    Cluster(cluster::Options),
    Msa(msa::Options),
    Dist(dist::Options),
    Tree(tree::Options),
    Likelihood(likelihood::Options),
    Context(context::Options),
    Tkf(tkf::Options),
    Ppv(ppv::Options),
    Tune(tune::Options),
    Fingerprint(fingerprint::Options),
    Paternity(paternity::Options),
    Slopes(padic::slopes::Options),
    Corg(padic::corg::Options),
    Convert(convert::Options),
    Simulate(simulate::Options),
    Merge(shard::merge::Options),
}

/// The options of every command.
#[derive(Args)]
#[command(next_help_heading = "General")]
struct Common {
    /// Write the result to FILE, which appears only when whole [default: standard output]
    #[arg(short, long, value_name = "FILE", global = true)]
    output: Option<PathBuf>,
    /// Write the result as JSON, as an output that ends in .json also does
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use; the result does not depend on it [default: one for each core]
    #[arg(long, value_name = "N", global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// What the command's own arguments name as inputs.
    #[arg(skip)]
    inputs: Vec<Source>,
}

impl Common {
    /// Takes in what the command's own arguments, and the output's ending, imply.
    fn complete(&mut self, own: &ArgMatches) -> Result<(), Failure> {
        self.inputs = Source::all_in(own);
        let has = |option: &str| {
            own.ids().any(|id| id == option)
                && own.value_source(option) == Some(ValueSource::CommandLine)
        };
        let Some(path) = self.output.as_deref() else { return Ok(()) };
        if has("shard") && is_gzip(path) {
            return Err(Failure::Usage(
                "`merge` reads no gzipped shard; give -o another ending".into(),
            ));
        }
        let is_open = !["format", "interleaved", "shard"].into_iter().any(has);
        self.json |= is_open && ending(path).is_some_and(|ending| ending == "json");
        Ok(())
    }
}

fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, mut common } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Some(Err(failure)) = matches.subcommand().map(|(_, own)| common.complete(own)) {
        return failure.report();
    }
    let run = || match command {
        Command::Align(options) => align::run(&options, &common),
        Command::Cluster(options) => cluster::run(&options, &common),
        Command::Msa(options) => msa::run(&options, &common),
        Command::Dist(options) => dist::run(&options, &common),
        Command::Tree(options) => tree::run(&options, &common),
        Command::Likelihood(options) => likelihood::run(&options, &common),
        Command::Context(options) => context::run(&options, &common),
        Command::Tkf(options) => tkf::run(&options, &common),
        Command::Ppv(options) => ppv::run(&options, &common),
        Command::Tune(options) => tune::run(&options, &common),
        Command::Fingerprint(options) => fingerprint::run(&options, &common),
        Command::Paternity(options) => paternity::run(&options, &common),
        Command::Slopes(options) => padic::slopes::run(&options, &common),
        Command::Corg(options) => padic::corg::run(&options, &common),
        Command::Convert(options) => convert::run(&options, &common),
        Command::Simulate(options) => simulate::run(&options, &common),
        Command::Merge(options) => shard::merge::run(&options, &common),
    };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(common.threads.map_or(0, usize::from)).build();
    let outcome =
        pool.map_err(|error| Failure::about("--threads", error)).and_then(|pool| pool.install(run));
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
