//! Average, complete and single linkage, as trees whose leaves are level.

use super::forest::Forest;
use super::search::Search;
use super::triangle::{Changes, Triangle, pairs};
use super::{Cancelled, Report, TIE};
use crate::Subtree;
use crate::linkage::single_linkage_by_later_items;

#[derive(Clone, Copy)]
pub(super) enum Linkage {
    Average,
    Complete,
}

/// A forest whose joins lie at half their distance above the leaves.
struct LevelForest {
    forest: Forest,
    /// By leader.
    heights: Vec<f64>,
}

impl LevelForest {
    fn of_leaves(taxa: usize) -> Self {
        Self { forest: Forest::of_leaves(taxa), heights: vec![0.0; taxa] }
    }

    fn join(&mut self, leaders: [usize; 2], distance: f64) {
        // Of two tied joins, rounding can put the later a little lower.
        let height = leaders.iter().map(|&side| self.heights[side]).fold(distance / 2.0, f64::max);
        self.forest.join(leaders.map(|side| (side, height - self.heights[side])));
        self.heights[leaders[0]] = height;
    }
}

pub(super) fn join(
    mut triangle: Triangle,
    linkage: Linkage,
    report: Report,
) -> Result<Forest, Cancelled> {
    let taxa = triangle.slots();
    let (mut joins, mut sizes) = (LevelForest::of_leaves(taxa), vec![1.0; taxa]);
    let mut changes = Changes::new(taxa);
    let tie = match linkage {
        Linkage::Average => TIE,
        Linkage::Complete => 0.0,
    };
    while triangle.clusters() > 1 {
        let mut search = Search::new(&triangle, vec![0.0; triangle.slots()]);
        while !triangle.is_sparse() && triangle.clusters() > 1 {
            report(triangle.pairs_gone())?;
            let pair = search.best_pair(&triangle, |distance| tie * distance);
            let (a, b) = (triangle.leader(pair.0), triangle.leader(pair.1));
            joins.join([a, b], triangle.get(pair.0, pair.1));
            sizes[a] += sizes[b];
            let share_b = sizes[b] / sizes[a];
            match linkage {
                Linkage::Average => triangle.join(pair, |x, y| x + share_b * (y - x), &mut changes),
                Linkage::Complete => triangle.join(pair, f64::max, &mut changes),
            }
            search.note_join(&triangle, pair, &changes.joined, 0.0);
        }
        triangle.compact();
    }
    Ok(joins.forest)
}

/// Single linkage.
pub(super) fn join_closest_members(
    triangle: &Triangle,
    report: Report,
) -> Result<Forest, Cancelled> {
    let taxa = triangle.slots();
    let dendrogram = single_linkage_by_later_items(taxa, |taxon, scores| {
        scores.extend(triangle.row(taxon).iter().map(|distance| -distance));
        report(pairs(scores.len()))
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
