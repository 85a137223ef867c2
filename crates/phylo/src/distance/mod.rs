//! Trees from distances.

mod joining;
mod least_squares;
mod matrix;
mod phylip;
mod scan;

pub use joining::{NegativeLengths, TreeMethod, distance_tree};
pub use least_squares::{LeastSquaresError, least_squares_lengths};
pub use matrix::{DistanceMatrix, DistanceMatrixError};
pub use phylip::{PhylipError, PhylipRowError};
