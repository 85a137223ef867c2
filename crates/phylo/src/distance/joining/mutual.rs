//! Pairs of clusters that are each other's nearest, with no tie.
//!
//! Average and complete linkage never bring a third cluster closer than the nearer side of a join.
//! So such a pair is joined sooner or later, and all of them can be joined now, in one pass.

use super::TIE;
use super::triangle::Triangle;
use crate::distance::scan;

/// No slot may be empty.
pub(super) fn mutual_pairs(triangle: &Triangle) -> Vec<(usize, usize)> {
    let slots = triangle.slots();
    let (mut least, mut second) = (vec![f64::MAX; slots], vec![f64::MAX; slots]);
    let (zeros, mut pairs) = (vec![0.0; slots], Vec::new());
    // For each slot, its distance to the nearest other, if no third is as near.
    let mut unrivalled = Vec::with_capacity(slots);
    for a in 0..slots {
        let row = triangle.row(a);
        let in_row =
            scan::two_least(triangle.level, row, &mut least[a + 1..], &mut second[a + 1..]);
        let [nearest, rival] = in_row.into_iter().fold([least[a], second[a]], scan::keep_two_least);
        let is_unrivalled = nearest * (1.0 + 2.0 * TIE) < rival;
        unrivalled.push(is_unrivalled.then_some(nearest));
        if is_unrivalled && nearest < least[a] {
            let place = scan::first_difference_within(triangle.level, row, &zeros, nearest);
            pairs.extend(place.map(|place| (a, a + 1 + place)));
        }
    }
    pairs.retain(|&(a, b)| unrivalled[a] == unrivalled[b]);
    pairs
}
