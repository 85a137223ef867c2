//! Where a path may start and end, and which end is best.

use super::Number;
use super::number::Lane;
use super::recurrence::{Border, Recurrence, Total};

/// Which sequences may have their ends left out at no cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FreeEnds {
    pub(crate) a: bool,
    pub(crate) b: bool,
    /// Whether both may be cut short at the same end.
    pub(crate) local: bool,
}

impl FreeEnds {
    pub(crate) fn swapped(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }

    /// Row 0.
    pub(super) fn top(self) -> Border {
        if self.b { Border::Free } else { Border::NewGap }
    }

    /// Column 0.
    pub(super) fn left(self) -> Border {
        if self.a { Border::Free } else { Border::NewGap }
    }

    /// Whether a path may end anywhere in the last column, and that is not covered by `local`.
    pub(super) fn in_last_column(self) -> bool {
        self.a && !self.local
    }
}

/// The cell where a path ends. For a local path `row` is 0 until a trace has found it.
#[derive(Debug, Clone, Copy)]
pub(super) struct End<N> {
    pub(super) score: N,
    pub(super) row: usize,
    pub(super) column: usize,
}

/// Keeps the best of the ends that it is shown: on a tie the leftmost, then the topmost.
#[derive(Clone, Copy)]
pub(super) struct EndSearch<N> {
    ends: FreeEnds,
    rows: usize,
    columns: usize,
    best: Option<End<N>>,
}

impl<N: Number> EndSearch<N> {
    pub(super) fn new(ends: FreeEnds, rows: usize, columns: usize) -> Self {
        let empty = End { score: N::default(), row: 0, column: 0 };
        Self { ends, rows, columns, best: ends.local.then_some(empty) }
    }

    #[inline(always)]
    fn offer(&mut self, end: End<N>) {
        let earlier = |best: End<N>| (end.column, end.row) < (best.column, best.row);
        if self
            .best
            .is_none_or(|best| end.score > best.score || (end.score == best.score && earlier(best)))
        {
            self.best = Some(end);
        }
    }

    /// Shows the last row from `column`, where H is `start`, onwards.
    #[inline(always)]
    pub(super) fn last_row<R>(&mut self, recurrence: R, column: usize, start: N, line: &[R::Lane])
    where
        R: Recurrence<Lane: Lane<Number = N>>,
    {
        if self.ends.b {
            let (score, steps) = peak(recurrence, start, line);
            self.offer(End { score, row: self.rows, column: column + steps });
        } else if column + line.len() == self.columns {
            let score = recurrence.follow(start, line);
            self.offer(End { score, row: self.rows, column: self.columns });
        }
    }

    /// Shows the last column from `row`, where H is `start`, downwards.
    #[inline(always)]
    pub(super) fn last_column<R>(&mut self, recurrence: R, row: usize, start: N, line: &[R::Lane])
    where
        R: Recurrence<Lane: Lane<Number = N>>,
    {
        let (score, steps) = peak(recurrence, start, line);
        self.offer(End { score, row: row + steps, column: self.columns });
    }

    /// Shows the greatest H of each column after `column`. Returns `false` if one overflowed.
    #[inline(always)]
    pub(super) fn column_bests<R>(
        &mut self,
        recurrence: R,
        column: usize,
        bests: &[R::Lane],
    ) -> bool
    where
        R: Recurrence<Lane: Lane<Number = N>>,
    {
        let most =
            bests.iter().fold(R::Lane::LOWEST, |most, &best| if best > most { best } else { most });
        if let Some(index) = bests.iter().position(|&best| best == most) {
            let score = recurrence.follow(N::default(), &[most]);
            self.offer(End { score, row: 0, column: column + index + 1 });
        }
        most <= recurrence.ceiling()
    }

    pub(super) fn best(self) -> End<N> {
        self.best.expect("every sweep reaches the last cell")
    }
}

/// The greatest H along a line, its start included, and the steps to its first occurrence.
#[inline(always)]
fn peak<R: Recurrence>(recurrence: R, start: Total<R>, line: &[R::Lane]) -> (Total<R>, usize) {
    let (mut h, mut peak) = (start, (start, 0));
    for (index, &cell) in line.iter().enumerate() {
        h = recurrence.follow(h, &[cell]);
        if h > peak.0 {
            peak = (h, index + 1);
        }
    }
    peak
}
