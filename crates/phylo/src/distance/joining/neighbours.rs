//! Neighbour joining and BIONJ.
//!
//! Adding a constant to all distances of one cluster changes no choice of pair. So the triangle
//! holds plain weighted means of the input, which stay within its range, and each cluster remembers
//! what to subtract. BIONJ's variances differ from those means by such constants too, so they need
//! no matrix of their own.

use fearless_simd::dispatch;
use seqalign_core::Cancelled;

use super::bounds::{Bounds, EMPTY};
use super::forest::Forest;
use super::triangle::{Changes, Triangle};
use super::{Report, TIE};

/// The joins from one move of the lagging bounds to the next.
const STRIDE: usize = 16;

/// How the two sides of a join count towards its distances.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Weighting {
    Equal,
    ByVariance,
}

/// What a cluster's cells in the triangle hold beyond its true distances and variances.
#[derive(Clone, Copy, Default)]
struct Excess {
    distance: f64,
    variance: f64,
}

struct Joiner {
    triangle: Triangle,
    weighting: Weighting,
    forest: Forest,
    /// By leader.
    excess: Vec<Excess>,
}

pub(super) fn join(
    triangle: Triangle,
    weighting: Weighting,
    report: Report,
) -> Result<Forest, Cancelled> {
    let taxa = triangle.slots();
    let (forest, excess) = (Forest::of_leaves(taxa), vec![Excess::default(); taxa]);
    let mut joiner = Joiner { triangle, weighting, forest, excess };
    while joiner.triangle.clusters() > 3 {
        joiner.join_until_sparse(report)?;
        joiner.triangle.compact();
    }
    Ok(joiner.join_the_rest())
}

impl Joiner {
    /// Each round starts from fresh sums, so that their rounding errors stay far below a tie.
    fn join_until_sparse(&mut self, report: Report) -> Result<(), Cancelled> {
        let (mut sums, largest) = self.triangle.sums_and_largest();
        let (tolerance, rounding) = (TIE * largest, 8.0 * f64::EPSILON * largest);
        let mut offsets = vec![0.0; sums.len()];
        self.fill_offsets(&sums, &mut offsets);
        let mut bounds = Bounds::exact(&self.triangle, offsets.clone());
        // Each join raises other offsets, so bounds that follow in long strides sink far less.
        let mut lagging = bounds.clone();
        let mut changes = Changes::new(sums.len());

        while self.triangle.clusters() > 3 && !self.triangle.is_sparse() {
            report(self.triangle.pairs_gone())?;
            let (a, b) = bounds.best_pair(&self.triangle, |_| tolerance);
            let distance = self.triangle.get(a, b);
            let share_b = self.record(a, b, offsets[a] - offsets[b], tolerance);
            let blend = |from_a: f64, from_b: f64| from_a + share_b * (from_b - from_a);
            self.triangle.join((a, b), blend, &mut changes);

            let joined_sum = blend(sums[a], sums[b]) - distance;
            dispatch!(self.triangle.level, _simd => {
                sums.iter_mut().zip(&changes.lost).for_each(|(sum, lost)| *sum -= lost);
            });
            (sums[a], sums[b]) = (joined_sum, EMPTY);
            self.fill_offsets(&sums, &mut offsets);
            // The new cluster enters after the move, or rows that tie with it would all be read.
            bounds.offsets[a] = f64::MAX;
            bounds.move_to(&offsets, rounding);
            bounds.note_join((a, b), offsets[a], &changes.joined);
            bounds.read_row(&self.triangle, a);
            lagging.note_join((a, b), offsets[a], &changes.joined);
            if self.triangle.clusters().is_multiple_of(STRIDE) {
                lagging.move_to(&offsets, rounding);
                bounds.pool_with(&mut lagging);
            }
        }
        Ok(())
    }

    fn fill_offsets(&self, sums: &[f64], offsets: &mut [f64]) {
        let share = 1.0 / (self.triangle.clusters() - 2) as f64;
        dispatch!(self.triangle.level, _simd => {
            offsets.iter_mut().zip(sums).for_each(|(offset, sum)| *offset = sum * share);
        });
    }

    /// Records the join of two slots, of which `a` is farther from the rest by `skew`.
    /// Returns the share of `b` in the distances of the new cluster.
    fn record(&mut self, a: usize, b: usize, skew: f64, tolerance: f64) -> f64 {
        let distance = self.triangle.get(a, b);
        let (reach_a, reach_b) = ((distance + skew) / 2.0, (distance - skew) / 2.0);
        let sides = [self.side(a, reach_a, tolerance), self.side(b, reach_b, tolerance)];
        self.forest.join(sides);

        let [excess_a, excess_b] = sides.map(|(leader, _)| self.excess[leader].variance);
        let variance = distance - excess_a - excess_b;
        let share_b = if self.weighting == Weighting::ByVariance && variance > tolerance {
            (0.5 + (skew - excess_a + excess_b) / (2.0 * variance)).clamp(0.0, 1.0)
        } else {
            0.5
        };
        let share_a = 1.0 - share_b;
        self.excess[sides[0].0] = Excess {
            distance: share_a * reach_a + share_b * reach_b,
            variance: share_a * excess_a + share_b * excess_b + share_a * share_b * variance,
        };
        share_b
    }

    /// A slot's leader, and its branch to a node at `reach` in the terms of the triangle.
    fn side(&self, slot: usize, reach: f64, tolerance: f64) -> (usize, f64) {
        let leader = self.triangle.leader(slot);
        let length = reach - self.excess[leader].distance;
        (leader, if length.abs() <= tolerance { 0.0 } else { length })
    }

    fn join_the_rest(mut self) -> Forest {
        match self.triangle.clusters() {
            2 => {
                let half = self.triangle.get(0, 1) / 2.0;
                self.forest.join([(0, half), (1, half)]);
            }
            3 => {
                let [ab, ac, bc] = [(0, 1), (0, 2), (1, 2)].map(|(a, b)| self.triangle.get(a, b));
                let tolerance = TIE * ab.max(ac).max(bc);
                let twice = [ab + ac - bc, ab + bc - ac, ac + bc - ab];
                let sides = [0, 1, 2].map(|slot| self.side(slot, twice[slot] / 2.0, tolerance));
                self.forest.join(sides);
            }
            _ => {}
        }
        self.forest
    }
}
