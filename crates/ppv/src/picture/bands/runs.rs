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

#[derive(Clone, Default)]
pub(super) struct Run {
    /// Column less row.
    pub(super) diagonal: i64,
    pub(super) rows: Range<usize>,
    units: u64,
}

impl Run {
    pub(super) fn mean(&self) -> f64 {
        self.units as f64 * f64::from(UNIT) / self.rows.len() as f64
    }
}

pub(crate) struct Runs<'a> {
    pub(super) scores: Scores<'a>,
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
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        let mut light = |row: usize, column: usize, value: f32| {
            open.resize(tile.rows.len() + tile.columns.len(), Run::default());
            let run = &mut open[column + (tile.rows.end - row)];
            if run.rows.is_empty() || run.rows.end != row {
                let diagonal = (tile.columns.start + column) as i64 - row as i64;
                let ended = std::mem::replace(run, Run { diagonal, rows: row..row, units: 0 });
                closed.extend(Some(ended).filter(|run| !run.rows.is_empty()));
            }
            run.rows.end += 1;
            run.units += u64::from((value / UNIT) as u32);
        };
        for (row, values) in tile.rows.clone().zip(values.chunks_exact(tile.columns.len())) {
            for (number, values) in values.chunks(S::f32s::LEN).enumerate() {
                let is_whole = values.len() == S::f32s::LEN;
                if !is_whole || S::f32s::from_slice(simd, values).simd_ge(LIT).any_true() {
                    let cells =
                        (number * S::f32s::LEN..).zip(values).filter(|&(_, &value)| value >= LIT);
                    cells.for_each(|(column, &value)| light(row, column, value));
                }
            }
        }
        closed.extend(open.into_iter().filter(|run| !run.rows.is_empty()));
        if !closed.is_empty() {
            self.keep(tile, closed);
        }
    }

    fn keep(&self, tile: &Tile, runs: Vec<Run>) {
        let reaches_edge = |run: &Run| {
            let column = |row: usize| (row as i64 + run.diagonal) as usize;
            let is_at_start =
                run.rows.start == tile.rows.start || column(run.rows.start) == tile.columns.start;
            is_at_start || run.rows.end == tile.rows.end || column(run.rows.end) == tile.columns.end
        };
        let (unfinished, whole): (Vec<_>, Vec<_>) = runs.into_iter().partition(reaches_edge);
        let pieces: Vec<_> = whole.iter().flat_map(|run| self.scores.pieces(run)).collect();
        let gathered = &mut *self.gathered.lock().expect("no sweep panics");
        gathered.is_full |= (gathered.pieces.len() + gathered.unfinished.len()) as u64 > MOST_RUNS;
        if !gathered.is_full {
            gathered.pieces.extend(pieces);
            unfinished.into_iter().for_each(|run| join(&mut gathered.unfinished, run));
        }
    }

    /// The pieces of all runs, by first row and diagonal.
    pub(super) fn into_pieces(self) -> Result<Vec<Piece>> {
        let Gathered { mut pieces, unfinished, is_full } =
            self.gathered.into_inner().expect("no sweep panics");
        let advice = "mask low-complexity stretches, or compare shorter ones";
        check_size("lines in a picture", MOST_RUNS + u64::from(is_full), MOST_RUNS, advice)?;
        pieces.extend(unfinished.values().flat_map(|run| self.scores.pieces(run)));
        pieces.sort_unstable_by_key(|piece| (piece.rows.start, piece.diagonal));
        Ok(pieces)
    }
}

/// Adds a run, as one with those that touch its ends.
fn join(runs: &mut BTreeMap<(i64, usize), Run>, mut run: Run) {
    if let Some(next) = runs.remove(&(run.diagonal, run.rows.end)) {
        (run.rows.end, run.units) = (next.rows.end, run.units + next.units);
    }
    let key = (run.diagonal, run.rows.start);
    match runs.range_mut(..key).next_back() {
        Some((_, before)) if (before.diagonal, before.rows.end) == key => {
            (before.rows.end, before.units) = (run.rows.end, before.units + run.units);
        }
        _ => drop(runs.insert(key, run)),
    }
}
