//! Gotoh's recurrence with gap costs that vary by position, on the sweep of one pair.
//!
//! Each sequence gets a dummy first site, and the borders are out of reach but for the corner. So
//! leading gaps are ordinary cells, in the dummies' row and column, and the sweep needs no costs.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::grid::ScoreColumn;
use super::pair::Pair;
use super::recurrence::{Across, Border, Down, GapTerms, Mask, Recurrence};
use super::trace::{FLAGS, GLOBAL_FLAGS};
use super::{Budget, FreeEnds, Grid, Outcome, Side, SimdLevel, Table};
use crate::GapProfile;

/// With more, the terms of a strip's columns would not stay in registers.
const VECTORS: usize = 2;
/// Idle lanes read this far beyond the ends of a sequence.
const MARGIN: usize = 16 * VECTORS + VECTORS;
const TERMS: usize = 5;
const BUDGET: &Budget = if cfg!(test) { Budget::TINY } else { Budget::USUAL };
/// What a pair scores in place of NaN or anything greater. No sum of these overflows.
const ABSURD: f32 = 1e30;

/// The best global path. `None` if a score is NaN or absurdly high.
pub(crate) fn solve(
    a: &GapProfile,
    b: &GapProfile,
    scores: ScoreColumn<f32>,
    level: SimdLevel,
) -> Option<Outcome<f32>> {
    let with_dummies = |column: usize, rows: Range<usize>, out: &mut [f32]| {
        let skipped = if column == 0 { out.len() } else { usize::from(rows.start == 0) };
        let (dummies, out) = out.split_at_mut(skipped);
        dummies.fill(0.0);
        if !out.is_empty() {
            scores(column - 1, rows.start + skipped - 1..rows.end - 1, out);
        }
    };
    let grid = Grid {
        a: Side::Positions(a.len() + 1),
        b: Side::Positions(b.len() + 1),
        table: &Table::survey((0, 0), (0.0, 0.0), false, |_| std::iter::empty())?,
        on_demand: Some(&with_dummies),
    };
    let (rows, columns) = (Dealt::new(a, true), Dealt::new(b, false));
    let recurrence = ByPosition { rows: rows.view(), columns: columns.view() };
    let ends = FreeEnds { a: false, b: false, local: false };
    let mut outcome = dispatch!(level.0, simd => {
        Pair::<_, _, VECTORS>::new(simd, recurrence, &grid, ends).solve_unbanded(BUDGET)
    })?;
    let runs = &mut outcome.path.runs;
    runs[0].length -= 1;
    runs.retain(|run| run.length > 0);
    (outcome.score < ABSURD / 2.0).then_some(outcome)
}

/// A sequence's terms, each dealt into `VECTORS` hands so that one load fills a vector.
struct Dealt(Vec<f32>);

#[derive(Clone, Copy)]
struct Hands<'a> {
    terms: [&'a [f32]; TERMS],
    hand: usize,
}

impl Dealt {
    /// Rows are stored `backwards`, because later lanes are at earlier rows.
    fn new(gaps: &GapProfile, backwards: bool) -> Self {
        let hand = (gaps.len() + 1 + 2 * MARGIN).div_ceil(VECTORS);
        let mut values = vec![0.0; TERMS * VECTORS * hand];
        let mut last_close = 0.0;
        for (position, junction) in gaps.junctions().iter().enumerate() {
            let site = gaps.sites().get(position).copied().unwrap_or_default();
            let further = site.close - std::mem::replace(&mut last_close, site.close);
            let terms =
                [site.open + site.close, further, site.extend, junction.open, junction.extend];
            let place = place(hand, position + MARGIN, backwards);
            for (index, term) in terms.into_iter().enumerate() {
                values[index * VECTORS * hand + place] = term;
            }
        }
        Self(values)
    }

    fn view(&self) -> Hands<'_> {
        let length = self.0.len() / TERMS;
        let terms = std::array::from_fn(|term| &self.0[term * length..][..length]);
        Hands { terms, hand: length / VECTORS }
    }
}

