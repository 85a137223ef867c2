//! Making, reading and rearranging vectors.

use std::ops::{Bound, RangeBounds};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Zero;

use super::{Ring, Sum, TILE};
use crate::word::Modulus;

/// Residues in one ring. A scalar is a vector of length 1.
#[derive(Debug, Clone)]
pub(crate) struct Vector {
    pub(super) ring: Ring,
    pub(super) len: usize,
    /// Plane after plane, lowest first; then one tile, so that a tile can start at any entry.
    pub(super) limbs: Vec<u32>,
}

/// Consecutive entries of a vector. They can be read in any ring of at most their precision.
#[derive(Clone, Copy)]
pub(crate) struct Slice<'a> {
    pub(super) limbs: &'a [u32],
    pub(super) stride: usize,
    pub(super) len: usize,
}

impl<'a> Slice<'a> {
    pub(super) fn plane(self, limb: usize) -> &'a [u32] {
        &self.limbs[limb * self.stride..][..self.len]
    }
}

impl Vector {
    pub(crate) fn zeros(ring: Ring, len: usize) -> Self {
        Self { ring, len, limbs: vec![0; ring.limbs * len + TILE] }
    }

    /// Zeros, but for p to the exponent at one index.
    pub(crate) fn unit(ring: Ring, len: usize, index: usize, exponent: i64) -> Self {
        let mut vector = Self::zeros(ring, len);
        if exponent < ring.digits() {
            let (limb, rest) = (exponent as u32).div_rem(&ring.limb_digits);
            vector.plane_mut(limb as usize)[index] = ring.small_power(rest);
        }
        vector
    }

    pub(crate) fn from_integers(ring: Ring, integers: &[BigInt]) -> Self {
        let mut vector = Self::zeros(ring, integers.len());
        let base = BigInt::from(ring.base);
        for (index, integer) in integers.iter().enumerate() {
            let mut rest = integer.clone();
            for limb in 0..ring.limbs {
                if rest.is_zero() {
                    break;
                }
                let (quotient, digit) = rest.div_mod_floor(&base);
                vector.plane_mut(limb)[index] = digit.iter_u32_digits().next().unwrap_or(0);
                rest = quotient;
            }
        }
        vector
    }

    pub(crate) fn scalar(ring: Ring, integer: impl Into<BigInt>) -> Self {
        Self::from_integers(ring, &[integer.into()])
    }

    /// The scalar `fraction / p^exponent`, if that is a p-adic integer.
    pub(crate) fn quotient(ring: Ring, fraction: &BigRational, exponent: i64) -> Option<Self> {
        let Some((above, numerator)) = ring.prime.split(fraction.numer()) else {
            return Some(Self::zeros(ring, 1));
        };
        let (below, denominator) = ring.prime.split(fraction.denom())?;
        let unit = Self::scalar(ring, numerator).times(&Self::scalar(ring, denominator).inverse());
        let valuation = above - below - exponent;
        (valuation >= 0).then(|| unit.times_power(valuation))
    }

    /// One entry from each of several places. `None` gives zero.
    pub(crate) fn gather<'a>(
        ring: Ring,
        places: impl ExactSizeIterator<Item = Option<(&'a Self, usize)>>,
    ) -> Self {
        let mut vector = Self::zeros(ring, places.len());
        for (index, place) in places.enumerate() {
            if let Some((source, from)) = place {
                vector.set(index, source, from);
            }
        }
        vector
    }

    /// The rows of a matrix from its columns, or the reverse.
    pub(crate) fn transpose(ring: Ring, lines: &[Self]) -> Vec<Self> {
        let across = |index| Self::gather(ring, lines.iter().map(|line| Some((line, index))));
        (0..lines.first().map_or(0, Self::len)).map(across).collect()
    }

    pub(crate) fn ring(&self) -> Ring {
        self.ring
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn slice(&self, range: impl RangeBounds<usize>) -> Slice<'_> {
        let edge = |bound: Bound<&usize>, open| match bound {
            Bound::Included(&index) | Bound::Excluded(&index) => index,
            Bound::Unbounded => open,
        };
        let (start, end) = (edge(range.start_bound(), 0), edge(range.end_bound(), self.len));
        Slice { limbs: &self.limbs[start..], stride: self.len, len: end - start }
    }

    /// Cut, or filled with zeros, in both length and precision.
    pub(crate) fn resized(&self, ring: Ring, len: usize) -> Self {
        let (mut vector, shared) = (Self::zeros(ring, len), len.min(self.len));
        for limb in 0..ring.limbs.min(self.ring.limbs) {
            vector.plane_mut(limb)[..shared].copy_from_slice(&self.plane(limb)[..shared]);
        }
        vector
    }

    /// Overwrites entries from `at` on, as far as there is room.
    pub(crate) fn write(&mut self, at: usize, source: Slice) {
        let len = source.len.min(self.len - at);
        for limb in 0..self.ring.limbs {
            self.plane_mut(limb)[at..at + len].copy_from_slice(&source.plane(limb)[..len]);
        }
    }

    pub(crate) fn get(&self, index: usize) -> Self {
        Self::gather(self.ring, [Some((self, index))].into_iter())
    }

    pub(crate) fn set(&mut self, index: usize, source: &Self, from: usize) {
        for limb in 0..self.ring.limbs {
            self.limbs[limb * self.len + index] = source.limbs[limb * source.len + from];
        }
    }

    /// The least residue of an entry that is not negative.
    pub(crate) fn integer(&self, index: usize) -> BigInt {
        let limbs = (0..self.ring.limbs).map(|limb| self.plane(limb)[index]);
        limbs.rfold(BigInt::ZERO, |high, limb| high * self.ring.base + limb)
    }

    pub(crate) fn times(&self, scalar: &Self) -> Self {
        let mut sum = Sum::new(self.ring, self.len);
        sum.add_multiple(0, scalar.slice(..), self.slice(..));
        sum.finish()
    }

    pub(crate) fn negated(mut self) -> Self {
        let (base, mut borrows) = (self.ring.base, vec![0; self.len]);
        for limb in 0..self.ring.limbs {
            for (digit, borrow) in self.plane_mut(limb).iter_mut().zip(&mut borrows) {
                let taken = digit.wrapping_add(*borrow);
                *borrow = u32::from(taken != 0);
                *digit = if taken == 0 { 0 } else { base.wrapping_sub(taken) };
            }
        }
        self
    }

    /// The inverse of a scalar that is a unit, by Newton's iteration.
    pub(crate) fn inverse(&self) -> Self {
        let mut inverse = Self::zeros(self.ring, 1);
        inverse.limbs[0] = Modulus(self.ring.base.into()).inverse(self.limbs[0].into()) as u32;
        for _ in 0..self.ring.limbs.next_power_of_two().ilog2() {
            let mut correction = Sum::new(self.ring, 1);
            correction.add(0, Self::scalar(self.ring, 2).slice(..));
            correction.add_multiple(0, self.slice(..), inverse.clone().negated().slice(..));
            inverse = inverse.times(&correction.finish());
        }
        inverse
    }

    pub(super) fn plane(&self, limb: usize) -> &[u32] {
        &self.limbs[limb * self.len..][..self.len]
    }

    pub(super) fn plane_mut(&mut self, limb: usize) -> &mut [u32] {
        &mut self.limbs[limb * self.len..][..self.len]
    }
}
