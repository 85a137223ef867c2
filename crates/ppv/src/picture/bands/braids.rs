//! One line that weaves between diagonals.
//!
//! After an insertion and a deletion, a line is back on its old diagonal, whose piece may span the
//! detour. The two then lie side by side as repeats do, but they score by turns and not at once.

use std::collections::BTreeMap;

use super::chains::{Chain, MOST_SHIFT};
use super::neighbours::{beside, each_side};
use super::pieces::Scores;

/// In rows.
const WINDOW: usize = 8;
/// In nats a row. The lower score of two diagonals stays under this only if one is always mere chance.
const BY_TURNS: f64 = -0.1;

/// A line lights this many diagonals on each side, where chance pieces add up. A band there is a line of
/// its own only if the two score this much at once, in nats.
const GLOW: i64 = 4;
const AT_ONCE: f64 = 20.0;

/// Merges each band into a stronger one with which it takes turns.
pub(super) fn unbraid<'a>(mut bands: Vec<Chain<'a>>, scores: &Scores) -> Vec<Chain<'a>> {
    bands.sort_by(|a, b| b.score.total_cmp(&a.score));
    // By the weaker band and the stronger.
    let mut pairs = BTreeMap::<_, (f64, bool)>::new();
    each_side(
        &bands,
        0,
        |rows| rows.start,
        |(band, piece), others| {
            for (other_band, other) in others
                .take(2)
                .filter(|(_, other)| (other.diagonal - piece.diagonal).abs() <= MOST_SHIFT)
            {
                let rows = beside(piece, other, 0);
                let lower = |first: usize| {
                    let window = first..rows.end.min(first + WINDOW);
                    scores.along(piece, window.clone()).min(scores.along(other, window))
                };
                let sum: f64 = rows.clone().step_by(WINDOW).map(lower).sum();
                let (surplus, is_in_glow) =
                    pairs.entry((band.max(other_band), band.min(other_band))).or_default();
                *surplus += sum - BY_TURNS * rows.len() as f64;
                *is_in_glow |= (other.diagonal - piece.diagonal).abs() <= GLOW;
            }
        },
    );
    pairs.retain(|_, &mut (surplus, is_in_glow)| surplus < if is_in_glow { AT_ONCE } else { 0.0 });
    for (weaker, stronger) in pairs.into_keys().rev() {
        let Chain { pieces, score } = std::mem::take(&mut bands[weaker]);
        bands[stronger].pieces.extend(pieces);
        bands[stronger].score += score;
    }
    bands.retain(|band| !band.pieces.is_empty());
    bands
}
