//! Sixteen residues at a time, modulo a prime below 2^30.

use fearless_simd::prelude::*;
use fearless_simd::{u32x16, u64x8};

use crate::word::Modulus;

pub(super) const LANES: usize = 16;
pub(super) type Lanes = [u32; LANES];

/// A prime that is 1 modulo 2^24, with a primitive root.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) prime: u32,
    pub(super) generator: u32,
}

impl Field {
    pub(super) fn modulus(self) -> Modulus {
        Modulus(self.prime.into())
    }

    /// The factor by which [`Arithmetic::mul`] multiplies by `residue`.
    pub(super) fn scaled(self, residue: u64) -> u32 {
        self.modulus().mul(residue, 1 << 32) as u32
    }

    #[inline(always)]
    pub(super) fn arithmetic<S: Simd>(self, simd: S) -> Arithmetic<S> {
        // The square of prime - 1 vanishes modulo 2^32.
        let inverse = 2_u32.wrapping_sub(self.prime);
        Arithmetic {
            simd,
            prime: u32x16::splat(simd, self.prime),
            inverse: u32x16::splat(simd, inverse),
        }
    }
}

/// Montgomery's arithmetic, in which each product is divided by 2^32.
#[derive(Clone, Copy)]
pub(super) struct Arithmetic<S: Simd> {
    simd: S,
    prime: u32x16<S>,
    /// Of the prime, modulo 2^32.
    inverse: u32x16<S>,
}

impl<S: Simd> Arithmetic<S> {
    #[inline(always)]
    pub(super) fn load(self, lanes: &Lanes) -> u32x16<S> {
        u32x16::simd_from(self.simd, *lanes)
    }

    /// For a number below twice the prime.
    #[inline(always)]
    pub(super) fn trim(self, number: u32x16<S>) -> u32x16<S> {
        number.min(number - self.prime)
    }

    #[inline(always)]
    pub(super) fn add(self, a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
        self.trim(a + b)
    }

    #[inline(always)]
    pub(super) fn sub(self, a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
        (a - b).min(a - b + self.prime)
    }

    #[inline(always)]
    pub(super) fn mul(self, a: u32x16<S>, b: u32x16<S>) -> u32x16<S> {
        self.reduce(products(a, b))
    }

    /// For sums of at most five [`products`].
    #[inline(always)]
    pub(super) fn reduce(self, [even, odd]: [u64x8<S>; 2]) -> u32x16<S> {
        let (prime, inverse) = (self.prime.bitcast(), self.inverse.bitcast());
        let even = even - low_product(low_product(even, inverse), prime);
        let odd = odd - low_product(low_product(odd, inverse), prime);
        // The low halves have cancelled.
        let difference: u32x16<S> = ((even >> 32) | odd).bitcast();
        difference.min(difference + self.prime)
    }
}

/// The whole products of the even lanes, and of the odd ones.
#[inline(always)]
pub(super) fn products<S: Simd>(a: u32x16<S>, b: u32x16<S>) -> [u64x8<S>; 2] {
    let (a, b): (u64x8<S>, u64x8<S>) = (a.bitcast(), b.bitcast());
    [low_product(a, b), low_product(a >> 32, b >> 32)]
}

#[inline(always)]
fn low_product<S: Simd>(a: u64x8<S>, b: u64x8<S>) -> u64x8<S> {
    (a & u64::from(u32::MAX)) * (b & u64::from(u32::MAX))
}
