//! The grid under a concave gap cost, row by row, and the way back through it.

use super::openings::Openings;
use crate::kernel::{FreeEnds, Path, Walk};
use crate::{Op, Score};

/// The moves of this many cells are held at once, or of more rows if checkpoints would outweigh them.
const TRACE_CELLS: usize = if cfg!(test) { 64 } else { 1 << 22 };

/// How a cell's best path arrives: by so many insertions, minus so many deletions, or one of these.
type Move = i32;
const PAIR: Move = 0;
const START: Move = Move::MAX;

pub(super) struct Grid<'a, T, F> {
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// The score of two positions.
    pub(super) score: F,
    /// By length.
    pub(super) costs: &'a [T],
    pub(super) ends: FreeEnds,
}

/// A row, and all that the rows below need to know.
#[derive(Clone)]
struct Front<T> {
    row: usize,
    h: Vec<T>,
    vertical: Vec<Openings<T>>,
}

impl<T: Score, F: Fn(usize, usize) -> T> Grid<'_, T, F> {
    fn border(&self, free: bool, length: usize) -> T {
        if free { T::default() } else { T::default() - self.costs[length] }
    }

    /// Takes `front` one row down, and hands over each cell's move.
    #[inline(always)]
    fn step(
        &self,
        front: &mut Front<T>,
        horizontal: &mut Openings<T>,
        mut record: impl FnMut(Move),
    ) {
        front.row += 1;
        let (row, zero) = (front.row, T::default());
        let mut left = self.border(self.ends.a, row);
        let mut diagonal = std::mem::replace(&mut front.h[0], left);
        horizontal.restart(left, self.columns);
        for (column, (h, vertical)) in (1..).zip(front.h[1..].iter_mut().zip(&mut front.vertical)) {
            let (inserted, height) = vertical.advance(row, *h, self.costs);
            let (deleted, width) = horizontal.advance(column, left, self.costs);
            let mut best = (diagonal + (self.score)(row - 1, column - 1), PAIR);
            best = if inserted > best.0 { (inserted, height as Move) } else { best };
            best = if deleted > best.0 { (deleted, -(width as Move)) } else { best };
            best = if self.ends.local && best.0 <= zero { (zero, START) } else { best };
            record(best.1);
            left = best.0;
            diagonal = std::mem::replace(h, left);
        }
    }

    /// The best score, and with `traced` its path.
    pub(super) fn solve(&self, traced: bool) -> (T, Path) {
        let h: Vec<_> = (0..=self.columns).map(|column| self.border(self.ends.b, column)).collect();
        let vertical = h[1..].iter().map(|&h| Openings::from_border(h, self.rows)).collect();
        let (mut front, mut horizontal) =
            (Front { row: 0, h, vertical }, Openings::from_border(T::default(), 0));
        let stretch = (TRACE_CELLS / self.columns.max(1)).max((16 * self.rows).isqrt()).max(1);
        // The last stretch is traced at once, so that a small grid is swept only once.
        let mut traced_from =
            if traced { self.rows.saturating_sub(1) / stretch * stretch } else { self.rows };
        let (mut checkpoints, mut moves) = (Vec::new(), Vec::new());

        let mut end = self.best_end(&front, None);
        while front.row < self.rows {
            if front.row >= traced_from {
                self.step(&mut front, &mut horizontal, |step| moves.push(step));
            } else {
                if traced && front.row.is_multiple_of(stretch) {
                    checkpoints.push(front.clone());
                }
                self.step(&mut front, &mut horizontal, |_| ());
            }
            end = self.best_end(&front, end);
        }
        let (score, row, column) = end.expect("the last cell is an end in every mode");
        if !traced {
            return (score, Path::default());
        }

        let mut walk = Walk::from(row, column);
        while !walk.is_done() {
            if walk.row <= traced_from {
                let mut front = checkpoints.swap_remove((walk.row - 1) / stretch);
                traced_from = front.row;
                moves.clear();
                while front.row < walk.row {
                    self.step(&mut front, &mut horizontal, |step| moves.push(step));
                }
            }
            match moves[(walk.row - traced_from - 1) * self.columns + walk.column - 1] {
                START => break,
                PAIR => walk.retreat(Op::Pair, 1),
                length @ 1.. => walk.retreat(Op::Insertion, length as usize),
                length => walk.retreat(Op::Deletion, length.unsigned_abs() as usize),
            }
        }
        (score, walk.finish(self.ends))
    }

    /// The better of `best` and the ends in a row: on a tie the leftmost, then the topmost.
    fn best_end(
        &self,
        front: &Front<T>,
        mut best: Option<(T, usize, usize)>,
    ) -> Option<(T, usize, usize)> {
        let last = front.row == self.rows;
        let first_end = match (self.ends.local || (last && self.ends.b), last || self.ends.a) {
            (true, _) => 0,
            (false, true) => self.columns,
            (false, false) => return best,
        };
        for (column, &h) in front.h.iter().enumerate().skip(first_end) {
            if best.is_none_or(|(score, _, best_column)| {
                h > score || (h == score && column < best_column)
            }) {
                best = Some((h, front.row, column));
            }
        }
        best
    }
}
