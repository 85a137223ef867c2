//! The model of Thorne, Kishino and Felsenstein (1991): single residues are born and die.

mod branch;
mod corridor;
mod fit;
mod parameters;
mod search;
mod tree;

use std::ops::ControlFlow;

pub(crate) use branch::Branch;
pub use fit::Fitted;
use mutation_models::Model;
pub use parameters::Parameters;
use seqalign_core::{Progress, Sequence, SimdLevel, Strand};
pub use tree::{MAX_TREE_CELLS, MAX_TREE_LENGTH, Tkf91Tree, Tkf91TreeFit};

use crate::error::{PpvError, Result, check_pair, check_range};
use crate::odds::Odds;
use crate::picture::{Painter, Picture, Resolution};
use crate::posterior::{self, PathSum, PosteriorAlignment, SparsePosterior};
use crate::sweep::{Direction, Grid, Tile, Tiling};
use crate::wide::Wide;

/// With no tables to keep in the cache, leaves can be large.
const LIKELIHOOD_TILING: Tiling = Tiling { leaf: (512, 1024), edge_cells: 1 << 24 };
/// Less likely pairs are left out of an alignment.
const ALIGNMENT_CUTOFF: f64 = 1e-6;

/// TKF91 for a pair: sums over every history that turns one sequence into the other.
///
/// Each method takes O(nm) time and O(n + m) memory beside its result, and counts cells as progress.
/// No length or shape underflows.
///
/// ```
/// use ppv::{Parameters, Tkf91};
/// use seqalign_core::{Alphabet, no_progress};
///
/// let (a, b) = (Alphabet::dna().encode("GATTACA")?, Alphabet::dna().encode("GCATGCAT")?);
/// let tkf = Tkf91::new(&"JC".parse()?, Parameters { lambda: 0.1, mu: 0.12, time: 0.7 })?;
/// assert!((tkf.likelihood(&a, &b, no_progress)?.ln_joint + 25.225_941_629).abs() < 1e-9);
///
/// let alignment = tkf.align(&a, &b, no_progress)?;
/// assert_eq!(alignment.rows(&a, &b).unwrap(), ["GATTACA-", "GCATGCAT"]);
/// assert!(alignment.columns[0].confidence > 0.9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Tkf91 {
    model: Model,
    parameters: Parameters,
    branch: Branch,
    odds: Odds,
    level: SimdLevel,
}

/// How likely a pair is, in natural logarithms.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Likelihood {
    /// P(a, b), which is the same with the two swapped.
    pub ln_joint: f64,
    /// P(b | a).
    pub ln_conditional: f64,
    /// P(a, b) / (P(a) P(b)): the odds of homology, positive if the pair is likelier related than not.
    ///
    /// Fitted parameters flatter it: unrelated sequences of like length then get up to about 10.
    pub ln_odds: f64,
}

impl Tkf91 {
    /// The model must be reversible. With `+G` or `+I`, each residue draws its own rate.
    pub fn new(model: &Model, parameters: Parameters) -> Result<Self> {
        check_reversible(model)?;
        let Parameters { lambda, mu, time } = parameters.checked()?;
        Ok(Self {
            model: model.clone(),
            parameters,
            branch: Branch::new(lambda * time, mu * time),
            odds: Odds::new(&model.log_odds(time)?),
            level: SimdLevel::best(),
        })
    }

    /// Runs on a given instruction set, to test or time it. Results do not depend on it.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// The substitution model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The rates and the time.
    pub fn parameters(&self) -> Parameters {
        self.parameters
    }

