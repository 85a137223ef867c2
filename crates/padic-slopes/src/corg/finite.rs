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
/// the numerator's coefficients, column a of V is x^a/f and row b of W is y^b/g. This returns P W V
/// without the indices whose row is zero, for the operator or its transpose, whichever leaves fewer.
fn of_finite_rank(function: &RationalFunction, meter: &mut Meter) -> Result<Option<Matrix>> {
    let mut parts = [&function.numerator, &function.denominator].map(Polynomial::clone);
    if powers_of_x(&parts[0].transposed()).len() < powers_of_x(&parts[0]).len() {
        parts = parts.map(|part| part.transposed());
    }
    let [numerator, denominator] = parts;
    let in_x = denominator.rearranged(|at| (at.1 == 0).then_some(at));
    let in_y = denominator.rearranged(|at| (at.0 == 0).then_some(at));
    let lead = Polynomial::constant(denominator.coefficient((0, 0)));
    let live = powers_of_x(&numerator);
    if live.len() > LARGEST || in_x.times(&in_y)? != denominator.times(&lead)? {
        return Ok(None);
    }
    let shifts: Polynomial = [((0, 0), 1.into()), ((1, 1), (-1).into())].into_iter().collect();
    let w = RationalFunction::reduced(lead, [in_y, shifts.clone()])?;
    let v = RationalFunction::reduced(Polynomial::constant(1), [in_x, shifts])?;
    // W V is constant along its diagonals.
    let (pairings, (last_a, last_b)) = (w.composed(&v, meter)?, numerator.degrees());
    let first_row = pairings.coefficients((1, last_a + 1), meter)?.concat();
    let first_column = pairings.coefficients((last_b + 1, 1), meter)?.concat();
    let pairing = |b: usize, a: usize| if a < b { &first_column[b - a] } else { &first_row[a - b] };

    let mut product = vec![vec![BigRational::default(); live.len()]; live.len()];
    for ((a, b), coefficient) in numerator.terms() {
        let row = &mut product[live.partition_point(|&power| power < a)];
        for (sum, &column) in row.iter_mut().zip(&live) {
            *sum += pairing(b, column) * coefficient;
        }
    }
    Ok(Some(Matrix { rows: product }))
}

/// Those that occur, in increasing order.
fn powers_of_x(polynomial: &Polynomial) -> Vec<usize> {
    let mut powers: Vec<_> = polynomial.terms().map(|((a, _), _)| a).collect();
    powers.dedup();
    powers
}
