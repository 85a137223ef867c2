//! Polynomials in x and y over the integers.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, Neg};

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

use super::{MAX_BITS, MAX_DEGREE};
use crate::error::{PadicError, Result, check_limit};
use crate::word::Modulus;

/// The powers of x and of y.
pub(crate) type Monomial = (usize, usize);

/// A product that needs more word multiplications is refused.
const MOST_WORK: f64 = 2e9;

/// No coefficient is zero.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Polynomial(BTreeMap<Monomial, BigInt>);

impl Polynomial {
    pub(crate) fn constant(value: impl Into<BigInt>) -> Self {
        [((0, 0), value.into())].into_iter().collect()
    }

    /// By the power of x, then by that of y.
    pub(crate) fn terms(&self) -> impl DoubleEndedIterator<Item = (Monomial, &BigInt)> + Clone {
        self.0.iter().map(|(&monomial, coefficient)| (monomial, coefficient))
    }

    pub(crate) fn coefficient(&self, monomial: Monomial) -> BigInt {
        self.0.get(&monomial).cloned().unwrap_or_default()
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_one(&self) -> bool {
        self.0.len() == 1 && self.coefficient((0, 0)).is_one()
    }

    pub(crate) fn degrees(&self) -> Monomial {
        self.0.keys().fold((0, 0), |most, &(a, b)| (most.0.max(a), most.1.max(b)))
    }

    /// The bits of the sum of the coefficients' sizes.
    pub(crate) fn norm_bits(&self) -> u64 {
        self.0.values().map(Signed::abs).sum::<BigInt>().bits()
    }

    pub(crate) fn check_size(&self) -> Result<()> {
        let (in_x, in_y) = self.degrees();
        check_limit("the degree of a generating function", in_x.max(in_y), MAX_DEGREE)?;
        check_limit("the number of bits in a coefficient", self.norm_bits(), MAX_BITS)
    }

    /// The terms that `place` keeps, each where it says.
    pub(crate) fn rearranged(&self, place: impl Fn(Monomial) -> Option<Monomial>) -> Self {
        self.terms().filter_map(|(monomial, c)| Some((place(monomial)?, c.clone()))).collect()
    }

    pub(crate) fn transposed(&self) -> Self {
        self.rearranged(|(a, b)| Some((b, a)))
    }

    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        let words =
            |factor: &Self| factor.0.values().map(|c| c.bits() as f64 / 64.0 + 10.0).sum::<f64>();
        if words(self) * words(other) > MOST_WORK {
            return Err(PadicError::TooLarge("the product of these polynomials"));
        }
        let product: Self = self.terms().flat_map(|term| other.times_term(term)).collect();
        product.check_size().map(|()| product)
    }

    /// The quotient, if the division is exact over the integers.
    pub(crate) fn over(&self, divisor: &Self) -> Option<Self> {
        let ((lead_a, lead_b), lead) = divisor.terms().next_back()?;
        let (mut rest, mut quotient) = (self.clone(), Self::default());
        let highest_b = self.degrees().1.checked_sub(divisor.degrees().1);
        loop {
            let Some(((a, b), coefficient)) = rest.terms().next_back() else {
                return Some(quotient);
            };
            let monomial = (a.checked_sub(lead_a)?, b.checked_sub(lead_b)?);
            if monomial.1 > highest_b? || !(coefficient % lead).is_zero() {
                return None;
            }
            let factor = coefficient / lead;
            rest.extend(divisor.times_term((monomial, &-&factor)));
            quotient.0.insert(monomial, factor);
        }
    }

    fn times_term(
        &self,
        ((a, b), factor): (Monomial, &BigInt),
    ) -> impl Iterator<Item = (Monomial, BigInt)> {
        self.terms().map(move |((i, j), coefficient)| ((a + i, b + j), coefficient * factor))
    }

    /// For each power of x, the polynomial in y that multiplies it, modulo a word.
    pub(crate) fn rows(&self, modulus: Modulus) -> Vec<Vec<u64>> {
        let (in_x, in_y) = self.degrees();
        let mut rows = vec![vec![0; in_y + 1]; in_x + 1];
        self.terms().for_each(|((a, b), coefficient)| rows[a][b] = modulus.reduce(coefficient));
        rows
    }
}

impl Extend<(Monomial, BigInt)> for Polynomial {
    fn extend<I: IntoIterator<Item = (Monomial, BigInt)>>(&mut self, terms: I) {
        for (monomial, coefficient) in terms {
            let sum = self.0.entry(monomial).or_default();
            *sum += coefficient;
            if sum.is_zero() {
                self.0.remove(&monomial);
            }
        }
    }
}

impl FromIterator<(Monomial, BigInt)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, BigInt)>>(terms: I) -> Self {
        let mut sum = Self::default();
        sum.extend(terms);
        sum
    }
}

impl Add for Polynomial {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.extend(other.0);
        self
    }
}

impl Neg for Polynomial {
    type Output = Self;

    fn neg(self) -> Self {
        self.0.into_iter().map(|(monomial, coefficient)| (monomial, -coefficient)).collect()
    }
}

/// As PARI/GP and Sage read it.
impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, ((a, b), coefficient)) in self.terms().enumerate() {
            let sign =
                [["", "-"], [" + ", " - "]][number.min(1)][usize::from(coefficient.is_negative())];
            let size = coefficient.magnitude();
            let size = (!size.is_one() || (a, b) == (0, 0)).then(|| size.to_string());
            let powers = [("x", a), ("y", b)].map(|(name, exponent)| match exponent {
                0 => None,
                1 => Some(name.to_owned()),
                _ => Some(format!("{name}^{exponent}")),
            });
            let factors: Vec<_> = [size].into_iter().chain(powers).flatten().collect();
            write!(f, "{sign}{}", factors.join("*"))?;
        }
        if self.is_zero() { f.write_str("0") } else { Ok(()) }
    }
}
