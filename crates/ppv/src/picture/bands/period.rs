//! The repeat period, by a vote on the distances between neighbouring bands.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::chains::Chain;
use super::pieces::Piece;

/// For each distance, along how many positions two bands are that far apart.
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

/// Each piece votes for its neighbours at its middle.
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
                let neighbours = [crossing.range(..key).next_back(), crossing.range(key..).nth(1)];
                let others = neighbours.into_iter().flatten().map(|&(_, index)| pieces[index]);
                for (_, other) in others.filter(|&(other_band, _)| other_band != band) {
                    let (own, theirs) = (span(piece), span(other));
                    let beside = own.end.min(theirs.end) - own.start.max(theirs.start);
                    *votes.entry(piece.diagonal.abs_diff(other.diagonal) as usize).or_default() +=
                        beside as u64;
                }
            }
        }
    }
}

/// Distances within 2% pool their votes, since indels blur a long period.
pub(super) fn winner(votes: &Votes) -> Option<usize> {
    let near = |distance: usize| votes.range(distance - distance / 50..=distance + distance / 50);
    let centre = votes
        .keys()
        .rev()
        .max_by_key(|&&distance| near(distance).map(|(_, count)| count).sum::<u64>())?;
    near(*centre).rev().max_by_key(|&(_, count)| count).map(|(&distance, _)| distance)
}
