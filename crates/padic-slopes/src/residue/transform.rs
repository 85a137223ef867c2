//! Long products of series, by number-theoretic transforms.
//!
//! Each plane is transformed modulo three fixed primes, whose product exceeds 2^85 and so any sum
//! of limb products. The transform has the same access pattern at every stage (Pease's order),
//! which leaves no short stride for SIMD to stumble on.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use num_bigint::BigInt;
use rayon::prelude::*;

use super::{Ring, Sum, Vector};
use crate::word::Modulus;

/// Increasing primes that are 1 modulo 2^24, with a primitive root of each.
const FIELDS: [Field; 3] =
    [Field::new(167_772_161, 3), Field::new(469_762_049, 3), Field::new(754_974_721, 11)];
/// The least run of butterflies, and of points whose limbs are multiplied together.
const RUN: usize = 64;

pub(super) fn cycles(ring: Ring, len: usize) -> f64 {
    let size = size_for(len);
    let transforms = ring.limbs as f64 * 3.0 * f64::from(size.ilog2() + 2);
    size as f64 * (transforms + 8.0 * ring.product_cycles() + 40.0)
}

fn size_for(len: usize) -> usize {
    (2 * len - 1).next_power_of_two().max(2 * RUN)
}

pub(super) fn product(a: &Vector, b: &Vector) -> Vector {
    let mut residues: Vec<_> = FIELDS.par_iter().map(|field| field.product(a, b)).collect();
    for (known, field) in FIELDS.iter().enumerate() {
        let (digits, rest) = residues.split_at_mut(known);
        for (digit, earlier) in digits.iter().zip(FIELDS) {
            let inverse = field.scaled(field.modulus().inverse(earlier.prime.into()));
            dispatch!(a.ring.level, simd => peel(simd, *field, &mut rest[0].limbs, &digit.limbs, inverse));
        }
    }
    // The digits in this mixed base are wider than limbs, but they are too few to fill a lane.
    let [first, second, _] = FIELDS.map(|field| BigInt::from(field.prime));
    let places = Vector::from_integers(a.ring, &[1.into(), first.clone(), first * second]);
    let digits: Vec<_> = residues.iter().map(|digit| digit.slice(..)).collect();
    let mut sum = Sum::new(a.ring, a.len);
    sum.add_combination(0, places.slice(..), &digits);
    sum.finish()
}

/// Arithmetic modulo a prime below 2^30, in which each product is divided by 2^32 (Montgomery's).
#[derive(Clone, Copy)]
struct Field {
    prime: u32,
    /// The inverse of the prime modulo 2^32.
    inverse: u32,
    generator: u32,
}

impl Field {
    const fn new(prime: u32, generator: u32) -> Self {
        // The square of prime - 1 vanishes modulo 2^32.
        Self { prime, inverse: 2_u32.wrapping_sub(prime), generator }
    }

    /// The planes of the product, before any carry.
    fn product(self, a: &Vector, b: &Vector) -> Vector {
        let (ring, size) = (a.ring, size_for(a.len));
        let root = self.modulus().pow(self.generator.into(), u64::from(self.prime) / size as u64);
        let twiddles = |root| dispatch!(ring.level, simd => twiddles(simd, self, root, size));
        let (forwards, backwards) = (twiddles(root), twiddles(self.modulus().inverse(root)));
        let spectra = |series: &Vector| -> Vec<_> {
            let spectrum = |limb| dispatch!(ring.level, simd => forward(simd, self, series.plane(limb), &forwards));
            (0..ring.limbs).into_par_iter().map(spectrum).collect()
        };
        let (mut left, right) = (spectra(a), (!std::ptr::eq(a, b)).then(|| spectra(b)));
        dispatch!(ring.level, simd => multiply(simd, self, &mut left, right.as_deref()));

        let scale = self.scaled(self.scaled(self.modulus().inverse(size as u64)).into());
        let mut product = Vector::zeros(ring, a.len);
        product.limbs.par_chunks_mut(a.len).zip(left).for_each(|(plane, spectrum)| {
            dispatch!(ring.level, simd => backward(simd, self, spectrum, &backwards, scale, plane));
        });
        product
    }

    fn modulus(self) -> Modulus {
        Modulus(self.prime.into())
    }

    /// The factor by which [`mul`](Self::mul) multiplies by `residue`.
    fn scaled(self, residue: u64) -> u32 {
        self.modulus().mul(residue, 1 << 32) as u32
    }

    #[inline(always)]
    fn add(self, a: u32, b: u32) -> u32 {
        let sum = a.wrapping_add(b);
        sum.min(sum.wrapping_sub(self.prime))
    }

    #[inline(always)]
    fn sub(self, a: u32, b: u32) -> u32 {
        let difference = a.wrapping_sub(b);
        difference.min(difference.wrapping_add(self.prime))
    }

    #[inline(always)]
    fn mul(self, a: u32, b: u32) -> u32 {
        self.reduce(wide(a, b))
    }

