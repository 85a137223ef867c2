//! Which pixels of a page are taken.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::canvas::Point;

#[derive(Clone)]
pub(super) struct Area {
    pub(super) x: Range<f64>,
    pub(super) y: Range<f64>,
}

impl Area {
    /// What a line covers that runs to the right or downwards.
    pub(super) fn of_line([(left, top), (right, bottom)]: [Point; 2]) -> Self {
        Self { x: left - 0.5..right + 0.5, y: top - 0.5..bottom + 0.5 }
    }
}

/// Tall areas are kept by column and wide ones by row, so that a long line costs no more than a
/// short one.
#[derive(Default)]
pub(super) struct Space {
    rows: Strips,
    columns: Strips,
}

impl Space {
    pub(super) fn take(&mut self, area: &Area) {
        let (x, y) = (pixels(&area.x), pixels(&area.y));
        if y.len() > x.len() { self.columns.take(x, y) } else { self.rows.take(y, x) }
    }

    pub(super) fn is_free(&self, area: &Area) -> bool {
        let (x, y) = (pixels(&area.x), pixels(&area.y));
        self.rows.is_free(y.clone(), &x) && self.columns.is_free(x, &y)
    }
}

/// For each strip, one pixel wide, the start and end of its taken runs, which are disjoint.
#[derive(Default)]
struct Strips(Vec<BTreeMap<usize, usize>>);

impl Strips {
    fn take(&mut self, strips: Range<usize>, run: Range<usize>) {
        self.0.resize_with(self.0.len().max(strips.end), BTreeMap::new);
        for runs in &mut self.0[strips] {
            let mut merged = run.clone();
            while let Some(other) = last_overlap(runs, &merged) {
                runs.remove(&other.start);
                merged = merged.start.min(other.start)..merged.end.max(other.end);
            }
            runs.insert(merged.start, merged.end);
        }
    }

    fn is_free(&self, strips: Range<usize>, run: &Range<usize>) -> bool {
        strips.map_while(|strip| self.0.get(strip)).all(|runs| last_overlap(runs, run).is_none())
    }
}

fn last_overlap(runs: &BTreeMap<usize, usize>, run: &Range<usize>) -> Option<Range<usize>> {
    let (&start, &end) = runs.range(..run.end).next_back()?;
    (end > run.start).then_some(start..end)
}

fn pixels(range: &Range<f64>) -> Range<usize> {
    range.start.floor() as usize..range.end.ceil() as usize
}
