//! A dendrogram as a tree with branch lengths.

use seqalign_core::{Name, Score};

use super::{Dendrogram, DendrogramError, Subtree};
use crate::Tree;

impl<T: Score> Dendrogram<T> {
    /// The binary tree of the merges, with `names` at the leaves.
    ///
    /// A branch is as long as the score of the merge below it, less that of the merge above. Leaves
    /// count as lying at the highest merge score. So all are equally far from the root, the closest
    /// pair has branches of length 0, and tied merges are 0 apart. Scores are subtracted before
    /// they become `f64`: `Decimal` scores of 0.3 and 0.1 give 0.2.
    ///
    /// One item gives a lone named node, and no items a lone unnamed one.
    pub fn to_tree(&self, names: &[Name]) -> Result<Tree, DendrogramError> {
        self.check_names(names)?;
        let (Some(highest), Some(last)) = (self.merges.first(), self.merges.last()) else {
            return Ok(Tree::with_root(names.first().cloned()));
        };
        let mut tree = Tree::new();
        let mut stack = vec![(tree.root().id(), last)];
        while let Some((parent, merge)) = stack.pop() {
            for side in [merge.left, merge.right] {
                match side {
                    Subtree::Item(item) => {
                        let length = difference(highest.score, merge.score);
                        tree.attach(parent, Some(names[item].clone()), Some(length));
                    }
                    Subtree::Merge(place) => {
                        let below = &self.merges[place];
                        let length = difference(below.score, merge.score);
                        stack.push((tree.attach(parent, None, Some(length)), below));
                    }
                }
            }
        }
        Ok(tree)
    }
}

/// `high - low`, subtracted as `T` unless that could overflow.
fn difference<T: Score>(high: T, low: T) -> f64 {
    let rounded = high.to_f64() - low.to_f64();
    let same_sign = (high < T::default()) == (low < T::default());
    let fits_every_score_type = rounded <= f64::from(i32::MAX);
    if same_sign || fits_every_score_type { (high - low).to_f64() } else { rounded.min(f64::MAX) }
}
