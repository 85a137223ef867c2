//! Traceback of one pair in bounded memory.
//!
//! The forward sweep saves the seam of every few strips, and its front every few steps within them.
//! The walk back recomputes only the stretches that it passes through, with the same flags as a full
//! trace would have, so the tie rule holds. Strips between two saved ones are swept again.

use std::ops::Range;

use fearless_simd::Simd;

use super::band::Band;
use super::ends::End;
use super::pair::Pair;
use super::recurrence::{Recurrence, Total};
use super::strip::{Front, Seam, Strip, Sweeper};
use super::trace::{Flag, Trace, Walk};
use super::{Budget, Path};

/// Steps between saved fronts.
const STRETCH: usize = 256;

/// What is kept of the sweep of a strip.
pub(super) enum Memo<S: Simd, R: Recurrence, const VECTORS: usize> {
    Whole(Trace<S, R>),
    Fronts(Vec<Front<S, R, VECTORS>>),
}

impl<S: Simd, R: Recurrence, const VECTORS: usize> Memo<S, R, VECTORS> {
    /// Sweeps the selected strip, and remembers it.
    pub(super) fn record(
        &mut self,
        sweeper: &mut Sweeper<S, R, VECTORS>,
        front: &mut Front<S, R, VECTORS>,
        steps: usize,
        left: &Seam<R>,
        mut right: Option<&mut Seam<R>>,
    ) {
        match self {
            Self::Whole(trace) => sweeper.advance(front, 0..steps, left, right, Some(trace)),
            Self::Fronts(fronts) => {
                fronts.reserve_exact(steps.div_ceil(STRETCH));
                for first in (0..steps).step_by(STRETCH) {
                    fronts.push(*front);
                    let stretch = first..steps.min(first + STRETCH);
                    sweeper.advance(front, stretch, left, right.as_deref_mut(), None);
                }
            }
        }
    }
}

struct Checkpoint<S: Simd, R: Recurrence, const VECTORS: usize> {
    index: usize,
    strip: Strip,
    left: Seam<R>,
    memo: Memo<S, R, VECTORS>,
}

pub(super) struct Checkpoints<S: Simd, R: Recurrence, const VECTORS: usize> {
    band: Band,
    /// From left to right.
    saved: Vec<Checkpoint<S, R, VECTORS>>,
    /// How many a round may save.
    capacity: usize,
    /// Strips between those that the first round saves.
    stride: usize,
    whole: bool,
}

impl<S: Simd, R: Recurrence, const VECTORS: usize> Checkpoints<S, R, VECTORS> {
    pub(super) fn plan(pair: &Pair<S, R, VECTORS>, band: Band, budget: &Budget) -> Self {
        let strips = pair.strips();
        let steps = (0..strips).map(|index| pair.strip(band, index).steps()).max().unwrap_or(0);
        let bytes = 2 * steps * size_of::<R::Lane>()
            + steps.div_ceil(STRETCH) * size_of::<Front<S, R, VECTORS>>();
        let whole_bytes = strips * steps * VECTORS * Trace::<S, R>::VECTOR_BYTES;
        // A grid this small is traced at once.
        let whole = whole_bytes <= budget.checkpoint_bytes / 64;
        let most = budget.fewest_checkpoints.max(budget.checkpoint_bytes / bytes);
        let capacity = if whole { strips } else { most };
        Self { band, saved: Vec::new(), capacity, stride: strips.div_ceil(capacity), whole }
    }

    /// An empty memo, if the first round saves this strip.
    pub(super) fn memo_for(&self, index: usize) -> Option<Memo<S, R, VECTORS>> {
        let memo = || if self.whole { Memo::Whole(Trace::new()) } else { Memo::Fronts(Vec::new()) };
        index.is_multiple_of(self.stride).then(memo)
    }

    pub(super) fn save(
        &mut self,
        index: usize,
        strip: Strip,
        left: Seam<R>,
        memo: Memo<S, R, VECTORS>,
    ) {
        self.saved.push(Checkpoint { index, strip, left, memo });
    }

