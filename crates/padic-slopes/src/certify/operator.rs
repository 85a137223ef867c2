//! What the certificates need to know of an operator.

use crate::error::Result;
use crate::progress::{Cost, Meter};
use crate::residue::{Ring, Vector};
use crate::{Parabola, Prime};

/// No truncation is larger.
pub(super) const MOST_ROWS: usize = 1 << 14;

/// An operator with the characteristic series of diag(p^d) B, where B is an infinite integral matrix
/// and the *grades* d are integers that never decrease and tend to infinity.
pub(crate) trait Operator {
    /// A prime below [`LIMB_BOUND`](crate::residue::LIMB_BOUND).
    fn prime(&self) -> Prime;

    fn parabola(&self) -> Parabola;

    fn grades(&self, count: usize) -> Vec<i64>;

    /// The columns of the leading block of B, in the ring of [`Precision::ring`].
    fn block(&self, size: usize, precision: Precision, meter: &mut Meter) -> Result<Vec<Vector>>;

    /// The cost of [`block`](Self::block), which reports `size` steps.
    fn cost(&self, size: usize, precision: Precision) -> Cost;

    /// Advice for the first attempt, on which no result rests.
    fn long_edge(&self) -> Option<LongEdge> {
        None
    }

    /// The number of first rows whose grade is 1 more than a balanced scaling wants. Elimination
    /// lowers them again.
    fn raised_rows(&self) -> usize {
        0
    }

    /// Whether there may be only finitely many slopes, so that a search should give up early.
    fn may_end(&self) -> bool {
        false
    }

    fn grade(&self, index: usize) -> i64 {
        self.grades(index + 1)[index]
    }

    /// The least size, from `least` on, that leaves out only rows of at least this grade.
    fn size_reaching(&self, grade: i64, least: usize) -> Option<usize> {
        let counts = std::iter::successors(Some(least + 64), |count| Some(2 * count));
        let within =
            |count| Some(self.grades(count).partition_point(|&d| d < grade)).filter(|&n| n < count);
        let size = counts.take_while(|&count| count <= 2 * MOST_ROWS).find_map(within)?;
        Some(size.max(least)).filter(|&size| size <= MOST_ROWS)
    }
}

/// How well the entries of B must be known.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Precision {
    /// B modulo p to this power.
    Relative(i64),
    /// diag(p^d) B modulo p to this power.
    Absolute(i64),
}

impl Precision {
    /// The digits needed in a row of B.
    pub(crate) fn digits(self, grade: i64) -> i64 {
        match self {
            Self::Relative(digits) => digits,
            Self::Absolute(digits) => digits - grade,
        }
    }

    /// A ring wide enough for every row.
    pub(crate) fn ring(self, operator: &(impl Operator + ?Sized)) -> Ring {
        Ring::new(operator.prime(), self.digits(operator.grade(0)))
    }
}

/// A run of equal slopes that is expected from the index `start` up to `end`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LongEdge {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) slope: i64,
}

impl LongEdge {
    /// The operator's long edge, if the first `count` slopes reach it.
    pub(crate) fn within(operator: &dyn Operator, count: usize) -> Option<Self> {
        operator.long_edge().filter(|edge| edge.start < count && edge.start < edge.end)
    }
}
