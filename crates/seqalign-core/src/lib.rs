//! Exact pairwise alignment of biological sequences, on the widest vectors that the CPU has.
//!
//! A pair of lengths n and m takes O(nm) time at worst, far less if it is similar, and memory in
//! proportion to its length, with or without traceback.
//!
//! ```
//! use seqalign_core::{Aligner, Alphabet, GapCost, Mode, StandardMatrix};
//!
//! let a = Alphabet::protein().encode("HEAGAWGHEE")?;
//! let b = Alphabet::protein().encode("PAWHEAE")?;
//! let gaps = GapCost::linear(8)?; // k positions cost 8 * k
//! let aligner = Aligner::new(StandardMatrix::Blosum50.matrix(), gaps, Mode::Local);
//!
//! let hit = aligner.align(&a, &b)?;
//! assert_eq!(hit.score(), 28);
//! assert_eq!(hit.cigar().to_string(), "2=1I2=");
//! assert_eq!((hit.a_range(), hit.b_range()), (4..9, 1..5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`io`] reads FASTA and FASTQ into [`Record`]s, and reads and writes [`MultipleAlignment`]s.
//! - [`Aligner`] does one pair, one against many, or all [`Pairs`]. [`Search`] adds strands and
//!   best hits.
//! - [`ConcaveAligner`] takes logarithmic and other concave gap costs.
//! - [`PositionalAligner`] takes gap costs that vary by position, as those of profiles do.
//! - [`Scoring`] is what a [`Matrix`] implements, and what a profile of your own can.
//!
//! Features: `serde` for parameters and results; `json` to read sequences from a JSON object.

mod aligner;
mod alignment;
mod alphabet;
mod concave;
pub mod io;
mod kernel;
mod multiple;
mod name;
mod positional;
mod progress;
mod score;
mod scoring;
mod sequence;
mod shard;
pub mod triangle;
#[doc(hidden)]
pub mod watch;

pub use aligner::{
    AlignError, Aligner, Hit, Hits, MAX_CELLS, MAX_LENGTH, Mode, Paired, Pairs, Search, Strand,
};
pub use alignment::{AlignedRows, Alignment, Cigar, Op, Run};
pub use alphabet::{Alphabet, AlphabetError, Letter};
pub use concave::{ConcaveAligner, ConcaveCost, LogAffine, MAX_CONCAVE_CELLS};
pub use kernel::SimdLevel;
pub use multiple::{Cell, MultipleAlignment, Row, RowsError};
pub use name::Name;
pub use positional::{GapProfile, Junction, PositionalAligner, SiteGap};
pub use progress::{Cancelled, Progress, no_progress};
pub use score::{Decimal, DecimalError, Score};
pub use scoring::{GapCost, GapError, Matrix, MatrixError, Scoring, Site, Sites, StandardMatrix};
pub use sequence::{Record, Sequence, SequenceError};
pub use shard::{Shard, ShardError};

/// The seed of every random method, unless another is given.
pub const DEFAULT_SEED: u64 = 1;
