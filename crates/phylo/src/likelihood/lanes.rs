//! Arithmetic on eight column patterns at once.
//!
//! The width is the same on every CPU, so sums are too.

use std::f64::consts::{LN_2, LOG2_E, SQRT_2};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u64x8};

pub(crate) const LANES: usize = 8;
/// A sum over the states runs in so many chains, which do not wait for each other.
const CHAINS: usize = 4;
/// Adding this to a whole number puts it, with the bias of an exponent, in the low bits.
const SHIFTER: f64 = (1_u64 << 52) as f64 + 1023.0;
/// The exponent of zero. It is far below any other, and sums of it stay finite.
const NO_EXPONENT: f64 = -1e18;
/// A term this many bits below the largest is dropped, before it can become subnormal.
const NEGLIGIBLE: f64 = -300.0;

/// A vector in memory.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub(crate) [f64; LANES]);

impl Lanes {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }

    /// The sum of the values with these weights. One with no weight may be infinite.
    pub(crate) fn weigh(&self, values: &Self) -> f64 {
        let terms = self.0.into_iter().zip(values.0).filter(|&(weight, _)| weight > 0.0);
        terms.map(|(weight, value)| weight * value).sum()
    }

    /// Asks the cache for what lies two sets of states further on. Proteins outrun the CPU's own guesses.
    #[inline(always)]
    pub(crate) fn fetch_ahead<S: Simd>(&self, _simd: S) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse2) = _simd.level().as_sse2() {
            prefetch(sse2, std::ptr::from_ref(self).wrapping_add(42));
        }
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch(sse2: Sse2, place: *const Lanes) {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
);

impl<S: Simd> From<f64x8<S>> for Lanes {
    #[inline(always)]
    fn from(vector: f64x8<S>) -> Self {
        Self(vector.to_array())
    }
}

/// A vector for each state.
pub(crate) type States<S, const N: usize> = [f64x8<S>; N];

#[inline(always)]
pub(crate) fn zeros<S: Simd, const N: usize>(simd: S) -> States<S, N> {
    [f64x8::splat(simd, 0.0); N]
}

#[inline(always)]
pub(crate) fn splats<S: Simd, const N: usize>(simd: S, values: &[f64; N]) -> States<S, N> {
    let mut states = zeros(simd);
    for (state, &value) in states.iter_mut().zip(values) {
        *state = f64x8::splat(simd, value);
    }
    states
}

#[inline(always)]
pub(crate) fn store<S: Simd, const N: usize>(states: States<S, N>, stored: &mut [Lanes; N]) {
    for (stored, state) in stored.iter_mut().zip(&states) {
        if N > 4 {
            stored.fetch_ahead(state.simd);
        }
        *stored = (*state).into();
    }
}

#[inline(always)]
pub(crate) fn product<S: Simd, const N: usize>(
    mut left: States<S, N>,
    right: States<S, N>,
) -> States<S, N> {
    for (left, right) in left.iter_mut().zip(&right) {
        *left *= *right;
    }
    left
}

#[inline(always)]
pub(crate) fn dot<S: Simd, const N: usize>(left: States<S, N>, right: States<S, N>) -> f64x8<S> {
    let mut sums = product(left, right);
    for state in CHAINS..N {
        sums[state % CHAINS] = left[state].mul_add(right[state], sums[state % CHAINS]);
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}

#[inline(always)]
fn exponent_of<S: Simd>(values: f64x8<S>) -> f64x8<S> {
    f64x8::from_bits((values.to_bits() >> 52) | u64x8::splat(values.simd, 0x433 << 52)) - SHIFTER
}

#[inline(always)]
fn power_of_two<S: Simd>(exponents: f64x8<S>) -> f64x8<S> {
    f64x8::from_bits((exponents + SHIFTER).to_bits() << 52)
}

/// Scales each lane so that its largest state is from 1 to 2, and returns the exponent taken out.
#[inline(always)]
pub(crate) fn normalise<S: Simd, const N: usize>(states: &mut States<S, N>) -> f64x8<S> {
    let mut largest = *states;
    for state in CHAINS..N {
        largest[state % CHAINS] = largest[state % CHAINS].max(states[state]);
    }
    for chain in 1..CHAINS.min(N) {
        largest[0] = largest[0].max(largest[chain]);
    }
    let largest = largest[0];
    let exponent = exponent_of(largest);
    let factor = power_of_two(-exponent);
    for state in states {
        *state *= factor;
    }
    largest.simd_gt(0.0).select(exponent, f64x8::splat(largest.simd, NO_EXPONENT))
}

/// Brings numbers with exponents of their own to one exponent, which it returns.
///
/// Each term comes as a value and its exponent, and leaves as the value and the factor to apply to it.
#[inline(always)]
pub(crate) fn align<S: Simd>(terms: &mut [(f64x8<S>, f64x8<S>)]) -> f64x8<S> {
    let zero = f64x8::splat(terms[0].0.simd, 0.0);
    let mut common = zero + NO_EXPONENT;
    for &(value, exponent) in &*terms {
        common = common.max(value.simd_gt(0.0).select(exponent + exponent_of(value), common));
    }
    for (value, exponent) in terms {
        let shift = *exponent - common;
        let counts = value.simd_gt(0.0) & (shift + exponent_of(*value)).simd_gt(NEGLIGIBLE);
        *exponent = counts.select(power_of_two(shift), zero);
    }
    common
}

/// The sum of terms that [`align`] has left.
#[inline(always)]
pub(crate) fn aligned_sum<S: Simd>(terms: &[(f64x8<S>, f64x8<S>)]) -> f64x8<S> {
    let mut sum = terms[0].0 * terms[0].1;
    for &(value, factor) in &terms[1..] {
        sum = value.mul_add(factor, sum);
    }
    sum
}

/// The logarithm of `values * 2^exponents`.
#[inline(always)]
pub(crate) fn ln<S: Simd>(values: f64x8<S>, exponents: f64x8<S>) -> f64x8<S> {
    let own = exponent_of(values * SQRT_2);
    let mantissa = values * power_of_two(-own);
    // The series of 2 artanh, whose argument is here at most 0.172.
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = f64x8::splat(values.simd, 2.0 / 21.0);
    for term in (0..10).rev() {
        series = series.mul_add(ratio * ratio, 2.0 / f64::from(2 * term + 1));
    }
    let logarithm = series.mul_add(ratio, (own + exponents) * LN_2);
    values.simd_gt(0.0).select(logarithm, f64x8::splat(values.simd, f64::NEG_INFINITY))
}

/// The exponential of numbers from -700 to 700.
#[inline(always)]
pub(crate) fn exp<S: Simd>(values: f64x8<S>) -> f64x8<S> {
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    let exponents = values.mul_add(LOG2_E, ROUNDER) - ROUNDER;
    let rest = exponents.mul_add(-LN_2, values);
    // Taylor's series, whose argument is here at most 0.347.
    let mut coefficient = 1.0 / 39_916_800.0;
    let mut series = f64x8::splat(values.simd, coefficient);
    for term in (1..=11).rev() {
        coefficient *= f64::from(term);
        series = series.mul_add(rest, coefficient);
    }
    series * power_of_two(exponents)
}

/// The sum of each of eight vectors, as one vector.
#[inline(always)]
pub(crate) fn sums<S: Simd>(mut vectors: [f64x8<S>; LANES]) -> f64x8<S> {
    for count in [4, 2, 1] {
        for index in 0..count {
            let (even, odd) = vectors[2 * index].deinterleave(vectors[2 * index + 1]);
            vectors[index] = even + odd;
        }
    }
    vectors[0]
}
