//! Average, complete and single linkage, as trees whose leaves are level.

use seqalign_core::Cancelled;
use seqalign_core::triangle::pair_count;

use super::bounds::Bounds;
use super::forest::Forest;
use super::mutual::mutual_pairs;
use super::triangle::{Changes, Triangle};
use super::{Report, TIE};
use crate::Subtree;
use crate::linkage::single_linkage_by_later_items;

#[derive(Clone, Copy)]
pub(super) enum Linkage {
    Average,
    Complete,
}

/// Joining pairs in one pass costs about as much as joining one in this many clusters singly.
const CLUSTERS_PER_PAIR: usize = 10;

/// A forest whose joins lie at half their distance above the leaves.
struct LevelForest {
    forest: Forest,
    /// By leader.
    heights: Vec<f64>,
    sizes: Vec<f64>,
}

impl LevelForest {
    fn of_leaves(taxa: usize) -> Self {
        Self { forest: Forest::of_leaves(taxa), heights: vec![0.0; taxa], sizes: vec![1.0; taxa] }
    }

    /// Returns the share of the second side in the taxa of the new cluster.
    fn join(&mut self, [a, b]: [usize; 2], distance: f64) -> f64 {
        // Rounding can put the later of two tied joins a little higher or lower.
        let below = self.heights[a].max(self.heights[b]);
        let height = if distance / 2.0 > below * (1.0 + TIE) { distance / 2.0 } else { below };
        self.forest.join([a, b].map(|side| (side, height - self.heights[side])));
        self.heights[a] = height;
        self.sizes[a] += self.sizes[b];
        self.sizes[b] / self.sizes[a]
    }

    fn join_slots(&mut self, triangle: &Triangle, (a, b): (usize, usize)) -> f64 {
        self.join([triangle.leader(a), triangle.leader(b)], triangle.get(a, b))
    }
}

pub(super) fn join(
    mut triangle: Triangle,
    linkage: Linkage,
    report: Report,
) -> Result<Forest, Cancelled> {
    let mut joins = LevelForest::of_leaves(triangle.slots());
    while triangle.clusters() > 1 {
        report(triangle.pairs_gone())?;
        let pairs = mutual_pairs(&triangle);
        if pairs.len() * CLUSTERS_PER_PAIR >= triangle.clusters() {
            join_at_once(&mut triangle, &pairs, linkage, &mut joins);
        } else {
            join_until_sparse(&mut triangle, linkage, &mut joins, report)?;
            triangle.compact();
        }
    }
    Ok(joins.forest)
}

fn join_at_once(
    triangle: &mut Triangle,
    pairs: &[(usize, usize)],
    linkage: Linkage,
    joins: &mut LevelForest,
) {
    let mut shares = vec![1.0; triangle.slots()];
    for &(a, b) in pairs {
        shares[b] = joins.join_slots(triangle, (a, b));
        shares[a] -= shares[b];
    }
    match linkage {
        Linkage::Average => triangle.join_all(pairs, &shares, |sum, x, weight| sum + weight * x),
        Linkage::Complete => triangle.join_all(pairs, &shares, |most, x, _| most.max(x)),
    }
}

fn join_until_sparse(
    triangle: &mut Triangle,
    linkage: Linkage,
    joins: &mut LevelForest,
    report: Report,
) -> Result<(), Cancelled> {
    let mut bounds = Bounds::exact(triangle, vec![0.0; triangle.slots()]);
    let mut changes = Changes::new(triangle.slots());
    while !triangle.is_sparse() && triangle.clusters() > 1 {
        report(triangle.pairs_gone())?;
        let pair = bounds.best_pair(triangle, |distance| TIE * distance);
        let share_b = joins.join_slots(triangle, pair);
        match linkage {
            Linkage::Average => triangle.join(pair, |x, y| x + share_b * (y - x), &mut changes),
            Linkage::Complete => triangle.join(pair, f64::max, &mut changes),
        }
        bounds.note_join(pair, 0.0, &changes.joined);
        bounds.read_row(triangle, pair.0);
    }
    Ok(())
}

/// Single linkage.
pub(super) fn join_closest_members(
    triangle: &Triangle,
    report: Report,
) -> Result<Forest, Cancelled> {
    let taxa = triangle.slots();
    let dendrogram = single_linkage_by_later_items(taxa, |taxon, scores| {
        scores.extend(triangle.row(taxon).iter().map(|distance| -distance));
        report(pair_count(scores.len()))
    })?;
    let (mut joins, mut leaders) = (LevelForest::of_leaves(taxa), Vec::with_capacity(taxa));
    for merge in dendrogram.merges() {
        let sides = [merge.left, merge.right].map(|side| match side {
            Subtree::Item(taxon) => taxon,
            Subtree::Merge(earlier) => leaders[earlier],
        });
        joins.join(sides, -merge.score);
        leaders.push(sides[0]);
    }
    Ok(joins.forest)
}
