//! One pair: its band swept strip by strip.

use fearless_simd::{Simd, SimdBase, dispatch};

use super::band::{self, Band};
use super::checkpoints::{Checkpoints, Memo};
use super::ends::{End, EndSearch};
use super::ladder::Job;
use super::number::Lane;
use super::recurrence::{Border, Lanes, Recurrence, Total};
use super::strip::{Front, Seam, Strip, Sweeper};
use super::trace::Walk;
use super::{Budget, Costs, FreeEnds, Goal, Grid, Number, Outcome, Path, Settings};

/// A pair is short if one of its sequences has fewer sites.
const SHORT: usize = 400;

pub(super) fn solve<N: Number>(grid: &Grid<N>, settings: Settings) -> Outcome<N> {
    if grid.a.len() == 0 || grid.b.len() == 0 {
        return along_border(grid, settings.ends);
    }
    let mut job = PairJob { grid, settings, outcome: None };
    N::climb(&mut job);
    job.outcome.expect("the widest lanes hold every score that was admitted")
}

/// The only path when a sequence is empty.
fn along_border<N: Number>(grid: &Grid<N>, ends: FreeEnds) -> Outcome<N> {
    let row = if ends.a { 0 } else { grid.a.len() };
    let column = if ends.b { 0 } else { grid.b.len() };
    let Costs { first, each, .. } = grid.table.costs;
    let costs = [first].into_iter().chain(std::iter::repeat(each)).take(row + column);
    let score = costs.fold(N::default(), |score, cost| score - cost);
    Outcome { score, path: Walk::from(row, column).finish(ends) }
}

struct PairJob<'a, N> {
    grid: &'a Grid<'a, N>,
    settings: Settings,
    outcome: Option<Outcome<N>>,
}

impl<N: Number> Job<N> for PairJob<'_, N> {
    const TRIES_LOCAL_BYTES: bool = false;

    fn costs(&self) -> Costs<N> {
        self.grid.table.costs
    }

    fn ends(&self) -> FreeEnds {
        self.settings.ends
    }

    fn total_length(&self) -> usize {
        self.grid.a.len() + self.grid.b.len()
    }

    fn run<R: Recurrence<Lane: Lane<Number = N>>>(&mut self, recurrence: R) -> bool {
        let (grid, settings) = (self.grid, self.settings);
        self.outcome =
            dispatch!(settings.level.0, simd => solve_in_strips(simd, recurrence, grid, settings));
        self.outcome.is_some()
    }
}

/// A wider strip is faster once it is full, but takes longer to fill and to drain.
#[inline(always)]
fn solve_in_strips<S: Simd, R: Recurrence>(
    simd: S,
    recurrence: R,
    grid: &Grid<Total<R>>,
    settings: Settings,
) -> Option<Outcome<Total<R>>> {
    // With fewer lanes every strip is narrow, and a second kernel would only cost time to compile.
    if const { Lanes::<S, R>::LEN >= 16 } && grid.a.len().min(grid.b.len()) < SHORT {
        return Pair::<_, R, 2>::new(simd, recurrence, grid, settings.ends).solve(settings);
    }
    Pair::<_, R, 4>::new(simd, recurrence, grid, settings.ends).solve(settings)
}

/// A pair under one recurrence at one level.
pub(super) struct Pair<'a, S: Simd, R: Recurrence, const VECTORS: usize> {
    simd: S,
    pub(super) recurrence: R,
    grid: &'a Grid<'a, Total<R>>,
    pub(super) ends: FreeEnds,
    pub(super) sweeper: Sweeper<'a, S, R, VECTORS>,
}

impl<'a, S: Simd, R: Recurrence, const VECTORS: usize> Pair<'a, S, R, VECTORS> {
    const WIDTH: usize = Sweeper::<S, R, VECTORS>::WIDTH;

    #[inline(always)]
    pub(super) fn new(
        simd: S,
        recurrence: R,
        grid: &'a Grid<'a, Total<R>>,
        ends: FreeEnds,
    ) -> Self {
        Self { simd, recurrence, grid, ends, sweeper: Sweeper::new(simd, recurrence, grid) }
    }

