//! The repeat period, by a vote on the distances between neighbouring bands.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::chains::Chain;
use super::pieces::Piece;

const MOST_PASSED_OVER: usize = 32;

/// For each distance, the score of the stretches along which two bands are that far apart.
pub(super) type Votes = BTreeMap<usize, u64>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    End,
    Start,
    Middle,
}

/// Both axes vote, since only one of the sequences need have the repeats.
pub(super) fn vote(bands: &[Chain]) -> Votes {
    let mut votes = Votes::new();
    let numbered = bands.iter().enumerate();
    let pieces: Vec<_> = numbered
        .flat_map(|(band, chain)| chain.pieces.iter().map(move |&piece| (band, piece)))
        .collect();
    vote_along(&pieces, |piece| piece.rows.clone(), &mut votes);
    vote_along(&pieces, Piece::columns, &mut votes);
    votes
}

/// Each piece votes for its neighbours at its middle, passing over those that are far fainter.
fn vote_along(pieces: &[(usize, &Piece)], span: fn(&Piece) -> Range<usize>, votes: &mut Votes) {
    let mut events = Vec::new();
    for (index, (_, piece)) in pieces.iter().enumerate() {
        let Range { start, end } = span(piece);
        events.extend([
            (start, Event::Start, index),
            (start.midpoint(end), Event::Middle, index),
            (end, Event::End, index),
        ]);
    }
    events.sort_unstable();
    let mut crossing = BTreeSet::new();
    for (_, event, index) in events {
        let (band, piece) = pieces[index];
        let key = (piece.diagonal, index);
        match event {
            Event::Start => drop(crossing.insert(key)),
            Event::End => drop(crossing.remove(&key)),
            Event::Middle => {
                let is_peer = |other: &(usize, &Piece)| {
                    other.0 != band && 2.0 * other.1.density() >= piece.density()
                };
                let nearest = |keys: &mut dyn Iterator<Item = &(i64, usize)>| {
                    keys.take(MOST_PASSED_OVER).map(|&(_, index)| pieces[index]).find(is_peer)
                };
                let neighbours = [
                    nearest(&mut crossing.range(..key).rev()),
                    nearest(&mut crossing.range(key..)),
                ];
                for (_, other) in neighbours.into_iter().flatten() {
                    let (own, theirs) = (span(piece), span(other));
                    let beside = own.end.min(theirs.end) - own.start.max(theirs.start);
                    let distance = piece.diagonal.abs_diff(other.diagonal) as usize;
                    *votes.entry(distance).or_default() +=
                        (beside as f64 * piece.density().min(other.density())) as u64;
                }
            }
        }
    }
}

/// Distances within 2% pool their votes, since indels blur a long period. A distance with fewer votes
/// than positions is that of scattered copies, and no period.
pub(super) fn winner(votes: &Votes) -> Option<usize> {
    let near = |distance: usize| votes.range(distance - distance / 50..=distance + distance / 50);
    let pooled = |&distance: &usize| near(distance).map(|(_, count)| count).sum::<u64>();
    let periods = votes.keys().rev().map(|distance| (distance, pooled(distance)));
    let (centre, _) = periods
        .filter(|&(&distance, count)| count >= distance as u64)
        .max_by_key(|&(_, count)| count)?;
    near(*centre).rev().max_by_key(|&(_, count)| count).map(|(&distance, _)| distance)
}
