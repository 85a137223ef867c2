//! The stretches of a lit run that the letters bear out.
//!
//! A line lights the diagonals beside it too, and chance lights specks. Their scores tell them apart.

use std::ops::Range;

use seqalign_core::{Letter, Sequence};

use super::runs::Run;
use crate::odds::Odds;

/// In nats: the least score of a piece, and the fall that ends one.
const LEAST_SCORE: f64 = 4.0;
const DROP: f64 = 5.0;
/// So that a run of one letter still finds itself.
const LEAST_SCALE: f64 = 0.2;

#[derive(Clone)]
pub(super) struct Piece {
    pub(super) diagonal: i64,
    pub(super) rows: Range<usize>,
    /// The rows, and those of the run beyond them unless it has another piece there.
    pub(super) lit_rows: Range<usize>,
    pub(super) score: f64,
    /// Of the array along the run.
    pub(super) mean: f64,
}

impl Piece {
    pub(super) fn column(&self, row: usize) -> usize {
        (row as i64 + self.diagonal) as usize
    }

    pub(super) fn density(&self) -> f64 {
        self.score / self.rows.len() as f64
    }

    /// The rows and the columns.
    pub(super) fn spans(&self) -> [Range<usize>; 2] {
        [self.rows.clone(), self.columns()]
    }

    pub(super) fn columns(&self) -> Range<usize> {
        self.column(self.rows.start)..self.column(self.rows.end)
    }
}

/// Log-odds, scaled so that a score of s comes by chance once in exp(s) cells of this pair, whatever
/// its composition (Karlin and Altschul, 1990).
pub(super) struct Scores<'a> {
    pub(super) a: &'a [Letter],
    pub(super) b: &'a [Letter],
    table: Vec<Vec<f64>>,
}

impl<'a> Scores<'a> {
    pub(super) fn new(odds: &Odds, a: &'a Sequence, b: &'a Sequence) -> Self {
        let ln_row = |letter| odds.row(letter).iter().map(|odds| odds.ln()).collect();
        let mut table: Vec<Vec<f64>> = odds.alphabet().letters().map(ln_row).collect();
        let [a_shares, b_shares] = [a, b].map(|sequence| {
            let mut shares = vec![0.0; table.len()];
            sequence
                .letters()
                .iter()
                .for_each(|letter| shares[letter.index()] += 1.0 / sequence.len() as f64);
            shares
        });
        let pairs = table
            .iter()
            .zip(a_shares)
            .flat_map(|(row, x)| row.iter().zip(&b_shares).map(move |(&score, y)| (score, x * y)));
        let pairs: Vec<_> =
            pairs.filter(|&(score, share)| share > 0.0 && score.is_finite()).collect();
        let scale = chance_scale(&pairs);
        table.iter_mut().flatten().for_each(|score| *score *= scale);
        Self { a: a.letters(), b: b.letters(), table }
    }

    /// The score of a piece's diagonal in some rows.
    pub(super) fn along(&self, piece: &Piece, rows: Range<usize>) -> f64 {
        rows.map(|row| self.table[self.a[row].index()][self.b[piece.column(row)].index()]).sum()
    }

    pub(super) fn pieces(&self, run: &Run) -> Vec<Piece> {
        let fresh = |row| Piece {
            diagonal: run.diagonal,
            rows: row..row,
            lit_rows: 0..0,
            score: 0.0,
            mean: run.mean(),
        };
        let (mut pieces, mut best, mut score) = (Vec::new(), fresh(run.rows.start), 0.0);
        for row in run.rows.clone() {
            score += self.along(&best, row..row + 1);
            if score > best.score {
                (best.score, best.rows.end) = (score, row + 1);
            }
            if score <= 0.0 || score < best.score - DROP || row + 1 == run.rows.end {
                let piece = std::mem::replace(&mut best, fresh(row + 1));
                pieces.extend(
                    (piece.score >= LEAST_SCORE)
                        .then(|| Piece { lit_rows: piece.rows.clone(), ..piece }),
                );
                score = 0.0;
            }
        }
        pieces.first_mut().into_iter().for_each(|first| first.lit_rows.start = run.rows.start);
        pieces.last_mut().into_iter().for_each(|last| last.lit_rows.end = run.rows.end);
        pieces
    }
}

/// The factor, at most 1, at which the odds of these scores and shares have mean 1.
fn chance_scale(pairs: &[(f64, f64)]) -> f64 {
    let mut scale = 1.0;
    // The mean is convex in the factor, so Newton's steps come down to the root from above.
    while scale > LEAST_SCALE {
        let terms = pairs.iter().map(|(score, share)| (score, share * (scale * score).exp()));
        let (mean, slope) = terms
            .fold((0.0, 0.0), |(mean, slope), (score, term)| (mean + term, slope + score * term));
        if mean < 1.0 + 1e-4 {
            break;
        }
        scale -= (mean - 1.0) / slope;
    }
    scale.max(LEAST_SCALE)
}
