//! Single-linkage clustering.
//!
//! Each method finds n - 1 links that connect the same items as the full matrix does, at every
//! threshold. Which links those are may differ under ties; the dendrogram made of them does not.

mod disjoint_sets;
mod kruskal;
mod links;
mod prim;
mod sequences;
mod slink;

use std::convert::Infallible;

use seqalign_core::Score;

pub use self::links::{Link, single_linkage_of_links};
pub use self::sequences::single_linkage_of_sequences;
use crate::matrix::first_not_finite;
use crate::{Dendrogram, ScoreMatrix};

/// The most items that can be clustered from a callback.
pub const MAX_LINKAGE_ITEMS: usize = 10_000_000;

/// How to compute single linkage.
///
/// All methods give the same [`Dendrogram`], look at each pair once, and work in O(n) memory.
///
/// # Ties
///
/// Call the earliest item of a cluster its leader. When several clusters become connected at one
/// score, the one with the earliest leader takes in the others, in the order of their leaders.
/// Separate groups that form at one score come in the order of their leaders too. The cluster
/// with the earlier leader is the [`left`](crate::Merge::left) side of a merge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum LinkageMethod {
    /// Grows a maximum spanning tree from the first item, then sorts it: O(n²) time.
    #[default]
    Prim,
    /// Takes pairs from best to worst and joins them by union-find: O(n² log n) time.
    Kruskal,
    /// Sibson's SLINK, which adds one item at a time: O(n²) time. It reads a matrix by whole rows,
    /// which suits one that is larger than the processor's cache.
    Slink,
}

/// Why clustering from a callback failed. `E` is the callback's own error.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkageError<E = Infallible> {
    /// There are more than [`MAX_LINKAGE_ITEMS`] items.
    #[error("{0} items are more than the limit of {MAX_LINKAGE_ITEMS}")]
    TooManyItems(usize),
    /// A score is NaN or infinite.
    #[error("the score of items {a} and {b} is NaN or infinite")]
    NotFinite {
        /// The earlier item, from 0.
        a: usize,
        /// The later item.
        b: usize,
    },
    /// The callback gave too few or too many scores.
    #[error("asked for {expected} scores of item {item}, but got {found}")]
    RowLength {
        /// The item, from 0.
        item: usize,
        /// The number of scores asked for.
        expected: usize,
        /// The number returned.
        found: usize,
    },
    /// A link names an item that does not exist.
    #[error("a link names item {item}, but there are only {items}, counted from 0")]
    NoSuchItem {
        /// The item, from 0.
        item: usize,
        /// The number of items.
        items: usize,
    },
    /// The links leave so many separate groups.
    #[error("the links do not connect all items, but leave {0} groups")]
    Unconnected(usize),
    /// The callback failed.
    #[error(transparent)]
    Callback(E),
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// Clusters the items of a matrix: two clusters merge at the best score between their members.
pub fn single_linkage<T: Score>(matrix: &ScoreMatrix<T>, method: LinkageMethod) -> Dendrogram<T> {
    let Ok(dendrogram) = run::<T, Infallible>(matrix.item_count(), method, |item, others, row| {
        row.clear();
        matrix.gather(item, others, row);
        Ok(())
    });
    dendrogram
}

/// [`single_linkage`] without a matrix: `score(a, b)` is called once for each pair `a < b`.
///
/// ```
/// use phylo::{LinkageMethod, single_linkage_by_pair};
///
/// let years = [1905_i32, 1987, 1915, 1990];
/// let closeness = |a: usize, b: usize| -(years[a] - years[b]).abs();
/// let dendrogram = single_linkage_by_pair(years.len(), LinkageMethod::Prim, closeness)?;
/// assert_eq!(dendrogram.clusters(-10)?, [[0, 2], [1, 3]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn single_linkage_by_pair<T: Score>(
    items: usize,
    method: LinkageMethod,
    mut score: impl FnMut(usize, usize) -> T,
) -> Result<Dendrogram<T>, LinkageError> {
    single_linkage_by_row(items, method, |item, others| {
        Ok(others.iter().map(|&other| score(item.min(other), item.max(other))).collect())
    })
}

/// [`single_linkage`] without a matrix, for scores that are best computed in batches.
///
/// `scores(item, others)` returns the score of `item` with each of `others`, which ascend and are
/// never empty. It is called `items - 1` times, and asked for each pair once, in either order.
/// An error from it ends the work, which is also the way to cancel.
pub fn single_linkage_by_row<T: Score, E>(
    items: usize,
    method: LinkageMethod,
    mut scores: impl FnMut(usize, &[usize]) -> Result<Vec<T>, E>,
) -> Result<Dendrogram<T>, LinkageError<E>> {
    if items > MAX_LINKAGE_ITEMS {
        return Err(LinkageError::TooManyItems(items));
    }
    run(items, method, |item, others, row| {
        *row = scores(item, others).map_err(LinkageError::Callback)?;
        if row.len() != others.len() {
            return Err(LinkageError::RowLength { item, expected: others.len(), found: row.len() });
        }
        match first_not_finite(row).map(|place| others[place]) {
            Some(other) => Err(LinkageError::NotFinite { a: item.min(other), b: item.max(other) }),
            None => Ok(()),
        }
    })
}

/// [`LinkageMethod::Slink`] from a callback that appends the finite scores of an item with all later ones.
pub(crate) fn single_linkage_by_later_items<T: Score, E>(
    items: usize,
    mut append_row: impl FnMut(usize, &mut Vec<T>) -> Result<(), E>,
) -> Result<Dendrogram<T>, E> {
    run(items, LinkageMethod::Slink, |item, _, row| {
        row.clear();
        append_row(item, row)
    })
}

/// Replaces the contents of a buffer with the finite scores of one item against others.
trait FillRow<T, E>: FnMut(usize, &[usize], &mut Vec<T>) -> Result<(), E> {}

impl<T, E, F: FnMut(usize, &[usize], &mut Vec<T>) -> Result<(), E>> FillRow<T, E> for F {}

fn run<T: Score, E>(
    items: usize,
    method: LinkageMethod,
    fill_row: impl FillRow<T, E>,
) -> Result<Dendrogram<T>, E> {
    let links = match method {
        _ if items < 2 => Vec::new(),
        LinkageMethod::Prim => prim::links(items, fill_row)?,
        LinkageMethod::Kruskal => kruskal::links(items, fill_row)?,
        LinkageMethod::Slink => slink::links(items, fill_row)?,
    };
    Ok(links::into_dendrogram(items, links))
}

fn higher<T: Score>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

fn lower<T: Score>(a: T, b: T) -> T {
    if a < b { a } else { b }
}
