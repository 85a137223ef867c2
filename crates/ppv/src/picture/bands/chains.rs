//! Joining pieces end to start, across indels and weak spots.

use super::pieces::Piece;

/// The longest indel, and the longest gap or overlap, that a band goes on across.
const MOST_SHIFT: i64 = 30;
const MOST_GAP: usize = 60;
/// A piece is on the way between two others if it adds no more than this to their shift.
const DETOUR: u64 = 8;
/// Between pieces stronger than this, in nats, the cheapest link is the best.
const SURE_SCORE: f64 = 30.0;

/// Pieces in order, with their scores less the costs of their links.
pub(super) struct Chain<'a> {
    pub(super) pieces: Vec<&'a Piece>,
    pub(super) score: f64,
}

/// The pieces must be in the order of their first rows. Each ends up in one chain.
pub(super) fn chains(pieces: &[Piece]) -> Vec<Chain<'_>> {
    let mut links = direct_links(pieces);
    let merit = |&(from, to, cost): &(usize, usize, f64)| {
        pieces[from].score.min(pieces[to].score).min(SURE_SCORE) - cost
    };
    links.sort_by(|x, y| merit(y).total_cmp(&merit(x)));
    let mut next: Vec<Option<(usize, f64)>> = vec![None; pieces.len()];
    let mut is_first = vec![true; pieces.len()];
    for (from, to, cost) in links {
        if next[from].is_none() && is_first[to] {
            (next[from], is_first[to]) = (Some((to, cost)), false);
        }
    }
    let chain = |first: usize| {
        let steps = std::iter::successors(Some((first, 0.0_f64)), |&(piece, _)| next[piece]);
        let score = steps.clone().map(|(piece, cost)| pieces[piece].score - cost).sum();
        Chain { pieces: steps.map(|(piece, _)| &pieces[piece]).collect(), score }
    };
    (0..pieces.len()).filter(|&piece| is_first[piece]).map(chain).collect()
}

/// The links that pass over no piece on their way.
fn direct_links(pieces: &[Piece]) -> Vec<(usize, usize, f64)> {
    let links = links(pieces);
    let into = |to: usize| {
        &links
            [links.partition_point(|link| link.1 < to)..links.partition_point(|link| link.1 <= to)]
    };
    let shift = |x: usize, y: usize| pieces[x].diagonal.abs_diff(pieces[y].diagonal);
    let is_direct = |&(from, to, _): &(usize, usize, f64)| {
        let on_the_way = into(to)
            .iter()
            .filter(|link| shift(from, link.0) + shift(link.0, to) <= shift(from, to) + DETOUR);
        !on_the_way.flat_map(|link| into(link.0)).any(|link| link.0 == from)
    };
    links.iter().copied().filter(is_direct).collect()
}

/// Each way for one piece to follow another, with its cost, in the order of the followers.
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
    let spans = [(from.rows.clone(), to.rows.clone()), (from.columns(), to.columns())];
    let goes_on = spans.iter().all(|(from, to)| from.start < to.start && from.end < to.end);
    let gap = spans.iter().map(|(from, to)| to.start as i64 - from.end as i64).min()?;
    let counted_twice = (-gap).max(0) as f64 * from.density().min(to.density());
    let shift = from.diagonal.abs_diff(to.diagonal) as f64;
    let cost = 1.0 + 2.0 * shift.ln_1p() + 1.5 * (gap.max(0) as f64).ln_1p() + counted_twice;
    (goes_on && gap.unsigned_abs() <= MOST_GAP as u64 && cost < from.score.min(to.score))
        .then_some(cost)
}
