//! Identical rows, which a search handles once.

use std::collections::HashMap;

use seqalign_core::{MultipleAlignment, Name, Row};

use crate::{NodeId, Tree};

/// The rows in groups of equal ones, in the order of their first members.
pub(super) struct Twins<'a>(Vec<Vec<&'a Row>>);

impl<'a> Twins<'a> {
    pub(super) fn of(alignment: &'a MultipleAlignment) -> Self {
        let (mut groups, mut numbers) = (Vec::<Vec<_>>::new(), HashMap::new());
        for row in alignment.rows() {
            let number = *numbers
                .entry(row.cells().iter().map(|cell| cell.code()).collect::<Vec<_>>())
                .or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(row);
        }
        Self(groups)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn firsts(&self) -> Vec<&'a Row> {
        self.0.iter().map(|group| group[0]).collect()
    }

    pub(super) fn names(&self) -> Vec<Name> {
        self.0.iter().map(|group| group[0].name().clone()).collect()
    }

    /// Adds a group: a leaf, or several at no distance from one node.
    pub(super) fn attach(&self, tree: &mut Tree, parent: NodeId, group: usize, length: f64) {
        let (parent, length) = match self.0[group].len() {
            1 => (parent, length),
            _ if self.len() == 1 => (parent, 0.0),
            _ => (tree.attach(parent, None, Some(length)), 0.0),
        };
        for row in &self.0[group] {
            tree.attach(parent, Some(row.name().clone()), Some(length));
        }
    }
}