    /// The likelihood of a pair, and the odds that it is homologous.
    pub fn likelihood(
        &self,
        a: &Sequence,
        b: &Sequence,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Likelihood> {
        let cells = check_pair(self.model.alphabet(), a, b)?;
        self.watched_likelihood(a, b, &mut Progress::new(cells, &mut progress))
    }

    fn watched_likelihood(
        &self,
        a: &Sequence,
        b: &Sequence,
        progress: &mut Progress,
    ) -> Result<Likelihood> {
        let whole = Tile { rows: 0..a.len(), columns: 0..b.len() };
        let mut edges = self.branch.borders(&whole);
        if whole.cells() > 0 {
            self.grid(a, b, LIKELIHOOD_TILING).sweep(
                &whole,
                Direction::Forward,
                &mut edges,
                progress,
            )?;
        }
        let last = if b.is_empty() { edges.column } else { edges.row };
        Ok(self.likelihood_from(last.last().value(0), a, b))
    }

    fn likelihood_from(&self, total: Wide, a: &Sequence, b: &Sequence) -> Likelihood {
        let ln_conditional = total.ln() + ln_letters(&self.model, b);
        Likelihood {
            ln_joint: ln_conditional
                + self.parameters.ln_length(a.len())
                + ln_letters(&self.model, a),
            ln_conditional,
            ln_odds: total.ln() - self.parameters.ln_length(b.len()),
        }
    }

    /// The exact chance that two positions are homologous, wherever it is at least `cutoff`.
    pub fn posterior(
        &self,
        a: &Sequence,
        b: &Sequence,
        cutoff: f64,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<SparsePosterior> {
        let cutoff = check_range("the cutoff", cutoff, 1e-37..=1.0)? as f32;
        let cells = check_pair(self.model.alphabet(), a, b)?;
        if cells == 0 {
            return Ok(SparsePosterior::empty(a.len(), b.len()));
        }
        let progress = &mut Progress::new(2 * cells, &mut progress);
        SparsePosterior::of_grid(&self.grid(a, b, posterior::TILING), cutoff, progress)
    }

    /// The alignment of greatest expected accuracy, from the posteriors of a millionth or more.
    pub fn align(
        &self,
        a: &Sequence,
        b: &Sequence,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<PosteriorAlignment> {
        Ok(self.posterior(a, b, ALIGNMENT_CUTOFF, progress)?.alignment())
    }

    /// The exact posterior of every pair of positions. It shows one path, and so hides repeats.
    pub fn picture(
        &self,
        a: &Sequence,
        b: &Sequence,
        resolution: Resolution,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Picture> {
        let cells = check_pair(self.model.alphabet(), a, b)?;
        Picture::paint((a.len(), b.len()), resolution, self.level, |painter: &mut Painter| {
            let (grid, layer) = (
                self.grid(a, b, posterior::TILING),
                painter.layer(&self.odds, a, b, Strand::Forward),
            );
            let progress = &mut Progress::new(2 * cells, &mut progress);
            posterior::visit(
                &grid,
                f32::MIN_POSITIVE.into(),
                |tile, values| layer.take(tile, values),
                progress,
            )?;
            layer.finish().map(|found| vec![found])
        })
    }

    fn grid<'a>(&self, a: &'a Sequence, b: &Sequence, tiling: Tiling) -> Grid<'a, Branch, 2> {
        Grid::new(self.branch, &self.odds, (a.letters(), b.letters()), tiling, self.level)
    }
}

fn check_reversible(model: &Model) -> Result<()> {
    model.rate_matrix().is_reversible().then_some(()).ok_or(PpvError::NotReversible)
}

/// The log of the chance of a sequence's letters, given its length.
fn ln_letters(model: &Model, sequence: &Sequence) -> f64 {
    let mut counts = [0_u32; 256];
    sequence.letters().iter().for_each(|letter| counts[letter.index()] += 1);
    let ln_share = |letter| {
        let set = model.alphabet().state_set(letter);
        let states =
            model.frequencies().iter().enumerate().filter(|(state, _)| set >> state & 1 == 1);
        f64::from(counts[letter.index()]) * states.map(|(_, frequency)| frequency).sum::<f64>().ln()
    };
    model.alphabet().letters().map(ln_share).sum()
}
