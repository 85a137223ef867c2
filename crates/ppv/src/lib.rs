//! Sums over all alignments of a pair, and pictures of them in which every repeat shows.
//!
//! ```
//! use ppv::{Parameters, Repeats, Resolution, Tkf91};
//! use seqalign_core::{Alphabet, no_progress};
//!
//! let protein = Alphabet::protein();
//! let a = protein.encode("YKCEECGKAFNQSSTLTKHKIIHTGEKPYKCEECGKAFKQSSNLTEHKKIHTGEKP")?;
//! let b = protein.encode("YECKECGKAFSQSSHLIRHQRIHTGEKPYKCNECGKAFNRSSNLTQHKRIHTGEKP")?;
//!
//! // One history must explain both sequences, so the posterior has one line.
//! let tkf = Tkf91::fit(&"LG".parse()?, Parameters::default(), &a, &b, no_progress)?.tkf;
//! assert_eq!(tkf.picture(&a, &b, Resolution::Cells, no_progress)?.bands.len(), 1);
//!
//! // The repeat array shows each finger against each other.
//! let picture = Repeats::for_alphabet(&protein)?.picture(&a, &b, Resolution::Cells, no_progress)?;
//! assert_eq!((picture.bands.len(), picture.period), (3, Some(28)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Tkf91`] has the likelihood of a pair, its fit, the exact posterior and the alignment that
//!   follows. [`Tkf91Tree`] has the same model for up to four sequences.
//! - [`Repeats`] makes the repeat array, on both strands and under a [`Mask`].
//! - A [`Picture`] is an [`Array`] with its [`Band`]s and their period.
//! - [`PairHmm`] gives [`SparsePosterior`]s under affine gaps, for many pairs at once.
//!
//! Results are the same for any number of threads and any instruction set. The feature `serde`
//! stores parameters and results.

mod error;
mod hmm;
mod mask;
mod odds;
mod picture;
mod posterior;
mod repeats;
mod sweep;
mod tkf;
mod wide;

pub use error::{MAX_CELLS, MAX_LENGTH, PpvError};
pub use hmm::{GapClass, PairHmm};
pub use mask::{Mask, WordLength};
pub use picture::{Array, Band, MAX_VALUES, Panel, Picture, Resolution};
pub use posterior::{Column, Entry, MAX_ENTRIES, PosteriorAlignment, SparsePosterior};
pub use repeats::{RepeatParameters, Repeats};
pub use tkf::{
    Fitted, Likelihood, MAX_TREE_CELLS, MAX_TREE_LENGTH, Parameters, Tkf91, Tkf91Tree, Tkf91TreeFit,
};
