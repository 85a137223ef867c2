//! Pictures of multiple alignments.
