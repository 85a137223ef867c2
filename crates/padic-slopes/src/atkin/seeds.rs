//! The first p columns of U in the weights 12 to 22, from q-expansions. All others follow from them.

use num_bigint::BigInt;

use super::curve::Curve;
use super::forms::divisor_sums;
use crate::residue::{Ring, Sum, Vector};

/// No seed has more bits. There are finitely many, and a test compares each with its exact value.
pub(super) const SEED_BITS: u64 = 128;

/// The weight of the seeds for a weight, and how many times 12 it lies below.
pub(super) fn seed_weight(weight: i64) -> (i64, i64) {
    (weight.rem_euclid(12) + 12, weight.div_euclid(12) - 1)
}

/// The order of `F_k` at the cusp 0. From weight 12 on, the first p columns end at this row.
pub(super) fn cusp_order(curve: &Curve, weight: i64) -> i64 {
    let degree = |polynomial: &[i64]| polynomial.len() as i64 - 1;
    degree(curve.order_two) * weight.div_euclid(4)
        + degree(curve.order_three) * weight.div_euclid(3)
}

/// The integer of least size in a residue class.
pub(super) fn signed(residue: BigInt, modulus: &BigInt) -> BigInt {
    if &residue * 2 > *modulus { residue - modulus } else { residue }
}

/// The columns from row 0 on, for the basis `F_k d^j`.
pub(super) fn seeds(curve: &Curve, weight: i64) -> Vec<Vec<BigInt>> {
    let (p, rows) = (curve.p(), cusp_order(curve, weight) as usize + 1);
    let ring = Ring::new(curve.prime, curve.prime.digits_for_bits(SEED_BITS + 1));
    let (hauptmodul, first) = expansions(curve, weight, ring, p * rows);
    let multiples = |len: usize, count: usize| {
        let hauptmodul = hauptmodul.truncated(len);
        let next = move |form: &Vector| Some(form.series_product(&hauptmodul));
        std::iter::successors(Some(first.truncated(len)), next).take(count)
    };
    let basis: Vec<_> = multiples(rows, rows).collect();
    let modulus = curve.prime.power(ring.digits());
    let column = |form: Vector| {
        let image = form.every(p, 0, rows).coordinates(&basis);
        (0..rows).map(|row| signed(image.integer(row), &modulus)).collect()
    };
    multiples(p * rows, p).map(column).collect()
}

/// d, and `F_k = E^(k/2) / Q2(d)^floor(k/4) / Q3(d)^floor(k/3)`, where E = q d'/d.
fn expansions(curve: &Curve, weight: i64, ring: Ring, len: usize) -> (Vector, Vector) {
    let (p, exponent) = (curve.p(), 2 * curve.exponent());
    let quotient =
        euler_product(ring, p, len).series_product(&euler_product(ring, 1, len).series_inverse());
    let hauptmodul = quotient.series_power(exponent).every(1, -1, len);

    let sums = divisor_sums(1, len, None);
    let prime_to_p =
        |n: usize| if n.is_multiple_of(p) { &sums[n] - &sums[n / p] * p } else { sums[n].clone() };
    let terms = [1.into()].into_iter().chain((1..len).map(|n| prime_to_p(n) * exponent));
    let eisenstein = Vector::from_integers(ring, &terms.collect::<Vec<_>>());

    let powers = [Vector::series_one(ring, len), hauptmodul.clone(), hauptmodul.series_power(2)];
    let mut form = eisenstein.series_power(weight / 2);
    for (polynomial, order) in [(curve.order_two, weight / 4), (curve.order_three, weight / 3)] {
        let mut value = Sum::new(ring, len);
        for (&coefficient, power) in polynomial.iter().zip(&powers) {
            value.add_multiple(0, Vector::scalar(ring, coefficient).slice(..), power.slice(..));
        }
        form = form.series_product(&value.finish().series_power(-order));
    }
    (hauptmodul, form)
}

/// The product of the 1 - q^(step n), by the pentagonal number theorem.
fn euler_product(ring: Ring, step: usize, len: usize) -> Vector {
    let mut terms = vec![BigInt::ZERO; len];
    for n in 0..len {
        for pentagonal in [(3 * n * n - n) / 2, (3 * n * n + n) / 2] {
            if let Some(term) = terms.get_mut(step * pentagonal) {
                *term = if n % 2 == 0 { 1 } else { -1 }.into();
            }
        }
    }
    Vector::from_integers(ring, &terms)
}
