//! Multiple alignment of proteins, DNA and RNA, in which gaps float.
//!
//! Sequences are merged up a guide tree. A gap that was placed on a tie does not stay frozen: later
//! merges float it to where the newcomers want it. That is [`Tar`].
//!
//! ```
//! use msa_tar::MsaAligner;
//! use seqalign_core::{Alphabet, io, no_progress};
//!
//! let fasta = ">X\nATCCGAGATCGCGATCGA\n>Y\nATCCGAGATCGA\n>Z\nATCCGTGATCGCTTCCGA\n";
//! let records = io::read_records(fasta.as_bytes(), &Alphabet::dna())?;
//! let msa = MsaAligner::default().align(&records, no_progress)?;
//!
//! let rows = msa.alignment.rows();
//! assert_eq!(rows[0].as_str(), "ATCCGAGATCGCGATCGA");
//! assert_eq!(rows[2].as_str(), "ATCCGTGATCGCTTCCGA");
//! assert!(rows[1].as_str().starts_with("ATCCGAGAT"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`MsaAligner`] aligns sequences, adds them to an alignment, merges two, or polishes one.
//! - [`Tar::float`] floats gaps under any [`MergeScore`].
//! - [`accuracy`] compares an alignment with a reference, and [`sum_of_pairs`] scores it.
//!
//! The feature `serde` makes settings and results serialisable.

mod aligner;
mod block;
mod consistency;
mod error;
mod family;
mod fitted;
mod guide;
mod job;
mod profile;
mod progressive;
mod quality;
mod register;
mod scoring;
mod strands;
mod tar;
mod words;

pub use aligner::{Msa, MsaAligner, MsaMode};
pub use error::{
    MAX_ACCURATE_CELLS, MAX_ACCURATE_LETTERS, MAX_ALIGNMENT_CELLS, MAX_MATRIX_SEQUENCES,
    MAX_MERGE_CELLS, MAX_SEQUENCE_LENGTH, MAX_SEQUENCES, MsaError,
};
pub use guide::GuideTree;
pub use quality::{Accuracy, accuracy, sum_of_pairs};
pub use register::are_in_register;
pub use scoring::MsaScoring;
pub use strands::OtherStrand;
pub use tar::{Floats, MergeScore, Residue, Tar};

#[cfg(test)]
fn seeded(cases: u32) -> proptest::prelude::ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::prelude::ProptestConfig { cases, rng_seed, ..Default::default() }
}
