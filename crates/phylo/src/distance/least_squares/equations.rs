//! The normal equations, whose matrix is never formed.
//!
//! A path is as long as the depths of its two leaves, less twice that of the fork between them.
//! Sums over pairs by leaf and by fork therefore give the sums over the pairs across each branch.

use std::ops::Range;

use fearless_simd::Level;

use super::branches::Branches;
use crate::distance::scan;

/// The pairs of one leaf with a run of others, which all meet at one fork.
struct Run {
    leaf: usize,
    others: Range<usize>,
    fork: usize,
}

/// A value for each pair, summed in two ways. Both are by branch.
pub(super) struct Sums {
    /// Over the pairs whose path takes the branch.
    pub(super) across: Vec<f64>,
    /// Over the pairs that meet at its fork.
    pub(super) meeting: Vec<f64>,
}

pub(super) struct Equations<'b> {
    pub(super) branches: &'b Branches<'b>,
    /// In the order of the runs.
    weights: Vec<f64>,
    pub(super) weight_sums: Sums,
    /// The right-hand side: the weighted distances across each branch.
    pub(super) observed: Vec<f64>,
}

impl<'b> Equations<'b> {
    /// `pair` gives the distance and the weight of two leaves.
    pub(super) fn new(branches: &'b Branches, pair: impl Fn(usize, usize) -> (f64, f64)) -> Self {
        let leaves = branches.leaves[0].len();
        let mut weights = Vec::with_capacity(leaves * (leaves - 1) / 2);
        let observed = sum_pairs(branches, |run, _, values| {
            for (value, other) in values.iter_mut().zip(run.others.clone()) {
                let (distance, weight) = pair(run.leaf, other);
                *value = weight * distance;
                weights.push(weight);
            }
        });
        let weight_sums = sum_pairs(branches, |_, pairs, out| out.copy_from_slice(&weights[pairs]));
        Self { branches, weights, weight_sums, observed: observed.across }
    }

    /// How far rounding can put each side off. The pairs below a branch are added, then taken away.
    pub(super) fn rounding(&self) -> Vec<f64> {
        let mut errors = vec![0.0; self.branches.count()];
        for (branch, &parent) in self.branches.parents.iter().enumerate().skip(1).rev() {
            errors[branch] += 8.0 * f64::EPSILON * self.observed[branch].abs();
            errors[parent] += errors[branch];
        }
        errors
    }

    /// The left-hand side: the weighted path lengths across each branch.
    pub(super) fn predict(&self, lengths: &[f64]) -> Vec<f64> {
        let branches = self.branches;
        let (mut depths, mut leaf_depths) = (vec![0.0; branches.count()], Vec::new());
        for branch in 1..branches.count() {
            depths[branch] = depths[branches.parents[branch]] + lengths[branch];
            leaf_depths.extend(branches.is_leaf(branch).then_some(depths[branch]));
        }
        let sums = sum_pairs(branches, |run, pairs, values| {
            let (fork, others) = (depths[run.fork], &leaf_depths[run.others.clone()]);
            let to_fork = leaf_depths[run.leaf] - fork;
            for ((value, weight), other) in values.iter_mut().zip(&self.weights[pairs]).zip(others)
            {
                *value = weight * (to_fork + (other - fork));
            }
        });
        sums.across
    }
}

/// `fill` writes the values of a run, whose pairs have the given places among those of all runs.
fn sum_pairs(branches: &Branches, mut fill: impl FnMut(&Run, Range<usize>, &mut [f64])) -> Sums {
    let (level, leaves) = (Level::new(), branches.leaves[0].len());
    let (mut by_leaf, mut values) = (vec![0.0; leaves], vec![0.0; leaves]);
    let (mut meeting, mut done) = (vec![0.0; branches.count()], 0);
    for run in runs(branches) {
        let values = &mut values[..run.others.len()];
        fill(&run, done..done + values.len(), values);
        done += values.len();
        let (sum, _) = scan::accumulate(level, values, &mut by_leaf[run.others]);
        by_leaf[run.leaf] += sum;
        meeting[run.fork] += sum;
    }
    let mut across = vec![0.0; branches.count()];
    for branch in (1..branches.count()).rev() {
        across[branch] += if branches.is_leaf(branch) {
            by_leaf[branches.leaves[branch].start]
        } else {
            -2.0 * meeting[branch]
        };
        across[branches.parents[branch]] += across[branch];
    }
    Sums { across, meeting }
}

/// Every pair once: the leaves below each branch with those below its later siblings.
fn runs(branches: &Branches) -> impl Iterator<Item = Run> {
    branches.parents.iter().zip(&branches.leaves).flat_map(|(&fork, below)| {
        let mut sides = [below.clone(), below.end..branches.leaves[fork].end];
        sides.sort_by_key(Range::len);
        let [fewer, more] = sides;
        fewer.map(move |leaf| Run { leaf, others: more.clone(), fork })
    })
}
