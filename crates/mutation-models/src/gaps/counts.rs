//! The gaps of aligned pairs.

use seqalign_core::{Cell, MultipleAlignment};

use crate::{DistanceError, Model};

/// The gaps seen at one distance.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GapCounts {
    /// Substitutions per site.
    pub distance: f64,
    /// The number of columns without a gap.
    pub paired: u64,
    /// The length of each gap.
    pub lengths: Vec<usize>,
}

impl GapCounts {
    /// The gaps between two rows, at their distance under `model`.
    ///
    /// End gaps are left out, since they mostly show where sequencing stopped.
    pub fn of_pair(
        model: &Model,
        alignment: &MultipleAlignment,
        a: usize,
        b: usize,
    ) -> Result<Self, DistanceError> {
        const PAIRED: (bool, bool) = (false, false);
        let distance = model.pair(alignment, a, b)?.estimate().distance;
        let gaps = |row: usize| alignment.rows()[row].cells().iter().map(|&cell| cell == Cell::GAP);
        let columns: Vec<_> = gaps(a).zip(gaps(b)).filter(|&gaps| gaps != (true, true)).collect();
        let start = columns.iter().position(|&gaps| gaps == PAIRED).unwrap_or(0);
        let end = columns.iter().rposition(|&gaps| gaps == PAIRED).unwrap_or(0);
        let runs = columns[start..end].chunk_by(PartialEq::eq);
        Ok(Self {
            distance,
            paired: columns.iter().filter(|&&gaps| gaps == PAIRED).count() as u64,
            lengths: runs.filter(|run| run[0] != PAIRED).map(<[_]>::len).collect(),
        })
    }
}
