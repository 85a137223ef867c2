//! The evidence of compactness: a linear programme in two unknowns.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::{BigRational, Rational64};
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::error::{PadicError, Result};
use crate::function::Polynomial;
use crate::graded::LinearBound;
use crate::polygon::lower_hull;
use crate::{Prime, RationalFunction};

/// A proof of compactness: v(m(i, j)) ≥ rho · i - sigma · j - constant, with rho > sigma.
///
/// The operator is compact at every radius from `sigma` up to, but not including, `rho`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntryBound {
    /// The rise from one row to the next.
    pub rho: Rational64,
    /// The fall from one column to the next.
    pub sigma: Rational64,
    /// Minus the bound at the corner.
    pub constant: Rational64,
}

impl LinearBound {
    pub(super) fn fractions(&self) -> EntryBound {
        let [rho, sigma, constant] =
            [self.rho, self.sigma, self.constant].map(|n| Rational64::new(n, self.denominator));
        EntryBound { rho, sigma, constant }
    }
}

/// The powers of x and y in a term, and its valuation over the denominator's constant term.
type Term = [BigRational; 3];

fn terms(prime: Prime, function: &RationalFunction, part: &Polynomial) -> Vec<Term> {
    let lead = prime.valuation(function.denominator.coefficient((0, 0))).unwrap_or(0);
    let term =
        |((a, b), c): ((usize, usize), _)| Some([a as i64, b as i64, prime.valuation(c)? - lead]);
    part.terms().filter_map(term).map(|term| term.map(|n| BigInt::from(n).into())).collect()
}

/// The conditions v >= rho a - sigma b from the terms of denominators.
pub(super) struct Programme {
    /// rho - sigma is at most height + tilt * sigma, for each (tilt, height).
    ceilings: Vec<(BigRational, BigRational)>,
    least_sigma: Option<BigRational>,
}

impl Programme {
    pub(super) fn new(prime: Prime, functions: &[&RationalFunction]) -> Self {
        let all =
            functions.iter().flat_map(|f| terms(prime, f, &f.denominator).into_iter().skip(1));
        let (only_y, with_x): (Vec<_>, Vec<_>) = all.partition(|[a, ..]| a.is_zero());
        let least_sigma = only_y.into_iter().map(|[_, b, v]| -v / b).max();
        let mut ceilings: Vec<_> =
            with_x.into_iter().map(|[a, b, v]| ((b - &a) / &a, v / a)).collect();
        let grows_rightwards = ceilings.iter().all(|(tilt, _)| tilt.is_positive());
        let grows_leftwards =
            ceilings.iter().all(|(tilt, _)| tilt.is_negative()) && least_sigma.is_none();
        if grows_rightwards || grows_leftwards {
            // There is no largest growth, and any will do.
            ceilings.push((BigRational::zero(), BigRational::one()));
        }
        Self { ceilings: envelope(ceilings), least_sigma }
    }

    /// The largest rho - sigma, if it is positive.
    pub(super) fn growth(&self) -> Option<BigRational> {
        self.corners(&[])
            .filter_map(|sigma| self.growth_at(&sigma))
            .max()
            .filter(Signed::is_positive)
    }

    fn growth_at(&self, sigma: &BigRational) -> Option<BigRational> {
        self.least_sigma
            .as_ref()
            .is_none_or(|least| least <= sigma)
            .then(|| lowest(&self.ceilings, sigma))?
    }

    /// The sigma at which this programme, or the lowest of some other lines, turns.
    fn corners<'a>(
        &'a self,
        others: &'a [(BigRational, BigRational)],
    ) -> impl Iterator<Item = BigRational> {
        let pairs = self.ceilings.windows(2).chain(others.windows(2));
        let crossings =
            pairs.map(|lines| (&lines[0].1 - &lines[1].1) / (&lines[1].0 - &lines[0].0));
        crossings.chain(self.least_sigma.clone()).chain([BigRational::zero()])
    }
}

/// Of lines (tilt, height), those that are the lowest somewhere.
fn envelope(mut lines: Vec<(BigRational, BigRational)>) -> Vec<(BigRational, BigRational)> {
    lines.sort();
    lines.dedup_by(|higher, lower| higher.0 == lower.0);
    lower_hull::<BigRational>(lines)
}

fn lowest(lines: &[(BigRational, BigRational)], sigma: &BigRational) -> Option<BigRational> {
    lines.iter().map(|(tilt, height)| height + tilt * sigma).min()
}

/// The bound with the largest rho - sigma, and then the least constant.
pub(super) fn best_bound(prime: Prime, function: &RationalFunction) -> Result<LinearBound> {
    let programme = Programme::new(prime, &[function]);
    let growth = programme.growth().ok_or(PadicError::NotCompact(prime.get()))?;
    // Minus the constant is at most v - rho a + sigma b, for each term of the numerator.
    let numerator = terms(prime, function, &function.numerator).into_iter();
    let floors = envelope(numerator.map(|[a, b, v]| (b - &a, v - a * &growth)).collect());
    let constant = |sigma: &BigRational| -lowest(&floors, sigma).unwrap_or_default();
    let best = programme
        .corners(&floors)
        .filter(|sigma| programme.growth_at(sigma).as_ref() == Some(&growth));
    let sigma = best.min_by_key(|sigma| (constant(sigma), sigma.abs())).unwrap_or_default();

    // With the limits on degrees and coefficients, these are far below 2^63 and 2^32.
    let denominator = growth.denom().lcm(sigma.denom());
    let whole = |fraction: BigRational| {
        (fraction * &denominator)
            .to_integer()
            .to_i64()
            .ok_or(PadicError::TooLarge("this generating function"))
    };
    Ok(LinearBound {
        rho: whole(growth + &sigma)?,
        constant: whole(constant(&sigma))?,
        sigma: whole(sigma)?,
        denominator: whole(BigRational::one())?,
    })
}
