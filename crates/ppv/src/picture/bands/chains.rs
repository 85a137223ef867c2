//! Joining pieces end to start, across indels and weak spots.
//!
//! The cheapest links come first, so a line is whole before a link to its neighbour is tried, and that
//! link then fails because the two lie side by side.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::pieces::Piece;

/// The longest indel, and the longest gap or overlap, that a band goes on across.
pub(super) const MOST_SHIFT: i64 = 30;
const MOST_GAP: usize = 60;
/// Two chains that have more of the shorter one's rows or columns in common are two lines.
const MOST_SHARED: f64 = 0.5;

/// Pieces, with their scores less the costs of their links.
#[derive(Default)]
pub(super) struct Chain<'a> {
    pub(super) pieces: Vec<&'a Piece>,
    pub(super) score: f64,
}

/// A chain as it grows.
#[derive(Default)]
struct Group {
    members: Vec<usize>,
    score: f64,
    length: usize,
    /// The ends of its rows and of its columns, by their starts. Filled in when first needed.
    spans: [BTreeMap<usize, usize>; 2],
}

impl Group {
    fn add_spans(&mut self, piece: &Piece) {
        for (spans, span) in self.spans.iter_mut().zip(piece.spans()) {
            let end = spans.entry(span.start).or_default();
            *end = span.end.max(*end);
        }
    }

    /// How much of a span on an axis the group has too.
    fn shared(&self, axis: usize, span: Range<usize>) -> usize {
        let spans = self.spans[axis].range(..span.end).rev();
        let overlaps =
            spans.map(|(&start, &end)| end.min(span.end).saturating_sub(start.max(span.start)));
        overlaps.take_while(|&overlap| overlap > 0).sum()
    }
}

/// Each piece ends up in one chain.
pub(super) fn chains(pieces: &[Piece]) -> Vec<Chain<'_>> {
    let alone = |(index, piece): (usize, &Piece)| Group {
        members: vec![index],
        score: piece.score,
        length: piece.rows.len(),
        ..Group::default()
    };
    let mut groups: Vec<_> = pieces.iter().enumerate().map(alone).collect();
    let (mut group_of, mut apart): (Vec<_>, _) = ((0..pieces.len()).collect(), HashSet::new());
    let mut links = links(pieces);
    links.sort_by(|x, y| x.2.total_cmp(&y.2));
    // A link that is too dear for two small chains may pay once they have grown.
    for _ in 0..3 {
        links.retain(|&(from, to, cost)| {
            let mut pair = [group_of[from], group_of[to]];
            pair.sort_by_key(|&group| groups[group].members.len());
            let Ok([small, large]) = groups.get_disjoint_mut(pair) else { return false };
            if cost >= small.score.min(large.score) || apart.contains(&pair) {
                return !apart.contains(&pair);
            }
            if large.spans[0].is_empty() {
                large.add_spans(&pieces[large.members[0]]);
            }
            let shared = |axis: usize| {
                small
                    .members
                    .iter()
                    .map(|&piece| large.shared(axis, pieces[piece].spans()[axis].clone()))
                    .sum::<usize>()
            };
            if shared(0).max(shared(1)) as f64 > MOST_SHARED * small.length.min(large.length) as f64
            {
                apart.insert(pair);
                return false;
            }
            let Group { members, score, length, .. } = std::mem::take(small);
            for &piece in &members {
                group_of[piece] = pair[1];
                large.add_spans(&pieces[piece]);
            }
            large.members.extend(members);
            (large.score, large.length) = (large.score + score - cost, large.length + length);
            false
        });
    }
    let chain = |Group { members, score, .. }| Chain {
        pieces: members.into_iter().map(|piece| &pieces[piece]).collect(),
        score,
    };
    groups.into_iter().filter(|group| !group.members.is_empty()).map(chain).collect()
}

/// Each way for one piece to follow another, with its cost.
fn links(pieces: &[Piece]) -> Vec<(usize, usize, f64)> {
    let reach = MOST_GAP + MOST_SHIFT as usize;
    let mut by_end: Vec<_> = (pieces.iter().enumerate())
        .map(|(index, piece)| (piece.rows.end / reach, piece.diagonal, index))
        .collect();
    by_end.sort_unstable();
    let mut links = Vec::new();
    for (to, piece) in pieces.iter().enumerate() {
        let stripe = piece.rows.start / reach;
        for stripe in stripe.saturating_sub(1)..=stripe + 1 {
            let first =
                by_end.partition_point(|&key| key < (stripe, piece.diagonal - MOST_SHIFT, 0));
            let near = by_end[first..].iter().take_while(|&&(x, diagonal, _)| {
                x == stripe && diagonal <= piece.diagonal + MOST_SHIFT
            });
            links.extend(
                near.filter_map(|&(.., from)| Some((from, to, link_cost(&pieces[from], piece)?))),
            );
        }
    }
    links
}

/// About the log of the number of links no longer than this one, so that chance gains nothing by them.
fn link_cost(from: &Piece, to: &Piece) -> Option<f64> {
    let spans = [0, 1].map(|axis| (from.spans()[axis].clone(), to.spans()[axis].clone()));
    let goes_on = spans.iter().all(|(from, to)| from.start < to.start && from.end < to.end);
    let gap = spans.iter().map(|(from, to)| to.start as i64 - from.end as i64).min()?;
    let counted_twice = (-gap).max(0) as f64 * from.density().min(to.density());
    let shift = from.diagonal.abs_diff(to.diagonal) as f64;
    let cost = 1.0 + 2.0 * shift.ln_1p() + 1.5 * (gap.max(0) as f64).ln_1p() + counted_twice;
    (goes_on && gap.unsigned_abs() <= MOST_GAP as u64).then_some(cost)
}
