//! Which pieces lie side by side.

use std::collections::BTreeSet;
use std::ops::Range;

use super::chains::Chain;
use super::pieces::Piece;

/// A piece, with the number of its band.
pub(super) type Member<'a> = (usize, &'a Piece);
pub(super) type Outward<'i, 'a> = &'i mut dyn Iterator<Item = Member<'a>>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    End,
    Start,
    Probe,
}

/// Shows `visit` each piece twice: with those of other bands that cross it at `probe` on one side, nearest
/// first, and with those on the other. The axis is 0 for rows and 1 for columns.
pub(super) fn each_side<'a>(
    bands: &[Chain<'a>],
    axis: usize,
    probe: fn(Range<usize>) -> usize,
    mut visit: impl FnMut(Member<'a>, Outward<'_, 'a>),
) {
    let numbered = bands.iter().enumerate();
    let members: Vec<_> = numbered
        .flat_map(|(band, chain)| chain.pieces.iter().map(move |&piece| (band, piece)))
        .collect();
    let mut events = Vec::new();
    for (index, (_, piece)) in members.iter().enumerate() {
        let Range { start, end } = piece.spans()[axis];
        events.extend([
            (start, Event::Start, index),
            (probe(start..end), Event::Probe, index),
            (end, Event::End, index),
        ]);
    }
    events.sort_unstable();
    let mut crossing = BTreeSet::new();
    for (_, event, index) in events {
        let (own, key) = (members[index], (members[index].1.diagonal, index));
        let other =
            |&(_, index): &(i64, usize)| Some(members[index]).filter(|other| other.0 != own.0);
        match event {
            Event::Start => drop(crossing.insert(key)),
            Event::End => drop(crossing.remove(&key)),
            Event::Probe => {
                visit(own, &mut crossing.range(..key).rev().filter_map(other));
                visit(own, &mut crossing.range(key..).filter_map(other));
            }
        }
    }
}

/// The positions on an axis that two neighbours both have.
pub(super) fn beside(one: &Piece, other: &Piece, axis: usize) -> Range<usize> {
    let [one, other] = [one, other].map(|piece| piece.spans()[axis].clone());
    one.start.max(other.start)..one.end.min(other.end)
}
