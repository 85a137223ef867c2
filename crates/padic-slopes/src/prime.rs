//! Primes and valuations.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_rational::{BigRational, Rational64};
use num_traits::{Pow, Zero};

use crate::error::PadicError;
use crate::word::is_prime;

/// An integer or a fraction, of any of the usual types.
pub trait Exact {
    /// The same number.
    fn to_rational(&self) -> BigRational;
}

macro_rules! exact_integers {
    ($($integer:ty),*) => {$(
        impl Exact for $integer {
            fn to_rational(&self) -> BigRational {
                BigInt::from(self.to_owned()).into()
            }
        }
    )*};
}
exact_integers!(i32, i64, i128, u32, u64, u128, usize, BigInt, BigUint);

impl Exact for BigRational {
    fn to_rational(&self) -> BigRational {
        self.clone()
    }
}

impl Exact for Rational64 {
    fn to_rational(&self) -> BigRational {
        BigRational::new_raw((*self.numer()).into(), (*self.denom()).into())
    }
}

impl<T: Exact> Exact for &T {
    fn to_rational(&self) -> BigRational {
        T::to_rational(self)
    }
}

/// A prime below 2<sup>64</sup>.
///
/// ```
/// use padic_slopes::{Prime, Rational64};
///
/// let p = Prime::new(3)?;
/// assert_eq!(p.valuation(54), Some(3));
/// assert_eq!(p.valuation(Rational64::new(2, 9)), Some(-2));
/// assert_eq!(p.valuation(0), None);
/// assert!(Prime::new(91).is_err());
/// # Ok::<(), padic_slopes::PadicError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "u64"))]
pub struct Prime(u64);

impl Prime {
    /// Refuses a number that is not prime. The test is a proof.
    pub fn new(number: u64) -> Result<Self, PadicError> {
        if is_prime(number) { Ok(Self(number)) } else { Err(PadicError::NotPrime(number)) }
    }

    /// The prime as a number.
    pub fn get(self) -> u64 {
        self.0
    }

    /// The exponent of the prime in a number. That of zero is infinite, and given as `None`.
    pub fn valuation(self, number: impl Exact) -> Option<i64> {
        let number = number.to_rational();
        Some(self.split(number.numer())?.0 - self.split(number.denom())?.0)
    }

    /// The valuation of a nonzero integer, and the part prime to p.
    pub(crate) fn split(self, number: &BigInt) -> Option<(i64, BigInt)> {
        (!number.is_zero()).then(|| remove_factor(number.clone(), &self.0.into()))
    }

    /// For an exponent that is not negative.
    pub(crate) fn power(self, exponent: i64) -> BigInt {
        Pow::pow(BigInt::from(self.0), exponent.unsigned_abs())
    }

    /// The number times p to the exponent, which may be negative.
    pub(crate) fn shift(self, number: BigInt, exponent: i64) -> BigRational {
        let power = self.power(exponent.abs());
        if exponent < 0 { BigRational::new(number, power) } else { (number * power).into() }
    }

    /// A number of digits that holds at least so many bits.
    pub(crate) fn digits_for_bits(self, bits: u64) -> i64 {
        bits.div_ceil(self.0.ilog2().into()) as i64
    }
}

/// Squares the factor on the way down, so that a huge valuation takes few divisions.
fn remove_factor(number: BigInt, factor: &BigInt) -> (i64, BigInt) {
    let (quotient, remainder) = number.div_rem(factor);
    if !remainder.is_zero() {
        return (0, number);
    }
    let (squares, rest) = remove_factor(quotient, &(factor * factor));
    match rest.div_rem(factor) {
        (quotient, remainder) if remainder.is_zero() => (2 * squares + 2, quotient),
        _ => (2 * squares + 1, rest),
    }
}

impl TryFrom<u64> for Prime {
    type Error = PadicError;

    fn try_from(number: u64) -> Result<Self, PadicError> {
        Self::new(number)
    }
}

impl fmt::Display for Prime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
