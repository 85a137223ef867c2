//! Progress through stages that count in different units.

use seqalign_core::Progress;

/// The total that a callback is told of.
pub(crate) const MILLIONTHS: u64 = 1_000_000;

/// Splits off the next of so many equal stages that are left.
pub(crate) fn next_of<'a>(progress: &'a mut Progress, stages_left: usize) -> Progress<'a> {
    progress.part(1.0 / stages_left as f64)
}
