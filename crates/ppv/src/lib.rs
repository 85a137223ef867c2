//! Sums over all alignments.

mod error;
mod hmm;
mod mask;
mod odds;
mod posterior;
mod progress;
mod sweep;
mod wide;

pub use error::{MAX_CELLS, MAX_LENGTH, PpvError};
pub use hmm::{GapClass, PairHmm};
pub use mask::{Mask, WordLength};
pub use posterior::{Column, Entry, MAX_ENTRIES, PosteriorAlignment, SparsePosterior};
