//! Integers from their remainders modulo many primes.

use num_bigint::BigInt;
use rayon::prelude::*;

use super::{Modulus, is_prime};
use crate::error::Result;
use crate::progress::Meter;

/// Each of the large moduli has more bits than this.
const BITS_EACH: u64 = 61;

/// The primes below 2^62, from the top.
pub(crate) fn large_moduli() -> impl Iterator<Item = Modulus> {
    (1 << BITS_EACH..2 << BITS_EACH).rev().filter(|&number| is_prime(number)).map(Modulus)
}

/// The integers, each of at most `bits` bits, that `remainders` computes modulo large primes.
/// It may decline finitely many of them.
pub(crate) fn from_remainders(
    bits: u64,
    meter: &mut Meter,
    remainders: impl Fn(Modulus) -> Option<Vec<u64>> + Sync,
) -> Result<Vec<BigInt>> {
    let (mut moduli, mut missing) = (large_moduli(), (bits / BITS_EACH + 1) as usize);
    meter.expect(missing);
    let (mut numbers, mut product) = (Vec::new(), BigInt::from(1));
    while missing > 0 {
        let batch: Vec<_> =
            moduli.by_ref().take(missing.min(rayon::current_num_threads())).collect();
        let attempt = |modulus| Some((modulus, remainders(modulus)?));
        for (modulus, found) in batch.into_par_iter().filter_map(attempt).collect::<Vec<_>>() {
            numbers.resize(found.len(), BigInt::ZERO);
            let over_product = modulus.multiplier(modulus.inverse(modulus.reduce(&product)));
            for (number, remainder) in numbers.iter_mut().zip(found) {
                *number += &product * over_product(modulus.sub(remainder, modulus.reduce(number)));
            }
            product *= modulus.0;
            missing -= 1;
            meter.advance(1)?;
        }
    }
    let half = &product >> 1;
    Ok(numbers.into_iter().map(|n| if n > half { n - &product } else { n }).collect())
}
