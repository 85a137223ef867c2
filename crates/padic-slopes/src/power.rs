//! Powers by repeated squaring, for any product.

use std::convert::Infallible;

/// `base` to the exponent, or `None` for the exponent 0: the caller knows its own 1.
pub(crate) fn try_power<T: Clone, E>(
    base: &T,
    exponent: u64,
    mut multiply: impl FnMut(&T, &T) -> Result<T, E>,
) -> Result<Option<T>, E> {
    let Some(top_bit) = exponent.checked_ilog2() else { return Ok(None) };
    let mut power = base.clone();
    for bit in (0..top_bit).rev() {
        power = multiply(&power, &power)?;
        if exponent >> bit & 1 == 1 {
            power = multiply(&power, base)?;
        }
    }
    Ok(Some(power))
}

/// [`try_power`] for a product that cannot fail.
pub(crate) fn power<T: Clone>(
    base: &T,
    exponent: u64,
    multiply: impl Fn(&T, &T) -> T,
) -> Option<T> {
    let Ok(power) = try_power(base, exponent, |a, b| Ok::<_, Infallible>(multiply(a, b)));
    power
}
