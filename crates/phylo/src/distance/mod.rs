//! Trees from distances.

mod joining;
mod matrix;
mod phylip;

pub use joining::{Cancelled, NegativeLengths, TreeMethod, distance_tree};
pub use matrix::{DistanceError, DistanceMatrix};
pub use phylip::{PhylipError, PhylipRowError};
