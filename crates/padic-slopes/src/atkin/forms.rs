//! Eisenstein series of level 1.

use num_bigint::BigInt;
use num_rational::BigRational;

use crate::error::{PadicError, Result};
use crate::residue::{Ring, Vector};

/// The sums of the powers of the divisors of 0 (given as 0), 1, 2, ..., reduced if there is a modulus.
pub(super) fn divisor_sums(exponent: u32, len: usize, modulus: Option<&BigInt>) -> Vec<BigInt> {
    let mut sums: Vec<_> = (0..len).map(|n| BigInt::from(n.min(1))).collect();
    let mut is_composite = vec![false; len];
    let reduced = |number: BigInt| match modulus {
        Some(modulus) if number >= *modulus => number % modulus,
        _ => number,
    };
    for prime in 2..len {
        if is_composite[prime] {
            continue;
        }
        let power = crate::power::power(&prime.into(), exponent.into(), |a, b| reduced(a * b));
        let power = power.unwrap_or_else(|| 1.into());
        // The Euler factors of the prime, its square and so on.
        let mut factors = vec![BigInt::from(1)];
        for multiple in (prime..len).step_by(prime) {
            let quotients = std::iter::successors(Some(multiple), |n| Some(n / prime));
            let order = quotients.take_while(|n| n.is_multiple_of(prime)).count();
            if order == factors.len() {
                factors.push(reduced(&factors[order - 1] * &power + 1));
            }
            sums[multiple] = reduced(&sums[multiple] * &factors[order]);
            is_composite[multiple] = true;
        }
    }
    sums
}

/// The series with constant term 1, in an even weight for which it is p-integral.
pub(super) fn eisenstein(ring: Ring, weight: u32, len: usize) -> Result<Vector> {
    let modulus = ring.prime().power(ring.digits());
    let sums = Vector::from_integers(ring, &divisor_sums(weight - 1, len, Some(&modulus)));
    let factor =
        Vector::quotient(ring, &first_coefficient(weight), 0).ok_or(PadicError::BrokenBound)?;
    let mut series = sums.times(&factor);
    series.set(0, &Vector::scalar(ring, 1), 0);
    Ok(series)
}

/// -2k over the Bernoulli number, which is ± k T / (2^k (2^k - 1)) for a tangent number T.
/// The fraction is not in lowest terms.
fn first_coefficient(weight: u32) -> BigRational {
    let half = weight as usize / 2;
    let mut tangents = vec![BigInt::from(1); half];
    for n in 1..half {
        tangents[n] = &tangents[n - 1] * n;
    }
    for round in 1..half {
        for n in round..half {
            tangents[n] = &tangents[n - 1] * (n - round) + &tangents[n] * (n - round + 2);
        }
    }
    let power = BigInt::from(1) << weight;
    let sign = if half.is_multiple_of(2) { 2 } else { -2 };
    BigRational::new_raw(&power * (&power - 1) * sign, tangents.swap_remove(half - 1))
}
