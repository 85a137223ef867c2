//! Exact Newton polygons, and certified slopes of the U operator.
//!
//! ```
//! use padic_slopes::{AtkinU, Prime, no_progress};
//!
//! let u = AtkinU::new(Prime::new(3)?, 0)?;
//! let slopes = u.slopes(200, no_progress)?; // picks its own truncation and precision
//! assert_eq!(slopes.values()[..5], [2, 6, 8, 10, 16].map(Into::into));
//!
//! // The polygon touches Smithline's parabola at (3^j - 1)/2.
//! assert!(slopes.contacts().eq([1, 4, 13, 40, 121]));
//! println!("proved on {} rows", slopes.certificate().size());
//! # Ok::<(), padic_slopes::PadicError>(())
//! ```
//!
//! - [`Prime`] gives valuations, [`NewtonPolygon`] the slopes of a polynomial or series, and
//!   [`Matrix`] an exact det(1 - tM).
//! - [`AtkinU`] is U on overconvergent modular forms of tame level 1: its matrix, its characteristic
//!   series and its [`Slopes`], each with a [`Certificate`]. n slopes take O(n³) word operations for
//!   p = 2, 3, 5, 7 and 13. Higher tame level is not covered.
//! - [`Koike`] reaches the same series from class numbers.
//! - A [`Corg`] is any compact operator whose matrix a [`RationalFunction`] generates.
//! - [`Statistics`] holds the figures of Smithline's conjectures.
//!
//! Valuations have v(p) = 1. No floating point touches a result. The feature `serde` stores
//! parameters and results.

mod atkin;
mod certify;
mod corg;
mod error;
mod function;
mod graded;
mod koike;
mod matrix;
mod parabola;
mod polygon;
mod power;
mod prime;
mod progress;
mod residue;
mod slopes;
mod statistics;
#[cfg(feature = "serde")]
mod stored;
#[cfg(test)]
mod testing;
mod word;

pub use atkin::{AtkinU, Basis, MAX_ATKIN_PRIME, Space};
pub use certify::{Certificate, FastCertificate, MAX_SLOPES, Method, Pivot, SimpleCertificate};
pub use corg::{Corg, EntryBound};
pub use error::PadicError;
pub use function::{FormulaError, MAX_DEGREE, RationalFunction};
pub use koike::{Character, Koike, MAX_KOIKE_POWER};
pub use matrix::Matrix;
/// The integers of this crate are num-bigint's, version 0.4.
pub use num_bigint::BigInt;
/// Its fractions are num-rational's.
pub use num_rational::{BigRational, Rational64};
/// The traits that those types implement.
pub use num_traits;
pub use parabola::Parabola;
pub use polygon::{Edge, NewtonPolygon, TailBound, Vertex};
pub use prime::{Exact, Prime};
pub use progress::no_progress;
pub use slopes::Slopes;
pub use statistics::Statistics;
