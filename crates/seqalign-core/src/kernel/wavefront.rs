//! Global alignment of nearly identical sequences by wavefronts (Marco-Sola et al., 2021).
//!
//! Where all matches score alike and all mismatches do, the best score is the least *cost*, with
//! matches free. Cost never falls along a diagonal, so it is enough to know how far each cost gets
//! on each diagonal. Time is then the length plus the square of the cost.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use num_integer::Integer;

use super::trace::Walk;
use super::{Goal, Grid, Outcome, Path, Settings, Side};
use crate::{Letter, Op};

/// Shorter pairs are swept before wavefronts would be set up.
const SHORTEST: usize = 100;
/// The most offsets to keep, at four bytes each.
const MOST_OFFSETS: usize = 6 << 20;
/// With dearer steps than this, most wavefronts would be empty.
const DEAREST_STEP: usize = 256;
const UNREACHED: i32 = i32::MIN / 2;

/// The outcome, or `None` if wavefronts do not apply or a banded sweep would be faster.
pub(super) fn solve(grid: &Grid<i64>, settings: Settings) -> Option<Outcome<i64>> {
    let (Side::Letters(a), Side::Letters(b)) = (grid.a, grid.b) else { return None };
    if settings.ends.a || settings.ends.b || a.len().min(b.len()) < SHORTEST {
        return None;
    }
    dispatch!(settings.level.0, simd => {
        let penalties = Penalties::of(grid)?;
        let mut waves = Waves::new(a, b, penalties);
        let cost = waves.spread(simd)?;
        let score = (penalties.matched * (a.len() + b.len()) as i64 - penalties.unit * cost as i64) / 2;
        let path = match settings.goal {
            Goal::Score => Path::default(),
            Goal::Path => waves.trace_back(cost).finish(settings.ends),
        };
        Some(Outcome { score, path })
    })
}

/// Costs such that `2 * score = matched * (sites in both) - unit * cost`.
#[derive(Clone, Copy)]
struct Penalties {
    mismatch: usize,
    first: usize,
    each: usize,
    matched: i64,
    unit: i64,
}

impl Penalties {
    #[inline(always)]
    fn of(grid: &Grid<i64>) -> Option<Self> {
        let (table, costs) = (grid.table, grid.table.costs);
        let kinds = grid.a.kinds().max(grid.b.kinds()).max(2);
        let &[matched, mismatched, ..] = table.column(0) else { return None };
        let uniform = |b: usize| {
            (0..kinds).all(|a| table.column(b)[a] == if a == b { matched } else { mismatched })
        };
        let steps =
            [2 * (matched - mismatched), 2 * costs.first + matched, 2 * costs.each + matched];
        if !(0..kinds).all(uniform) || steps.iter().any(|&step| step <= 0) {
            return None;
        }
        let unit = steps.iter().fold(0, |unit, step| step.gcd(&unit));
        let [mismatch, first, each] = steps.map(|step| (step / unit) as usize);
        (mismatch.max(first) <= DEAREST_STEP).then_some(Self {
            mismatch,
            first,
            each,
            matched,
            unit,
        })
    }
}

/// The furthest row that one cost reaches on each diagonal (column less row) within `radius`.
#[derive(Clone, Copy, Default)]
struct Wave {
    /// The place of diagonal 0 in the store.
    centre: usize,
    /// `None` if no path has this cost.
    radius: Option<usize>,
}

struct Waves {
    /// The letters, followed by a word that matches nothing.
    a: Vec<u8>,
    b: Vec<u8>,
    penalties: Penalties,
    /// By cost.
    waves: Vec<Wave>,
    rows: Vec<i32>,
}

const WORD: usize = size_of::<u64>();

impl Waves {
    #[inline(always)]
    fn new(a: &[Letter], b: &[Letter], penalties: Penalties) -> Self {
        let padded = |letters: &[Letter], filler| {
            let mut bytes = vec![filler; letters.len() + WORD];
            bytes.iter_mut().zip(letters).for_each(|(byte, letter)| *byte = letter.0);
            bytes
        };
        let (waves, rows) = (Vec::with_capacity(64), Vec::with_capacity(512));
        Self { a: padded(a, 254), b: padded(b, 255), penalties, waves, rows }
    }

    fn lengths(&self) -> (usize, usize) {
        (self.a.len() - WORD, self.b.len() - WORD)
    }

    /// The wave of the cost that is `less` below `cost`, with its radius.
    #[inline(always)]
    fn wave(&self, cost: usize, less: usize) -> Option<(usize, &[i32])> {
        let Wave { centre, radius } = self.waves[cost.checked_sub(less)?];
        radius.map(|radius| (radius, &self.rows[centre - radius..=centre + radius]))
    }

    /// Whether `cost - less` suffices for a cell that costs at least that.
    #[inline(always)]
    fn reaches(&self, cost: usize, less: usize, row: usize, column: usize) -> bool {
        self.wave(cost, less)
            .and_then(|(radius, rows)| rows.get((radius + column).checked_sub(row)?))
            .is_some_and(|&furthest| furthest >= row as i32)
    }

