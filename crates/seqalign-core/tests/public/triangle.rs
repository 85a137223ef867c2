//! The numbering of pairs.

use seqalign_core::triangle::*;

#[test]
fn numbers_follow_two_nested_loops() {
    for items in 0..20 {
        let pairs: Vec<_> = (0..items).flat_map(|a| (a + 1..items).map(move |b| (a, b))).collect();
        assert_eq!(pair_count(items), pairs.len() as u64);
        for number in 0..=pairs.len() {
            assert_eq!(pairs_from(items, number as u64).collect::<Vec<_>>(), pairs[number..]);
        }
        for (number, &(a, b)) in pairs.iter().enumerate() {
            assert_eq!(pair_index(items, a, b), number);
            assert!(row_range(items, a).contains(&number));
        }
    }
}

#[test]
fn the_ends_of_rows_are_found_among_many_items() {
    let items = 100_000_000;
    for (a, b) in [(0, 1), (0, items - 1), (1, 2), (items / 2, items - 1), (items - 2, items - 1)] {
        assert_eq!(pair_at(items, pair_index(items, a, b) as u64), Some((a, b)));
    }
}
