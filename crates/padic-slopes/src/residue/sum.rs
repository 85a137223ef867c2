//! Sums of products, with the carries put off.
//!
//! The kernels use wrapping operations only so that checked builds stay vectorised:
//! [`Sum::reserve`] rules out overflow.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16, u64x8};
use fearless_simd_macros::simd;

use super::{Ring, Slice, TILE, Vector};

/// The part of a lane that products may fill. The rest is for what a fold leaves, and for a carry.
const LANE_ROOM: u64 = 7 << 61;

/// A vector whose limbs are 64 bits wide and not yet carried.
pub(crate) struct Sum {
    ring: Ring,
    len: usize,
    lanes: Vec<u64>,
    /// How many more products of two limbs any lane can take.
    room: usize,
}

/// One limb of a coefficient, and the row that it multiplies.
struct Product<'a> {
    factor: u32,
    limb: usize,
    row: Slice<'a>,
}

impl Sum {
    /// For a length of at least 1.
    pub(crate) fn new(ring: Ring, len: usize) -> Self {
        Self { ring, len, lanes: vec![0; ring.limbs * len], room: capacity(ring) }
    }

    /// Adds `row` from the index `at` on. Here and below, what does not fit is left out.
    pub(crate) fn add(&mut self, at: usize, row: Slice) {
        self.reserve(1);
        for (limb, plane) in self.lanes.chunks_exact_mut(self.len).enumerate() {
            for (lane, &digit) in plane[at..].iter_mut().zip(row.plane(limb)) {
                *lane = lane.wrapping_add(digit.into());
            }
        }
    }

    pub(crate) fn add_multiple(&mut self, at: usize, scalar: Slice, row: Slice) {
        self.add_combination(at, scalar, &[row]);
    }

    /// Adds each row times its coefficient, as far as the shortest row reaches.
    pub(crate) fn add_combination(&mut self, at: usize, coefficients: Slice, rows: &[Slice]) {
        let end = at + rows.iter().map(|row| row.len).fold(self.len - at, usize::min);
        let mut products = Vec::with_capacity(self.ring.limbs * rows.len());
        for limb in 0..self.ring.limbs {
            let pairs = coefficients.plane(limb).iter().zip(rows).filter(|pair| *pair.0 != 0);
            products.extend(pairs.map(|(&factor, &row)| Product { factor, limb, row }));
        }
        for batch in products.chunks(capacity(self.ring)) {
            self.reserve(batch.len());
            dispatch!(self.ring.level, simd => combine(simd, self, at, end, batch));
        }
    }

    /// Adds a multiple of `row`: by `choices[1]` where the sum's key reaches the threshold, and by
    /// `choices[0]` elsewhere.
    pub(crate) fn add_chosen(
        &mut self,
        at: usize,
        choices: &Vector,
        (keys, threshold): (&[u32], u32),
        row: Slice,
    ) {
        for limb in 0..self.ring.limbs {
            let factors = [choices.plane(limb)[0], choices.plane(limb)[1]];
            if factors != [0, 0] {
                self.reserve(1);
                let planes = self.lanes[limb * self.len..].chunks_exact_mut(self.len);
                let pairs = planes.enumerate().map(|(k, plane)| (&mut plane[at..], row.plane(k)));
                dispatch!(self.ring.level, simd => choose(simd, pairs, factors, &keys[at..], threshold));
            }
        }
    }

    /// One entry of the sum so far.
    pub(crate) fn get(&self, index: usize) -> Vector {
        let lanes = self.lanes[index..].iter().step_by(self.len).copied().collect();
        Self { len: 1, lanes, ..*self }.finish()
    }

