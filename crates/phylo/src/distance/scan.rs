//! Vector scans. Their width is fixed, so that sums are the same at every SIMD level.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

const LANES: usize = 8;

/// The least `a[k] - b[k]`, and at most `f64::MAX`. A NaN is passed over.
pub(super) fn least_difference(level: Level, a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let least = dispatch!(level, simd => {
        let mut least = f64x8::splat(simd, f64::MAX);
        for (a, b) in a.iter().zip(b) {
            let difference = f64x8::load_array_ref(simd, a) - f64x8::load_array_ref(simd, b);
            least = difference.simd_lt(least).select(difference, least);
        }
        least.reduce_min()
    });
    a_rest.iter().zip(b_rest).map(|(a, b)| a - b).fold(least, f64::min)
}

/// The first `k` with `a[k] - b[k] <= limit`.
pub(super) fn first_difference_within(
    level: Level,
    a: &[f64],
    b: &[f64],
    limit: f64,
) -> Option<usize> {
    let passed = dispatch!(level, simd => {
        let mut passed = 0;
        for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
            let difference = f64x8::load_array_ref(simd, a) - f64x8::load_array_ref(simd, b);
            if difference.simd_le(limit).any_true() {
                break;
            }
            passed += LANES;
        }
        passed
    });
    (passed..a.len()).find(|&k| a[k] - b[k] <= limit)
}

/// Adds `row` to `totals`, place by place. Returns the sum of the row and its largest value.
pub(super) fn accumulate(level: Level, row: &[f64], totals: &mut [f64]) -> (f64, f64) {
    let ((row, row_rest), (totals, totals_rest)) =
        (row.as_chunks::<LANES>(), totals.as_chunks_mut::<LANES>());
    let (sums, mut largest) = dispatch!(level, simd => {
        let [mut sums, mut largest] = [f64x8::splat(simd, 0.0); 2];
        for (values, totals) in row.iter().zip(totals) {
            let values = f64x8::load_array_ref(simd, values);
            (f64x8::load_array_ref(simd, totals) + values).store_array(totals);
            (sums, largest) = (sums + values, largest.max(values));
        }
        (sums.to_array(), largest.reduce_max())
    });
    for (value, total) in row_rest.iter().zip(totals_rest) {
        *total += value;
        largest = largest.max(*value);
    }
    (sums.iter().chain(row_rest).sum(), largest)
}

/// Lets `row` lower the `least` and `second` least value of each place. Returns its own two least.
pub(super) fn two_least(
    level: Level,
    row: &[f64],
    least: &mut [f64],
    second: &mut [f64],
) -> [f64; 2] {
    let (vectors, rest) = row.as_chunks::<LANES>();
    let lanes = dispatch!(level, simd => {
        let [mut low, mut next] = [f64x8::splat(simd, f64::MAX); 2];
        for values in vectors {
            let values = f64x8::load_array_ref(simd, values);
            (low, next) = (low.min(values), next.min(low.max(values)));
        }
        for ((least, second), &value) in least.iter_mut().zip(second).zip(row) {
            [*least, *second] = keep_two_least([*least, *second], value);
        }
        [low.to_array(), next.to_array()]
    });
    lanes.as_flattened().iter().chain(rest).copied().fold([f64::MAX; 2], keep_two_least)
}

#[inline(always)]
pub(super) fn keep_two_least([least, second]: [f64; 2], value: f64) -> [f64; 2] {
    [least.min(value), second.min(least.max(value))]
}
