//! Kruskal's maximum spanning tree.

use seqalign_core::Score;

use super::FillRow;
use super::disjoint_sets::DisjointSets;
use super::links::{Link, sort_best_first};

/// A pair that is the worst on a cycle stays useless whatever pairs come later. So the tree is
/// rebuilt after each row, and the n² pairs are never held at once.
pub(super) fn links<T: Score, E>(
    items: usize,
    mut fill_row: impl FillRow<T, E>,
) -> Result<Vec<Link<T>>, E> {
    let everyone: Vec<_> = (0..items).collect();
    let (mut row, mut tree) = (Vec::new(), Vec::new());
    for a in 0..items - 1 {
        let later = &everyone[a + 1..];
        fill_row(a, later, &mut row)?;
        tree.extend(later.iter().zip(&row).map(|(&b, &score)| Link { a, b, score }));
        sort_best_first(&mut tree);
        let mut sets = DisjointSets::singletons(items);
        tree.retain(|link| sets.join(link.a, link.b).is_some());
    }
    Ok(tree)
}
