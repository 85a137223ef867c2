//! Exact pairwise alignment.
pub mod io;
mod name;
mod score;
pub use name::Name;
pub use score::{Decimal, DecimalError, Score};
