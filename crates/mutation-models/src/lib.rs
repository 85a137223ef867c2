//! How sequences change.

mod gamma;
mod matrix;
mod model;
pub mod optimise;

pub use gamma::RateClass;
pub use matrix::{MutationMatrix, RateError, RateMatrix, Spectrum};
pub use model::{Model, ModelError, ModelSpec, PamlError, Parameter};
/// The matrices of this crate are nalgebra's.
pub use nalgebra;
