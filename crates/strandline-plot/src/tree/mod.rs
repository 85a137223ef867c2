//! Pictures of trees.

mod cut;
mod dendrogram;
mod layout;

pub use dendrogram::DendrogramPlot;
