//! The accuracy of one pair over a line or a plane.

use std::ops::ControlFlow;

use seqalign_core::watch::{Watch, map_watched};

use crate::ReferencePair;
use crate::envelope::{Piece, pieces};
use crate::error::Result;
use crate::geometry::{Polytope, Slice, Vector, dot};

/// An accuracy of 1. Accuracies are added as integers, so that the order does not matter.
pub(super) const WHOLE: u64 = 1 << 40;

pub(super) fn share(accuracy: f64) -> u64 {
    (accuracy * WHOLE as f64) as u64
}

/// A point or wall of the plane.
type Flat = [i64; 3];

pub(super) fn widen(&[a, b, c]: &Flat) -> Vector {
    [a, b, c, 0, 0]
}

/// A region, with no more than training needs.
pub(super) struct Patch {
    pub(super) share: u64,
    corners: Box<[Flat]>,
    pub(super) walls: Box<[Flat]>,
}

impl Patch {
    pub(super) fn corners(&self) -> impl Iterator<Item = Vector> {
        self.corners.iter().map(widen)
    }

    /// Whether it still overlaps a shape that it overlapped before some walls cut the shape.
    pub(super) fn still_overlaps(&self, shape: &Polytope, cuts: &[Vector]) -> bool {
        let mut is_cut = false;
        for wall in cuts {
            let sides = self.corners.iter().map(|corner| dot(corner, wall));
            let (within, beyond) =
                sides.fold((false, false), |(a, b), side| (a | (side > 0), b | (side < 0)));
            if !within {
                return false;
            }
            is_cut |= beyond;
        }
        // Two convex polygons that do not overlap are kept apart by a wall of one of them.
        !is_cut || self.walls.iter().all(|wall| shape.reaches(wall))
    }
}

/// The patches that cover a domain.
pub(super) struct Map(pub(super) Vec<Patch>);

impl Map {
    /// `progress` counts pairs.
    pub(super) fn of_each(
        slice: &Slice,
        domain: &Polytope,
        pairs: &[&ReferencePair],
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Self>> {
        let flatten =
            |vectors: Vec<Vector>| vectors.iter().map(|&[a, b, c, ..]| [a, b, c]).collect();
        let map = |pair: &&ReferencePair, watch: Watch| {
            let patch = |Piece { alignment, corners, walls }| Patch {
                share: share(pair.accuracy(&alignment)),
                corners: flatten(corners),
                walls: flatten(walls),
            };
            Ok(Self(
                pieces(slice, domain, pair, &mut |_, _| watch())?.into_iter().map(patch).collect(),
            ))
        };
        map_watched(pairs, map, progress)
    }

    /// Forgets the patches outside a smaller domain.
    pub(super) fn trim_to(&mut self, domain: &Polytope) {
        self.0.retain(|patch| patch.still_overlaps(domain, domain.walls()));
    }

    /// The patch around a point of the domain, or `None` on a border.
    pub(super) fn around(&self, point: &Vector) -> Option<&Patch> {
        self.0.iter().find(|patch| patch.walls.iter().all(|wall| dot(wall, point) > 0))
    }
}
