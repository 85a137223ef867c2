//! The posterior of one branch in a block of columns: at work, and packed between sweeps.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u64x8};

use super::BLOCK;
use crate::likelihood::lanes::{LANES, States, zeros};

const WIDTH: usize = BLOCK * LANES;
/// Adding this to a whole number puts it in the low bits.
const SHIFTER: f64 = (1_u64 << 52) as f64;

/// For each base of the parent and of the child, a row of columns with one more at each end.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Plane([[f64; WIDTH + 2 * LANES]; 16]);

/// A plane, and how many columns to the right it is read.
#[derive(Clone, Copy)]
pub(super) struct Shifted<'a>(pub(super) &'a Plane, pub(super) isize);

impl Shifted<'_> {
    #[inline(always)]
    pub(super) fn load<S: Simd>(self, simd: S, pair: usize, slot: usize) -> f64x8<S> {
        let start = ((slot + 1) * LANES).wrapping_add_signed(self.1);
        f64x8::from_slice(simd, &self.0.0[pair][start..][..LANES])
    }
}

impl Plane {
    pub(super) const ZERO: Self = Self([[0.0; WIDTH + 2 * LANES]; 16]);

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, pair: usize, slot: usize, chances: f64x8<S>) {
        chances.store_slice(&mut self.0[pair][(slot + 1) * LANES..][..LANES]);
    }

    /// Puts the last column of the block before in front of the first, and hands over its own.
    pub(super) fn carry_on(&mut self, carried: &mut [f64; 16]) {
        for (row, carried) in self.0.iter_mut().zip(carried) {
            row[LANES - 1] = std::mem::replace(carried, row[LANES - 1 + WIDTH]);
        }
    }

    /// Puts the first column of the next block after the last.
    pub(super) fn look_ahead(&mut self, next: &Self) {
        self.0.iter_mut().zip(&next.0).for_each(|(row, next)| row[LANES + WIDTH] = next[LANES]);
    }

    /// The chances of the child's base in one column.
    pub(super) fn child(&self, column: usize) -> [f64; 4] {
        std::array::from_fn(|d| (0..4).map(|b| self.0[4 * b + d][LANES + column]).sum())
    }

    /// Rounds the square root of each chance to 16 bits, which loses about as little of the bound on a
    /// small chance as on a large one.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(&self, simd: S, slot: usize, packed: &mut Packed) {
        for (b, word) in packed.0[slot].iter_mut().enumerate() {
            let mut bits = u64x8::splat(simd, 0);
            for d in 0..4 {
                let root = Shifted(self, 0).load(simd, 4 * b + d, slot).sqrt();
                bits = (bits >> 16) | (root.mul_add(f64::from(u16::MAX), SHIFTER).to_bits() << 48);
            }
            *word = bits.to_array();
        }
    }

    #[inline(always)]
    pub(super) fn unpack<S: Simd>(&mut self, simd: S, slot: usize, packed: &Packed) {
        let (mut chances, mut total): (States<S, 16>, _) = (zeros(simd), f64x8::splat(simd, 0.0));
        for (b, word) in packed.0[slot].iter().enumerate() {
            let mut bits = u64x8::load_array_ref(simd, word);
            for d in 0..4 {
                let root = f64x8::from_bits((bits & 0xffff) | SHIFTER.to_bits()) - SHIFTER;
                (chances[4 * b + d], bits) = (root * root, bits >> 16);
                total += chances[4 * b + d];
            }
        }
        let scale = f64x8::splat(simd, 1.0) / total.max(1.0);
        for (pair, &chance) in chances.iter().enumerate() {
            self.store(pair, slot, chance * scale);
        }
    }
}

/// For each vector, parent's base and lane, the chances of the child's four bases.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Packed([[[u64; LANES]; 4]; BLOCK]);
