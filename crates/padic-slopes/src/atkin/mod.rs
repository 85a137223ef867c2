//! Atkin's operator U on overconvergent modular forms of tame level 1.

mod curve;
mod forms;
mod hauptmodul;
mod katz;
mod monomials;
mod seeds;
#[cfg(test)]
mod tests;
mod walk;

use std::ops::ControlFlow;

use curve::Curve;
use hauptmodul::Hauptmodul;
use katz::Katz;
use num_bigint::BigInt;

use crate::certify::{self, LongEdge, Operator, Precision};
use crate::error::{PadicError, Result, check_limit};
use crate::progress::{Cost, Meter};
use crate::{Corg, Method, Parabola, Prime, Slopes};

/// The largest prime for [`AtkinU`]. The q-expansions of its matrix have about p²/6 terms or more.
pub const MAX_ATKIN_PRIME: u64 = 2500;

/// The forms on which U acts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Space {
    /// Those with constant term 0. From weight 4 on, they include the critical Eisenstein series.
    #[default]
    Cuspidal,
    /// All of them. There is one more slope 0, and the series has a further factor 1 - t.
    Full,
}

/// A basis of the forms, in which element n begins with q<sup>n</sup>. The slopes do not depend on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Basis {
    /// A fixed form times the powers of a hauptmodul, for p = 2, 3, 5, 7 and 13. The matrix comes
    /// from a recurrence, and is far cheaper.
    Hauptmodul,
    /// Katz's expansions, for p ≥ 5.
    Katz,
}

/// U, which sends Σ a<sub>n</sub>q<sup>n</sup> to Σ a<sub>pn</sub>q<sup>n</sup>, on overconvergent
/// forms of tame level 1 and even weight.
///
/// ```
/// use padic_slopes::{AtkinU, Prime, no_progress};
///
/// let u = AtkinU::new(Prime::new(2)?, 0)?;
/// assert_eq!(u.slopes(4, no_progress)?.values(), [3, 7, 13, 15].map(Into::into));
/// // The trace is 152 modulo 2^10.
/// assert_eq!(u.series(1, 10, no_progress)?, [1, 1024 - 152].map(Into::into));
/// # Ok::<(), padic_slopes::PadicError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "crate::stored::AtkinU"))]
pub struct AtkinU {
    prime: Prime,
    weight: i64,
    space: Space,
    basis: Basis,
    method: Method,
}

/// An operator whose own matrix is B with a power of p on each row and on each column.
trait Shares: Operator {
    /// The exponent for a column: at most 0, and decreasing. The row has the rest of the grade.
    fn column_share(&self, index: usize) -> i64;
}

impl AtkinU {
    /// U on cusp forms, in the hauptmodul basis if the prime has one.
    pub fn new(prime: Prime, weight: i64) -> Result<Self, PadicError> {
        if weight % 2 != 0 {
            return Err(PadicError::OddWeight(weight));
        }
        check_limit("the prime", prime.get(), MAX_ATKIN_PRIME)?;
        let basis = if Curve::of(prime).is_some() { Basis::Hauptmodul } else { Basis::Katz };
        Ok(Self { prime, weight, space: Space::Cuspidal, basis, method: Method::Auto })
    }

    /// The same operator on another space.
    #[must_use]
    pub fn with_space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// The same operator in another basis, if the prime has it.
    pub fn with_basis(self, basis: Basis) -> Result<Self, PadicError> {
        match basis {
            Basis::Hauptmodul => self.hauptmodul().map(|_| Self { basis, ..self }),
            Basis::Katz if self.prime.get() >= 5 => Ok(Self { basis, ..self }),
            Basis::Katz => Err(PadicError::Basis("Katz's basis needs p >= 5")),
        }
    }

    /// How [`slopes`](Self::slopes) are proved.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// p.
    pub fn prime(&self) -> Prime {
        self.prime
    }

    /// k.
    pub fn weight(&self) -> i64 {
        self.weight
    }

