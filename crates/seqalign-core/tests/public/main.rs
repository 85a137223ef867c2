//! The public API: scoring, aligning and files.

mod aligning;
mod alignment_files;
mod kernels;
mod reference_data;
mod scoring;
mod sequence_files;
mod triangle;
