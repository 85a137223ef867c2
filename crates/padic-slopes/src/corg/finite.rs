//! CORGs whose characteristic series is a polynomial.

use num_integer::Integer;
use num_rational::BigRational;

use crate::error::{PadicError, Result};
use crate::function::{Monomial, Polynomial};
use crate::progress::Meter;
use crate::{Matrix, RationalFunction};

/// Beyond this size an exact series is slow, and the certificates are used as for any operator.
const LARGEST: usize = 128;

/// A finite matrix with the same characteristic series, if there is one of the two known kinds.
pub(super) fn finite_model(
    function: &RationalFunction,
    meter: &mut Meter,
) -> Result<Option<Matrix>> {
    let sizes = [|at| at, |(a, b)| (b, a)].map(|orient| triangular_from(function, orient));
    let model = match sizes.into_iter().flatten().min().filter(|&size| size <= LARGEST) {
        Some(size) => function.expansion(size, meter).map(Some),
        None => of_finite_rank(function, meter),
    };
    match model {
        Err(PadicError::TooLarge(_) | PadicError::Limit { .. }) => Ok(None),
        other => other,
    }
}

/// An index from which each column is zero on and above the diagonal, so that no cycle reaches it.
fn triangular_from(function: &RationalFunction, orient: fn(Monomial) -> Monomial) -> Option<usize> {
    let signed = |term: (Monomial, _)| orient(term.0);
    let steps = function.denominator.terms().map(signed).filter(|&(_, b)| b > 0);
    // No step of the recurrence goes further right for the rows that it descends.
    let flattest = steps.min_by(|s, t| (s.0 * t.1).cmp(&(t.0 * s.1)));
    let clear_from = |(i, j): Monomial| match flattest {
        _ if i > j && flattest.is_none_or(|(a, b)| a >= b) => Some(0),
        None => Some(j + 1),
        Some((a, b)) => (a > b).then(|| j + Integer::div_floor(&((j - i) * b), &(a - b)) + 1),
    };
    let mut sources = function.numerator.terms().map(signed);
    sources.try_fold(0, |size, source| Some(size.max(clear_from(source)?)))
}

/// The rank is finite just when the denominator is f(x) g(y). The matrix is then V P W, where P holds
/// the numerator's coefficients, column a of V is x^a/f and row b of W is y^b/g. This returns P W V.
fn of_finite_rank(function: &RationalFunction, meter: &mut Meter) -> Result<Option<Matrix>> {
    let RationalFunction { numerator, denominator } = function;
    let in_x = denominator.rearranged(|at| (at.1 == 0).then_some(at));
    let in_y = denominator.rearranged(|at| (at.0 == 0).then_some(at));
    let lead = Polynomial::constant(denominator.coefficient((0, 0)));
    let (rows, columns) = (numerator.degrees().0 + 1, numerator.degrees().1 + 1);
    if rows.max(columns) > LARGEST || in_x.times(&in_y)? != denominator.times(&lead)? {
        return Ok(None);
    }
    let shifts: Polynomial = [((0, 0), 1.into()), ((1, 1), (-1).into())].into_iter().collect();
    let w = RationalFunction::reduced(lead, [in_y, shifts.clone()])?;
    let v = RationalFunction::reduced(Polynomial::constant(1), [in_x, shifts])?;
    let pairings = w.composed(&v, meter)?.expansion(rows.max(columns), meter)?.rows;

    let mut product = vec![vec![BigRational::default(); rows]; rows];
    for ((a, b), coefficient) in numerator.terms() {
        product[a]
            .iter_mut()
            .zip(&pairings[b])
            .for_each(|(sum, pairing)| *sum += pairing * coefficient);
    }
    Ok(Some(Matrix { rows: product }))
}
