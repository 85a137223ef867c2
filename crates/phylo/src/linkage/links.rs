//! From spanning links to a dendrogram: the one place that settles ties.

use std::cmp::Ordering;

use seqalign_core::Score;

use super::disjoint_sets::DisjointSets;
use crate::{Dendrogram, Merge, Subtree};

/// Two items that share a cluster at every threshold up to `score`.
pub(super) struct Link<T> {
    pub(super) a: usize,
    pub(super) b: usize,
    pub(super) score: T,
}

pub(super) fn sort_best_first<T: Score>(links: &mut [Link<T>]) {
    links.sort_by(|x, y| y.score.partial_cmp(&x.score).unwrap_or(Ordering::Equal));
}

pub(super) fn into_dendrogram<T: Score>(items: usize, mut links: Vec<Link<T>>) -> Dendrogram<T> {
    sort_best_first(&mut links);
    let mut sets = DisjointSets::singletons(items);
    let mut led_by: Vec<_> = (0..items).map(Subtree::Item).collect();
    let mut merges = Vec::with_capacity(links.len());
    for tied in links.chunk_by(|x, y| x.score == y.score) {
        // Adding zero turns -0.0 into the 0.0 that it ties with.
        let score = tied[0].score + T::default();
        let mut absorbed: Vec<_> = tied.iter().filter_map(|x| sets.join(x.a, x.b)).collect();
        absorbed.sort_unstable_by_key(|&item| (sets.leader(item), item));
        for item in absorbed {
            let leader = sets.leader(item);
            merges.push(Merge { left: led_by[leader], right: led_by[item], score });
            led_by[leader] = Subtree::Merge(merges.len() - 1);
        }
    }
    Dendrogram::from_valid(items, merges)
}
