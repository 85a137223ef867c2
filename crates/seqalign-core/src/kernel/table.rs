//! Scores and gap costs in the kernels' units.

use super::Number;

/// Gap costs and the range of the scores, all divided by their common `unit`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Costs<N> {
    pub(super) first: N,
    pub(super) each: N,
    /// The least score, or zero if that is less.
    pub(super) lowest: N,
    /// The greatest score, or zero if that is more.
    pub(super) highest: N,
    unit: N,
    /// Not in units. A pair that scores less loses to two gaps, so its exact score is of no use.
    useless: N,
}

impl<N: Number> Costs<N> {
    #[inline]
    pub(crate) fn reduce(&self, score: N) -> N {
        score.reduce(self.unit, self.useless)
    }

    pub(crate) fn restore(&self, reduced: N) -> N {
        reduced * self.unit
    }

    /// A bound on every value in the grid of a pair with `total_length` sites, banded or not.
    pub(super) fn reach(&self, total_length: usize) -> f64 {
        (total_length + 4) as f64 * (self.first.as_f64() + 1.0).max(self.highest.as_f64())
    }

    /// Whether the grid of such a pair fits the kernels, and its restored score is within `limit`.
    pub(crate) fn fit(&self, a_length: usize, b_length: usize, limit: f64) -> bool {
        let gain = self.highest.as_f64() * a_length.min(b_length) as f64;
        let loss = 2.0 * self.first.as_f64() + self.each.as_f64() * (a_length + b_length) as f64;
        self.reach(a_length + b_length) <= N::CAPACITY
            && gain.max(loss) * self.unit.as_f64() <= limit
    }
}

/// The score of each kind of site in `a` against each kind in `b`, in units.
///
/// A kind is a letter or, for sites that are not letters, a position.
#[derive(Debug, Clone)]
pub(crate) struct Table<N> {
    pub(crate) costs: Costs<N>,
    pub(super) a_kinds: usize,
    /// For each kind in `b`, the most that it can add to a score.
    pub(super) gains: Vec<N>,
    /// Column by column. Empty if the scores are too many to keep.
    scores: Vec<N>,
}

impl<N: Number> Table<N> {
    /// Visits each score once; `column` yields those of one kind in `b`.
    ///
    /// Returns `None` if a score is NaN or infinitely good.
    pub(crate) fn survey<I: Iterator<Item = N>>(
        (a_kinds, b_kinds): (usize, usize),
        (first, each): (N, N),
        keep: bool,
        column: impl Fn(usize) -> I,
    ) -> Option<Self> {
        let (zero, useless) = (N::default(), -(first + first));
        let (mut unit, mut lowest) = (first.common_unit(each), zero);
        let mut scores = Vec::with_capacity(if keep { a_kinds * b_kinds } else { 0 });
        let mut gains = vec![zero; b_kinds];
        let mut finite = true;
        for (kind, gain) in gains.iter_mut().enumerate() {
            for score in column(kind) {
                finite &= score.as_f64() < f64::INFINITY;
                unit = if score < useless { unit } else { unit.common_unit(score) };
                lowest = if score < lowest { score } else { lowest };
                *gain = if score > *gain { score } else { *gain };
                if keep {
                    scores.push(score);
                }
            }
        }

        let unit = if unit == zero { N::from(1) } else { unit };
        let reduce = |score: N| score.reduce(unit, useless);
        scores.iter_mut().chain(&mut gains).for_each(|score| *score = reduce(*score));
        let highest = gains.iter().fold(zero, |most, &gain| if gain > most { gain } else { most });
        let (first, each, lowest) = (reduce(first), reduce(each), reduce(lowest));
        let costs = Costs { first, each, lowest, highest, unit, useless };
        finite.then_some(Self { costs, a_kinds, gains, scores })
    }

    /// The scores of one kind in `b`, by kind in `a`.
    #[inline]
    pub(super) fn column(&self, b_kind: usize) -> &[N] {
        &self.scores[b_kind * self.a_kinds..][..self.a_kinds]
    }

    /// Whether the two sequences may be swapped. The table must be square, and kept.
    pub(crate) fn is_symmetric(&self) -> bool {
        (0..self.a_kinds).all(|a| (0..a).all(|b| self.column(a)[b] == self.column(b)[a]))
    }

    pub(super) fn b_kinds(&self) -> usize {
        self.gains.len()
    }
}
