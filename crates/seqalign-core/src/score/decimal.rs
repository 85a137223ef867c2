//! Fixed-point numbers, so that a cost of 0.1 is exactly a tenth.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

const PLACES: u32 = 6;
const ONE: i64 = 10_i64.pow(PLACES);

/// An exact number with up to six decimal places, within ±9.2 × 10¹².
///
/// It is the score type of the built-in matrices. Conversions never round: they fail instead.
/// Arithmetic overflows as `i64` does.
///
/// ```
/// use seqalign_core::Decimal;
///
/// let sum = "0.1".parse::<Decimal>()? + Decimal::try_from(0.2)?;
/// assert_eq!(sum.to_string(), "0.3");
/// assert_eq!(Decimal::from(3), 3);
/// assert!("0.1234567".parse::<Decimal>().is_err());
/// # Ok::<(), seqalign_core::DecimalError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "String", try_from = "String")
)]
pub struct Decimal(i64);

/// Why a value is not a [`Decimal`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecimalError {
    /// The text is not a finite number.
    #[error("{0:?} is not a number such as 11, -4 or 0.5")]
    NotANumber(String),
    /// The number would have to be rounded.
    #[error("{0} has more than {PLACES} decimal places")]
    TooPrecise(String),
    /// The number is out of range.
    #[error("{0} is beyond the largest score, 9.2e12")]
    TooLarge(String),
}

impl Decimal {
    /// The number that is `millionths` / 10⁶.
    pub const fn from_millionths(millionths: i64) -> Self {
        Self(millionths)
    }

    /// The number times 10⁶.
    pub const fn millionths(self) -> i64 {
        self.0
    }

    /// The number as an integer, if it is one.
    pub fn to_integer(self) -> Option<i64> {
        (self.0 % ONE == 0).then_some(self.0 / ONE)
    }
}

impl FromStr for Decimal {
    type Err = DecimalError;

    fn from_str(text: &str) -> Result<Self, DecimalError> {
        let not_a_number = || DecimalError::NotANumber(text.to_owned());
        let too_large = || DecimalError::TooLarge(text.to_owned());

        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse().map_err(|_| not_a_number())?),
            None => (unsigned, 0_i32),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
            return Err(not_a_number());
        }

        // How many digits, counted from the left, are worth a millionth or more.
        let mut kept = whole.len() as i64 + i64::from(exponent) + i64::from(PLACES);
        let mut millionths = 0_i64;
        for digit in digits().map(|digit| i64::from(digit - b'0')) {
            if kept > 0 {
                let shifted = millionths.checked_mul(10).and_then(|n| n.checked_add(digit));
                millionths = shifted.ok_or_else(too_large)?;
                kept -= 1;
            } else if digit != 0 {
                return Err(DecimalError::TooPrecise(text.to_owned()));
            }
        }
        if millionths != 0 && kept > 0 {
            let scale = u32::try_from(kept).ok().and_then(|n| 10_i64.checked_pow(n));
            millionths = scale.and_then(|n| n.checked_mul(millionths)).ok_or_else(too_large)?;
        }
        Ok(Self(if text.starts_with('-') { -millionths } else { millionths }))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(integer) = self.to_integer() {
            return integer.fmt(f);
        }
        let (whole, fraction) = ((self.0 / ONE).abs(), (self.0 % ONE).abs());
        let digits = format!("{whole}.{fraction:0width$}", width = PLACES as usize);
        f.pad_integral(self.0 >= 0, "", digits.trim_end_matches('0'))
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<i32> for Decimal {
    fn from(integer: i32) -> Self {
        Self(i64::from(integer) * ONE)
    }
}

/// Takes the shortest decimal that denotes the float, so `0.1` is a tenth.
impl TryFrom<f64> for Decimal {
    type Error = DecimalError;

    fn try_from(float: f64) -> Result<Self, DecimalError> {
        float.to_string().parse()
    }
}

impl TryFrom<String> for Decimal {
    type Error = DecimalError;

    fn try_from(text: String) -> Result<Self, DecimalError> {
        text.parse()
    }
}

impl From<Decimal> for String {
    fn from(decimal: Decimal) -> Self {
        decimal.to_string()
    }
}

impl From<Decimal> for f64 {
    fn from(decimal: Decimal) -> Self {
        decimal.0 as f64 / ONE as f64
    }
}

impl PartialEq<i32> for Decimal {
    fn eq(&self, integer: &i32) -> bool {
        *self == Self::from(*integer)
    }
}

impl Add for Decimal {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Decimal {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Decimal {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Decimal {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self(0), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn reads_the_usual_spellings() {
        for (text, millionths) in [
            ("11", 11_000_000),
            ("-0.5", -500_000),
            ("+.25", 250_000),
            ("3.", 3_000_000),
            ("1e-6", 1),
            ("1.5E3", 1_500_000_000),
            ("2.000000000000000000000000", 2_000_000),
            ("0e999999999", 0),
        ] {
            assert_eq!(text.parse(), Ok(Decimal(millionths)), "{text}");
        }
    }

    #[test]
    fn refuses_what_it_cannot_hold_exactly() {
        let parse = str::parse::<Decimal>;
        for text in ["", "-", ".", "NaN", "inf", "1,5", "1e", "--1", "1.2.3", "１"] {
            assert_eq!(parse(text), Err(DecimalError::NotANumber(text.into())));
        }
        for text in ["0.0000001", "1e-7", "5e-99"] {
            assert_eq!(parse(text), Err(DecimalError::TooPrecise(text.into())));
        }
        for text in ["1e13", "-9999999999999", "1e999999999"] {
            assert_eq!(parse(text), Err(DecimalError::TooLarge(text.into())));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_reads_back_equal(millionths in prop_oneof![-i64::MAX.., -2 * ONE..2 * ONE]) {
            let decimal = Decimal(millionths);
            prop_assert_eq!(decimal.to_string().parse(), Ok(decimal));
        }
    }
}
