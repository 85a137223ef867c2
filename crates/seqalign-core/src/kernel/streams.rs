//! Turning what lies along each lane into one vector for each column, and back.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::packing::Slot;
use super::shuffle::{TILE, transpose};

/// A value for each column of each lane, stored lane by lane.
pub(super) struct Streams<T> {
    values: Vec<T>,
    stride: usize,
}

impl<T: Copy> Streams<T> {
    pub(super) fn new(lanes: usize, columns: usize, filler: T) -> Self {
        let stride = columns.next_multiple_of(TILE);
        Self { values: vec![filler; lanes * stride], stride }
    }

    #[inline(always)]
    pub(super) fn of(&mut self, slot: &Slot) -> &mut [T] {
        &mut self.values[slot.lane * self.stride..][slot.columns.clone()]
    }

    /// Reads a tile of columns from `first`, one vector for each.
    #[simd]
    pub(super) fn read<S: Simd, V: SimdBase<S, Element = T>>(
        &self,
        simd: S,
        first: usize,
        scratch: &mut [V; TILE],
        tile: &mut [V; TILE],
    ) {
        for (square, tile) in tile.chunks_exact_mut(V::LEN).enumerate() {
            let values = &self.values[first + square * V::LEN..];
            transpose(
                scratch,
                #[inline(always)]
                |lane| V::from_slice(simd, &values[lane * self.stride..][..V::LEN]),
                #[inline(always)]
                |column, vector| tile[column] = vector,
            );
        }
    }

    #[simd]
    pub(super) fn write<S: Simd, V: SimdBase<S, Element = T>>(
        &mut self,
        _simd: S,
        first: usize,
        scratch: &mut [V; TILE],
        tile: &[V; TILE],
    ) {
        let stride = self.stride;
        for (square, tile) in tile.chunks_exact(V::LEN).enumerate() {
            let values = &mut self.values[first + square * V::LEN..];
            transpose(
                scratch,
                #[inline(always)]
                |column| tile[column],
                #[inline(always)]
                |lane, vector| vector.store_slice(&mut values[lane * stride..][..V::LEN]),
            );
        }
    }
}
