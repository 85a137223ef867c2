//! Bands of diagonals, and the proof that one holds every best path.

use std::ops::Range;

use super::{FreeEnds, Grid, Number};

/// The cells that a path with at least `pairs` paired sites can visit.
#[derive(Debug, Clone, Copy)]
pub(super) struct Band {
    rows: usize,
    columns: usize,
    pairs: usize,
}

impl Band {
    pub(super) fn whole(rows: usize, columns: usize) -> Self {
        Self { rows, columns, pairs: 0 }
    }

    fn with_slack(rows: usize, columns: usize, slack: usize) -> Self {
        Self { rows, columns, pairs: rows.min(columns).saturating_sub(slack) }
    }

    fn slack(self) -> usize {
        self.rows.min(self.columns) - self.pairs
    }

    /// The positions of `a` that meet the given positions of `b` inside the band.
    pub(super) fn rows(self, columns: &Range<usize>) -> Range<usize> {
        let top = columns.start.saturating_sub(self.columns - self.pairs);
        top..self.rows.min(columns.end + self.rows - self.pairs)
    }

    /// About how many cells a sweep in strips of `width` columns pays for.
    fn work(self, width: usize) -> f64 {
        let (rows, columns, pairs) = (self.rows as f64, self.columns as f64, self.pairs as f64);
        rows * columns - pairs * pairs + columns * (1.0 + pairs / rows) * width as f64
    }
}

/// Sweeps ever wider bands until one is proved to hold every best path, and returns its result.
///
/// `sweep` gives the best score within a band, or `None` to give up.
pub(super) fn widen<N: Number, T>(
    grid: &Grid<N>,
    ends: FreeEnds,
    strip_width: usize,
    mut sweep: impl FnMut(Band) -> Option<(N, T)>,
) -> Option<T> {
    // A trial is wasted if it fails, so it must be this much cheaper than the band known to suffice.
    const SAVING: f64 = 5.0;
    const FIRST_SLACK: usize = 48;

    let (rows, columns) = (grid.a.len(), grid.b.len());
    let mut sufficient = Band::whole(rows, columns);
    let mut trial = Band::with_slack(rows, columns, FIRST_SLACK);
    let mut bound = None;
    while trial.work(strip_width) * SAVING <= sufficient.work(strip_width) {
        let (score, result) = sweep(trial)?;
        let bound = bound.get_or_insert_with(|| ScoreBound::new(grid, ends));
        sufficient.pairs = sufficient.pairs.max(bound.fewest_pairs(score));
        if sufficient.pairs >= trial.pairs {
            return Some(result);
        }
        trial = Band::with_slack(rows, columns, 4 * trial.slack() + 2 * strip_width);
    }
    sweep(sufficient).map(|(_, result)| result)
}

/// The most that a path can score, given how many sites it pairs.
struct ScoreBound {
    rows: usize,
    columns: usize,
    ends: FreeEnds,
    first: f64,
    each: f64,
    /// What sites of `b` can gain, greatest first, each with the number of such sites.
    gains: Vec<(f64, usize)>,
    /// Covers the rounding in a path's score and in this bound.
    margin: f64,
}

impl ScoreBound {
    fn new<N: Number>(grid: &Grid<N>, ends: FreeEnds) -> Self {
        let (rows, columns, costs) = (grid.a.len(), grid.b.len(), grid.table.costs);
        let mut gains: Vec<_> = grid.table.gains.iter().map(|gain| (gain.as_f64(), 0)).collect();
        for position in 0..columns {
            gains[grid.b.kind(position)].1 += 1;
        }
        gains.sort_by(|x, y| y.0.total_cmp(&x.0));
        let additions = (rows + columns + 4) as f64;
        let margin = additions * (N::ROUNDING + f64::EPSILON) * costs.reach(rows + columns);
        Self {
            rows,
            columns,
            ends,
            first: costs.first.as_f64(),
            each: costs.each.as_f64(),
            gains,
            margin,
        }
    }

    /// Never falls as `pairs` grows.
    fn at(&self, pairs: usize) -> f64 {
        let (mut gain, mut left) = (0.0, pairs);
        for &(value, count) in &self.gains {
            gain += value * count.min(left) as f64;
            left = left.saturating_sub(count);
        }
        let loss = |free: bool, length: usize| match length - pairs {
            unpaired if unpaired > 0 && !free => self.first + self.each * (unpaired - 1) as f64,
            _ => 0.0,
        };
        gain - loss(self.ends.a, self.rows) - loss(self.ends.b, self.columns) + self.margin
    }

    /// No path that pairs fewer sites than this reaches `score`.
    fn fewest_pairs(&self, score: impl Number) -> usize {
        let (mut low, mut high) = (0, self.rows.min(self.columns));
        while low < high {
            let middle = low.midpoint(high);
            if self.at(middle) < score.as_f64() {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}
