//! Runs of lit cells along diagonals, gathered from tiles in any order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::prelude::*;
use seqalign_core::Sequence;

use super::pieces::{Piece, Scores};
use crate::error::{Result, check_size};
use crate::odds::Odds;
use crate::sweep::Tile;

/// A cell is lit if it is likelier related than not.
const LIT: f32 = 0.5;
/// The values of lit cells are whole numbers of this, so their sums are exact.
const UNIT: f32 = 1.0 / (1 << 24) as f32;
const MOST_RUNS: u64 = 1 << 23;

pub(super) struct Run {
    /// Column less row.
    pub(super) diagonal: i64,
    pub(super) rows: Range<usize>,
    units: u64,
    /// Whether its start and its end lie at the edge of a tile, where it may go on.
    is_open: [bool; 2],
}

impl Run {
    pub(super) fn mean(&self) -> f64 {
        self.units as f64 * f64::from(UNIT) / self.rows.len() as f64
    }
}

pub(crate) struct Runs<'a> {
    scores: Scores<'a>,
    gathered: Mutex<Gathered>,
}

#[derive(Default)]
struct Gathered {
    pieces: Vec<Piece>,
    /// The runs that reach the edge of a tile, by diagonal and first row.
    unfinished: BTreeMap<(i64, usize), Run>,
    is_full: bool,
}

impl<'a> Runs<'a> {
    pub(crate) fn new(odds: &Odds, a: &'a Sequence, b: &'a Sequence) -> Self {
        Self { scores: Scores::new(odds, a, b), gathered: Mutex::default() }
    }

    #[inline(always)]
    pub(crate) fn add<S: Simd>(&self, simd: S, tile: &Tile, values: &[f32]) {
        let (mut lit, vectors) = (Vec::new(), values.chunks_exact(S::f32s::LEN));
        let rest = values.len() - vectors.remainder().len()..values.len();
        for (number, vector) in vectors.enumerate() {
            let mut lanes = S::f32s::from_slice(simd, vector).simd_ge(LIT).to_bitmask();
            while lanes != 0 {
                lit.push((number * S::f32s::LEN) as u32 + lanes.trailing_zeros());
                lanes &= lanes - 1;
            }
        }
        lit.extend(rest.filter(|&cell| values[cell] >= LIT).map(|cell| cell as u32));
        if !lit.is_empty() {
            self.keep(tile, runs(tile, values, &lit));
        }
    }

    fn keep(&self, tile: &Tile, mut runs: Vec<Run>) {
        for Run { diagonal, rows, is_open, .. } in &mut runs {
            let column = |row: usize| (row as i64 + *diagonal) as usize;
            *is_open = [
                rows.start == tile.rows.start || column(rows.start) == tile.columns.start,
                rows.end == tile.rows.end || column(rows.end) == tile.columns.end,
            ];
        }
        let (unfinished, whole): (Vec<_>, Vec<_>) =
            runs.into_iter().partition(|run| run.is_open.contains(&true));
        let pieces: Vec<_> = whole.iter().flat_map(|run| self.scores.pieces(run)).collect();
        let gathered = &mut *self.gathered.lock().expect("no sweep panics");
        gathered.is_full |= (gathered.pieces.len() + gathered.unfinished.len()) as u64 > MOST_RUNS;
        if !gathered.is_full {
            gathered.pieces.extend(pieces);
            let joined =
                unfinished.into_iter().filter_map(|run| join(&mut gathered.unfinished, run));
            gathered.pieces.extend(joined.flat_map(|run| self.scores.pieces(&run)));
        }
    }

    /// The pieces of all runs, by first row and diagonal.
    pub(super) fn into_pieces(self) -> Result<(Vec<Piece>, Scores<'a>)> {
        let Gathered { mut pieces, unfinished, is_full } =
            self.gathered.into_inner().expect("no sweep panics");
        let advice = "mask low-complexity stretches, or compare shorter ones";
        check_size("lines in a picture", MOST_RUNS + u64::from(is_full), MOST_RUNS, advice)?;
        pieces.extend(unfinished.values().flat_map(|run| self.scores.pieces(run)));
        pieces.sort_unstable_by_key(|piece| (piece.rows.start, piece.diagonal));
        Ok((pieces, self.scores))
    }
}

/// The runs of a tile, from its lit cells in order.
fn runs(tile: &Tile, values: &[f32], lit: &[u32]) -> Vec<Run> {
    let (height, width) = (tile.rows.len(), tile.columns.len() as u32);
    let (mut runs, mut latest) = (Vec::<Run>::new(), vec![u32::MAX; height + width as usize]);
    for &cell in lit {
        let (down, across) = ((cell / width) as usize, (cell % width) as usize);
        let (row, units) =
            (tile.rows.start + down, u64::from((values[cell as usize] / UNIT) as u32));
        let latest = &mut latest[height - down + across];
        match runs.get_mut(*latest as usize) {
            Some(run) if run.rows.end == row => {
                (run.rows.end, run.units) = (row + 1, run.units + units)
            }
            _ => {
                *latest = runs.len() as u32;
                let diagonal = (tile.columns.start + across) as i64 - row as i64;
                runs.push(Run { diagonal, rows: row..row + 1, units, is_open: [false; 2] });
            }
        }
    }
    runs
}

/// Adds a run, as one with those that touch its ends. It comes back if it is then whole.
fn join(runs: &mut BTreeMap<(i64, usize), Run>, run: Run) -> Option<Run> {
    let start = (run.diagonal, run.rows.start);
    let before = runs
        .range(..start)
        .next_back()
        .filter(|(_, before)| (before.diagonal, before.rows.end) == start);
    let before = before.map(|(&key, _)| key).and_then(|key| runs.remove(&key));
    let after = runs.remove(&(run.diagonal, run.rows.end));
    let run = [before, Some(run), after].into_iter().flatten().reduce(|first, second| Run {
        rows: first.rows.start..second.rows.end,
        units: first.units + second.units,
        is_open: [first.is_open[0], second.is_open[1]],
        ..first
    })?;
    if run.is_open.contains(&true) {
        runs.insert((run.diagonal, run.rows.start), run);
        return None;
    }
    Some(run)
}
