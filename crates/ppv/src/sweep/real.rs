//! The two number types of a strip: `f32` as it is, and `f64` with an exponent for each row.

use fearless_simd::SimdFloatElement;
use fearless_simd::prelude::*;

use super::strip::VECTORS;
use crate::wide::{BIAS, MANTISSA_BITS, power_of_two};

pub(crate) type Vector<T, S> = <T as Real>::Vector<S>;

pub(crate) trait Real: SimdFloatElement + Copy + Default + Send + Sync {
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;
    type Exponent: Copy + Default + Send + Sync;
    type Scales<S: Simd>: Scales<S, Self>;

    fn from_f64(value: f64) -> Self;
}

/// The unit in which each row of a strip keeps its values. Row `lane * VECTORS + vector` is meant.
pub(crate) trait Scales<S: Simd, T: Real> {
    fn new(simd: S, exponent: impl Fn(usize) -> T::Exponent) -> Self;

    fn exponent(&self, row: usize) -> T::Exponent;

    /// Changes the units so that each row's first value is near 1.
    fn renormalise<const N: usize>(
        &mut self,
        states: &mut [[Vector<T, S>; N]; VECTORS],
        diagonals: &mut [Vector<T, S>; VECTORS],
    );

    /// A value from the edge above the strip, in the unit of its first row.
    fn admit(&self, value: T, exponent: T::Exponent) -> T;

    /// Values from the rows above those of a vector, in its units.
    fn descend(&self, vector: usize, values: Vector<T, S>) -> Vector<T, S>;
}

impl Real for f32 {
    type Vector<S: Simd> = S::f32s;
    type Exponent = ();
    type Scales<S: Simd> = ();

    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl<S: Simd> Scales<S, f32> for () {
    fn new(_: S, _: impl Fn(usize)) {}

    fn exponent(&self, _: usize) {}

    fn renormalise<const N: usize>(
        &mut self,
        _: &mut [[S::f32s; N]; VECTORS],
        _: &mut [S::f32s; VECTORS],
    ) {
    }

    #[inline(always)]
    fn admit(&self, value: f32, (): ()) -> f32 {
        value
    }

    #[inline(always)]
    fn descend(&self, _: usize, values: S::f32s) -> S::f32s {
        values
    }
}

impl Real for f64 {
    type Vector<S: Simd> = S::f64s;
    type Exponent = i64;
    type Scales<S: Simd> = Exponents<S>;

    fn from_f64(value: f64) -> Self {
        value
    }
}

/// One unit for a whole row of the table would not do: a row can span any range. But neighbouring
/// cells differ by under 100 bits, so a unit that follows its lane holds for eight steps.
pub(crate) struct Exponents<S: Simd> {
    /// Signed, in wrapping arithmetic.
    exponents: [S::u64s; VECTORS],
    from_above: [S::f64s; VECTORS],
}

#[inline(always)]
fn powers_of_two<S: Simd>(exponents: S::u64s) -> S::f64s {
    S::f64s::from_bits((exponents + BIAS as u64) << MANTISSA_BITS)
}

impl<S: Simd> Scales<S, f64> for Exponents<S> {
    #[inline(always)]
    fn new(simd: S, exponent: impl Fn(usize) -> i64) -> Self {
        let mut exponents = [S::u64s::splat(simd, 0); VECTORS];
        for row in 0..VECTORS * S::u64s::LEN {
            exponents[row % VECTORS].as_mut_slice()[row / VECTORS] = exponent(row) as u64;
        }
        Self { exponents, from_above: [S::f64s::splat(simd, 1.0); VECTORS] }
    }

    #[inline(always)]
    fn exponent(&self, row: usize) -> i64 {
        self.exponents[row % VECTORS].as_slice()[row / VECTORS] as i64
    }

    #[inline(always)]
    fn renormalise<const N: usize>(
        &mut self,
        states: &mut [[S::f64s; N]; VECTORS],
        diagonals: &mut [S::f64s; VECTORS],
    ) {
        for vector in 0..VECTORS {
            let old = self.exponents[vector];
            self.exponents[vector] += (states[vector][0].to_bits() >> MANTISSA_BITS) - BIAS as u64;
            let factor = powers_of_two::<S>(old - self.exponents[vector]);
            for value in &mut states[vector] {
                *value *= factor;
            }
            diagonals[vector] *= factor;
        }
        let mut above =
            self.exponents[VECTORS - 1].shift_elements_right::<1>(self.exponent(0) as u64);
        for (factor, &own) in self.from_above.iter_mut().zip(&self.exponents) {
            (*factor, above) = (powers_of_two::<S>(above - own), own);
        }
    }

    #[inline(always)]
    fn admit(&self, value: f64, exponent: i64) -> f64 {
        // Neither number is normalised, so the units may be further apart than one factor can span.
        let shift = exponent - self.exponent(0);
        value * power_of_two(shift / 2) * power_of_two(shift - shift / 2)
    }

    #[inline(always)]
    fn descend(&self, vector: usize, values: S::f64s) -> S::f64s {
        values * self.from_above[vector]
    }
}
