//! One pair, as the kernels see it.

use std::ops::Range;

use super::Table;
use crate::{Letter, Site};

/// The kinds of the sites of one sequence.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Side<'a> {
    Letters(&'a [Letter]),
    /// So many sites, each a kind of its own.
    Positions(usize),
}

impl<'a> Side<'a> {
    pub(crate) fn of<T: Site>(sites: &'a [T]) -> Self {
        T::as_letters(sites).map_or(Self::Positions(sites.len()), Self::Letters)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Letters(letters) => letters.len(),
            Self::Positions(count) => count,
        }
    }

    #[inline]
    pub(super) fn kind(self, position: usize) -> usize {
        match self {
            Self::Letters(letters) => letters[position].index(),
            Self::Positions(_) => position,
        }
    }

    /// One more than the greatest kind that occurs.
    #[inline]
    pub(crate) fn kinds(self) -> usize {
        match self {
            Self::Letters(letters) => {
                usize::from(letters.iter().fold(0, |most, l| l.0.max(most))) + 1
            }
            Self::Positions(count) => count,
        }
    }
}

/// Writes the reduced scores of a position of `b` against a range of positions of `a`.
pub(crate) type ScoreColumn<'a, N> = &'a (dyn Fn(usize, Range<usize>, &mut [N]) + Sync);

/// Two sequences and the score of each cell.
#[derive(Clone, Copy)]
pub(crate) struct Grid<'a, N> {
    pub(crate) a: Side<'a>,
    pub(crate) b: Side<'a>,
    pub(crate) table: &'a Table<N>,
    /// The source of scores if the table has kept none.
    pub(crate) on_demand: Option<ScoreColumn<'a, N>>,
}
