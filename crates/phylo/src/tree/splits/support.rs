//! How often the splits of one tree occur in others.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Splits;
use super::span::inner_branches;
use crate::tree::{LeafError, Node, NodeId, Tree};

/// Up to this share of a tree's longest branch, a length is a zero blurred by rounding.
const ROUNDING: f64 = 1e-12;

/// Counts, for each inner branch of a reference tree, the replicates that have its split.
///
/// Threads may share one counter: [`add`](Self::add) takes `&self`, and the order does not count.
///
/// ```
/// use phylo::{SupportCounter, Tree};
///
/// let reference: Tree = "((A,B),C,(D,E));".parse()?;
/// let counter = SupportCounter::new(&reference)?;
/// counter.add(&"(A,B,(C,(D,E)));".parse()?)?;
/// counter.add(&"(A,C,(B,(D,E)));".parse()?)?;
/// assert_eq!(counter.labelled_tree().to_newick(), b"((A,B)50,C,(D,E)100);");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SupportCounter<'t> {
    reference: &'t Tree,
    splits: Splits<'t>,
    /// One for each split.
    counts: Vec<AtomicUsize>,
    replicates: AtomicUsize,
}

impl<'t> SupportCounter<'t> {
    /// A counter that has seen no replicate. Every leaf needs a name of its own.
    pub fn new(reference: &'t Tree) -> Result<Self, LeafError> {
        let splits = reference.splits()?;
        let counts = splits.iter().map(|_| AtomicUsize::new(0)).collect();
        Ok(Self { reference, splits, counts, replicates: AtomicUsize::new(0) })
    }

    /// Counts one tree with the same leaves, in linear time.
    ///
    /// A branch of length zero or less resolves a tie arbitrarily, and gives no support. Nor does
    /// one within rounding of zero: 10⁻¹² of the longest. A branch without a length does.
    pub fn add(&self, replicate: &Tree) -> Result<(), LeafError> {
        // Branches that make the same split, as the two at a root do, are one branch.
        let mut lengths = vec![0.0; self.counts.len()];
        for (node, span) in self.splits.branches_of(replicate)? {
            if let Some(&place) = self.splits.places.get(&span) {
                lengths[place] += node.length().unwrap_or(f64::INFINITY);
            }
        }
        let branches = replicate.branches_upwards().map(|(node, _)| node);
        let noise = ROUNDING * branches.filter_map(Node::length).fold(0.0, f64::max);
        for (count, _) in self.counts.iter().zip(lengths).filter(|&(_, length)| length > noise) {
            count.fetch_add(1, Relaxed);
        }
        self.replicates.fetch_add(1, Relaxed);
        Ok(())
    }

    /// The number of trees added.
    pub fn replicates(&self) -> usize {
        self.replicates.load(Relaxed)
    }

    /// The node below each inner branch of the reference, in preorder, with the number of
    /// replicates that support the branch. The two branches at a root have the same number.
    pub fn counts(&self) -> impl Iterator<Item = (NodeId, usize)> {
        inner_branches(self.reference, 0..self.splits.names.len())
            .map(|(node, span)| (node.id(), self.counts[self.splits.places[&span]].load(Relaxed)))
    }

    /// The reference, with the [`counts`](Self::counts) as its only inner labels, in percent
    /// rounded to whole numbers. Without replicates it has no inner labels.
    pub fn labelled_tree(&self) -> Tree {
        let mut tree = self.reference.clone();
        for slot in tree.slots.iter_mut().filter(|slot| !slot.children.is_empty()) {
            slot.name = None;
        }
        let replicates = self.replicates();
        for (node, count) in self.counts() {
            let percent = (100 * count + replicates / 2).checked_div(replicates);
            tree.slots[node.index()].name = percent.map(|percent| percent.to_string().into());
        }
        tree
    }
}
