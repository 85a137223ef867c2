//! A lower bound for each row, kept true as the triangle and the offsets change.

use fearless_simd::{Level, dispatch};

use crate::distance::scan::least_difference;

/// The offset of an empty slot, which makes its criteria infinite.
pub(super) const EMPTY: f64 = f64::NEG_INFINITY;

#[derive(Clone)]
pub(super) struct Bounds {
    pub(super) level: Level,
    pub(super) offsets: Vec<f64>,
    /// For each row, at most the least `distance - offsets[b]`.
    pub(super) floors: Vec<f64>,
}

impl Bounds {
    /// Takes note that `b` was joined into `a`, which has a new offset and is now at `joined[k]`
    /// from each earlier slot. Nothing is known of its own row.
    pub(super) fn note_join(&mut self, (a, b): (usize, usize), offset: f64, joined: &[f64]) {
        (self.offsets[a], self.offsets[b], self.floors[a]) = (offset, EMPTY, f64::MIN);
        dispatch!(self.level, _simd => {
            for (floor, distance) in self.floors[..a].iter_mut().zip(joined) {
                *floor = floor.min(distance - offset);
            }
        });
    }

    /// Changes all offsets. The floors sink by the most that any rose, and by `rounding`.
    pub(super) fn move_to(&mut self, offsets: &[f64], rounding: f64) {
        let fall = rounding - least_difference(self.level, &self.offsets, offsets);
        self.offsets.copy_from_slice(offsets);
        dispatch!(self.level, _simd => self.floors.iter_mut().for_each(|floor| *floor -= fall));
    }

    /// Gives both the better of their floors. They must have the same offsets.
    pub(super) fn pool_with(&mut self, other: &mut Self) {
        for (ours, theirs) in self.floors.iter_mut().zip(&mut other.floors) {
            *ours = ours.max(*theirs);
            *theirs = *ours;
        }
    }
}
