//! Leaves identified by their names.

use std::collections::HashSet;
use std::fmt;

use seqalign_core::Name;

use super::Tree;

const MOST_NAMES_IN_MESSAGE: usize = 20;

/// Why leaves could not be matched by name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LeafError {
    /// A leaf has no name. This is its place among [`Tree::leaves`], from 0.
    #[error("leaf number {} of the tree has no name", .0 + 1)]
    Unnamed(usize),
    /// Two leaves have this name.
    #[error("more than one leaf of the tree is named {0:?}")]
    Repeated(Name),
    /// The leaves are not those of the other party.
    #[error(transparent)]
    Mismatch(#[from] NameMismatch),
}

/// Two sets of names that should be equal, and what each lacks.
///
/// ```
/// use phylo::{NameMismatch, Tree};
///
/// let tree: Tree = "(Cat,Dog,Yak);".parse()?;
/// let rows = ["Dog".into(), "Cat".into(), "Cow".into()];
/// let check = NameMismatch::check(("the tree", tree.leaf_names()?), ("the alignment", &rows));
/// assert_eq!(
///     check.unwrap_err().to_string(),
///     r#"the names differ: the tree lacks "Cow"; the alignment lacks "Yak""#
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct NameMismatch {
    parties: [(&'static str, Vec<Name>); 2],
}

impl NameMismatch {
    /// Compares two sets, each given with the words that name it in a message. Order and
    /// repetition do not count.
    pub fn check<'n>(
        (first, first_names): (&'static str, impl IntoIterator<Item = &'n Name>),
        (second, second_names): (&'static str, impl IntoIterator<Item = &'n Name>),
    ) -> Result<(), Self> {
        let first_names: Vec<_> = first_names.into_iter().collect();
        let second_names: Vec<_> = second_names.into_iter().collect();
        let parties = [
            (first, lacking(first_names.iter().copied(), second_names.iter().copied())),
            (second, lacking(second_names, first_names)),
        ];
        if parties.iter().all(|(_, lacks)| lacks.is_empty()) {
            Ok(())
        } else {
            Err(Self { parties })
        }
    }

    /// All the names that only the second set has, in its order.
    pub fn first_lacks(&self) -> &[Name] {
        &self.parties[0].1
    }

    /// All the names that only the first set has, in its order.
    pub fn second_lacks(&self) -> &[Name] {
        &self.parties[1].1
    }
}

impl fmt::Display for NameMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parties = self.parties.iter().filter(|(_, lacks)| !lacks.is_empty());
        let clauses: Vec<_> =
            parties.map(|(party, lacks)| format!("{party} lacks {}", listed(lacks))).collect();
        write!(f, "the names differ: {}", clauses.join("; "))
    }
}

impl Tree {
    /// The names of the [`leaves`](Self::leaves), provided that each has one of its own.
    pub fn leaf_names(&self) -> Result<Vec<&Name>, LeafError> {
        let mut seen = HashSet::new();
        let names = self.leaves().enumerate().map(|(place, leaf)| match leaf.name() {
            None => Err(LeafError::Unnamed(place)),
            Some(name) if seen.insert(name) => Ok(name),
            Some(name) => Err(LeafError::Repeated(name.clone())),
        });
        names.collect()
    }
}

/// The names that are wanted but not present, each once.
pub(super) fn lacking<'n>(
    present: impl IntoIterator<Item = &'n Name>,
    wanted: impl IntoIterator<Item = &'n Name>,
) -> Vec<Name> {
    let mut seen: HashSet<_> = present.into_iter().collect();
    wanted.into_iter().filter(|name| seen.insert(name)).cloned().collect()
}

/// Names for a message, which should fit a screen.
pub(super) fn listed(names: &[Name]) -> String {
    let shown: Vec<_> =
        names.iter().take(MOST_NAMES_IN_MESSAGE).map(|name| format!("{name:?}")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
