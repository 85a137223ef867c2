//! Sibson's SLINK.

use seqalign_core::Score;

use super::links::Link;
use super::{FillRow, higher, lower};

/// Adds the items from last to first, so that each brings one whole row of a condensed matrix.
pub(super) fn links<T: Score, E>(
    items: usize,
    mut fill_row: impl FillRow<T, E>,
) -> Result<Vec<Link<T>>, E> {
    let everyone: Vec<_> = (0..items).collect();
    // An item leads its cluster down to the score `levels[item]`, where `leaders[item]` takes over.
    let mut levels = vec![T::default(); items];
    let mut leaders = vec![0; items];
    let mut row = Vec::new();
    for new in (0..items - 1).rev() {
        let first = new + 1;
        fill_row(new, &everyone[first..], &mut row)?;
        // Each cluster passes on to its leader the best score at which `new` can reach it.
        for item in (first + 1..items).rev() {
            let (reach, level, leader) = (row[item - first], levels[item], leaders[item]);
            row[leader - first] = higher(row[leader - first], lower(reach, level));
            if reach > level {
                (levels[item], leaders[item]) = (reach, new);
            }
        }
        (levels[first], leaders[first]) = (row[0], new);
        for item in first + 1..items {
            if levels[leaders[item]] > levels[item] {
                leaders[item] = new;
            }
        }
    }
    Ok((1..items).map(|b| Link { a: leaders[b], b, score: levels[b] }).collect())
}
