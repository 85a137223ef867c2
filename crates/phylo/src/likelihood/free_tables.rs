//! The general Markov model: a free table of changes on each branch, fitted by EM.

use std::ops::ControlFlow;

use mutation_models::Model;
use mutation_models::nalgebra::DMatrix;
use seqalign_core::Cancelled;

use super::TreeLikelihood;
use super::error::{LikelihoodError, Result};
use super::process::{Process, with_states};
use super::shape::Outline;
use super::tables::{Tables, Walker};
use super::up_down::Blanks;
use crate::NodeId;

/// EM cannot leave a zero, so no branch starts shorter than this.
const LEAST_START: f64 = 1e-3;

/// A Dirichlet prior on each row of a table. The root's has `change` for every state.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Dirichlet {
    /// The count for a state's staying as it is.
    pub stay: f64,
    /// The count for each change.
    pub change: f64,
}

/// What EM takes for a table, given its expected counts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TableEstimate {
    /// The counts' own proportions.
    #[default]
    MaximumLikelihood,
    /// The mode of the posterior. The prior's counts must be at least 1.
    MaximumPosterior(Dirichlet),
    /// The mean of the posterior given the expected counts. It is never zero.
    PosteriorMean(Dirichlet),
}

impl TableEstimate {
    /// What is added to the expected counts.
    fn added(self) -> Result<Dirichlet> {
        let (prior, less) = match self {
            Self::MaximumLikelihood => return Ok(Dirichlet { stay: 0.0, change: 0.0 }),
            Self::MaximumPosterior(prior) => (prior, 1.0),
            Self::PosteriorMean(prior) => (prior, 0.0),
        };
        let is_valid = [prior.stay, prior.change]
            .iter()
            .all(|&count| count > 0.0 && (less..1e100).contains(&count));
        is_valid
            .then_some(Dirichlet { stay: prior.stay - less, change: prior.change - less })
            .ok_or(LikelihoodError::BadPrior)
    }
}

/// How to fit free tables.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct TableFit {
    estimate: TableEstimate,
    tolerance: f64,
    most_rounds: u32,
}

impl TableFit {
    /// Another estimate than that of maximum likelihood.
    pub fn with_estimate(self, estimate: TableEstimate) -> Self {
        Self { estimate, ..self }
    }

    /// EM stops at a round that gains less: 1e-4 by default.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Or after so many rounds: 1,000 by default.
    pub fn with_most_rounds(self, most_rounds: u32) -> Self {
        Self { most_rounds, ..self }
    }
}

impl Default for TableFit {
    fn default() -> Self {
        Self { estimate: TableEstimate::default(), tolerance: 1e-4, most_rounds: 1000 }
    }
}

/// A table for each branch, with no rate matrix behind them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FreeTables {
    /// The chance of each state at the root.
    pub root: Vec<f64>,
    /// The node below each branch, in preorder, with the chances of change. Rows are "from".
    pub branches: Vec<(NodeId, DMatrix<f64>)>,
    /// Under these tables.
    pub ln_likelihood: f64,
    /// At the start and after each round, the log-likelihood plus the sum of each added count times
    /// the log of its entry. It never falls.
    pub objectives: Vec<f64>,
}

impl TreeLikelihood<'_> {
    /// Fits free tables, starting from the model's at the tree's lengths. Progress counts rounds.
    ///
    /// All columns share the tables, so the model's variation of rates is left aside.
    pub fn fit_tables(
        &self,
        start: &Model,
        options: TableFit,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FreeTables> {
        self.check_alphabet(start)?;
        with_states!(self.patterns.alphabet, N => self.run_em::<N>(start, options, &mut progress))
    }

    fn run_em<const N: usize>(
        &self,
        start: &Model,
        options: TableFit,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FreeTables> {
        let (outline, added) =
            (Outline::new(self.tree, &self.names, |_| false), options.estimate.added()?);
        let lengths: Vec<_> =
            outline.lengths(self.tree)?.into_iter().map(|length| length.max(LEAST_START)).collect();
        let mut process = Process::<N>::new(start, self.level);
        process.classes = vec![mutation_models::RateClass { rate: 1.0, weight: 1.0 }];
        let mut tables = Tables::of(&process, &lengths);
        let (mut walker, mut objectives) = (
            Walker::new(&outline.shape, &self.patterns, 1, Blanks::Visited, self.level)?,
            Vec::<f64>::new(),
        );
        loop {
            let (ln_likelihoods, slopes) = walker.slopes(&tables);
            let ln_likelihood = self.patterns.total(&ln_likelihoods);
            let (next, ln_prior) =
                maximise(&tables, &slopes.root_counts[0], &slopes.branches, added);
            let gain =
                objectives.last().map_or(f64::INFINITY, |last| ln_likelihood + ln_prior - last);
            objectives.push(ln_likelihood + ln_prior);
            if gain < options.tolerance || objectives.len() > options.most_rounds as usize {
                let table = |(node, branch): (crate::Node, usize)| {
                    (
                        node.id(),
                        DMatrix::from_row_slice(N, N, tables.branches[branch].as_flattened()),
                    )
                };
                return Ok(FreeTables {
                    root: tables.roots[0].into(),
                    branches: outline.branches(self.tree).map(table).collect(),
                    ln_likelihood,
                    objectives,
                });
            }
            progress(objectives.len() as u64, options.most_rounds.into())
                .continue_value()
                .ok_or(Cancelled)?;
            tables = next;
        }
    }
}

/// The next tables, and the prior's part of the objective at the present ones.
fn maximise<const N: usize>(
    tables: &Tables<N>,
    root_counts: &[f64; N],
    slopes: &[[[f64; N]; N]],
    added: Dirichlet,
) -> (Tables<N>, f64) {
    let mut ln_prior = 0.0;
    let mut next_row = |row: &[f64; N], counts: [f64; N], staying: Option<usize>| {
        let added: [_; N] =
            std::array::from_fn(|to| if Some(to) == staying { added.stay } else { added.change });
        ln_prior += added
            .iter()
            .zip(row)
            .filter(|(count, _)| **count > 0.0)
            .map(|(count, chance)| count * chance.ln())
            .sum::<f64>();
        let total: f64 = counts.iter().chain(&added).sum();
        // A state that never occurs keeps its row. Subnormal chances would slow every pass.
        if total > 1e-100 {
            std::array::from_fn(|to| ((counts[to] + added[to]) / total).max(1e-60))
        } else {
            *row
        }
    };
    let roots = vec![next_row(&tables.roots[0], *root_counts, None)];
    let next_table = |(table, slopes): (&[[f64; N]; N], &[[f64; N]; N])| {
        std::array::from_fn(|from| {
            next_row(
                &table[from],
                std::array::from_fn(|to| table[from][to] * slopes[from][to]),
                Some(from),
            )
        })
    };
    let branches = tables.branches.iter().zip(slopes).map(next_table).collect();
    (Tables { roots, branches }, ln_prior)
}