    /// Cuspidal or full.
    pub fn space(&self) -> Space {
        self.space
    }

    /// The basis of the matrix.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// The parabola below the Newton polygon. Its first term depends on the basis.
    pub fn parabola(&self) -> Parabola {
        self.operator().parabola()
    }

    /// The first `count` slopes, each of them proved.
    pub fn slopes(
        &self,
        count: usize,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Slopes, PadicError> {
        Meter::run(progress, |meter| certify::slopes(&*self.operator(), count, self.method, meter))
    }

    /// The coefficients c<sub>0</sub> = 1 to c<sub>count</sub> of det(1 - tU), as least residues
    /// modulo p<sup>digits</sup>.
    pub fn series(
        &self,
        count: usize,
        digits: u32,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<BigInt>, PadicError> {
        let series =
            Meter::run(progress, |meter| certify::series(&*self.operator(), count, digits, meter))?;
        Ok(series.iter().map(num_rational::BigRational::to_integer).collect())
    }

    /// The leading rows of the matrix, as least residues modulo p<sup>digits</sup>. Column j is the
    /// image of basis element j. For exact entries, see [`to_corg`](Self::to_corg).
    pub fn matrix(
        &self,
        size: usize,
        digits: u32,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Vec<BigInt>>, PadicError> {
        check_limit("the size of the matrix", size, crate::MAX_SLOPES)?;
        let Some(last) = size.checked_sub(1) else { return Ok(Vec::new()) };
        let operator = self.operator();
        let precision = Precision::Relative(i64::from(digits) + 1 - operator.column_share(last));
        let (ring, entries) = (precision.ring(&*operator), (size * size) as f64);
        let own = Cost {
            cycles: entries * ring.bytes().powi(2),
            bytes: entries * (2.0 * ring.bytes() + 32.0),
        };
        operator.cost(size, precision).then(own).check("a matrix of this size and precision")?;

        let block = Meter::run(progress, |meter| {
            meter.expect(size);
            operator.block(size, precision, meter)
        })?;
        let modulus = self.prime.power(digits.into());
        let row = |(i, grade): (usize, i64)| {
            let share = |j| grade - operator.column_share(i) + operator.column_share(j);
            (0..size).map(|j| block[j].get(i).times_power(share(j)).integer(0) % &modulus).collect()
        };
        Ok(operator.grades(size).into_iter().enumerate().map(row).collect())
    }

    /// U in the hauptmodul basis as a CORG, whose indices count from the first element of the space.
    pub fn to_corg(
        &self,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Corg, PadicError> {
        Meter::run(progress, |meter| {
            let function = self.hauptmodul()?.generating_function(meter)?;
            Ok(Corg::new(self.prime, function)?.with_method(self.method))
        })
    }

    fn hauptmodul(self) -> Result<Hauptmodul> {
        let missing = PadicError::Basis(
            "U has a hauptmodul basis, and is a CORG, only for p = 2, 3, 5, 7 and 13",
        );
        Ok(Hauptmodul { operator: self, curve: Curve::of(self.prime).ok_or(missing)? })
    }

    fn operator(self) -> Box<dyn Shares> {
        match (self.basis, self.hauptmodul()) {
            (Basis::Hauptmodul, Ok(operator)) => Box::new(operator),
            _ => Box::new(Katz(self)),
        }
    }

    fn first_index(&self) -> usize {
        usize::from(self.space == Space::Cuspidal)
    }

    /// About where the newforms lie: after the cusp forms of level 1, and (p - 1)k/12 in number.
    fn newform_edge(&self) -> Option<LongEdge> {
        let weight = usize::try_from(self.weight).ok().filter(|k| (4..1 << 20).contains(k))?;
        let start = weight / 12 + 1 - usize::from(weight % 12 == 2) - self.first_index();
        let len = (self.prime.get() as usize - 1) * (weight - 1) / 12 + 1;
        Some(LongEdge { start, end: start + len, slope: self.weight / 2 - 1 })
    }
}
