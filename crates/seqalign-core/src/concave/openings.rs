//! The places where the best gap along one row or column may yet turn out to open.
//!
//! With a concave cost, an older opening gains on a newer one as both gaps grow. So each is the best
//! for one run of positions, the newest for the nearest, and they form a stack.

use crate::Score;

#[derive(Clone, Copy)]
struct Opening<T> {
    /// H of the cell that the gap follows.
    score: T,
    at: u32,
    /// The last position at which it is the best.
    until: u32,
}

impl<T: Score> Opening<T> {
    #[inline(always)]
    fn value(&self, position: u32, costs: &[T]) -> T {
        self.score - costs[(position - self.at) as usize]
    }
}

#[derive(Clone)]
pub(super) struct Openings<T> {
    best: Opening<T>,
    later: Vec<Opening<T>>,
}

impl<T: Score> Openings<T> {
    /// Only the cell at position 0, for a line whose last position is `last`.
    pub(super) fn from_border(score: T, last: usize) -> Self {
        Self { best: Opening { score, at: 0, until: last as u32 }, later: Vec::new() }
    }

    pub(super) fn restart(&mut self, score: T, last: usize) {
        self.best = Opening { score, at: 0, until: last as u32 };
        self.later.clear();
    }

    /// The best score of a gap that ends at `position`, and the shortest length that has it.
    ///
    /// Positions come in order, each with `previous`, the H of the one before.
    #[inline(always)]
    pub(super) fn advance(&mut self, position: usize, previous: T, costs: &[T]) -> (T, u32) {
        let position = position as u32;
        if self.best.until < position {
            self.best = self.later.pop().unwrap_or(self.best);
        }
        let (held, opened) = (self.best.value(position, costs), previous - costs[1]);
        if opened < held {
            return (held, position - self.best.at);
        }
        self.push(Opening { score: previous, at: position - 1, until: position }, costs);
        (opened, 1)
    }

    /// Adds an opening that is known to be the best up to its `until`.
    #[inline]
    fn push(&mut self, mut new: Opening<T>, costs: &[T]) {
        let wins = |new: &Opening<T>, old: &Opening<T>, position| {
            new.value(position, costs) >= old.value(position, costs)
        };
        while wins(&new, &self.best, self.best.until) {
            new.until = self.best.until;
            match self.later.pop() {
                Some(next) => self.best = next,
                None => {
                    self.best = new;
                    return;
                }
            }
        }
        // The lead is usually short, so look near first.
        let (mut loses, mut stride) = (self.best.until, 1);
        while new.until + stride < loses && wins(&new, &self.best, new.until + stride) {
            (new.until, stride) = (new.until + stride, 2 * stride);
        }
        loses = loses.min(new.until + stride);
        while new.until + 1 < loses {
            let middle = new.until.midpoint(loses);
            *(if wins(&new, &self.best, middle) { &mut new.until } else { &mut loses }) = middle;
        }
        self.later.push(std::mem::replace(&mut self.best, new));
    }
}
