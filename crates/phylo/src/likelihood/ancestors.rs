//! The states of inner nodes, and the changes along branches.

use fearless_simd::Simd;
use mutation_models::Model;
use mutation_models::nalgebra::DMatrix;
use seqalign_core::{Alphabet, Sequence};

use super::TreeLikelihood;
use super::error::{Result, check_memory};
use super::gradient::slope_by_rates;
use super::lanes::{LANES, Lanes};
use super::process::{Process, with_states};
use super::shape::{Joint, Outline};
use super::tables::{Tables, Walker};
use super::up_down::{Blanks, Observer};
use crate::NodeId;

/// Posteriors that differ by less are equal but for rounding.
const TIE: f64 = 1e-12;

/// The posterior of each state, at each inner node and column. A gap is no state, so every column has one.
#[derive(Debug, Clone)]
pub struct Ancestors {
    alphabet: Alphabet,
    /// By the index of a node: its number, if it is an inner one.
    numbers: Vec<Option<usize>>,
    inner_nodes: usize,
    of_column: Vec<u32>,
    /// For each pattern, inner node and state.
    posteriors: Vec<f64>,
}

impl Ancestors {
    /// The chance of each unambiguous letter, in the alphabet's order. `None` for a leaf.
    pub fn posterior(&self, node: NodeId, column: usize) -> Option<&[f64]> {
        let (number, pattern) =
            ((*self.numbers.get(node.index())?)?, *self.of_column.get(column)? as usize);
        let states = self.alphabet.states();
        Some(&self.posteriors[(pattern * self.inner_nodes + number) * states..][..states])
    }

    /// The likeliest letter of each column on its own, or the first of several. `None` for a leaf.
    ///
    /// It is in the alphabet's own symbols, so RNA has `T`.
    pub fn sequence(&self, node: NodeId) -> Option<Sequence> {
        (*self.numbers.get(node.index())?)?;
        let symbol = |column| {
            let chances = self.posterior(node, column)?;
            let best = chances.iter().copied().fold(0.0, f64::max);
            let state = chances.iter().position(|&chance| chance >= best - TIE)?;
            Some(self.alphabet.symbols().as_bytes()[state])
        };
        self.alphabet
            .encode((0..self.of_column.len()).map(symbol).collect::<Option<Vec<_>>>()?)
            .ok()
    }
}

/// What is expected to have happened along a branch, summed over the columns. Rows are "from".
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct BranchCounts {
    /// The node below the branch.
    pub node: NodeId,
    /// The columns with each pair of states at the branch's two ends.
    pub ends: DMatrix<f64>,
    /// The substitutions of each kind, those that were overwritten included. The diagonal is zero.
    pub substitutions: DMatrix<f64>,
}

/// The posteriors of one share of the patterns.
struct Recorder<'a> {
    outline: &'a Outline,
    first_vector: usize,
    posteriors: Vec<f64>,
}

impl<const N: usize> Observer<N> for Recorder<'_> {
    fn node<S: Simd>(
        &mut self,
        _: S,
        node: usize,
        _: usize,
        first_vector: usize,
        posteriors: &[[Lanes; N]],
    ) {
        let Joint::Inner { number, .. } = self.outline.shape.nodes[node] else { return };
        let patterns = self.posteriors.chunks_exact_mut(self.outline.shape.inner_nodes * N);
        for (place, pattern) in patterns
            .skip((first_vector - self.first_vector) * LANES)
            .take(posteriors.len() * LANES)
            .enumerate()
        {
            for (sum, lanes) in pattern[number * N..].iter_mut().zip(&posteriors[place / LANES]) {
                *sum += lanes.0[place % LANES];
            }
        }
    }
}

impl TreeLikelihood<'_> {
    /// The marginal posteriors of the inner nodes.
    pub fn ancestors(&self, model: &Model) -> Result<Ancestors> {
        let (outline, lengths) = self.exact_outline(self.tree, model)?;
        let (inner_nodes, states) = (outline.shape.inner_nodes, self.patterns.alphabet.states());
        check_memory(&[inner_nodes, self.patterns.vectors(), LANES, states])?;
        let mut posteriors =
            Vec::with_capacity(self.patterns.vectors() * LANES * inner_nodes * states);
        let recorder = |vectors: std::ops::Range<usize>| {
            let posteriors = vec![0.0; vectors.len() * LANES * inner_nodes * states];
            Some(Recorder { outline: &outline, first_vector: vectors.start, posteriors })
        };
        let ln_likelihoods = with_states!(self.patterns.alphabet, N => {
            let tables = Tables::of(&Process::<N>::new(model, self.level), &lengths);
            let mut walker = Walker::new(&outline.shape, &self.patterns, tables.roots.len(), Blanks::Visited, self.level)?;
            walker.walk(&tables, recorder, |share| posteriors.extend(share.posteriors))
        });
        self.check_possible(&ln_likelihoods)?;
        for posterior in posteriors.chunks_exact_mut(states) {
            let sum = posterior.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            posterior.iter_mut().for_each(|chance| *chance /= sum);
        }
        let number = |&place: &usize| match outline.shape.nodes[place] {
            Joint::Inner { number, .. } => Some(number),
            Joint::Leaf { .. } => None,
        };
        let (alphabet, of_column) =
            (self.patterns.alphabet.clone(), self.patterns.of_column.clone());
        Ok(Ancestors {
            alphabet,
            numbers: outline.places.iter().map(number).collect(),
            inner_nodes,
            of_column,
            posteriors,
        })
    }

    /// The expected counts of each branch, in preorder. Inner branches of length zero are left out.
    pub fn branch_counts(&self, model: &Model) -> Result<Vec<BranchCounts>> {
        with_states!(self.patterns.alphabet, N => self.count::<N>(model))
    }

    fn count<const N: usize>(&self, model: &Model) -> Result<Vec<BranchCounts>> {
        let (outline, lengths) = self.exact_outline(self.tree, model)?;
        let process = Process::<N>::new(model, self.level);
        let (tables, classes) = (Tables::of(&process, &lengths), process.classes.len());
        let (ln_likelihoods, slopes) =
            Walker::new(&outline.shape, &self.patterns, classes, Blanks::Visited, self.level)?
                .slopes(&tables);
        self.check_possible(&ln_likelihoods)?;
        let counts = |(node, branch): (crate::Node, usize)| {
            let [slopes, tables] =
                [&slopes.branches, &tables.branches].map(|all| &all[branch * classes..][..classes]);
            let ends = |from: usize, to: usize| {
                slopes
                    .iter()
                    .zip(tables)
                    .map(|(slopes, table)| slopes[from][to] * table[from][to])
                    .sum()
            };
            let distances = process.classes.iter().map(|class| class.rate * lengths[branch]);
            let by_rate = slope_by_rates(&process, slopes.iter().zip(distances));
            let substitutions = |from: usize, to: usize| {
                if from == to {
                    0.0
                } else {
                    (process.rates[from][to] * by_rate[from][to]).max(0.0)
                }
            };
            BranchCounts {
                node: node.id(),
                ends: DMatrix::from_fn(N, N, ends),
                substitutions: DMatrix::from_fn(N, N, substitutions),
            }
        };
        Ok(outline.branches(self.tree).map(counts).collect())
    }
}