    pub(crate) fn finish(mut self) -> Vector {
        let base = u64::from(self.ring.base);
        let reciprocal = u128::from(u64::MAX / base);
        let mut vector = Vector::zeros(self.ring, self.len);
        let (carries, higher) = self.lanes.split_at_mut(self.len);
        let mut higher = higher.chunks_exact(self.len);
        for limb in 0..self.ring.limbs {
            for (digit, lane) in vector.plane_mut(limb).iter_mut().zip(carries.iter_mut()) {
                // This quotient is right, or too small by one.
                let quotient = ((u128::from(*lane) * reciprocal) >> 64) as u64;
                let rest = lane.wrapping_sub(quotient.wrapping_mul(base));
                *digit = rest.min(rest.wrapping_sub(base)) as u32;
                *lane = quotient.wrapping_add((rest >= base).into());
            }
            for (lane, &next) in carries.iter_mut().zip(higher.next().unwrap_or_default()) {
                *lane = lane.wrapping_add(next);
            }
        }
        vector
    }

    fn reserve(&mut self, products: usize) {
        if self.room < products {
            dispatch!(self.ring.level, simd => fold(simd, self));
            self.room = capacity(self.ring);
        }
        self.room -= products;
    }
}

fn capacity(ring: Ring) -> usize {
    (LANE_ROOM / u64::from(ring.base).pow(2)).min(u32::MAX.into()) as usize
}

/// Brings every lane below 2^61 with no division, by writing 2^32 in the ring's base.
#[simd]
fn fold<S: Simd>(_simd: S, sum: &mut Sum) {
    let base = u64::from(sum.ring.base);
    let (up, stay) = (((1 << 32) / base) as u32, ((1 << 32) % base) as u32);
    let mut carries = vec![0_u64; sum.len];
    for plane in sum.lanes.chunks_exact_mut(sum.len) {
        for (lane, carry) in plane.iter_mut().zip(&mut carries) {
            let (high, low) = (*lane >> 32, *lane & u64::from(u32::MAX));
            *lane = high.wrapping_mul(stay.into()).wrapping_add(low).wrapping_add(*carry);
            *carry = high.wrapping_mul(up.into());
        }
    }
}

/// The products must be in the order of their limbs.
#[simd]
fn combine<S: Simd>(simd: S, sum: &mut Sum, at: usize, end: usize, products: &[Product]) {
    let low_half = u64x8::splat(simd, u32::MAX.into());
    for start in (at..end).step_by(TILE) {
        for (limb, plane) in sum.lanes.chunks_exact_mut(sum.len).enumerate() {
            // A 64-bit lane of a row holds two entries: an even one and an odd one.
            let mut totals = [[u64x8::splat(simd, 0); 2]; TILE / 16];
            for Product { factor, limb: lower, row } in products {
                let Some(upper) = limb.checked_sub(*lower) else { break };
                let first = upper.wrapping_mul(row.stride).wrapping_add(start - at);
                let tile = &row.limbs[first..first.wrapping_add(TILE)];
                let factor = u64x8::splat(simd, (*factor).into());
                for ([even, odd], digits) in totals.iter_mut().zip(tile.as_chunks::<16>().0) {
                    let pairs: u64x8<S> = u32x16::simd_from(simd, *digits).bitcast();
                    *even += (pairs & low_half) * factor;
                    *odd += (pairs >> 32) * factor;
                }
            }
            let mut tile = [0; TILE];
            for ([even, odd], lanes) in totals.into_iter().zip(tile.as_chunks_mut::<16>().0) {
                let (first, second) = even.interleave(odd);
                first.store_slice(&mut lanes[..8]);
                second.store_slice(&mut lanes[8..]);
            }
            for (lane, total) in plane[start..end].iter_mut().zip(&tile) {
                *lane = lane.wrapping_add(*total);
            }
        }
    }
}

#[simd]
fn choose<'a, S: Simd>(
    _simd: S,
    planes: impl Iterator<Item = (&'a mut [u64], &'a [u32])>,
    factors: [u32; 2],
    keys: &[u32],
    threshold: u32,
) {
    for (lanes, digits) in planes {
        for ((lane, &digit), &key) in lanes.iter_mut().zip(digits).zip(keys) {
            let factor = if key >= threshold { factors[1] } else { factors[0] };
            *lane = lane.wrapping_add(u64::from(factor).wrapping_mul(digit.into()));
        }
    }
}