#[inline(always)]
fn place(hand: usize, padded: usize, backwards: bool) -> usize {
    let depth = padded / VECTORS;
    padded % VECTORS * hand + if backwards { hand - 1 - depth } else { depth }
}

impl Hands<'_> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, padded: usize, backwards: bool) -> GapTerms<S::f32s> {
        let (place, length) = (place(self.hand, padded, backwards), self.terms[0].len());
        let [first, further, extend, open_factor, extend_factor] = self.terms;
        // Cutting all to one length leaves a single bounds check in the inner loop.
        let lanes = place..place + S::f32s::LEN;
        GapTerms {
            first: SimdBase::from_slice(simd, &first[lanes.clone()]),
            further: SimdBase::from_slice(simd, &further[..length][lanes.clone()]),
            extend: SimdBase::from_slice(simd, &extend[..length][lanes.clone()]),
            open_factor: SimdBase::from_slice(simd, &open_factor[..length][lanes.clone()]),
            extend_factor: SimdBase::from_slice(simd, &extend_factor[..length][lanes]),
        }
    }
}

#[derive(Clone, Copy)]
struct ByPosition<'a> {
    rows: Hands<'a>,
    columns: Hands<'a>,
}

/// A gap over the next site of one sequence, at a junction of the other; and whether it opens here.
#[inline(always)]
fn next_gap<S: Simd>(
    h: S::f32s,
    gap: S::f32s,
    site: GapTerms<S::f32s>,
    junction: GapTerms<S::f32s>,
) -> (S::f32s, S::mask32s) {
    let opened = h - site.first * junction.open_factor;
    let extended = gap - site.further * junction.open_factor;
    (opened.max(extended) - site.extend * junction.extend_factor, opened.simd_ge(extended))
}

impl Recurrence for ByPosition<'_> {
    type Lane = f32;

    const ABSOLUTE: bool = true;
    const AFFINE: bool = true;
    const FLAGS: usize = GLOBAL_FLAGS;

    #[inline(always)]
    fn cell<S: Simd>(
        &self,
        score: S::f32s,
        [row, column]: [GapTerms<S::f32s>; 2],
        across: &mut Across<S::f32s>,
        down: &mut Down<S::f32s>,
    ) -> [Mask<S, Self>; FLAGS] {
        let paired = down.diagonal + score;
        let h = paired.max(down.gap).max(across.gap);
        let (f, opens_down) = next_gap::<S>(h, down.gap, row, column);
        let (e, opens_across) = next_gap::<S>(h, across.gap, column, row);
        let unread = SimdMask::splat(h.token(), false);
        let flags =
            [h.simd_eq(paired), h.simd_eq(down.gap), opens_down, opens_across, unread, unread];
        *down = Down { h, gap: f, diagonal: across.h, best: down.best };
        *across = Across { h, gap: e };
        flags
    }

    #[inline(always)]
    fn row_terms<S: Simd>(&self, simd: S, row: usize, vector: usize) -> GapTerms<S::f32s> {
        self.rows.load(simd, MARGIN + row - vector, true)
    }

    #[inline(always)]
    fn column_terms<S: Simd>(&self, simd: S, column: usize) -> GapTerms<S::f32s> {
        self.columns.load(simd, MARGIN + column, false)
    }

    #[inline(always)]
    fn score(&self, score: f32) -> f32 {
        if score < ABSURD { score } else { ABSURD }
    }

    #[inline(always)]
    fn hold(&self, h: f32) -> f32 {
        h
    }

    #[inline(always)]
    fn opening(&self) -> f32 {
        0.0
    }

    fn border(&self, _start: f32, _border: Border) -> impl Iterator<Item = f32> {
        std::iter::repeat(f32::NEG_INFINITY)
    }

    #[inline(always)]
    fn follow(&self, start: f32, line: &[f32]) -> f32 {
        line.last().copied().unwrap_or(start)
    }
}
