//! Pictures of p-adic slopes.

mod panel;
mod slopes;

pub use slopes::SlopesPlot;