    /// For a number below 2^32 times the prime.
    #[inline(always)]
    fn reduce(self, number: u64) -> u32 {
        let multiple = wide((number as u32).wrapping_mul(self.inverse), self.prime);
        self.sub((number >> 32) as u32, (multiple >> 32) as u32)
    }
}

#[inline(always)]
fn wide(a: u32, b: u32) -> u64 {
    u64::from(a).wrapping_mul(b.into())
}

/// The factors of each stage, which repeat along the data: powers of `root` in bit-reversed order.
#[simd]
fn twiddles<S: Simd>(_simd: S, field: Field, root: u64, size: usize) -> Vec<Vec<u32>> {
    let mut powers = vec![field.scaled(1)];
    let mut stages = vec![powers.repeat(RUN)];
    while 2 * powers.len() < size {
        let known = powers.len();
        let step = field.scaled(field.modulus().pow(root, (size / 4 / known) as u64));
        powers.extend_from_within(..);
        for power in &mut powers[known..] {
            *power = field.mul(*power, step);
        }
        stages.push(powers.repeat(RUN.div_ceil(powers.len())));
    }
    stages
}

#[simd]
fn forward<S: Simd>(_simd: S, field: Field, plane: &[u32], stages: &[Vec<u32>]) -> Vec<u32> {
    let size = 1 << stages.len();
    let (mut data, mut next) = (vec![0; size], vec![0; size]);
    // The upper half is zero, so the first stage only copies.
    for (pair, &limb) in data.as_chunks_mut().0.iter_mut().zip(plane) {
        *pair = [field.add(limb, 0); 2];
    }
    for factors in &stages[1..] {
        let (low, high) = data.split_at(size / 2);
        let inputs = low.chunks_exact(factors.len()).zip(high.chunks_exact(factors.len()));
        for (pairs, (low, high)) in next.as_chunks_mut().0.chunks_mut(factors.len()).zip(inputs) {
            for (((pair, &a), &b), &factor) in pairs.iter_mut().zip(low).zip(high).zip(factors) {
                let b = field.mul(b, factor);
                *pair = [field.add(a, b), field.sub(a, b)];
            }
        }
        std::mem::swap(&mut data, &mut next);
    }
    data
}

#[simd]
fn backward<S: Simd>(
    _simd: S,
    field: Field,
    mut data: Vec<u32>,
    stages: &[Vec<u32>],
    scale: u32,
    plane: &mut [u32],
) {
    let mut next = vec![0; data.len()];
    for factors in stages[1..].iter().rev() {
        let (low, high) = next.split_at_mut(data.len() / 2);
        let outputs = low.chunks_exact_mut(factors.len()).zip(high.chunks_exact_mut(factors.len()));
        for (pairs, (low, high)) in data.as_chunks().0.chunks(factors.len()).zip(outputs) {
            for (((&[a, b], low), high), &factor) in pairs.iter().zip(low).zip(high).zip(factors) {
                (*low, *high) = (field.add(a, b), field.mul(field.sub(a, b), factor));
            }
        }
        std::mem::swap(&mut data, &mut next);
    }
    for (limb, &[a, b]) in plane.iter_mut().zip(data.as_chunks().0) {
        *limb = field.mul(field.add(a, b), scale);
    }
}

/// At each point, multiplies the limbs as series in the base. With no `right`, squares them.
#[simd]
fn multiply<S: Simd>(_simd: S, field: Field, left: &mut [Vec<u32>], right: Option<&[Vec<u32>]>) {
    /// So many products stay below the bound of [`Field::reduce`].
    const BATCH: usize = 5;
    let bound = u64::from(field.prime) << 32;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for run in 0..left[0].len() / RUN {
        // Planes lie a power of two apart, so they would evict each other from the cache.
        for (copy, planes) in [(&mut ours, &*left), (&mut theirs, right.unwrap_or(left))] {
            copy.clear();
            copy.extend(planes.iter().map(|plane| plane.as_chunks::<RUN>().0[run]));
        }
        for (limb, plane) in left.iter_mut().enumerate() {
            let mut totals = [0_u64; RUN];
            for (ours, theirs) in ours[..=limb].chunks(BATCH).zip(theirs[..=limb].rchunks(BATCH)) {
                for (ours, theirs) in ours.iter().zip(theirs.iter().rev()) {
                    for ((total, &a), &b) in totals.iter_mut().zip(ours).zip(theirs) {
                        *total = total.wrapping_add(wide(a, b));
                    }
                }
                for total in &mut totals {
                    *total = total.wrapping_sub(bound).min(*total);
                }
            }
            for (point, &total) in plane[run * RUN..].iter_mut().zip(&totals) {
                *point = field.reduce(total);
            }
        }
    }
}

/// One step of Garner's method: takes a known digit off, and divides by its prime.
#[simd]
fn peel<S: Simd>(_simd: S, field: Field, residues: &mut [u32], digits: &[u32], inverse: u32) {
    for (residue, &digit) in residues.iter_mut().zip(digits) {
        *residue = field.mul(field.sub(*residue, digit), inverse);
    }
}
