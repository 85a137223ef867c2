//! Long products of series, by number-theoretic transforms.
//!
//! Each plane is transformed modulo three fixed primes, whose product exceeds 2^85 and so any sum
//! of limb products. The transform has the same access pattern at every stage (Pease's order),
//! which leaves no short stride for SIMD to stumble on.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16, u64x8};
use fearless_simd_macros::simd;
use num_bigint::BigInt;
use rayon::prelude::*;

use super::field::{Field, LANES, Lanes, products};
use super::{Ring, Sum, Vector};

/// In increasing order.
const FIELDS: [Field; 3] = [
    Field { prime: 167_772_161, generator: 3 },
    Field { prime: 469_762_049, generator: 3 },
    Field { prime: 754_974_721, generator: 11 },
];

/// The fields have no roots of unity of higher order.
const LARGEST_SIZE: usize = 1 << 24;

/// The values of a plane at the roots of unity.
type Spectrum = Vec<Lanes>;

pub(super) fn cycles(ring: Ring, len: usize) -> f64 {
    let size = size_for(len);
    if size > LARGEST_SIZE {
        return f64::INFINITY;
    }
    let transforms = ring.limbs as f64 * 2.0 * f64::from(size.ilog2() + 2);
    size as f64 * (transforms + 5.0 * ring.product_cycles() + 10.0) + 5e4
}

fn size_for(len: usize) -> usize {
    (2 * len - 1).next_power_of_two().max(2 * LANES)
}

