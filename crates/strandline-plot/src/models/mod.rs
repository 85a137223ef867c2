//! Pictures of mutation models.

mod curve;
mod likelihood;

pub use likelihood::LikelihoodPlot;
