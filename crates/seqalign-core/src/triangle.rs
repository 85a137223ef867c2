//! The numbering of unordered pairs that every crate uses: (0, 1), (0, 2), …, (1, 2), (1, 3), ….
//!
//! ```
//! use seqalign_core::triangle::{pair_at, pair_count, pair_index};
//!
//! assert_eq!(pair_count(4), 6);
//! assert_eq!(pair_index(4, 1, 3), 4);
//! assert_eq!(pair_at(4, 4), Some((1, 3)));
//! ```

use std::ops::Range;

/// The number of pairs.
#[inline]
pub fn pair_count(items: usize) -> u64 {
    items as u64 * items.saturating_sub(1) as u64 / 2
}

/// The numbers of the pairs of one of the items with all later ones.
#[inline]
pub fn row_range(items: usize, item: usize) -> Range<usize> {
    let start = item * (2 * items - item - 1) / 2;
    start..start + (items - item - 1)
}

/// The number of a pair, where `a < b < items`.
#[inline]
pub fn pair_index(items: usize, a: usize, b: usize) -> usize {
    row_range(items, a).start + (b - a - 1)
}

/// The pair with this number, if there is one.
pub fn pair_at(items: usize, number: u64) -> Option<(usize, usize)> {
    let later_pairs = pair_count(items).checked_sub(number)?.checked_sub(1)?;
    let later_items = (8 * later_pairs + 1).isqrt().div_ceil(2) as usize;
    let later_in_row = (later_pairs - pair_count(later_items)) as usize;
    Some((items - 1 - later_items, items - 1 - later_in_row))
}

/// The pairs in order, from the one with this number.
pub fn pairs_from(items: usize, number: u64) -> impl Iterator<Item = (usize, usize)> {
    std::iter::successors(pair_at(items, number), move |&(a, b)| {
        if b + 1 < items { Some((a, b + 1)) } else { (a + 2 < items).then_some((a + 1, a + 2)) }
    })
}
