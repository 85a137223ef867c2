//! Matrices with a row and a column for each state.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, f64x8};
use mutation_models::nalgebra::DMatrix;

use super::lanes::LANES;

/// Rows are "from".
pub(crate) type Square<const N: usize> = [[f64; N]; N];

pub(crate) fn square<const N: usize>(matrix: &DMatrix<f64>) -> Square<N> {
    std::array::from_fn(|row| std::array::from_fn(|column| matrix[(row, column)]))
}

pub(crate) fn transposed<const N: usize>(matrix: &Square<N>) -> Square<N> {
    std::array::from_fn(|row| std::array::from_fn(|column| matrix[column][row]))
}

#[inline(always)]
pub(crate) fn multiply<S: Simd, const N: usize>(
    simd: S,
    left: &Square<N>,
    right: &Square<N>,
) -> Square<N> {
    let mut result = [[0.0; N]; N];
    write_product(simd, left, right, &mut result);
    result
}

#[inline(always)]
pub(crate) fn write_product<S: Simd, const N: usize>(
    simd: S,
    left: &Square<N>,
    right: &Square<N>,
    result: &mut Square<N>,
) {
    // As many rows at a time as the registers hold. There are 4 or 20 states.
    match (N, S::f64s::LEN) {
        (4, _) => multiply_tiles::<S, f64x4<S>, N, 4>(simd, left, right, result),
        (_, LANES) => multiply_tiles::<S, f64x8<S>, N, 10>(simd, left, right, result),
        _ => multiply_tiles::<S, f64x4<S>, N, 10>(simd, left, right, result),
    }
}

#[inline(always)]
fn multiply_tiles<S: Simd, V: SimdFloat<S, Element = f64>, const N: usize, const ROWS: usize>(
    simd: S,
    left: &Square<N>,
    right: &Square<N>,
    result: &mut Square<N>,
) {
    for (results, rows) in
        result.as_chunks_mut::<ROWS>().0.iter_mut().zip(left.as_chunks::<ROWS>().0)
    {
        // The last tile may overlap the one before.
        for column in (0..N).step_by(V::LEN).map(|column| column.min(N - V::LEN)) {
            let mut sums = [V::splat(simd, 0.0); ROWS];
            for (inner, entries) in right.iter().enumerate() {
                let entries = V::from_slice(simd, &entries[column..][..V::LEN]);
                for (sum, row) in sums.iter_mut().zip(rows) {
                    *sum = entries.mul_add(row[inner], *sum);
                }
            }
            for (result, sum) in results.iter_mut().zip(&sums) {
                sum.store_slice(&mut result[column..][..V::LEN]);
            }
        }
    }
}
