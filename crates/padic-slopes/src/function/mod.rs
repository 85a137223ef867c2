//! Rational functions of x and y, as generating functions of matrices.

mod composition;
mod expansion;
mod gcd;
mod parse;
mod polynomial;

use std::fmt;

use gcd::gcd;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};
pub use parse::FormulaError;
pub(crate) use polynomial::{Monomial, Polynomial};

use crate::Exact;
use crate::error::{PadicError, Result};

/// The highest power of x or of y in a [`RationalFunction`].
pub const MAX_DEGREE: usize = 1000;
/// The most bits in the sum of the sizes of a polynomial's coefficients.
const MAX_BITS: u64 = 1 << 17;

/// A quotient of polynomials in x and y over the rationals, in lowest terms.
///
/// ```
/// use padic_slopes::RationalFunction;
///
/// let typed: RationalFunction = "(1 + x) / (2 - 2x^2) * y".parse()?;
/// assert_eq!(typed.to_string(), "y/(2 - 2*x)");
/// // Terms are (coefficient, power of x, power of y).
/// assert_eq!(RationalFunction::new([(1, 0, 1)], [(2, 0, 0), (-2, 1, 0)])?, typed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "String", into = "String"))]
pub struct RationalFunction {
    pub(crate) numerator: Polynomial,
    /// Its first term is positive.
    pub(crate) denominator: Polynomial,
}

impl RationalFunction {
    /// From two lists of terms (coefficient, power of x, power of y).
    pub fn new(
        numerator: impl IntoIterator<Item = (impl Exact, usize, usize)>,
        denominator: impl IntoIterator<Item = (impl Exact, usize, usize)>,
    ) -> Result<Self, PadicError> {
        Self::sum_of_terms(numerator)?.times(&Self::sum_of_terms(denominator)?.reciprocal()?)
    }

    /// The terms (coefficient, power of x, power of y) of the numerator.
    pub fn numerator(&self) -> impl Iterator<Item = (&BigInt, usize, usize)> {
        self.numerator.terms().map(|((a, b), coefficient)| (coefficient, a, b))
    }

    /// Those of the denominator, of which the first is positive.
    pub fn denominator(&self) -> impl Iterator<Item = (&BigInt, usize, usize)> {
        self.denominator.terms().map(|((a, b), coefficient)| (coefficient, a, b))
    }

    /// The number that it is, if it involves neither x nor y.
    pub fn to_constant(&self) -> Option<BigRational> {
        let [above, below] = [&self.numerator, &self.denominator]
            .map(|part| (part.degrees() == (0, 0)).then(|| part.coefficient((0, 0))));
        Some(BigRational::new(above?, below?))
    }

    fn sum_of_terms(terms: impl IntoIterator<Item = (impl Exact, usize, usize)>) -> Result<Self> {
        let add = |sum: Self, (c, a, b): (_, _, _)| {
            sum.plus(Self::term(&Exact::to_rational(&c), (a, b))?)
        };
        terms.into_iter().try_fold(Self::term(&BigRational::zero(), (0, 0))?, add)
    }

    pub(crate) fn term(coefficient: &BigRational, monomial: Monomial) -> Result<Self> {
        let numerator = [(monomial, coefficient.numer().clone())].into_iter().collect();
        Self::reduced(numerator, [Polynomial::constant(coefficient.denom().clone())])
    }

    /// The numerator over the product of the factors, which are cancelled one at a time.
    pub(crate) fn reduced(
        mut numerator: Polynomial,
        factors: impl IntoIterator<Item = Polynomial>,
    ) -> Result<Self> {
        numerator.check_size()?;
        let mut denominator = Polynomial::constant(1);
        for mut factor in factors {
            factor.check_size()?;
            if factor.is_zero() {
                return Err(PadicError::ZeroDenominator);
            } else if !numerator.is_zero() {
                cancel(&mut numerator, &mut factor)?;
                denominator = denominator.times(&factor)?;
            }
        }
        let is_negative = denominator.terms().next().is_some_and(|(_, first)| first.is_negative());
        Ok(match is_negative {
            true => Self { numerator: -numerator, denominator: -denominator },
            false => Self { numerator, denominator },
        })
    }

    pub(crate) fn plus(self, other: Self) -> Result<Self> {
        let (mut ours, mut theirs) = (self.denominator, other.denominator);
        let common = cancel(&mut ours, &mut theirs)?;
        let scaled = |numerator: Polynomial, by: &Polynomial| {
            if by.is_one() { Ok(numerator) } else { numerator.times(by) }
        };
        let numerator = scaled(self.numerator, &theirs)? + scaled(other.numerator, &ours)?;
        Self::reduced(numerator, [common, ours, theirs])
    }

    /// The product as functions, which is not that of the matrices.
    pub(crate) fn times(&self, other: &Self) -> Result<Self> {
        let numerator = self.numerator.times(&other.numerator)?;
        Self::reduced(numerator, [self, other].map(|factor| factor.denominator.clone()))
    }

    fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    fn reciprocal(self) -> Result<Self> {
        Self::reduced(self.denominator, [self.numerator])
    }
}

/// Divides both by their greatest common divisor, and returns it.
fn cancel(f: &mut Polynomial, g: &mut Polynomial) -> Result<Polynomial> {
    let common = if g.is_one() { g.clone() } else { gcd(f, g)? };
    if !common.is_one()
        && let Some(quotients) = f.over(&common).zip(g.over(&common))
    {
        (*f, *g) = quotients;
    }
    Ok(common)
}

impl fmt::Display for RationalFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { numerator, denominator } = self;
        match (numerator.terms().count() > 1, denominator.degrees() != (0, 0)) {
            _ if denominator.is_one() => numerator.fmt(f),
            (true, true) => write!(f, "({numerator})/({denominator})"),
            (true, false) => write!(f, "({numerator})/{denominator}"),
            (false, true) => write!(f, "{numerator}/({denominator})"),
            (false, false) => write!(f, "{numerator}/{denominator}"),
        }
    }
}

impl TryFrom<String> for RationalFunction {
    type Error = FormulaError;

    fn try_from(formula: String) -> Result<Self, FormulaError> {
        formula.parse()
    }
}

impl From<RationalFunction> for String {
    fn from(function: RationalFunction) -> Self {
        function.to_string()
    }
}
