//! The best score of a pair over a polytope of parameters: the upper envelope of a plane for each
//! alignment.
//!
//! The envelope of the alignments known so far is never above the true one, which is convex. So if
//! the two agree at every corner, they are the same. Each corner is tried once, and either stands
//! or yields an alignment whose plane cuts it off.

use std::ops::ControlFlow;

use seqalign_core::{Aligner, Alignment, Cancelled};

use crate::ReferencePair;
use crate::error::Result;
use crate::geometry::{HEIGHT, Polytope, Slice, Vector, narrow};
use crate::objective::Weights;

/// A part of full dimension in which one alignment is the aligner's choice.
pub(crate) struct Piece {
    pub(crate) alignment: Alignment<i64>,
    pub(crate) corners: Vec<Vector>,
    /// Its borders with other pieces.
    pub(crate) walls: Vec<Vector>,
}

/// An alignment that was optimal somewhere.
struct Found {
    alignment: Alignment<i64>,
    /// Linear gap costs break ties in an order of their own, as a gap may then follow its like.
    had_linear_gaps: bool,
}

impl Found {
    fn by(aligner: &Aligner<Weights>, pair: &ReferencePair) -> Result<Self> {
        let ([a, b], gaps) = (pair.sequences(), aligner.gaps());
        Ok(Self { alignment: aligner.align(a, b)?, had_linear_gaps: gaps.first() == gaps.each() })
    }
}

pub(crate) fn pieces(
    slice: &Slice,
    domain: &Polytope,
    pair: &ReferencePair,
    progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Piece>> {
    let first = align(slice, pair, &domain.corners()[0].at)?;
    let floor = |found: &Found| slice.floor(&pair.tally(found.alignment.cigar()));
    let mut envelope = domain.above(floor(&first)?)?;
    let mut found = vec![first];
    // The corners that stood are never cut off, and so stay at the front: the ray, then the first.
    let mut standing = 2;
    // How often corners have stood of late. One that stands needs no traceback.
    let mut standing_rate = 0.0;
    while let Some(corner) = envelope.corners().get(standing) {
        let better = beat(slice, pair, &corner.at, standing_rate > 0.5)?;
        standing_rate += (f64::from(better.is_none()) - standing_rate) / 8.0;
        if let Some(better) = better {
            envelope.cut(floor(&better)?)?;
            found.push(better);
        } else {
            standing += 1;
        }
        progress(standing as u64, envelope.corners().len() as u64)
            .continue_value()
            .ok_or(Cancelled)?;
    }

    let faces = Faces::of(&envelope, domain.walls().len());
    let mut pieces = Vec::new();
    for (index, found) in found.into_iter().enumerate().filter(|(index, _)| faces.is_full[*index]) {
        let corners = faces.corners(index);
        // Ties go by one order of all alignments, so the first of those that were optimal at a
        // corner is also the first of those that are optimal inside.
        let found =
            if found.had_linear_gaps { align(slice, pair, &inside(&corners)?)? } else { found };
        pieces.push(Piece { alignment: found.alignment, corners, walls: faces.walls(index) });
    }
    Ok(pieces)
}

fn align(slice: &Slice, pair: &ReferencePair, point: &Vector) -> Result<Found> {
    Found::by(&slice.aligner(point)?, pair)
}

/// The best alignment at a corner, if its score is above the corner.
fn beat(
    slice: &Slice,
    pair: &ReferencePair,
    corner: &Vector,
    score_first: bool,
) -> Result<Option<Found>> {
    let (aligner, [a, b]) = (slice.aligner(corner)?, pair.sequences());
    if score_first && aligner.score(a, b)? == corner[HEIGHT] {
        return Ok(None);
    }
    Ok(Some(Found::by(&aligner, pair)?).filter(|found| found.alignment.score() > corner[HEIGHT]))
}

/// A point strictly inside, with small numbers: the mediant of the corners.
fn inside(corners: &[Vector]) -> Result<Vector> {
    let mut sum = [0; 5];
    for (axis, sum) in sum.iter_mut().enumerate().take(HEIGHT) {
        *sum = narrow(corners.iter().map(|corner| i128::from(corner[axis])).sum())?;
    }
    Ok(sum)
}

/// Which corners of an envelope lie on each alignment's plane.
struct Faces<'a> {
    envelope: &'a Polytope,
    /// The domain's walls come before the planes.
    sides: usize,
    corners: Vec<Vec<usize>>,
    /// A plane that only touches the envelope has all its corners on some other wall.
    is_full: Vec<bool>,
}

impl<'a> Faces<'a> {
    fn of(envelope: &'a Polytope, sides: usize) -> Self {
        let mut corners = vec![Vec::new(); envelope.walls().len() - sides];
        for (index, corner) in envelope.corners().iter().enumerate() {
            for plane in corner.walls.iter().filter_map(|&wall| (wall as usize).checked_sub(sides))
            {
                corners[plane].push(index);
            }
        }
        let mut faces = Self { envelope, sides, corners, is_full: Vec::new() };
        let is_full = |plane: usize| {
            let count = faces.corners[plane].len();
            count > 0 && faces.sharing(plane, count).is_empty()
        };
        faces.is_full = (0..faces.corners.len()).map(is_full).collect();
        faces
    }

    /// The other walls that have at least so many of a plane's corners.
    fn sharing(&self, plane: usize, least: usize) -> Vec<usize> {
        let walls = self.corners[plane].iter().flat_map(|&c| &self.envelope.corners()[c].walls);
        let mut walls: Vec<_> =
            walls.map(|&wall| wall as usize).filter(|&wall| wall != self.sides + plane).collect();
        walls.sort_unstable();
        walls.chunk_by(usize::eq).filter(|same| same.len() >= least).map(|same| same[0]).collect()
    }

    fn corners(&self, plane: usize) -> Vec<Vector> {
        self.corners[plane].iter().map(|&corner| self.envelope.corners()[corner].at).collect()
    }

    fn walls(&self, plane: usize) -> Vec<Vector> {
        let (floors, dimension) = (self.envelope.walls(), self.envelope.dimension() - 1);
        let neighbours = self.sharing(plane, dimension).into_iter();
        let neighbours =
            neighbours.filter(|&wall| wall >= self.sides && self.is_full[wall - self.sides]);
        let own = floors[self.sides + plane];
        neighbours
            .map(|wall| std::array::from_fn(|entry| floors[wall][entry] - own[entry]))
            .collect()
    }
}
