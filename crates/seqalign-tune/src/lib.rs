//! Learns alignment parameters from alignments that you trust, exactly and with a guarantee.
//!
//! An alignment's score is linear in the parameters, so their space falls into convex regions with
//! one optimal alignment each. Accuracy is constant in a region, and no grid is needed.
//!
//! ```
//! use seqalign_core::{Alphabet, GapCost, MultipleAlignment, StandardMatrix, no_progress};
//! use seqalign_tune::{Objective, References, Trainer};
//!
//! let rows = [("a", "MKV-LAAGIWDE--HS"), ("b", "MKVPLAA-IWDEGGHS")];
//! let references = References::new(&[MultipleAlignment::new(&Alphabet::protein(), rows)?])?;
//! let usual = GapCost::first_then_each(11, 1)?;
//! let objective = Objective::gap_costs(StandardMatrix::Blosum62.matrix(), usual)?;
//!
//! let trained = Trainer::default().train(&objective, &references, no_progress)?;
//! let aligner = objective.aligner(&trained.values)?;
//! assert_eq!(references.accuracy(&aligner, no_progress)?, 1.0);
//! assert!(references.accuracy(&objective.aligner(&objective.usual())?, no_progress)? < 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - An [`Objective`] is a score with [`Parameter`]s. [`Objective::decompose`] lists a pair's
//!   [`Region`]s, and a [`Landscape`] is the mean accuracy of many pairs.
//! - A [`Trainer`] finds the most accurate values for some [`References`].
//! - [`Inverse`] learns many parameters, up to a whole matrix, by linear programming.
//! - [`PatternSearch`] tunes any other aligner, such as a multiple one.
//! - [`Complexity`] bounds how accuracy carries over, and [`CrossValidation`] measures it.
//!
//! The feature `serde` makes settings and results serialisable, and `phylo` adds the bound for
//! progressive alignment up a guide tree.

mod bounds;
mod decimals;
mod decomposition;
mod envelope;
mod error;
mod geometry;
mod inverse;
mod objective;
mod parameter;
mod progress;
mod references;
mod search;
mod train;
mod validation;

pub use bounds::{Complexity, Guarantee};
pub use decomposition::Region;
pub use error::{MAX_CELLS, MAX_LENGTH, MAX_PAIRS, MAX_VALUE, TuneError};
pub use inverse::{Inverse, Inverted};
pub use num_rational::BigRational;
pub use objective::{Feature, Objective};
pub use parameter::Parameter;
pub use references::{ReferencePair, References, Sampling};
pub use search::PatternSearch;
pub use train::{Landscape, Tile, Trained, Trainer};
pub use validation::{CrossValidation, Fold, Learner, Validated};
