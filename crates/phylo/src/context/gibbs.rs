//! Gibbs sampling, a whole column at a time. Single bases would hardly move on short branches.

use std::array::from_fn;
use std::ops::ControlFlow;

use mutation_models::ContextTable;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use seqalign_core::{Cancelled, DEFAULT_SEED};

use super::error::Result;
use super::family::Expectations;
use super::grid::Grid;
use super::hmm::PhyloHmm;
use super::inference::counts_by_index;
use super::posteriors::Posteriors;
use super::simulate::draw;
use super::site::{Role, entry, tally};
use crate::AlignedBlocks;

/// The columns of one task, which has its own stream. The number is even.
const SHARE: usize = 1024;

/// A sampler of the unknown bases of a phylo-HMM.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Gibbs {
    burn_in: u32,
    sweeps: u32,
    seed: u64,
}

impl Default for Gibbs {
    fn default() -> Self {
        Self { burn_in: 20, sweeps: 200, seed: DEFAULT_SEED }
    }
}

/// Averages over a sampler's sweeps. Sampling gives no likelihood.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Sampled {
    /// The mean counts of each table's entries, by the [index](crate::NodeId::index) of its node.
    pub counts: Vec<ContextTable>,
    /// The mean of the chances that each base was drawn with.
    pub posteriors: Posteriors,
}

impl Gibbs {
    /// The sweeps that are dropped: 20 by default.
    pub fn with_burn_in(self, burn_in: u32) -> Self {
        Self { burn_in, ..self }
    }

    /// The sweeps that are averaged: 200 by default, and at least 1.
    pub fn with_sweeps(self, sweeps: u32) -> Self {
        Self { sweeps, ..self }
    }

    /// The same seed gives the same result.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Posteriors and counts under a phylo-HMM. Progress counts sweeps.
    pub fn run(
        self,
        hmm: &PhyloHmm,
        blocks: &AlignedBlocks,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Sampled> {
        let grid = &Grid::new(hmm.tree(), blocks)?;
        let tables = &hmm.tables_for(grid);
        let (burn_in, kept) = (u64::from(self.burn_in), u64::from(self.sweeps.max(1)));
        let mut sampler = Sampler { grid, tables, bases: vec![0; grid.columns * grid.nodes()] };
        let (mut chances, mut sums) = (Posteriors::room(grid)?, Expectations::zero(grid.nodes()));
        for sweep in 0..burn_in + kept {
            let weight = if sweep < burn_in { 0.0 } else { 1.0 / kept as f64 };
            for half in [2 * sweep, 2 * sweep + 1] {
                sampler.bases = sampler.redraw(self.seed, half, weight, &mut chances);
            }
            if sweep >= burn_in {
                let counts = sums.counts.par_iter_mut().enumerate();
                counts.for_each(|(node, counts)| sampler.count(node, weight, counts));
            }
            progress(sweep + 1, burn_in + kept).continue_value().ok_or(Cancelled)?;
        }
        let posteriors = Posteriors::new(grid, tables, chances);
        Ok(Sampled { counts: counts_by_index(grid, &sums), posteriors })
    }
}

struct Sampler<'a> {
    grid: &'a Grid,
    tables: &'a [ContextTable],
    /// For each column and node.
    bases: Vec<u8>,
}

impl Sampler<'_> {
    /// A beyond the ends, and for the root's parent.
    fn base(&self, node: usize, column: usize) -> usize {
        let is_inside = node < self.grid.nodes() && column < self.grid.columns;
        if is_inside { self.bases[column * self.grid.nodes() + node].into() } else { 0 }
    }

    /// The bases with every other column drawn anew. Their chances, times `weight`, are added to `sums`.
    fn redraw(&self, seed: u64, half: u64, weight: f64, sums: &mut [[f64; 4]]) -> Vec<u8> {
        let (nodes, inner_nodes) = (self.grid.nodes(), self.grid.shape().inner_nodes);
        let (mut bases, shares) = (self.bases.clone(), self.grid.columns.div_ceil(SHARE) as u64);
        let tasks =
            bases.par_chunks_mut(SHARE * nodes).zip(sums.par_chunks_mut(SHARE * inner_nodes));
        tasks.enumerate().for_each(|(share, (bases, sums))| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(half * shares + share as u64);
            let (mut branches, mut chances) = (vec![[[0.0; 4]; 4]; nodes], vec![[0.0; 4]; nodes]);
            let columns = bases.chunks_mut(nodes).zip(sums.chunks_mut(inner_nodes));
            for (column, (bases, sums)) in
                (share * SHARE..).zip(columns).skip(half as usize % 2).step_by(2)
            {
                self.go_up(column, half == 0, &mut branches);
                for node in (0..nodes).rev() {
                    let parent = bases.get(self.grid.parents[node]).map_or(0, |&base| base.into());
                    chances[node] = branches[node][parent];
                    bases[node] = draw(&chances[node], &mut random) as u8;
                }
                for (node, number) in self.grid.inner_nodes() {
                    let total: f64 = chances[node].iter().sum();
                    sums[number] = from_fn(|d| sums[number][d] + weight * chances[node][d] / total);
                }
            }
        });
        bases
    }

    /// For each node and base of its parent, the weight of each own base with all that is below it.
    ///
    /// Columns that have no neighbours yet are drawn as first ones.
    fn go_up(&self, column: usize, is_alone: bool, branches: &mut [[[f64; 4]; 4]]) {
        for (node, table) in self.tables.iter().enumerate() {
            let site = self.grid.site(node, column);
            let mut below: [f64; 4] = from_fn(|d| site.allows(d).into());
            for &child in self.grid.children(node) {
                below = from_fn(|b| below[b] * branches[child][b].iter().sum::<f64>());
                let total: f64 = below.iter().sum();
                below = below.map(|weight| weight / total);
            }
            let pair_at = |column| [self.grid.parents[node], node].map(|n| self.base(n, column));
            let ([a, c], [e, f]) = (pair_at(column.wrapping_sub(1)), pair_at(column + 1));
            let (own, right) = match (site.role(), self.grid.site(node, column + 1).role()) {
                (Role::Absent, _) => (Role::Absent, Role::Absent),
                _ if is_alone => (Role::First, Role::Absent),
                (own, Role::Next) => (own, Role::Next),
                (own, _) => (own, Role::Absent),
            };
            branches[node] = from_fn(|b| {
                from_fn(|d| {
                    let onward = entry(table, right, 4 * b + e, 4 * d + f);
                    entry(table, own, 4 * a + b, 4 * c + d) * onward * below[d]
                })
            });
        }
    }

    fn count(&self, node: usize, weight: f64, counts: &mut ContextTable) {
        for column in 0..self.grid.columns {
            let pair = |node| 4 * self.base(node, column.wrapping_sub(1)) + self.base(node, column);
            let role = self.grid.site(node, column).role();
            tally(counts, role, pair(self.grid.parents[node]), pair(node), weight);
        }
    }
}
