//! The repeat period, by a vote on the distances between neighbouring bands.

use std::collections::BTreeMap;

use super::chains::Chain;
use super::neighbours::{beside, each_side};

/// Two copies that only just make a band cast a little more.
const LEAST_VOTES: u64 = 60;
const MOST_PASSED_OVER: usize = 32;

/// For each distance, the score of the stretches along which two bands are that far apart.
pub(super) type Votes = BTreeMap<usize, u64>;

/// Each piece votes for its neighbours, passing over those that are far fainter. Both axes vote, since
/// only one of the sequences need have the repeats.
pub(super) fn vote(bands: &[Chain]) -> Votes {
    let mut votes = Votes::new();
    for axis in 0..2 {
        each_side(
            bands,
            axis,
            |span| span.start.midpoint(span.end),
            |(_, piece), others| {
                let mut near = others.take(MOST_PASSED_OVER).map(|(_, other)| other);
                if let Some(other) = near.find(|other| 2.0 * other.density() >= piece.density()) {
                    let score = beside(piece, other, axis).len() as f64
                        * piece.density().min(other.density());
                    *votes.entry(piece.diagonal.abs_diff(other.diagonal) as usize).or_default() +=
                        score as u64;
                }
            },
        );
    }
    votes
}

/// Distances within 2% pool their votes, since indels blur a long period. A distance with fewer votes
/// than positions is that of scattered copies, and no period.
pub(super) fn winner(votes: &Votes) -> Option<usize> {
    let near = |distance: usize| votes.range(distance - distance / 50..=distance + distance / 50);
    let pooled = |&distance: &usize| near(distance).map(|(_, count)| count).sum::<u64>();
    let periods = votes.keys().rev().map(|distance| (distance, pooled(distance)));
    let (centre, _) = periods
        .filter(|&(&distance, count)| count >= LEAST_VOTES.max(distance as u64))
        .max_by_key(|&(_, count)| count)?;
    near(*centre).rev().max_by_key(|&(_, count)| count).map(|(&distance, _)| distance)
}
