//! The number types that scores come in.

mod decimal;

use std::fmt::{Debug, Display};
use std::ops::{Add, Neg, Sub};

pub use decimal::{Decimal, DecimalError};

/// A number type for scores: [`Decimal`], `i32` and `i64`, which are exact, or `f32` and `f64`.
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
{
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}
impl Score for Decimal {
    fn to_f64(self) -> f64 {
        self.into()
    }
}
impl Score for i32 {
    fn to_f64(self) -> f64 {
        self.into()
    }
}
impl Score for i64 {
    fn to_f64(self) -> f64 {
        self as f64
    }
}
impl Score for f32 {
    fn to_f64(self) -> f64 {
        self.into()
    }
}
impl Score for f64 {
    fn to_f64(self) -> f64 {
        self
    }
}
