//! The characteristic series modulo a power of p.

use num_bigint::BigInt;
use num_rational::BigRational;

use super::{Operator, Precision, check_count, polynomial};
use crate::error::{PadicError, Result};
use crate::progress::Meter;

/// The coefficients up to t^count, each as the least number in Z[1/p] that is not negative and is
/// congruent to it.
pub(crate) fn series(
    operator: &dyn Operator,
    count: usize,
    digits: u32,
    meter: &mut Meter,
) -> Result<Vec<BigRational>> {
    const WHAT: &str = "the series to so many digits";
    check_count(count)?;
    // A row that is left out enters c_n with n - 1 others, and some may have negative grades.
    let spare: i64 = operator.grades(count.saturating_sub(1)).iter().map(|&d| (-d).max(0)).sum();
    let (digits, lowest) = (i64::from(digits), operator.grade(0));
    let size = operator.size_reaching(digits + spare, 1).ok_or(PadicError::TooLarge(WHAT))?;
    let precision = Precision::Absolute(digits + spare);
    operator
        .cost(size, precision)
        .then(polynomial::cost(precision.ring(operator), size))
        .check(WHAT)?;

    meter.expect(3 * size);
    let block = operator.block(size, precision, meter)?;
    let grades: Vec<_> = operator.grades(size).iter().map(|grade| grade - lowest).collect();
    let precisions: Vec<_> = (1..=count.min(size) as i64).map(|n| digits - n * lowest).collect();
    let found = polynomial::coefficients(&block, &grades, &precisions, meter)?;

    let zero = BigRational::from(BigInt::ZERO);
    let unscaled = found.into_iter().zip(1..).map(|(c, n)| match c.mantissa == BigInt::ZERO {
        true => zero.clone(),
        false => operator.prime().shift(c.mantissa, c.exponent + n * lowest),
    });
    let all =
        [BigInt::from(1).into()].into_iter().chain(unscaled).chain(std::iter::repeat(zero.clone()));
    Ok(all.take(count + 1).collect())
}
