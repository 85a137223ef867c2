//! Between a slice for each lane and a vector for each column.
//!
//! Each lane works at its own place in its own row. Loading a stretch for every lane and transposing
//! the square serves any alphabet, and is several times faster than gathering.

use fearless_simd::prelude::*;

pub(crate) const MAX_LANES: usize = 16;

#[inline(always)]
fn transpose<S: Simd, V: SimdBase<S>>(mut square: [V; MAX_LANES]) -> [V; MAX_LANES] {
    let half = V::LEN / 2;
    for _ in 0..V::LEN.ilog2() {
        let old = square;
        for index in 0..half {
            (square[2 * index], square[2 * index + 1]) = old[index].interleave(old[index + half]);
        }
    }
    square
}

/// Fills `V::LEN` columns from the stretches at `start(lane)`.
#[inline(always)]
pub(crate) fn load_columns<S: Simd, V: SimdBase<S>>(
    simd: S,
    values: &[V::Element],
    start: impl Fn(usize) -> usize,
    columns: &mut [V; MAX_LANES],
) {
    let mut square = [V::from_slice(simd, &values[..V::LEN]); MAX_LANES];
    for (lane, row) in square[..V::LEN].iter_mut().enumerate() {
        *row = V::from_slice(simd, &values[start(lane)..][..V::LEN]);
    }
    columns[..V::LEN].copy_from_slice(&transpose(square)[..V::LEN]);
}

/// The reverse of [`load_columns`].
#[inline(always)]
pub(crate) fn store_columns<S: Simd, V: SimdBase<S>>(
    values: &mut [V::Element],
    start: impl Fn(usize) -> usize,
    columns: &[V; MAX_LANES],
) {
    for (lane, row) in transpose(*columns)[..V::LEN].iter().enumerate() {
        row.store_slice(&mut values[start(lane)..][..V::LEN]);
    }
}
