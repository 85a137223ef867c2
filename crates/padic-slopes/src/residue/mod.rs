//! Vectors modulo a power of p, in word arithmetic.
//!
//! A residue is a row of limbs in base p^h, so that valuations and divisions by p read off its
//! digits, and a product needs only the lower half of the limb products. A [`Vector`] keeps each
//! limb of all its entries together, in a *plane*: one loop then serves any precision, and runs in
//! SIMD lanes. Products gather in a [`Sum`], which carries once at the end.

mod digits;
mod field;
mod series;
mod sum;
#[cfg(test)]
mod tests;
mod transform;
mod vector;

use fearless_simd::Level;
pub(crate) use sum::Sum;
pub(crate) use vector::{Slice, Vector};

use crate::Prime;

/// No limb reaches this, so a 64-bit lane holds over 200 products. It bounds the prime too.
pub(crate) const LIMB_BOUND: u64 = 1 << LIMB_BITS;
const LIMB_BITS: u32 = 28;
/// The entries that the kernels keep in registers.
const TILE: usize = 32;

/// The integers modulo a power of p that fills whole limbs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ring {
    prime: Prime,
    /// p to the `limb_digits`.
    base: u32,
    limb_digits: u32,
    limbs: usize,
    level: Level,
}

impl Ring {
    /// A ring of at least so many digits, for a prime below [`LIMB_BOUND`].
    pub(crate) fn new(prime: Prime, digits: i64) -> Self {
        let limb_digits = LIMB_BOUND.ilog(prime.get());
        let base = prime.get().pow(limb_digits) as u32;
        Self { prime, base, limb_digits, limbs: 1, level: Level::new() }.with_digits(digits)
    }

    pub(crate) fn with_digits(self, digits: i64) -> Self {
        Self { limbs: (digits.max(1) as usize).div_ceil(self.limb_digits as usize), ..self }
    }

    pub(crate) fn prime(self) -> Prime {
        self.prime
    }

    pub(crate) fn digits(self) -> i64 {
        self.limbs as i64 * i64::from(self.limb_digits)
    }

    /// The room that one residue takes.
    pub(crate) fn bytes(self) -> f64 {
        4.0 * self.limbs as f64
    }

    /// The rough time to add one product to a [`Sum`].
    pub(crate) fn product_cycles(self) -> f64 {
        self.limbs as f64 * (self.limbs as f64 + 1.0) / 20.0
    }

    /// The rough time to take one residue out of a [`Sum`].
    pub(crate) fn carry_cycles(self) -> f64 {
        4.0 * self.limbs as f64
    }

    /// For an exponent of at most `limb_digits`.
    fn small_power(self, exponent: u32) -> u32 {
        (self.prime.get() as u32).pow(exponent)
    }
}
