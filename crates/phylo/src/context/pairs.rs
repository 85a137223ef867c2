//! Each pair of neighbouring columns as one site with 16 states, which pruning solves exactly.

use std::array::from_fn;

use fearless_simd::Level;
use mutation_models::{ContextRates, ContextTable, PairMatrix};
use seqalign_core::Alphabet;

use super::error::Result;
use super::family::{Expectations, Family};
use super::grid::Grid;
use super::hmm::pair_chances;
use super::site::{ANY_BASE, Role};
use crate::likelihood::patterns::{Patterns, number_distinct, tally};
use crate::likelihood::tables::{Tables, Walker};
use crate::likelihood::up_down::Blanks;
use crate::{AlignedBlocks, Tree};

/// The pairs run on the kernels for protein, with four states unused.
const STATES: usize = 20;

/// The log-likelihood when each column depends on the one before alone, as in `phyloFit --markov`.
///
/// It is the product of P(left column, column) / P(left column), each by pruning over the 16 pairs. This
/// is another model than the [`PhyloHmm`](crate::PhyloHmm), and no bound on it in either direction.
pub fn column_markov(tree: &Tree, rates: &ContextRates, blocks: &AlignedBlocks) -> Result<f64> {
    let grid = Grid::new(tree, blocks)?;
    let (_, branches) = pair_chances(tree, rates)?;
    let (tables, columns) = (padded(rates.frequencies(), &branches), Columns::new(&grid));
    let ln_likelihood = |patterns: Patterns| {
        let mut walker = Walker::new(grid.shape(), &patterns, 1, Blanks::Visited, Level::new())?;
        Result::Ok(patterns.total(&walker.ln_likelihoods(&tables)))
    };
    // A block's first column counts as the left one of a pair.
    let blank = columns.blank();
    let pairs =
        columns.pairs().map(|[left, own]| if left == blank { [own, left] } else { [left, own] });
    let lefts = columns.pairs().map(|[left, _]| [left, blank]);
    Ok(ln_likelihood(columns.patterns(pairs))? - ln_likelihood(columns.patterns(lefts))?)
}

/// The distinct pairs of neighbouring columns. The first and last of a block are also paired with a blank.
pub(super) fn pair_patterns(grid: &Grid) -> Patterns {
    let columns = Columns::new(grid);
    columns.patterns(columns.pairs())
}

/// The bases that each leaf allows, column by column, with a blank column before and after each block.
struct Columns {
    leaves: usize,
    allowed: Vec<u8>,
}

impl Columns {
    fn new(grid: &Grid) -> Self {
        let (leaves, mut allowed) = (grid.leaves(), Vec::new());
        for column in 0..=grid.columns {
            if grid.site(grid.shape().root(), column).role() != Role::Next {
                allowed.extend(leaves.iter().map(|_| ANY_BASE));
            }
            allowed.extend(leaves.iter().map(|&leaf| grid.site(leaf, column).observed()));
        }
        Self { leaves: leaves.len(), allowed }
    }

    fn blank(&self) -> &[u8] {
        &self.allowed[..self.leaves]
    }

    fn pairs(&self) -> impl Iterator<Item = [&[u8]; 2]> {
        let windows = self.allowed.windows(2 * self.leaves).step_by(self.leaves);
        windows.map(|both| both.split_at(self.leaves).into())
    }

    fn patterns<'a>(&self, pairs: impl Iterator<Item = [&'a [u8]; 2]>) -> Patterns {
        let (distinct, places) = number_distinct(pairs);
        let counts = tally(&places, distinct.len());
        Patterns::of_sets(Alphabet::protein(), self.leaves, &counts, |row, pattern| {
            let [left, own] = distinct[pattern].map(|column| u64::from(column[row]));
            (0..4).map(|base| ((left >> base & 1) * own) << (4 * base)).sum()
        })
    }
}

fn padded<'a>(
    root: &[f64; 16],
    branches: impl IntoIterator<Item = &'a PairMatrix>,
) -> Tables<STATES> {
    let pad = |row: &[f64; 16]| from_fn(|to| row.get(to).copied().unwrap_or(0.0));
    let pad_all = |matrix: &PairMatrix| from_fn(|from| matrix.get(from).map_or([0.0; STATES], pad));
    Tables { roots: vec![pad(root)], branches: branches.into_iter().map(pad_all).collect() }
}

/// The exact posteriors of all pairs of columns, each taken on its own.
///
/// Its tables hold the chances of whole pairs, and have no first bases.
pub(super) struct Pairs<'a>(Walker<'a, STATES>);

impl<'a> Pairs<'a> {
    pub(super) fn new(grid: &'a Grid, patterns: &'a Patterns) -> Result<Self> {
        Ok(Self(Walker::new(grid.shape(), patterns, 1, Blanks::Visited, Level::new())?))
    }
}

impl Family for Pairs<'_> {
    fn sweep(&mut self, tables: &[ContextTable], _: &mut [[f64; 4]]) -> Expectations {
        let (root, mut found) = (tables.len() - 1, Expectations::zero(tables.len()));
        let padded = padded(&tables[root].next[0], tables[..root].iter().map(|table| &table.next));
        let (ln_likelihoods, slopes) = self.0.slopes(&padded);
        for ((counts, table), slopes) in found.counts.iter_mut().zip(tables).zip(&slopes.branches) {
            counts.next = from_fn(|ab| from_fn(|cd| table.next[ab][cd] * slopes[ab][cd]));
        }
        found.counts[root].next[0] = from_fn(|pair| slopes.root_counts[0][pair]);
        found.with_ln_likelihood(self.0.patterns.total(&ln_likelihoods), tables)
    }
}