pub(super) fn product(a: &Vector, b: &Vector) -> Vector {
    let mut residues: Vec<_> = FIELDS.par_iter().map(|&field| planes(field, a, b)).collect();
    for (known, &field) in FIELDS.iter().enumerate() {
        let (digits, rest) = residues.split_at_mut(known);
        for (digit, earlier) in digits.iter().zip(FIELDS) {
            let inverse = field.scaled(field.modulus().inverse(earlier.prime.into()));
            let (residues, digits) = (&mut rest[0].limbs, &digit.limbs);
            dispatch!(a.ring.level, simd => peel(simd, field, residues, digits, inverse));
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

/// The planes of the product before any carry, modulo one prime.
fn planes(field: Field, a: &Vector, b: &Vector) -> Vector {
    let (ring, size, modulus) = (a.ring, size_for(a.len), field.modulus());
    let root = modulus.pow(field.generator.into(), modulus.0 / size as u64);
    let twiddles = |root| dispatch!(ring.level, simd => twiddles(simd, field, root, size));
    let (forwards, backwards) = (twiddles(root), twiddles(modulus.inverse(root)));
    let spectrum =
        |plane: &[u32]| dispatch!(ring.level, simd => forward(simd, field, plane, &forwards));
    let spectra = |series: &Vector| -> Vec<_> {
        series.limbs.par_chunks(a.len).take(ring.limbs).map(spectrum).collect()
    };
    let (mut left, right) = (spectra(a), (!std::ptr::eq(a, b)).then(|| spectra(b)));
    dispatch!(ring.level, simd => multiply(simd, field, &mut left, right.as_deref()));

    let scale = field.scaled(field.scaled(modulus.inverse(size as u64)).into());
    let mut product = Vector::zeros(ring, a.len);
    product.limbs.par_chunks_mut(a.len).zip(left).for_each(|(plane, spectrum)| {
        let values =
            dispatch!(ring.level, simd => backward(simd, field, spectrum, &backwards, scale));
        plane.copy_from_slice(&values.as_flattened()[..a.len]);
    });
    product
}

/// The factors of each stage after the first, which repeat along the data: powers of `root` in
/// bit-reversed order.
#[simd]
fn twiddles<S: Simd>(simd: S, field: Field, root: u64, size: usize) -> Vec<Vec<Lanes>> {
    let (arithmetic, mut powers) = (field.arithmetic(simd), vec![[field.scaled(1); LANES]]);
    let mut stages = Vec::new();
    for stage in 1..size.ilog2() {
        let known = 1 << (stage - 1);
        let step = field.scaled(field.modulus().pow(root, (size / 4 / known) as u64));
        // Those with this bit in their index are the earlier ones times the step.
        let (first, steps) = if known < LANES {
            (0, std::array::from_fn(|lane| if lane & known == 0 { field.scaled(1) } else { step }))
        } else {
            powers.extend_from_within(..);
            (known / LANES, [step; LANES])
        };
        for lanes in &mut powers[first..] {
            *lanes = arithmetic.mul(arithmetic.load(lanes), arithmetic.load(&steps)).into();
        }
        stages.push(powers.clone());
    }
    stages
}

#[simd]
fn forward<S: Simd>(simd: S, field: Field, plane: &[u32], stages: &[Vec<Lanes>]) -> Spectrum {
    let (field, half) = (field.arithmetic(simd), (1 << stages.len()) / LANES);
    let (mut data, mut next) = (vec![[0; LANES]; 2 * half], vec![[0; LANES]; 2 * half]);
    // The upper half is zero, so the first stage only copies.
    next.as_flattened_mut()[..plane.len()].copy_from_slice(plane);
    for (pair, lanes) in data.as_chunks_mut().0.iter_mut().zip(&next) {
        let value = field.trim(field.load(lanes));
        let (first, second) = value.interleave(value);
        *pair = [first.into(), second.into()];
    }
    for factors in stages {
        let (low, high) = data.split_at(half);
        for (at, ((pair, a), b)) in next.as_chunks_mut().0.iter_mut().zip(low).zip(high).enumerate()
        {
            let factor = field.load(&factors[at & (factors.len() - 1)]);
            let (a, b) = (field.load(a), field.mul(field.load(b), factor));
            let (first, second) = field.add(a, b).interleave(field.sub(a, b));
            *pair = [first.into(), second.into()];
        }
        std::mem::swap(&mut data, &mut next);
    }
    data
}

/// The lower half of the coefficients, times `scale`.
#[simd]
fn backward<S: Simd>(
    simd: S,
    field: Field,
    mut data: Spectrum,
    stages: &[Vec<Lanes>],
    scale: u32,
) -> Vec<Lanes> {
    let (field, half) = (field.arithmetic(simd), data.len() / 2);
    let mut next = vec![[0; LANES]; 2 * half];
    for factors in stages.iter().rev() {
        let (low, high) = next.split_at_mut(half);
        for (at, (([first, second], low), high)) in
            data.as_chunks().0.iter().zip(low).zip(high).enumerate()
        {
            let factor = field.load(&factors[at & (factors.len() - 1)]);
            let (a, b) = field.load(first).deinterleave(field.load(second));
            (*low, *high) = (field.add(a, b).into(), field.mul(field.sub(a, b), factor).into());
        }
        std::mem::swap(&mut data, &mut next);
    }
    for (lanes, [first, second]) in next.iter_mut().zip(data.as_chunks().0) {
        let (a, b) = field.load(first).deinterleave(field.load(second));
        *lanes = field.mul(field.add(a, b), u32x16::splat(simd, scale)).into();
    }
    next
}

/// At each point, multiplies the limbs as series in the base. With no `right`, squares them.
#[simd]
fn multiply<S: Simd>(simd: S, field: Field, left: &mut [Spectrum], right: Option<&[Spectrum]>) {
    const BATCH: usize = 5;
    let field = field.arithmetic(simd);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for at in 0..left[0].len() {
        // Planes lie a power of two apart, so they would evict each other from the cache.
        for (copy, planes) in [(&mut ours, &*left), (&mut theirs, right.unwrap_or(left))] {
            copy.clear();
            copy.extend(planes.iter().map(|plane| field.load(&plane[at])));
        }
        for (limb, plane) in left.iter_mut().enumerate() {
            let mut total = u32x16::splat(simd, 0);
            for (ours, theirs) in ours[..=limb].chunks(BATCH).zip(theirs[..=limb].rchunks(BATCH)) {
                let mut sums = [u64x8::splat(simd, 0); 2];
                for (&a, &b) in ours.iter().zip(theirs.iter().rev()) {
                    let [even, odd] = products(a, b);
                    sums = [sums[0] + even, sums[1] + odd];
                }
                total = field.add(total, field.reduce(sums));
            }
            plane[at] = total.into();
        }
    }
}

/// One step of Garner's method: takes a known digit off, and divides by its prime.
#[simd]
fn peel<S: Simd>(simd: S, field: Field, residues: &mut [u32], digits: &[u32], inverse: u32) {
    let (field, inverse) = (field.arithmetic(simd), u32x16::splat(simd, inverse));
    // What does not fill the lanes is a vector's padding.
    for (residue, digit) in residues.as_chunks_mut().0.iter_mut().zip(digits.as_chunks().0) {
        *residue = field.mul(field.sub(field.load(residue), field.load(digit)), inverse).into();
    }
}
