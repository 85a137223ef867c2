//! Valuations, and moving the digits of a vector up and down.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use num_integer::Integer;

use super::{LIMB_BITS, Vector};

impl Vector {
    /// `None` for a zero residue.
    pub(crate) fn valuation(&self, index: usize) -> Option<i64> {
        let prime = self.ring.small_power(1);
        let limb = (0..self.ring.limbs).find(|&limb| self.plane(limb)[index] != 0)?;
        let mut rest = self.plane(limb)[index];
        let mut valuation = limb as i64 * i64::from(self.ring.limb_digits);
        while rest.is_multiple_of(prime) {
            rest /= prime;
            valuation += 1;
        }
        Some(valuation)
    }

    /// The least valuation of an entry, or `cap` if that is less.
    pub(crate) fn least_valuation(&self, cap: i64) -> i64 {
        (1..=cap).rev().find(|&exponent| self.is_divisible(exponent)).unwrap_or(0)
    }

    pub(crate) fn is_divisible(&self, exponent: i64) -> bool {
        let exponent = exponent.clamp(0, self.ring.digits()) as u32;
        let (whole, rest) = exponent.div_rem(&self.ring.limb_digits);
        let divisor = Divisor::new(self.ring.small_power(rest));
        self.limbs[..whole as usize * self.len].iter().all(|&limb| limb == 0)
            && (rest == 0
                || dispatch!(self.ring.level, simd => divides(simd, divisor, self.plane(whole as usize))))
    }

    /// Times p to the exponent. If that is negative, the lowest digits are dropped.
    pub(crate) fn times_power(&self, exponent: i64) -> Self {
        let ring = self.ring;
        let (whole, rest) = (-exponent).div_mod_floor(&ring.limb_digits.into());
        let divisor = Divisor::new(ring.small_power(rest as u32));
        let weight = ring.small_power(ring.limb_digits - rest as u32);
        let zeros = vec![0; self.len];
        let plane = |limb: i64| match usize::try_from(limb) {
            Ok(limb) if limb < ring.limbs => self.plane(limb),
            _ => &zeros,
        };
        let mut shifted = Self::zeros(ring, self.len);
        for limb in 0..ring.limbs {
            let sources = [plane(limb as i64 + whole), plane(limb as i64 + whole + 1)];
            let target = shifted.plane_mut(limb);
            dispatch!(ring.level, simd => splice(simd, target, sources, divisor, weight));
        }
        shifted
    }

    /// Divided by p to the exponent, if every entry allows it.
    pub(crate) fn over_power(&self, exponent: i64) -> Option<Self> {
        self.is_divisible(exponent).then(|| self.times_power(-exponent))
    }

    /// The number made of `count` digits of an entry, from the place `first`, which may be negative.
    pub(crate) fn digits(&self, index: usize, first: i64, count: u32) -> u64 {
        let (prime, width) = (self.ring.prime.get(), i64::from(self.ring.limb_digits));
        let last = first + i64::from(count);
        let limbs = (first.max(0) / width..self.ring.limbs as i64).take_while(|k| k * width < last);
        let part = |limb: i64| {
            let (low, high) = (first.max(limb * width), last.min((limb + 1) * width));
            let power = |exponent: i64| prime.pow(exponent as u32);
            let digits = u64::from(self.plane(limb as usize)[index]) / power(low - limb * width);
            digits % power(high - low) * power(low - first)
        };
        limbs.map(part).sum()
    }
}

/// Exact division of a limb, by one multiplication.
#[derive(Clone, Copy)]
struct Divisor {
    value: u32,
    reciprocal: u32,
    shift: u32,
}

impl Divisor {
    fn new(value: u32) -> Self {
        let shift = LIMB_BITS + value.next_power_of_two().ilog2();
        Self { value, reciprocal: (1_u64 << shift).div_ceil(value.into()) as u32, shift }
    }

    #[inline(always)]
    fn quotient(self, limb: u32) -> u32 {
        (u64::from(limb).wrapping_mul(self.reciprocal.into()).wrapping_shr(self.shift)) as u32
    }

    #[inline(always)]
    fn remainder(self, limb: u32) -> u32 {
        limb.wrapping_sub(self.quotient(limb).wrapping_mul(self.value))
    }
}

#[simd]
fn divides<S: Simd>(_simd: S, divisor: Divisor, limbs: &[u32]) -> bool {
    limbs.iter().fold(0, |any, &limb| any | divisor.remainder(limb)) == 0
}

/// Joins the high digits of one limb to the low digits of the next.
#[simd]
fn splice<S: Simd>(_simd: S, target: &mut [u32], sources: [&[u32]; 2], at: Divisor, weight: u32) {
    for ((target, &low), &high) in target.iter_mut().zip(sources[0]).zip(sources[1]) {
        *target = at.quotient(low).wrapping_add(at.remainder(high).wrapping_mul(weight));
    }
}
