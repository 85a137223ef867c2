//! The scores of all pairs, as a condensed matrix.

use seqalign_core::Score;
use seqalign_core::triangle::{pair_index, row_range};

/// Why scores do not form a [`ScoreMatrix`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ScoreMatrixError {
    /// There is not one score for each pair.
    #[error("{scores} scores are not one for each pair of {items} items")]
    ScoreCount {
        /// The number of items.
        items: usize,
        /// The number of scores.
        scores: usize,
    },
    /// A score is NaN or infinite.
    #[error("the score of items {a} and {b} is NaN or infinite")]
    NotFinite {
        /// The earlier item, from 0.
        a: usize,
        /// The later item.
        b: usize,
    },
}

/// A finite similarity score for each unordered pair of items. Higher is closer.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct ScoreMatrix<T> {
    items: usize,
    scores: Vec<T>,
}

impl<T: Score> ScoreMatrix<T> {
    /// Takes the upper triangle row by row: the pairs (0, 1), (0, 2), …, (1, 2), (1, 3), ….
    pub fn new(items: usize, scores: Vec<T>) -> Result<Self, ScoreMatrixError> {
        if items.checked_mul(items.saturating_sub(1)) != scores.len().checked_mul(2) {
            return Err(ScoreMatrixError::ScoreCount { items, scores: scores.len() });
        }
        let matrix = Self { items, scores };
        for a in 0..items {
            if let Some(offset) = first_not_finite(matrix.row(a)) {
                return Err(ScoreMatrixError::NotFinite { a, b: a + 1 + offset });
            }
        }
        Ok(matrix)
    }

    pub(crate) fn from_valid(items: usize, scores: Vec<T>) -> Self {
        Self { items, scores }
    }

    /// The number of items.
    pub fn item_count(&self) -> usize {
        self.items
    }

    /// The score of two different items, in either order.
    pub fn get(&self, a: usize, b: usize) -> Option<T> {
        let (a, b) = (a.min(b), a.max(b));
        (a < b && b < self.items).then(|| self.scores[pair_index(self.items, a, b)])
    }

    /// The scores, in the order that [`new`](Self::new) takes them.
    pub fn as_slice(&self) -> &[T] {
        &self.scores
    }

    /// Appends the scores of `item` with each of `others`, which ascend and exclude it.
    pub(crate) fn gather(&self, item: usize, others: &[usize], scores: &mut Vec<T>) {
        let (earlier, later) = others.split_at(others.partition_point(|&other| other < item));
        // Each of these misses the cache. In a loop with no other work, the misses overlap.
        scores.extend(earlier.iter().map(|&a| self.scores[pair_index(self.items, a, item)]));
        let row = self.row(item);
        if later.len() == row.len() {
            scores.extend_from_slice(row);
        } else {
            scores.extend(later.iter().map(|&b| row[b - item - 1]));
        }
    }

    fn row(&self, item: usize) -> &[T] {
        &self.scores[row_range(self.items, item)]
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Score + serde::Deserialize<'de>> serde::Deserialize<'de> for ScoreMatrix<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct ScoreMatrix<T> {
            items: usize,
            scores: Vec<T>,
        }
        let ScoreMatrix { items, scores } = ScoreMatrix::deserialize(deserializer)?;
        Self::new(items, scores).map_err(serde::de::Error::custom)
    }
}

pub(crate) fn first_not_finite<T: Score>(scores: &[T]) -> Option<usize> {
    first_rejected(scores, |score| score.to_f64().is_finite())
}

pub(crate) fn first_rejected<T>(values: &[T], accept: impl Fn(&T) -> bool) -> Option<usize> {
    // A pass with no early exit vectorises, and nearly always settles the matter.
    if values.iter().fold(true, |all, value| all & accept(value)) {
        return None;
    }
    values.iter().position(|value| !accept(value))
}
