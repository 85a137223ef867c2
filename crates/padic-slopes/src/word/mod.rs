//! Arithmetic modulo one machine word.

mod remainders;

use num_bigint::BigInt;
use num_integer::Integer;
pub(crate) use remainders::{from_remainders, large_moduli};

use crate::power::power;

/// At least 2. Only [`mul`](Self::mul) and [`pow`](Self::pow) allow 2^63 and more.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Modulus(pub(crate) u64);

impl Modulus {
    pub(crate) fn add(self, a: u64, b: u64) -> u64 {
        self.trim(a + b)
    }

    pub(crate) fn sub(self, a: u64, b: u64) -> u64 {
        self.trim(a + self.0 - b)
    }

    pub(crate) fn mul(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    pub(crate) fn pow(self, base: u64, exponent: u64) -> u64 {
        power(&(base % self.0), exponent, |&a, &b| self.mul(a, b)).unwrap_or(1)
    }

    pub(crate) fn inverse(self, unit: u64) -> u64 {
        let modulus = self.0 as i64;
        (unit as i64).extended_gcd(&modulus).x.rem_euclid(modulus) as u64
    }

    pub(crate) fn reduce(self, number: &BigInt) -> u64 {
        let size = (number.magnitude() % self.0).iter_u64_digits().next().unwrap_or(0);
        if number.sign() == num_bigint::Sign::Minus { self.sub(0, size) } else { size }
    }

    /// Multiplication by a fixed residue, with no division for each product (Shoup's method).
    pub(crate) fn multiplier(self, factor: u64) -> impl Fn(u64) -> u64 + Copy {
        let scaled = ((u128::from(factor) << 64) / u128::from(self.0)) as u64;
        move |other| {
            let quotient = ((u128::from(scaled) * u128::from(other)) >> 64) as u64;
            self.trim(factor.wrapping_mul(other).wrapping_sub(quotient.wrapping_mul(self.0)))
        }
    }

    /// `target -= factor * source`, as far as both reach.
    pub(crate) fn subtract_multiple(self, target: &mut [u64], factor: u64, source: &[u64]) {
        if factor != 0 {
            let times_factor = self.multiplier(factor);
            for (target, &source) in target.iter_mut().zip(source) {
                *target = self.sub(*target, times_factor(source));
            }
        }
    }

    /// The value of a polynomial, given from its constant term up.
    pub(crate) fn evaluate(self, coefficients: &[u64], point: u64) -> u64 {
        let times_point = self.multiplier(point);
        coefficients.iter().rfold(0, |value, &next| self.add(times_point(value), next))
    }

    /// The residue of a number below twice the modulus.
    fn trim(self, number: u64) -> u64 {
        number.min(number.wrapping_sub(self.0))
    }
}

/// The Miller-Rabin test, on bases that no composite below 2^64 passes.
pub(crate) fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|&base| number.is_multiple_of(base)) {
        return BASES.contains(&number);
    }
    let (modulus, twos) = (Modulus(number), (number - 1).trailing_zeros());
    BASES.iter().all(|&base| {
        let first = modulus.pow(base, (number - 1) >> twos);
        let squares = std::iter::successors(Some(first), |&x| Some(modulus.mul(x, x)));
        first == 1 || squares.take(twos as usize).any(|x| x == number - 1)
    })
}