    /// `None` if a score overflows.
    fn solve(&mut self, Settings { goal, budget, .. }: Settings) -> Option<Outcome<Total<R>>> {
        let (end, checkpoints) = band::widen(self.grid, self.ends, Self::WIDTH, |band| {
            let mut checkpoints =
                (goal == Goal::Path).then(|| Checkpoints::plan(self, band, budget));
            let end = self.find_end(band, checkpoints.as_mut())?;
            Some((end.score, (end, checkpoints)))
        })?;
        let path =
            checkpoints.map_or_else(Path::default, |checkpoints| checkpoints.trace_back(self, end));
        Some(Outcome { score: end.score, path })
    }

    /// The best path of the whole grid, for a recurrence that has no bound to prove a band with.
    pub(super) fn solve_unbanded(&mut self, budget: &Budget) -> Option<Outcome<Total<R>>> {
        let band = Band::whole(self.grid.a.len(), self.grid.b.len());
        let mut checkpoints = Checkpoints::plan(self, band, budget);
        let end = self.find_end(band, Some(&mut checkpoints))?;
        Some(Outcome { score: end.score, path: checkpoints.trace_back(self, end) })
    }

    pub(super) fn strips(&self) -> usize {
        self.grid.b.len().div_ceil(Self::WIDTH)
    }

    pub(super) fn strip(&self, band: Band, index: usize) -> Strip {
        let columns = index * Self::WIDTH..self.grid.b.len().min((index + 1) * Self::WIDTH);
        Strip { rows: band.rows(&columns), columns }
    }

    fn find_end(
        &mut self,
        band: Band,
        mut checkpoints: Option<&mut Checkpoints<S, R, VECTORS>>,
    ) -> Option<End<Total<R>>> {
        let (rows, columns) = (self.grid.a.len(), self.grid.b.len());
        let mut search = EndSearch::new(self.ends, rows, columns);
        let (mut left, mut right) = (Seam::origin(), Seam::origin());
        let mut line = Vec::with_capacity(Self::WIDTH);
        for index in 0..self.strips() {
            let strip = self.strip(band, index);
            let mut memo = checkpoints.as_ref().and_then(|checkpoints| checkpoints.memo_for(index));
            let front = self.cross(&strip, &mut left, &mut right, memo.as_mut());

            line.clear();
            if self.ends.local {
                line.extend((0..strip.columns.len()).map(|column| front.best(column)));
                search.column_bests(self.recurrence, strip.columns.start, &line).then_some(())?;
            } else if strip.rows.end == rows {
                line.extend((0..strip.columns.len()).map(|column| front.h(column)));
                let start = self.recurrence.follow(left.corner, &left.h);
                search.last_row(self.recurrence, strip.columns.start, start, &line);
            }

            if let (Some(checkpoints), Some(memo)) = (&mut checkpoints, memo) {
                checkpoints.save(index, strip, std::mem::replace(&mut left, Seam::origin()), memo);
            }
            std::mem::swap(&mut left, &mut right);
        }
        if self.ends.in_last_column() {
            search.last_column(self.recurrence, left.top, left.corner, &left.h);
        }
        Some(search.best())
    }

    /// Sweeps a whole strip: fits the seam `left` to it, fills `right`, and returns the last front.
    pub(super) fn cross(
        &mut self,
        strip: &Strip,
        left: &mut Seam<R>,
        right: &mut Seam<R>,
        memo: Option<&mut Memo<S, R, VECTORS>>,
    ) -> Front<S, R, VECTORS> {
        // The edges of a band are reached by gaps, so that every value is the score of a real path.
        let band_edge = if self.ends.local { Border::Free } else { Border::NewGap };
        let beside = if strip.columns.start == 0 { self.ends.left() } else { band_edge };
        let above = match self.ends.top() {
            _ if strip.rows.start > 0 => band_edge,
            Border::NewGap if strip.columns.start > 0 => Border::SameGap,
            border => border,
        };
        left.slide(self.simd, self.recurrence, &strip.rows, beside);
        let top: Vec<_> =
            self.recurrence.border(left.corner, above).take(strip.columns.len()).collect();
        let mut front = Front::under(self.simd, self.recurrence, left.corner, &top);

        right.restart(strip.rows.clone(), self.recurrence.follow(left.corner, &top));
        let needed = strip.columns.end < self.grid.b.len() || self.ends.in_last_column();
        let right = needed.then_some(right);
        self.sweeper.select(strip);
        match memo {
            Some(memo) => memo.record(&mut self.sweeper, &mut front, strip.steps(), left, right),
            None => self.sweeper.advance(&mut front, 0..strip.steps(), left, right, None),
        }
        front
    }
}
