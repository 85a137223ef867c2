//! The number types that scores come in.

mod decimal;

use std::fmt::{Debug, Display};
use std::ops::{Add, Neg, Sub};

pub use decimal::{Decimal, DecimalError};

/// A number type for scores: [`Decimal`], `i32` and `i64`, which are exact, or `f32` and `f64`.
///
/// The type only says what a score can be. Exact scores are computed in the narrowest lanes that
/// hold them, so `i64` is no slower than `i32`. The trait is sealed.
#[expect(private_bounds, reason = "the private supertrait seals this one")]
pub trait Score:
    Copy
    + Default
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Debug
    + Display
    + Send
    + Sync
    + 'static
    + Represented
{
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}

/// How a score is handed to the kernels.
pub(crate) trait Represented {
    type Number: crate::kernel::Number;
    /// The largest magnitude that a score may reach, as a `Number`. It leaves the kernels headroom.
    const LIMIT: f64;

    fn to_number(self) -> Self::Number;
    fn from_number(number: Self::Number) -> Self;
}

const WIDEST_INTEGER: f64 = (i64::MAX / 2) as f64;

impl Score for Decimal {
    fn to_f64(self) -> f64 {
        self.into()
    }
}

impl Represented for Decimal {
    type Number = i64;
    const LIMIT: f64 = WIDEST_INTEGER;

    fn to_number(self) -> i64 {
        self.millionths()
    }

    fn from_number(millionths: i64) -> Self {
        Self::from_millionths(millionths)
    }
}

macro_rules! primitive_score {
    ($score:ty as $number:ty, up to $limit:expr) => {
        impl Score for $score {
            fn to_f64(self) -> f64 {
                self as f64
            }
        }

        impl Represented for $score {
            type Number = $number;
            const LIMIT: f64 = $limit;

            fn to_number(self) -> $number {
                self.into()
            }

            fn from_number(number: $number) -> Self {
                number as Self
            }
        }
    };
}

primitive_score!(i32 as i64, up to i32::MAX as f64);
primitive_score!(i64 as i64, up to WIDEST_INTEGER);
primitive_score!(f32 as f32, up to f32::MAX as f64 / 2.0);
primitive_score!(f64 as f64, up to f64::MAX / 2.0);
