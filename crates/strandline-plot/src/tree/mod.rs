//! Pictures of trees.

mod dendrogram;
mod phylogram;

pub use dendrogram::DendrogramPlot;
pub use phylogram::PhylogramPlot;
