//! The options of `tree`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use strandline::align::{Alphabet, DEFAULT_SEED, MultipleAlignment, Name};
use strandline::msa::{MsaAligner, OtherStrand, are_in_register};
use strandline::phylo::{Bootstrap, NegativeLengths, Support, Tree, TreeMethod};

use crate::failure::Failure;
use crate::input::{FORMATS, Sequences, Source};
use crate::model::{ModelOptions, model_help};
use crate::msa::note_reversed;
use crate::shard::ShardOption;
use crate::terminal::{Progress, note};

/// Build a tree from sequences, aligned or not, or from distances, and write it as Newick.
///
/// Sequences that are not aligned are aligned first, as `msa --other-strand reverse` does.
#[derive(Args)]
#[command(mut_arg("model", |model| model.help(model_help("GTR+G4 or LG+G4; for distances, HKY or LG"))))]
#[command(mut_arg("shard", |shard| shard.conflicts_with("svg").help("Build only part I of N of the bootstrap's replicates, and write a file for `strandline merge`")))]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    pub(super) input: Source,
    /// INPUT is a PHYLIP matrix of distances
    #[arg(long, conflicts_with_all = ["modelling", "replicates"])]
    pub(super) distances: bool,
    /// Align INPUT afresh, even if it has gaps or equal lengths
    #[arg(long, conflicts_with = "distances")]
    align: bool,
    /// How to find the tree [default: ml, or bionj where an option needs distances]
    #[arg(long, ignore_case = true)]
    method: Option<Method>,
    /// With ml, take the usual model of lowest BIC on a first tree
    #[arg(long, conflicts_with_all = ["model", "distances"])]
    pub(super) choose_model: bool,
    /// Fit the branch lengths again by least squares, weighted by the variances if INPUT is an alignment
    #[arg(long)]
    pub(super) least_squares: bool,
    /// Keep branch lengths below zero as they are estimated, in place of 0
    #[arg(long)]
    negative_lengths: bool,
    /// What to label the inner branches with [default: bootstrap with --replicates, else alrt for ml]
    #[arg(long)]
    support: Option<SupportKind>,
    /// The number of resamplings [default: 100 for bootstrap, 1000 for alrt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    replicates: Option<u32>,
    /// The seed of the search and of the resampling
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub(super) seed: u64,
    /// Root the tree on this sequence; repeat the option for a group
    #[arg(long, value_name = "NAME")]
    outgroup: Vec<std::ffi::OsString>,
    /// Root the tree halfway along its longest path
    #[arg(long, conflicts_with = "outgroup")]
    midpoint: bool,
    /// Draw the tree in FILE
    #[arg(long, value_name = "FILE")]
    pub(super) svg: Option<PathBuf>,
    #[command(flatten)]
    pub(super) part: ShardOption,
    #[command(flatten)]
    pub(super) model: ModelOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Method {
    /// A search for the maximum likelihood (unrooted)
    Ml,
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
enum SupportKind {
    None,
    /// The SH-like test against the two nearest trees, in percent; needs ml
    Alrt,
    /// The percentage of resampled alignments that give the same split
    Bootstrap,
}

impl Options {
    /// How to join distances, or `None` for a search.
    pub(super) fn joining(&self) -> Result<Option<TreeMethod>, Failure> {
        let needs_distances = self.distances || self.least_squares || self.negative_lengths;
        let joining = match self.method.unwrap_or(if needs_distances {
            Method::Bionj
        } else {
            Method::Ml
        }) {
            Method::Ml if needs_distances => {
                return Err(Failure::Usage("--distances, --least-squares and --negative-lengths need a distance method, not ml".into()));
            }
            Method::Ml => return Ok(None),
            Method::Nj => TreeMethod::Nj,
            Method::Bionj => TreeMethod::Bionj,
            Method::Upgma => TreeMethod::Upgma,
            Method::Single => TreeMethod::Single,
            Method::Complete => TreeMethod::Complete,
        };
        if self.choose_model || self.support == Some(SupportKind::Alrt) {
            return Err(Failure::Usage(
                "--choose-model and --support alrt need --method ml".into(),
            ));
        }
        Ok(Some(joining))
    }

    pub(super) fn negative_lengths(&self) -> NegativeLengths {
        if self.negative_lengths { NegativeLengths::Keep } else { NegativeLengths::Zero }
    }

    /// A distance method has no SH-like test, and takes that for no support.
    pub(super) fn support(&self) -> Result<Support, Failure> {
        match (self.support, self.replicates) {
            (Some(SupportKind::None), Some(_)) => {
                Err(Failure::Usage("--replicates needs --support bootstrap or alrt".into()))
            }
            (Some(SupportKind::None | SupportKind::Alrt), _) | (None, None)
                if self.part.shard.is_some() =>
            {
                Err(Failure::Usage("--shard needs --support bootstrap".into()))
            }
            (Some(SupportKind::None), None) => Ok(Support::None),
            (Some(SupportKind::Alrt), _) | (None, None) => {
                Ok(Support::Alrt { replicates: self.replicates.unwrap_or(1000) })
            }
            _ if self.distances => Err(Failure::Usage(
                "--support bootstrap needs an alignment, not --distances".into(),
            )),
            _ => Ok(Support::Bootstrap {
                replicates: self.replicates.unwrap_or(Bootstrap::USUAL_REPLICATES),
            }),
        }
    }

    /// The outgroup, checked before the long work starts.
    pub(super) fn outgroup(&self, names: &[Name]) -> Result<Vec<Name>, Failure> {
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
    pub(super) fn alignment(
        &self,
        sequences: Sequences,
        alphabet: &Alphabet,
    ) -> Result<MultipleAlignment, Failure> {
        let records = match (self.align, sequences.are_aligned(), sequences.have_gaps()) {
            (false, true, true) => return sequences.into_alignment(alphabet),
            (false, true, false) => {
                let alignment = sequences.into_alignment(alphabet)?;
                let records = alignment.records();
                if are_in_register(&records).map_err(|error| self.failure(error))? {
                    return Ok(alignment);
                }
                note("the sequences are of one length but out of step, so they are aligned first");
                records
            }
            (false, false, true) => {
                return sequences
                    .into_alignment_or(alphabet, "--align aligns the sequences afresh");
            }
            (false, false, false) | (true, ..) => {
                if !self.align {
                    note("the sequences differ in length, so they are aligned first");
                }
                sequences.check_names()?;
                sequences.into_records(alphabet)?.remove(0)
            }
        };
        self.outgroup(&records.iter().map(|record| record.name.clone()).collect::<Vec<_>>())?;
        let aligner = MsaAligner::default().with_other_strand(OtherStrand::Reverse);
        let msa = aligner.align(&records, Progress::new("steps").callback());
        Ok(msa.inspect(note_reversed).map_err(|error| self.failure(error))?.alignment)
    }

    pub(super) fn root(&self, tree: Tree, outgroup: &[Name]) -> Result<Tree, Failure> {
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

    pub(super) fn failure(&self, error: impl std::fmt::Display) -> Failure {
        Failure::about(&self.input, error)
    }
}
