//! Numbers as text.

use std::fmt;

/// The fewest digits that read back as the same number, with an exponent if it is huge or tiny.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Compact(pub f64);

impl fmt::Display for Compact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(number) = *self;
        let is_moderate = number == 0.0 || (1e-6..1e16).contains(&number.abs());
        if is_moderate { write!(f, "{number}") } else { write!(f, "{number:e}") }
    }
}