    /// Finds the least cost of the last cell, unless that takes too long.
    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S) -> Option<usize> {
        let Penalties { mismatch, first, each, .. } = self.penalties;
        let (a_length, b_length) = self.lengths();
        // An offset costs as much as this many cells of a band, which has at least that width.
        let budget = MOST_OFFSETS
            .min(a_length.max(b_length) * (a_length.min(b_length).min(1000) + 250) / 64);
        if a_length.abs_diff(b_length).pow(2) > budget {
            return None;
        }

        // The paths that end in a gap, for the last `each` costs.
        let mut gaps: Vec<[Vec<i32>; 2]> = vec![Default::default(); each];
        let mut fresh: [Vec<i32>; 2] = Default::default();
        let mut furthest = 0;
        for cost in 0.. {
            let extended = &mut gaps[cost % each];
            let radii = [
                (cost == 0).then_some(0),
                self.wave(cost, mismatch).map(|(radius, _)| radius),
                self.wave(cost, first).map(|(radius, _)| radius + 1),
                (!extended[0].is_empty()).then(|| extended[0].len() / 2 + 1),
            ];
            let Some(radius) = radii.into_iter().max().flatten() else {
                self.waves.push(Wave::default());
                continue;
            };

            let [insertions, deletions] = &mut fresh;
            for rows in [&mut *insertions, &mut *deletions] {
                rows.clear();
                rows.resize(2 * radius + 1, UNREACHED);
            }
            let opened = self.wave(cost, first).map_or(&[][..], |(_, rows)| rows);
            for (inserted, deleted) in [(opened, opened), (&extended[0], &extended[1])] {
                raise(insertions, inserted, -1, 1);
                raise(deletions, deleted, 1, 0);
            }

            let (start, from) =
                (self.rows.len(), cost.checked_sub(mismatch).map(|cost| self.waves[cost]));
            self.rows.extend(insertions.iter().zip(&*deletions).map(|(&x, &y)| x.max(y)));
            let (earlier, rows) = self.rows.split_at_mut(start);
            if let Some(Wave { centre, radius: Some(radius) }) = from {
                raise(rows, &earlier[centre - radius..=centre + radius], 0, 1);
            } else if cost == 0 {
                rows[0] = 0;
            }
            furthest = furthest.max(slide(simd, &self.a, &self.b, rows));
            self.waves.push(Wave { centre: start + radius, radius: Some(radius) });
            std::mem::swap(extended, &mut fresh);

            if self.reaches(cost, 0, a_length, b_length) {
                return Some(cost);
            }
            // Work grows with the square of the progress. Differences cluster, so allow for some.
            let (work, progress) =
                (self.rows.len() + 16 * cost, (furthest + 1) as f64 / a_length as f64);
            if work > budget
                || (work > budget / 16 && work as f64 > 4.0 * budget as f64 * progress * progress)
            {
                break;
            }
        }
        None
    }

    /// Walks back from the last cell by the rule of `Walk::follow`.
    fn trace_back(&self, mut cost: usize) -> Walk {
        let Penalties { mismatch, first, each, .. } = self.penalties;
        let (a_length, b_length) = self.lengths();
        let mut walk = Walk::from(a_length, b_length);
        while !walk.is_done() {
            let (row, column) = (walk.row, walk.column);
            let matches = common_suffix(&self.a[..row], &self.b[..column]);
            if matches > 0 {
                walk.retreat(Op::Pair, matches);
            } else if self.reaches(cost, mismatch, row - 1, column - 1) {
                walk.retreat(Op::Pair, 1);
                cost -= mismatch;
            } else {
                let price = |length: usize| first + (length - 1) * each;
                let lengths = |most| (1..=most).take_while(move |&length| price(length) <= cost);
                let inserted =
                    lengths(row).find(|&n| self.reaches(cost, price(n), row - n, column));
                let deleted =
                    || lengths(column).find(|&n| self.reaches(cost, price(n), row, column - n));
                let gap = inserted
                    .map(|n| (Op::Insertion, n))
                    .or_else(|| Some((Op::Deletion, deleted()?)));
                let (op, length) = gap.expect("a cell's cost comes from one of its neighbours");
                walk.retreat(op, length);
                cost -= price(length);
            }
        }
        walk
    }
}

/// Raises each row of a wave to that of `source`, moved by `diagonals` and then down by `rows`.
#[inline(always)]
fn raise(wave: &mut [i32], source: &[i32], diagonals: isize, rows: i32) {
    let start = (wave.len() / 2 - source.len() / 2).saturating_add_signed(diagonals);
    for (row, &from) in wave[start..].iter_mut().zip(source) {
        *row = (*row).max(from + rows);
    }
}

/// Follows the matches on each diagonal of a wave, and returns the furthest row.
#[simd]
#[inline(never)] // Apart, the loop has the registers to itself.
fn slide<S: Simd>(_simd: S, a: &[u8], b: &[u8], wave: &mut [i32]) -> i32 {
    let word = |bytes: &[u8], at: usize| {
        bytes[at..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word))
    };
    let (Some(a_last), Some(b_last)) = (a.len().checked_sub(WORD), b.len().checked_sub(WORD))
    else {
        return 0;
    };
    for (diagonal, row) in (-(wave.len() as i32 / 2)..).zip(&mut *wave) {
        // An unreached row is negative, and so out of range too.
        let (i, j) = (*row as u32 as usize, (*row + diagonal) as u32 as usize);
        if i <= a_last && j <= b_last {
            *row += match word(a, i) ^ word(b, j) {
                0 => common_prefix(&a[i..], &b[j..]) as i32,
                difference => difference.trailing_zeros() as i32 / 8,
            };
        }
    }
    wave.iter().fold(0, |furthest, &row| furthest.max(row))
}

/// Long runs of matches are compared this many letters at a time.
const STRIDE: usize = 32;

#[cold]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let strides = a.as_chunks::<STRIDE>().0.iter().zip(b.as_chunks::<STRIDE>().0);
    let whole = STRIDE * strides.take_while(|(x, y)| x == y).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(x, y)| x == y).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let strides =
        a.as_rchunks::<STRIDE>().1.iter().rev().zip(b.as_rchunks::<STRIDE>().1.iter().rev());
    let whole = STRIDE * strides.take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[..a.len() - whole], &b[..b.len() - whole]);
    whole + a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count()
}
