//! Prim's maximum spanning tree.

use seqalign_core::Score;

use super::links::Link;
use super::{FillRow, higher};

/// Prim's order finishes each cluster before it leaves it. Linking an item to the one taken just
/// before therefore gives the same clusters as its true edge, whose other end need not be tracked.
pub(super) fn links<T: Score, E>(
    items: usize,
    mut fill_row: impl FillRow<T, E>,
) -> Result<Vec<Link<T>>, E> {
    let mut links = Vec::with_capacity(items - 1);
    let mut newest = 0;
    let mut outside: Vec<_> = (1..items).collect();
    let (mut row, mut best_to_tree) = (Vec::new(), Vec::new());
    fill_row(newest, &outside, &mut best_to_tree)?;
    loop {
        let closest = place_of_highest(&best_to_tree);
        let next = outside.remove(closest);
        links.push(Link { a: newest, b: next, score: best_to_tree.remove(closest) });
        newest = next;
        if outside.is_empty() {
            return Ok(links);
        }
        fill_row(newest, &outside, &mut row)?;
        for (best, &score) in best_to_tree.iter_mut().zip(&row) {
            *best = higher(score, *best);
        }
    }
}

fn place_of_highest<T: Score>(scores: &[T]) -> usize {
    let (mut place, mut highest) = (0, scores[0]);
    for (index, &score) in scores.iter().enumerate() {
        if score > highest {
            (place, highest) = (index, score);
        }
    }
    place
}
