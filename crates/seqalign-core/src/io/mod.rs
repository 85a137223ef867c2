//! Files.
mod lines;
pub use lines::{Lines, TextError};
