//! The regions of parameter space in which a pair has one optimal alignment.

use std::ops::ControlFlow;

use num_rational::BigRational;
use seqalign_core::{Cigar, Decimal};

use crate::envelope::{Piece, pieces};
use crate::error::{Result, TuneError, check_alphabet};
use crate::geometry::{Slice, Vector, sort_around};
use crate::{Objective, ReferencePair};

/// A convex part of parameter space, inside which the aligner returns one alignment.
///
/// On a border, the alignments of all regions that meet there are optimal, and perhaps others.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Region {
    /// The values of all parameters at each corner: in order along a line, and anticlockwise in a
    /// plane.
    pub corners: Vec<Vec<BigRational>>,
    /// The alignment's total of the fixed matrix, and then of each parameter's feature.
    pub features: Vec<Decimal>,
    /// The alignment. Others may have the same features; this is the one that the tie rule picks.
    pub cigar: Cigar,
    /// The share of the reference's core pairs that it has.
    pub accuracy: f64,
}

impl Objective {
    /// Divides the ranges of the one, two or three free parameters into regions, exactly.
    ///
    /// It takes an alignment for each region and each corner. `progress` hears how many corners
    /// are settled, of those known so far. Regions come in the order in which they start
    /// along the first free parameter.
    pub fn decompose(
        &self,
        pair: &ReferencePair,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Region>> {
        let found = self.free().len();
        if !(1..=3).contains(&found) {
            return Err(TuneError::FreeCount { expected: "1, 2 or 3", found });
        }
        self.regions(&Slice::of_free(self)?, pair, &mut progress)
    }

    /// The same along the line between two sets of values, in order, for any number of parameters.
    ///
    /// The parts of the line that are out of range are left out. The borders of a line whose ends
    /// have more than three decimal places may be too long to compute with.
    pub fn decompose_line(
        &self,
        pair: &ReferencePair,
        [from, to]: [&[Decimal]; 2],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Region>> {
        for end in [from, to] {
            self.weights(0, end)?;
        }
        let direction = to.iter().zip(from).map(|(&to, &from)| to - from).collect();
        let slice = Slice::new(self, from.to_vec(), vec![(direction, [0.into(), 1.into()])])?;
        self.regions(&slice, pair, &mut progress)
    }

    fn regions(
        &self,
        slice: &Slice,
        pair: &ReferencePair,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Region>> {
        check_alphabet(self.alphabet(), pair.sequences()[0].alphabet())?;
        pair.check_divisible()?;
        let mut pieces = pieces(slice, &slice.domain, pair, progress)?;
        let first_coordinate = |point: &Vector| BigRational::new(point[1].into(), point[0].into());
        for piece in &mut pieces {
            piece.corners.sort_by_cached_key(first_coordinate);
        }
        pieces.sort_by_cached_key(|piece| first_coordinate(&piece.corners[0]));
        let region = |Piece { alignment, mut corners, .. }| {
            if slice.domain.dimension() == 2 {
                sort_around(&mut corners);
            }
            Region {
                corners: corners.iter().map(|corner| slice.values_at(corner)).collect(),
                features: self.features(&pair.tally(alignment.cigar())),
                cigar: alignment.cigar().clone(),
                accuracy: pair.accuracy(&alignment),
            }
        };
        Ok(pieces.into_iter().map(region).collect())
    }
}
