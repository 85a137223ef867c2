//! How sequences change: substitution models and gap laws, with the scores and distances that follow.
//!
//! ```
//! use mutation_models::{AllPairs, ModelSpec};
//! use seqalign_core::{Alphabet, MultipleAlignment, no_progress};
//!
//! let rows = [
//!     ("human", "ACGTTGCAAGGCTTACGATCCGTA"),
//!     ("chimp", "ACGTTGCAAGGCTCACGATCCGTA"),
//!     ("mouse", "ACATTGCTAGG--CACGGTCCRTA"),
//! ];
//! let alignment = MultipleAlignment::new(&Alphabet::dna(), rows)?;
//! let model = "HKY+G4{0.5}".parse::<ModelSpec>()?.fit(&alignment, no_progress)?; // fits kappa, counts +F
//!
//! let all = AllPairs::new(&model, &alignment).run(no_progress)?;
//! assert!(all.distances[0] < all.distances[1]); // (0, 1), then (0, 2)
//!
//! let apes = model.pair(&alignment, 0, 1)?.estimate();
//! println!("{:.3} ± {:.3} under {model:.3}", apes.distance, apes.variance.sqrt());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`MutationMatrix`] and [`RateMatrix`] give each other, reversible or not. Rows are "from".
//! - A [`ModelSpec`] is a model as written. A [`Model`] has all its values.
//! - [`PairLikelihood`] is the distance of one aligned pair, and [`AllPairs`] those of an alignment.
//! - [`Model::log_odds`] and [`GapLaw::cost`] are scores for aligners. [`Model::align`] uses them.
//! - [`ContextRates`] depend on the neighbouring bases, and give a [`ContextTable`] for each branch.
//!
//! The feature `serde` stores parameters and results.

mod context;
mod distance;
mod gamma;
mod gaps;
mod matrix;
mod model;
mod number;
#[doc(hidden)]
pub mod optimise;
mod realign;
mod scores;

pub use context::{ContextRateError, ContextRates, ContextTable, PairMatrix, opposite_pair};
pub use distance::{
    AllPairs, DistanceError, Distances, Estimate, MAX_COLUMNS, MAX_DISTANCE, MAX_PAIRS,
    MAX_VARIANCE, PairLikelihood,
};
pub use gamma::RateClass;
pub use gaps::{FittedLaw, GapCounts, GapFit, GapFitError, GapLaw};
pub use matrix::{MutationMatrix, RateError, RateMatrix, Spectrum};
pub use model::{Model, ModelError, ModelSpec, OpenModel, PamlError, Parameter};
/// The matrices of this crate are nalgebra's.
pub use nalgebra;
pub use number::Compact;
pub use realign::Realigned;
