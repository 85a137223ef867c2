//! Gotoh's algorithm on whole tables, with the tie rule spelled out: too simple to be wrong.

use seqalign_core::{Alignment, GapCost, Mode, Op, Score};

/// The positions that each column holds.
pub(super) type Columns = Vec<(Option<usize>, Option<usize>)>;

pub(super) struct Plain<'a, T> {
    pub(super) lengths: (usize, usize),
    pub(super) score: &'a dyn Fn(usize, usize) -> T,
    pub(super) gaps: GapCost<T>,
    pub(super) mode: Mode,
}

fn max<T: Score>(x: T, y: Option<T>) -> T {
    y.filter(|&y| y > x).unwrap_or(x)
}

impl<T: Score> Plain<'_, T> {
    pub(super) fn align(&self) -> (T, Columns) {
        let ((n, m), zero) = (self.lengths, T::default());
        let (first, each) = (self.gaps.first(), self.gaps.each());
        let local = self.mode == Mode::Local;
        let (a_free, b_free) = (local || self.mode == Mode::Overlap, self.mode != Mode::Global);

        let mut h = vec![vec![zero; m + 1]; n + 1];
        let mut e = vec![vec![None; m + 1]; n + 1];
        let mut f = e.clone();
        let starts = |i: usize, j: usize| (j == 0 && a_free) || (i == 0 && (j == 0 || b_free));
        for i in 0..=n {
            for j in (0..=m).filter(|&j| !starts(i, j)) {
                e[i][j] = (j > 0).then(|| max(h[i][j - 1] - first, e[i][j - 1].map(|e| e - each)));
                f[i][j] = (i > 0).then(|| max(h[i - 1][j] - first, f[i - 1][j].map(|f| f - each)));
                let paired = (i > 0 && j > 0).then(|| h[i - 1][j - 1] + (self.score)(i - 1, j - 1));
                let ways = [e[i][j], f[i][j], paired, local.then_some(zero)];
                h[i][j] = ways.into_iter().flatten().reduce(|x, y| max(x, Some(y))).unwrap();
            }
        }

        let ends = |&(i, j): &(usize, usize)| {
            local || (i == n && (j == m || b_free)) || (j == m && a_free)
        };
        let cells = (0..=m).flat_map(|j| (0..=n).map(move |i| (i, j))).filter(ends);
        let (mut i, mut j) =
            cells.reduce(|x, y| if h[y.0][y.1] > h[x.0][x.1] { y } else { x }).unwrap();

        let (score, mut columns) = (h[i][j], Vec::new());
        while !(starts(i, j) || local && h[i][j] == zero) {
            if i > 0 && j > 0 && h[i][j] == h[i - 1][j - 1] + (self.score)(i - 1, j - 1) {
                (i, j) = (i - 1, j - 1);
                columns.push((Some(i), Some(j)));
            } else if f[i][j] == Some(h[i][j]) {
                while {
                    i -= 1;
                    columns.push((Some(i), None));
                    f[i + 1][j] != Some(h[i][j] - first)
                } {}
            } else {
                while {
                    j -= 1;
                    columns.push((None, Some(j)));
                    e[i][j + 1] != Some(h[i][j] - first)
                } {}
            }
        }
        columns.reverse();
        (score, columns)
    }

    /// The score of an alignment, column by column.
    pub(super) fn rescore(&self, alignment: &Alignment<T>) -> T {
        let (mut total, mut previous) = (T::default(), None::<Op>);
        for (op, column) in alignment.cigar().ops().zip(alignment.columns()) {
            total = match column {
                (Some(i), Some(j)) => total + (self.score)(i, j),
                _ if previous == Some(op) => total - self.gaps.each(),
                _ => total - self.gaps.first(),
            };
            previous = Some(op);
        }
        total
    }
}
