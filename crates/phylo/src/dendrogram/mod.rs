//! The result of hierarchical clustering.

mod clusters;
mod to_tree;

use seqalign_core::{Name, Score};

/// One side of a [`Merge`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Subtree {
    /// A single item, by its place in the input.
    Item(usize),
    /// The cluster that an earlier merge made, by its place in [`Dendrogram::merges`].
    Merge(usize),
}

/// Two clusters becoming one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Merge<T> {
    /// The side that is written and drawn first.
    pub left: Subtree,
    /// The other side.
    pub right: Subtree,
    /// The highest threshold at which the two sides share a cluster.
    pub score: T,
}

/// Why a [`Dendrogram`] could not be built, cut or named.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DendrogramError {
    /// The merges are too few or too many to join all items.
    #[error("{merges} merges cannot join {items} items into one cluster")]
    MergeCount {
        /// The number of items.
        items: usize,
        /// The number of merges.
        merges: usize,
    },
    /// The merge at this place has a side that does not exist yet, or is merged already.
    #[error("merge {0} uses a cluster that does not exist at that point")]
    UnavailableSubtree(usize),
    /// The merge at this place has a NaN or infinite score.
    #[error("the score of merge {0} is NaN or infinite")]
    NotFinite(usize),
    /// The merge at this place scores higher than the one before it.
    #[error("merge {0} scores higher than the merge before it")]
    OutOfOrder(usize),
    /// The threshold is NaN.
    #[error("the threshold is not a number")]
    ThresholdIsNan,
    /// There is not one name for each item.
    #[error("got {names} names for {items} items")]
    NameCount {
        /// The number of items.
        items: usize,
        /// The number of names.
        names: usize,
    },
}

/// The merges that join a set of items into one cluster, from the highest score to the lowest.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Dendrogram<T> {
    items: usize,
    merges: Vec<Merge<T>>,
}

impl<T: Score> Dendrogram<T> {
    /// Takes merges found elsewhere. They must form one tree, with finite scores that never rise.
    pub fn new(items: usize, merges: Vec<Merge<T>>) -> Result<Self, DendrogramError> {
        if merges.len() != items.saturating_sub(1) {
            return Err(DendrogramError::MergeCount { items, merges: merges.len() });
        }
        let (mut item_is_free, mut merge_is_free) = (vec![true; items], Vec::new());
        for (place, merge) in merges.iter().enumerate() {
            if !merge.score.to_f64().is_finite() {
                return Err(DendrogramError::NotFinite(place));
            }
            if place > 0 && merge.score > merges[place - 1].score {
                return Err(DendrogramError::OutOfOrder(place));
            }
            for side in [merge.left, merge.right] {
                let is_free = match side {
                    Subtree::Item(item) => item_is_free.get_mut(item),
                    Subtree::Merge(earlier) => merge_is_free.get_mut(earlier),
                };
                if !is_free.is_some_and(std::mem::take) {
                    return Err(DendrogramError::UnavailableSubtree(place));
                }
            }
            merge_is_free.push(true);
        }
        Ok(Self { items, merges })
    }

    pub(crate) fn from_valid(items: usize, merges: Vec<Merge<T>>) -> Self {
        Self { items, merges }
    }

    /// The number of items.
    pub fn item_count(&self) -> usize {
        self.items
    }

    /// The merges, best first: one fewer than the items, if there are any.
    pub fn merges(&self) -> &[Merge<T>] {
        &self.merges
    }

    /// The items from left to right. The members of any cluster are next to each other.
    pub fn leaf_order(&self) -> Vec<usize> {
        self.root().map_or_else(Vec::new, |root| self.members(root))
    }

    fn root(&self) -> Option<Subtree> {
        match self.items {
            0 => None,
            1 => Some(Subtree::Item(0)),
            _ => Some(Subtree::Merge(self.merges.len() - 1)),
        }
    }

    fn members(&self, subtree: Subtree) -> Vec<usize> {
        let (mut members, mut stack) = (Vec::new(), vec![subtree]);
        while let Some(subtree) = stack.pop() {
            match subtree {
                Subtree::Item(item) => members.push(item),
                Subtree::Merge(place) => {
                    stack.extend([self.merges[place].right, self.merges[place].left]);
                }
            }
        }
        members
    }

    fn check_names(&self, names: &[Name]) -> Result<(), DendrogramError> {
        if names.len() != self.items {
            return Err(DendrogramError::NameCount { items: self.items, names: names.len() });
        }
        Ok(())
    }
}

#[cfg(feature = "serde")]
impl<'de, T: Score + serde::Deserialize<'de>> serde::Deserialize<'de> for Dendrogram<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Dendrogram<T> {
            items: usize,
            merges: Vec<Merge<T>>,
        }
        let Dendrogram { items, merges } = Dendrogram::deserialize(deserializer)?;
        Self::new(items, merges).map_err(serde::de::Error::custom)
    }
}
