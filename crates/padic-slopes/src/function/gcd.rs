//! Common factors of polynomials in two variables.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Polynomial;
use crate::error::{PadicError, Result};
use crate::word::{Modulus, large_moduli};

/// The integers whose common divisor is taken have at most so many bits: the time is quadratic.
const MOST_BITS: u64 = 1 << 20;

/// Up to its sign, for polynomials that are not zero.
pub(super) fn gcd(f: &Polynomial, g: &Polynomial) -> Result<Polynomial> {
    let is_constant = |polynomial: &Polynomial| polynomial.degrees() == (0, 0);
    let is_coprime = || shares_no_x(f, g) && shares_no_x(&f.transposed(), &g.transposed());
    if is_constant(f) || is_constant(g) || is_coprime() {
        return Ok(Polynomial::constant(content(f.terms().chain(g.terms()).map(|term| term.1))));
    }
    match [(f, g), (g, f)].into_iter().find(|(part, whole)| whole.over(part).is_some()) {
        Some((part, _)) => Ok(part.clone()),
        None => by_evaluation(f, g),
    }
}

/// The greatest common divisor of integers. A division first makes it quick when they differ in size.
fn content<'a>(integers: impl IntoIterator<Item = &'a BigInt>) -> BigInt {
    integers.into_iter().fold(BigInt::ZERO, |common, next| match &common {
        _ if common.is_one() => common,
        _ if common.is_zero() || next.is_zero() => common.gcd(next),
        _ if common.bits() > next.bits() => next.gcd(&(common % next)),
        _ => common.gcd(&(next % &common)),
    })
}

/// True only if no common factor involves x: it would survive putting a residue for y.
fn shares_no_x(f: &Polynomial, g: &Polynomial) -> bool {
    const POINT: u64 = 0x1234_5678_9abc_def1;
    large_moduli().next().is_some_and(|modulus| {
        let [f, g] = [f, g].map(|polynomial| -> Vec<_> {
            polynomial.rows(modulus).iter().map(|row| modulus.evaluate(row, POINT)).collect()
        });
        f.last() != Some(&0) && are_coprime(f, g, modulus)
    })
}

/// Euclid's algorithm, for a divisor whose last coefficient is not zero.
fn are_coprime(mut divisor: Vec<u64>, mut rest: Vec<u64>, modulus: Modulus) -> bool {
    while let [_, .., lead] = divisor[..] {
        let inverse = modulus.inverse(lead);
        for start in (0..(rest.len() + 1).saturating_sub(divisor.len())).rev() {
            let factor = modulus.mul(rest[start + divisor.len() - 1], inverse);
            modulus.subtract_multiple(&mut rest[start..], factor, &divisor);
        }
        rest.truncate(rest.iter().rposition(|&c| c != 0).map_or(0, |last| last + 1));
        std::mem::swap(&mut divisor, &mut rest);
    }
    divisor.len() == 1
}

/// Puts a large power of 2 for one variable, takes the divisor of what is left, and reads the
/// variable back from its digits. If the result divides both, it is the greatest divisor (Char,
/// Geddes and Gonnet's heuristic).
fn by_evaluation(f: &Polynomial, g: &Polynomial) -> Result<Polynomial> {
    let common = Polynomial::constant(content(f.terms().chain(g.terms()).map(|term| term.1)));
    if f.degrees() == (0, 0) || g.degrees() == (0, 0) {
        return Ok(common);
    }
    let degree = f.degrees().0.max(g.degrees().0) as u64;
    let mut bits = f.norm_bits().max(g.norm_bits()) + 8;
    while bits * (degree + 1) <= MOST_BITS {
        // What was y takes the place of x.
        let packed = |polynomial: &Polynomial| -> Polynomial {
            polynomial.terms().map(|((a, b), c)| ((b, 0), c << (a as u64 * bits))).collect()
        };
        let found = by_evaluation(&packed(f), &packed(g))?;
        let digits = found.terms().flat_map(|((b, _), c)| {
            balanced_digits(c, bits).enumerate().map(move |(a, c)| ((a, b), c))
        });
        let multiple: Polynomial = digits.collect();
        let candidate =
            multiple.over(&Polynomial::constant(content(multiple.terms().map(|term| term.1))));
        if let Some(divisor) = candidate.filter(|c| f.over(c).is_some() && g.over(c).is_some()) {
            return divisor.times(&common);
        }
        bits += bits / 2;
    }
    Err(PadicError::TooLarge("cancelling the common factor of these polynomials"))
}

/// The digits in base 2^bits that are least in size, lowest first.
fn balanced_digits(number: &BigInt, bits: u64) -> impl Iterator<Item = BigInt> {
    let (mut rest, half) = (number.clone(), BigInt::one() << (bits - 1));
    std::iter::from_fn(move || {
        (!rest.is_zero()).then(|| {
            let higher = (&rest + &half) >> bits;
            let digit = &rest - (&higher << bits);
            rest = higher;
            digit
        })
    })
}
