//! The options that say how to align.

use clap::{Args, ValueEnum};
use strandline::msa::{GuideTree, MsaAligner, MsaError, MsaMode, OtherStrand, Tar};

use crate::failure::Failure;
use crate::input::Source;

#[derive(Args)]
#[group(id = "method")]
#[command(next_help_heading = "Method")]
pub(super) struct MethodOptions {
    /// What merges go by
    #[arg(long, default_value = "auto", ignore_case = true)]
    mode: Mode,
    /// Follow this Newick tree, whose leaves are the sequences' names
    #[arg(long, value_name = "FILE", value_parser = Source::parser(), conflicts_with = "guide_method")]
    guide_tree: Option<Source>,
    /// How to build the guide tree
    #[arg(long, value_name = "METHOD", default_value = "single", ignore_case = true)]
    guide_method: GuideMethod,
    /// What to do with nucleotide sequences that are clearly on the other strand than most
    #[arg(long, value_name = "ACTION", default_value = "refuse", ignore_case = true)]
    other_strand: StrandAction,
    /// Leave each gap where it was first put
    #[arg(long, conflicts_with_all = ["tar_reach", "tar_trade"])]
    no_tar: bool,
    /// How many columns a gap may float by at each merge
    #[arg(long, value_name = "N", default_value_t = Tar::default().reach())]
    tar_reach: usize,
    /// What a loss in the alignment that placed a gap counts for, against a gain with the newcomers
    #[arg(long, value_name = "W", default_value_t = Tar::default().trade(), allow_hyphen_values = true)]
    tar_trade: f32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    /// Accurate if that takes a few seconds at most, else fast
    Auto,
    /// Profiles alone
    Fast,
    /// Consistency of posterior probabilities too
    Accurate,
}

#[derive(Clone, Copy, ValueEnum)]
enum GuideMethod {
    /// Single linkage
    Single,
    /// Average linkage
    Upgma,
    /// Neighbour joining, as in CLUSTAL
    Nj,
}

#[derive(Clone, Copy, ValueEnum)]
enum StrandAction {
    /// Stop, and name one
    Refuse,
    /// Align their reverse complements
    Reverse,
    /// Align them as they are
    Keep,
}

impl MethodOptions {
    pub(super) fn aligner(&self, needs_confidence: bool) -> Result<MsaAligner, Failure> {
        let mode = match (self.mode, needs_confidence) {
            (Mode::Fast, true) => {
                return Err(Failure::Usage("--confidence needs --mode accurate".into()));
            }
            (Mode::Fast, false) => MsaMode::Fast,
            (Mode::Auto, false) => MsaMode::Auto,
            (Mode::Auto | Mode::Accurate, _) => MsaMode::Accurate,
        };
        let tar = Tar::new(self.tar_reach, self.tar_trade)
            .map_err(|error| Failure::Usage(format!("--tar-trade {}: {error}", self.tar_trade)))?;
        let guide = match (&self.guide_tree, self.guide_method) {
            (Some(source), _) => GuideTree::Given(source.read_tree()?),
            (None, GuideMethod::Single) => GuideTree::Single,
            (None, GuideMethod::Upgma) => GuideTree::Upgma,
            (None, GuideMethod::Nj) => GuideTree::Nj,
        };
        let other_strand = match self.other_strand {
            StrandAction::Refuse => OtherStrand::Refuse,
            StrandAction::Reverse => OtherStrand::Reverse,
            StrandAction::Keep => OtherStrand::Keep,
        };
        Ok(MsaAligner::default()
            .with_other_strand(other_strand)
            .with_mode(mode)
            .with_tar((!self.no_tar).then_some(tar))
            .with_guide(guide))
    }

    pub(super) fn is_auto(&self) -> bool {
        matches!(self.mode, Mode::Auto)
    }

    /// Blames the guide tree's file, or else the input.
    pub(super) fn failure(&self, input: &str, error: MsaError) -> Failure {
        match (&self.guide_tree, &error) {
            (Some(tree), MsaError::Leaves(_) | MsaError::Names(_)) => Failure::about(tree, error),
            (_, MsaError::OtherStrand { .. }) => {
                Failure::about(input, format!("{error}; give --other-strand reverse, or keep"))
            }
            _ => Failure::about(input, error),
        }
    }
}
