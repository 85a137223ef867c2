//! Compact operators with rational generation.

mod block;
mod bound;
mod finite;

use std::ops::ControlFlow;

use block::Certifiable;
pub use bound::EntryBound;
use bound::{Programme, best_bound};
use finite::finite_model;
use num_rational::BigRational;
use num_traits::Zero;

use crate::error::{PadicError, Result};
use crate::graded::LinearBound;
use crate::progress::Meter;
use crate::{
    Certificate, Exact, Matrix, Method, NewtonPolygon, Parabola, Prime, RationalFunction, Slopes,
    certify,
};

/// A compact operator with rational generation: a matrix m(i, j), for i, j ≥ 0, such that
/// Σ m(i, j) x<sup>i</sup>y<sup>j</sup> is a rational function and some [`EntryBound`] holds.
///
/// This is a working definition. It covers U in tame level 1 for five primes
/// ([`AtkinU::to_corg`](crate::AtkinU::to_corg)), and not higher tame level.
///
/// ```
/// use padic_slopes::{Corg, Prime, no_progress};
///
/// let a = Corg::new(Prime::new(3)?, "1/(1 - 3x - y)".parse()?)?;
/// assert_eq!(a.slopes(4, no_progress)?.values(), [0, 1, 2, 3].map(Into::into));
///
/// // The sums in this product of matrices converge only 3-adically.
/// let square = a.product(&a, no_progress)?;
/// assert_eq!(square.function(), &"1/(3xy - 3x - y - 2)".parse()?);
/// assert_eq!(square.slopes(4, no_progress)?.values(), [0, 2, 4, 6].map(Into::into));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "crate::stored::Corg"))]
pub struct Corg {
    prime: Prime,
    function: RationalFunction,
    #[cfg_attr(feature = "serde", serde(skip))]
    bound: LinearBound,
    method: Method,
}

impl Corg {
    /// Refuses a function that has no power series, or whose matrix is not compact.
    pub fn new(prime: Prime, function: RationalFunction) -> Result<Self, PadicError> {
        if function.denominator.coefficient((0, 0)).is_zero() {
            return Err(PadicError::PoleAtOrigin);
        }
        Ok(Self { prime, bound: best_bound(prime, &function)?, function, method: Method::Auto })
    }

    /// How [`slopes`](Self::slopes) are proved. A series that is known to be a polynomial is computed
    /// exactly in any case. A sum, product or multiple has the method of `self`.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// p.
    pub fn prime(&self) -> Prime {
        self.prime
    }

    /// The generating function, in which x counts rows and y columns.
    pub fn function(&self) -> &RationalFunction {
        &self.function
    }

    /// The bound with the largest rho - sigma, and of those the least constant. Where rho - sigma
    /// can be as large as one likes, it is 1.
    pub fn bound(&self) -> EntryBound {
        self.bound.fractions()
    }

    /// The parabola that the bound puts below the Newton polygon.
    pub fn parabola(&self) -> Parabola {
        let EntryBound { rho, sigma, constant } = self.bound();
        Parabola { first: -constant, growth: rho - sigma }
    }

    /// The entry m(row, column). It costs as much as the truncation that holds it.
    pub fn entry(&self, row: usize, column: usize) -> Result<BigRational, PadicError> {
        let mut matrix = self.truncation(row.max(column).saturating_add(1), crate::no_progress)?;
        Ok(matrix.rows.swap_remove(row).swap_remove(column))
    }

    /// The exact entries with both indices below `size`.
    pub fn truncation(
        &self,
        size: usize,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Matrix, PadicError> {
        Meter::run(progress, |meter| self.function.expansion(size, meter))
    }

    /// The operator times a number.
    pub fn scaled(&self, factor: impl Exact) -> Result<Self, PadicError> {
        self.derived(self.function.times(&RationalFunction::term(&factor.to_rational(), (0, 0))?)?)
    }

    /// The sum of operators that are compact at a common radius.
    pub fn sum(&self, other: &Self) -> Result<Self, PadicError> {
        self.check_common_radius(other)?;
        self.derived(self.function.clone().plus(other.function.clone())?)
    }

    /// The product of matrices, `self` on the left, for operators that are compact at a common
    /// radius. The degrees of their generating functions multiply.
    pub fn product(
        &self,
        other: &Self,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Self, PadicError> {
        self.check_common_radius(other)?;
        Meter::run(progress, |meter| self.derived(self.function.composed(&other.function, meter)?))
    }

    /// The first `count` slopes, each of them proved.
    ///
    /// An operator of finite rank may have fewer: see [`Slopes::is_complete`]. If the slopes end and
    /// that cannot be proved, the error is [`PadicError::Unproved`].
    pub fn slopes(
        &self,
        count: usize,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Slopes, PadicError> {
        certify::check_count(count)?;
        Meter::run(progress, |meter| {
            let model = match finite_model(&self.function, meter)? {
                Some(model) => model,
                None => match Certifiable::new(self)? {
                    Some(operator) => return certify::slopes(&operator, count, self.method, meter),
                    None => Matrix { rows: Vec::new() },
                },
            };
            let polygon = NewtonPolygon::of_polynomial(self.prime, model.series(meter)?)?;
            Ok(Slopes::new(
                count,
                polygon,
                self.parabola(),
                Certificate::Polynomial { size: model.rows.len() },
            ))
        })
    }

    /// The coefficients c<sub>0</sub> = 1 to c<sub>count</sub> of det(1 - tM) modulo
    /// p<sup>digits</sup>. Each is the least such number that is not negative, and whose denominator
    /// is a power of p.
    pub fn series(
        &self,
        count: usize,
        digits: u32,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<BigRational>, PadicError> {
        certify::check_count(count)?;
        Meter::run(progress, |meter| match Certifiable::new(self)? {
            Some(operator) => certify::series(&operator, count, digits, meter),
            None => Ok((0..=count).map(|n| u32::from(n == 0).to_rational()).collect()),
        })
    }

    fn derived(&self, function: RationalFunction) -> Result<Self> {
        Ok(Self::new(self.prime, function)?.with_method(self.method))
    }

    fn check_common_radius(&self, other: &Self) -> Result<()> {
        if self.prime != other.prime {
            return Err(PadicError::DifferentPrimes(self.prime.get(), other.prime.get()));
        }
        let both = Programme::new(self.prime, &[&self.function, &other.function]);
        both.growth().map(drop).ok_or(PadicError::NoCommonRadius)
    }
}
