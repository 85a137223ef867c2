//! The score of each column of one profile with each of another.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

use super::counts::{FILLED, SLOTS};
use super::{Counts, Profiles};

const LANES: usize = 16;
/// The vectors that `fill` keeps in registers.
const UNROLL: usize = 4;
/// Adding this and taking it away rounds to a multiple of 2⁻¹². Gap costs are such multiples too, so
/// sums up to 4096 are exact, and ties go by the tie rule and not by the order of the additions.
const ROUNDER: f32 = 3072.0;

/// Some columns, and the weight of their block.
type Weighted<'a> = (&'a [Counts], f32);

/// A column of b scores the weighted mean of its letters' scores with a column of a.
pub(super) struct Table {
    level: Level,
    /// For each kind of letter in b, its score with each column of a, and some padding.
    planes: Vec<f32>,
    /// The letters of b, column by column: where the plane starts, and the share.
    letters: Vec<(usize, f32)>,
    starts: Vec<usize>,
}

impl Table {
    pub(super) fn new(profiles: &Profiles, a: Weighted, b: Weighted) -> Self {
        dispatch!(Level::from(profiles.level), simd => Self::new_at(simd, profiles, a, b))
    }

    #[simd]
    fn new_at<S: Simd>(simd: S, profiles: &Profiles, a: Weighted, b: Weighted) -> Self {
        let ((a, a_weight), (b, b_weight)) = (a, b);
        let (kinds, stride) = (profiles.states + 1, a.len().next_multiple_of(LANES));
        let (mut letters, mut starts) =
            (Vec::with_capacity(2 * b.len()), Vec::with_capacity(b.len() + 1));
        starts.push(0);
        let scale = 1.0 / b_weight;
        for column in b {
            letters
                .extend(column.present(kinds).map(|(kind, count)| (kind * stride, count * scale)));
            starts.push(letters.len());
        }

        let mut planes = vec![0.0; kinds * stride + UNROLL * LANES];
        let mut shares = [[0.0; LANES]; SLOTS];
        let (gain, bonus) = (1.0 / profiles.fitted.sharpness, profiles.fitted.bonus);
        for (first, columns) in (0..).step_by(LANES).zip(a.chunks(LANES)) {
            for (lane, column) in columns.iter().enumerate() {
                shares.iter_mut().zip(column.0).for_each(|(share, count)| share[lane] = count);
            }
            let filled = f32x16::from_slice(simd, &shares[FILLED]).max(1e-12);
            let (inverse, occupancy) =
                (f32x16::splat(simd, 1.0) / filled, filled * (1.0 / a_weight));
            for (kind, odds) in profiles.odds.iter().enumerate() {
                let mut sum = f32x16::splat(simd, 0.0);
                for (share, odds) in shares[..kinds].iter().zip(odds.0) {
                    sum += f32x16::from_slice(simd, share) * odds;
                }
                let score = (ln((sum * inverse).max(1e-30)) * gain + bonus) * occupancy;
                score.store_slice(&mut planes[kind * stride + first..][..LANES]);
            }
        }
        Self { level: profiles.level.into(), planes, letters, starts }
    }

    /// Writes the scores of a column of b with the columns of a from `first` on.
    pub(super) fn fill(&self, column: usize, first: usize, out: &mut [f32]) {
        let letters = &self.letters[self.starts[column]..self.starts[column + 1]];
        dispatch!(self.level, simd => mix(simd, &self.planes[first..], letters, out));
    }
}

#[simd]
fn mix<S: Simd>(simd: S, planes: &[f32], letters: &[(usize, f32)], out: &mut [f32]) {
    if let &[(plane, share)] = letters {
        out.iter_mut()
            .zip(&planes[plane..])
            .for_each(|(out, score)| *out = score * share + ROUNDER - ROUNDER);
        return;
    }
    for (first, out) in (0..).step_by(UNROLL * LANES).zip(out.chunks_mut(UNROLL * LANES)) {
        let mut sums = [f32x16::splat(simd, 0.0); UNROLL];
        for &(plane, share) in letters {
            let scores = &planes[plane + first..][..UNROLL * LANES];
            for (sum, scores) in sums.iter_mut().zip(scores.chunks_exact(LANES)) {
                *sum += f32x16::from_slice(simd, scores) * share;
            }
        }
        let sums = sums.map(|sum| (sum + ROUNDER - ROUNDER).to_array());
        match <&mut [f32; UNROLL * LANES]>::try_from(&mut *out) {
            Ok(whole) => whole.copy_from_slice(sums.as_flattened()),
            Err(_) => out.copy_from_slice(&sums.as_flattened()[..out.len()]),
        }
    }
}

/// The natural logarithm to about 10⁻³, in operations that round alike on every CPU.
#[inline(always)]
fn ln<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let bits = x.to_bits();
    let exponent: f32x16<S> = ((bits >> 23).cast_signed() - 127).to_float();
    let excess = f32x16::from_bits((bits & 0x007F_FFFF) | 0x3F80_0000) - 1.0;
    exponent * std::f32::consts::LN_2
        + excess * ((excess * 0.108_44 - 0.401_71) * excess + 0.986_42)
}
