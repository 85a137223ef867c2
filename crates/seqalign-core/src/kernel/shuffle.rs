//! Moving values between lanes: table lookup and transposition.

use std::marker::PhantomData;

use fearless_simd::prelude::*;

use super::number::{Lane, Vector};

/// The most lanes that a vector has. Sweeps work in tiles of this many steps.
pub(super) const TILE: usize = 64;

/// Equally long tables of at most 256 bytes each, read a whole vector at a time.
pub(super) struct Lookup<S: Simd, T> {
    /// Each table, cut into what one shuffle instruction can reach.
    pieces: Vec<S::u8s>,
    pieces_per_table: usize,
    lane: PhantomData<T>,
}

impl<S: Simd, T: Lane> Lookup<S, T> {
    pub(super) const MAX_ENTRIES: usize = 256 / size_of::<T>();
    /// Only AVX-512 shuffles bytes across a whole vector at no extra cost.
    const PIECE_BYTES: usize = if S::u8s::LEN == 64 { 64 } else { 16 };
    pub(super) const PIECE_ENTRIES: usize = Self::PIECE_BYTES / size_of::<T>();

    #[inline(always)]
    pub(super) fn new(
        simd: S,
        tables: usize,
        entries: usize,
        entry: impl Fn(usize, usize) -> T,
    ) -> Self {
        let pieces_per_table = entries.div_ceil(Self::PIECE_ENTRIES);
        let mut pieces = Vec::with_capacity(tables * pieces_per_table);
        for table in 0..tables {
            for first in (0..entries).step_by(Self::PIECE_ENTRIES) {
                let mut piece = Vector::<S, T>::splat(simd, T::default());
                for block in piece.as_mut_slice().chunks_exact_mut(Self::PIECE_ENTRIES) {
                    for (slot, index) in block.iter_mut().zip(first..entries) {
                        *slot = entry(table, index);
                    }
                }
                pieces.push(piece.to_bytes());
            }
        }
        Self { pieces, pieces_per_table, lane: PhantomData }
    }

    /// The lane that selects an entry: the offsets of the entry's bytes.
    #[inline(always)]
    pub(super) fn key(entry: usize) -> T {
        let first = (entry * size_of::<T>()) as u8;
        T::from_leading_bytes([0, 1, 2, 3, 4, 5, 6, 7].map(|byte| first.wrapping_add(byte)))
    }

    /// The keys of the sums of two vectors of entries.
    #[inline(always)]
    pub(super) fn add_keys(x: Vector<S, T>, y: Vector<S, T>) -> Vector<S, T> {
        let origin = Vector::<S, T>::splat(x.token(), Self::key(0));
        Bytes::from_bytes(x.to_bytes() + (y.to_bytes() - origin.to_bytes()))
    }

    #[inline(always)]
    pub(super) fn table(&self, index: usize) -> Shuffler<'_, S, T> {
        let pieces = &self.pieces[index * self.pieces_per_table..][..self.pieces_per_table];
        Shuffler { first: pieces[0], rest: &pieces[1..], lane: PhantomData }
    }
}

/// One table of a `Lookup`. Its first piece, often the only one, can stay in a register.
pub(super) struct Shuffler<'a, S: Simd, T> {
    first: S::u8s,
    rest: &'a [S::u8s],
    lane: PhantomData<T>,
}

impl<S: Simd, T: Lane> Shuffler<'_, S, T> {
    const PIECE_BYTES: usize = Lookup::<S, T>::PIECE_BYTES;

    /// The entries at several vectors of keys.
    #[inline(always)]
    pub(super) fn get<const N: usize>(&self, keys: [Vector<S, T>; N]) -> [Vector<S, T>; N] {
        let mut found = keys;
        for (found, keys) in found.iter_mut().zip(keys) {
            *found = Self::shuffle(self.first, keys.to_bytes());
        }
        for (index, &piece) in self.rest.iter().enumerate() {
            let first = ((index + 1) * Self::PIECE_BYTES) as u8;
            for (found, keys) in found.iter_mut().zip(keys) {
                let keys = keys.to_bytes();
                let here = Self::shuffle(piece, keys - first).to_bytes();
                *found = Bytes::from_bytes(keys.simd_ge(first).select(here, found.to_bytes()));
            }
        }
        found
    }

    #[inline(always)]
    fn shuffle(piece: S::u8s, keys: S::u8s) -> Vector<S, T> {
        Bytes::from_bytes(if Self::PIECE_BYTES == S::u8s::LEN {
            piece.swizzle_dyn(keys)
        } else {
            piece.swizzle_dyn_within_blocks(keys)
        })
    }
}

/// Transposes the square of `V::LEN` vectors that `get` yields, and hands the result to `put`.
#[inline(always)]
pub(super) fn transpose<S: Simd, V: SimdBase<S>>(
    scratch: &mut [V; TILE],
    get: impl Fn(usize) -> V,
    put: impl FnMut(usize, V),
) {
    // Wide squares take two passes, so that each works within the registers.
    if const { V::LEN <= 8 } {
        riffle(V::LEN, get, put);
    } else {
        let group = if V::LEN == 16 { 4 } else { 8 };
        riffle(
            group,
            get,
            #[inline(always)]
            |index, vector| scratch[index] = vector,
        );
        riffle(
            V::LEN / group,
            #[inline(always)]
            |index| scratch[index],
            put,
        );
    }
}

/// Does log2(`group`) of the log2(`V::LEN`) perfect shuffles that make up a transposition.
#[inline(always)]
fn riffle<S: Simd, V: SimdBase<S>>(
    group: usize,
    get: impl Fn(usize) -> V,
    mut put: impl FnMut(usize, V),
) {
    let stride = V::LEN / group;
    for first in 0..stride {
        let mut vectors = [get(first); 8];
        for member in 1..group {
            vectors[member] = get(first + member * stride);
        }
        for _ in 0..group.ilog2() {
            let before = vectors;
            for index in 0..group / 2 {
                (vectors[2 * index], vectors[2 * index + 1]) =
                    before[index].interleave(before[index + group / 2]);
            }
        }
        for member in 0..group {
            put(first * group + member, vectors[member]);
        }
    }
}
