//! Word arithmetic against big integers, at every SIMD level.

use fearless_simd::Level;
use num_bigint::BigInt;
use num_integer::Integer;
use proptest::prelude::*;

use super::{Ring, Sum, Vector, transform};
use crate::Prime;
use crate::testing::{Random, seeded};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [None];
    lower.into_iter().flatten().chain([best]).collect()
}

/// Primes whose limbs are the widest, the narrowest, and of one digit.
fn rings(most_limbs: usize) -> impl Strategy<Value = Vec<Ring>> {
    let primes = prop::sample::select(vec![2, 3, 5, 13, 59, 16_381, 16_411, 268_435_399]);
    (primes, 1..=most_limbs).prop_map(|(prime, limbs)| {
        let ring = Ring::new(Prime::new(prime).unwrap(), 1);
        levels().into_iter().map(|level| Ring { limbs, level, ..ring }).collect()
    })
}

fn modulus(ring: Ring) -> BigInt {
    ring.prime.power(ring.digits())
}

/// Many are -1, whose limbs are all as large as can be, and many are divisible by p.
fn residues(random: &mut Random, ring: Ring, len: usize) -> Vec<BigInt> {
    let mut residue = || match random.below(3) {
        0 => BigInt::from(-1),
        1 => ring.prime.power(random.below(ring.digits() as u64 + 1) as i64) * random.below(99),
        _ => (0..ring.limbs).fold(BigInt::ZERO, |high, _| (high << 32) + random.below(1 << 32)),
    };
    (0..len).map(|_| residue().mod_floor(&modulus(ring))).collect()
}

fn integers(vector: &Vector) -> Vec<BigInt> {
    (0..vector.len).map(|index| vector.integer(index)).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn sums_agree_with_big_integers(
        rings in rings(5), len in 1..70_usize, count in 0..150_usize, seed: u64,
    ) {
        let (mut random, ring) = (Random(seed), rings[0]);
        let at = random.below(len as u64) as usize;
        let rows: Vec<_> = (0..=count).map(|_| residues(&mut random, ring, len)).collect();
        let (factors, choices) = (residues(&mut random, ring, count), residues(&mut random, ring, 2));
        let keys: Vec<_> = (0..len).map(|_| random.below(4) as u32).collect();
        let mut expected = rows[count].clone();
        for (index, entry) in expected.iter_mut().enumerate().skip(at) {
            *entry += rows.iter().zip(&factors).map(|(row, c)| &row[index - at] * c).sum::<BigInt>();
            *entry += &rows[0][index - at] * &choices[usize::from(keys[index] >= 2)];
            *entry %= modulus(ring);
        }
        for ring in rings {
            let vector = |integers: &Vec<BigInt>| Vector::from_integers(ring, integers);
            let rows: Vec<_> = rows.iter().map(vector).collect();
            let slices: Vec<_> = rows.iter().map(|row| row.slice(..)).collect();
            let mut sum = Sum::new(ring, len);
            sum.add(0, slices[count]);
            sum.add_combination(at, vector(&factors).slice(..), &slices[..count]);
            sum.add_chosen(at, &vector(&choices), (&keys, 2), slices[0]);
            prop_assert_eq!(&sum.get(at).integer(0), &expected[at]);
            prop_assert_eq!(&integers(&sum.finish()), &expected);
        }
    }

    #[test]
    fn digits_agree_with_big_integers(rings in rings(4), len in 1..40_usize, seed: u64) {
        let (mut random, prime) = (Random(seed), rings[0].prime);
        let (numbers, modulus) = (residues(&mut random, rings[0], len), modulus(rings[0]));
        let shift = random.below(rings[0].digits() as u64 + 3) as i64;
        let mapped = |map: &dyn Fn(&BigInt) -> BigInt| -> Vec<_> {
            numbers.iter().map(|number| map(number).mod_floor(&modulus)).collect()
        };
        for ring in rings {
            let (vector, power) = (Vector::from_integers(ring, &numbers), prime.power(shift));
            prop_assert_eq!(integers(&vector.times_power(shift)), mapped(&|n| n * &power));
            prop_assert_eq!(integers(&vector.times_power(-shift)), mapped(&|n| n / &power));
            prop_assert_eq!(integers(&vector.clone().negated()), mapped(&|n| -n));
            for (index, number) in numbers.iter().enumerate() {
                let (valuation, entry) = (prime.valuation(number), vector.get(index));
                prop_assert_eq!(vector.valuation(index), valuation);
                prop_assert_eq!(entry.least_valuation(shift), valuation.unwrap_or(shift).min(shift));
                let digits = (number * prime.get() / &power) % prime.power(2);
                prop_assert_eq!(BigInt::from(vector.digits(index, shift - 1, 2)), digits);
                if valuation == Some(0) {
                    prop_assert_eq!(entry.inverse().integer(0) * number % &modulus, 1.into());
                }
            }
        }
    }

    #[test]
    fn both_series_products_agree_with_big_integers(rings in rings(12), len in 1..140_usize, seed: u64) {
        let mut random = Random(seed);
        let [mut a, b] = [(); 2].map(|()| residues(&mut random, rings[0], len));
        a[0] = 1.into();
        let term = |n: usize| (0..=n).map(|i| &a[i] * &b[n - i]).sum::<BigInt>() % modulus(rings[0]);
        let expected: Vec<_> = (0..len).map(term).collect();
        for ring in rings {
            let [a, b] = [&a, &b].map(|series| Vector::from_integers(ring, series));
            let mut sum = Sum::new(ring, len);
            sum.add_convolution(&a, &b);
            prop_assert_eq!(&integers(&sum.finish()), &expected);
            prop_assert_eq!(&integers(&transform::product(&a, &b)), &expected);
            let one = a.series_power(-3).series_product(&a.series_power(3));
            prop_assert_eq!(integers(&one), integers(&Vector::series_one(ring, len)));
        }
    }
}

#[test]
fn the_largest_limbs_do_not_overflow() {
    let (ring, len) = (Ring::new(Prime::new(2).unwrap(), 28 * 9), 3000);
    let minus_ones = Vector::from_integers(ring, &vec![BigInt::from(-1); len]);
    let expected: Vec<_> = (1..=len).map(BigInt::from).collect();
    let mut sum = Sum::new(ring, len);
    sum.add_convolution(&minus_ones, &minus_ones);
    assert_eq!(integers(&sum.finish()), expected);
    assert_eq!(integers(&transform::product(&minus_ones, &minus_ones)), expected);
}