    pub(super) fn trace_back(mut self, pair: &mut Pair<S, R, VECTORS>, end: End<Total<R>>) -> Path {
        let mut walk = Walk::from(end.row, end.column);
        let mut seeking_row = pair.ends.local && end.column > 0;
        let mut scratch = Trace::new();
        while seeking_row || !walk.is_done() {
            let index = (walk.column - 1) / Sweeper::<S, R, VECTORS>::WIDTH;
            let checkpoint =
                self.restore(pair, index, if seeking_row { usize::MAX } else { walk.row });
            pair.sweeper.select(&checkpoint.strip);
            let mut replay =
                Replay { sweeper: &mut pair.sweeper, checkpoint, scratch: &mut scratch };
            if std::mem::take(&mut seeking_row) {
                walk.row = replay.row_of_best(end.column, pair.recurrence.hold(end.score));
            }
            replay.walk(&mut walk);
        }
        walk.finish(pair.ends)
    }

    /// Takes the checkpoint of a strip, good down to `last_row`, and drops those to its right.
    fn restore(
        &mut self,
        pair: &mut Pair<S, R, VECTORS>,
        wanted: usize,
        last_row: usize,
    ) -> Checkpoint<S, R, VECTORS> {
        self.saved.truncate(self.saved.partition_point(|saved| saved.index <= wanted));
        let nearest = self.saved.pop().expect("the first strip is always saved");
        if nearest.index == wanted {
            return nearest;
        }

        let Checkpoint { index: first, mut left, .. } = nearest;
        let stride = (wanted - first + 1).div_ceil(self.capacity);
        let mut right = Seam::origin();
        for index in first..=wanted {
            let mut strip = pair.strip(self.band, index);
            strip.rows.end = strip.rows.end.min(last_row);
            let saves = (index - first).is_multiple_of(stride) || index == wanted;
            let mut memo = saves.then(|| Memo::Fronts(Vec::new()));
            pair.cross(&strip, &mut left, &mut right, memo.as_mut());
            if let Some(memo) = memo {
                self.save(index, strip, std::mem::replace(&mut left, Seam::origin()), memo);
            }
            std::mem::swap(&mut left, &mut right);
        }
        self.saved.pop().expect("it was just saved")
    }
}

/// The flags of one strip, recomputed as they are needed.
struct Replay<'a, 'grid, S: Simd, R: Recurrence, const VECTORS: usize> {
    sweeper: &'a mut Sweeper<'grid, S, R, VECTORS>,
    checkpoint: Checkpoint<S, R, VECTORS>,
    scratch: &'a mut Trace<S, R>,
}

impl<S: Simd, R: Recurrence, const VECTORS: usize> Replay<'_, '_, S, R, VECTORS> {
    /// A trace of some steps up to `last`, and those steps.
    fn trace_to(&mut self, last: usize) -> (&Trace<S, R>, Range<usize>) {
        match &self.checkpoint.memo {
            Memo::Whole(trace) => (trace, 0..last + 1),
            Memo::Fronts(fronts) => {
                let (mut front, steps) =
                    (fronts[last / STRETCH], last / STRETCH * STRETCH..last + 1);
                self.sweeper.advance(
                    &mut front,
                    steps.clone(),
                    &self.checkpoint.left,
                    None,
                    Some(self.scratch),
                );
                (self.scratch, steps)
            }
        }
    }

    /// Where a trace of `steps` holds a column's cell at a step.
    #[inline(always)]
    fn place(steps: &Range<usize>, (step, column): (usize, usize)) -> Option<(usize, usize)> {
        Some((step.checked_sub(steps.start)? * VECTORS + column % VECTORS, column / VECTORS))
    }

    /// The first row in which a column of the grid attains its `best`.
    fn row_of_best(&mut self, column: usize, best: R::Lane) -> usize {
        let column = column - self.checkpoint.strip.columns.start - 1;
        let mut last = self.checkpoint.strip.rows.len() - 1 + column;
        if let Memo::Fronts(fronts) = &self.checkpoint.memo {
            last =
                last.min(fronts.partition_point(|front| front.best(column) < best) * STRETCH - 1);
        }
        let (trace, steps) = self.trace_to(last);
        let is_record = |&step: &usize| {
            Self::place(&steps, (step, column)).is_some_and(|cell| trace.read(cell, Flag::Record))
        };
        let step = steps.clone().rfind(is_record).expect("a positive best was once a record");
        self.checkpoint.strip.rows.start + 1 + step - column
    }

    fn walk(&mut self, walk: &mut Walk) {
        let strip = self.checkpoint.strip.clone();
        while !walk.is_done()
            && let Some((step, _)) = strip.locate(walk.row, walk.column)
        {
            let (trace, steps) = self.trace_to(step);
            walk.follow(trace, |row, column| Self::place(&steps, strip.locate(row, column)?));
        }
    }
}
