//! A mask laid over one pair, in the form that sweeps ask about. Words are not part of it.

use std::ops::Range;

use seqalign_core::{Sequence, Strand};

use super::{Mask, band_diagonals};
use crate::sweep::Tile;

/// How much of a tile is masked. `Some` is always a safe answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    None,
    Some,
    All,
}

impl Cover {
    fn new(is_touched: bool, is_covered: bool) -> Self {
        match (is_touched, is_covered) {
            (_, true) => Self::All,
            (true, false) => Self::Some,
            (false, false) => Self::None,
        }
    }
}

/// Rows are those of the sweep: on the reverse strand they run from the end of the first sequence.
pub(crate) struct Stencil {
    height: usize,
    strand: Strand,
    band: Option<Range<i64>>,
    rectangles: Vec<Tile>,
    windows: Vec<Tile>,
    rows: Stretches,
    columns: Stretches,
}

impl Stencil {
    /// `a` is as it is swept: reverse-complemented on the reverse strand.
    pub(crate) fn new(mask: &Mask, a: &Sequence, b: &Sequence, strand: Strand) -> Self {
        let tiles = |rectangles: &[(Range<usize>, Range<usize>)]| {
            let tile = |(rows, columns): &(Range<usize>, Range<usize>)| Tile {
                rows: on_strand(overlap(rows, &(0..a.len())), a.len(), strand),
                columns: overlap(columns, &(0..b.len())),
            };
            rectangles.iter().map(tile).collect()
        };
        Self {
            height: a.len(),
            strand,
            band: mask.band.map(|margin| band_diagonals(a.len(), b.len(), margin)),
            rectangles: tiles(&mask.rectangles),
            windows: tiles(&mask.windows),
            rows: Stretches::new(mask, a),
            columns: Stretches::new(mask, b),
        }
    }

    /// Whether most cells are likely to be masked.
    pub(crate) fn is_sparse(&self) -> bool {
        self.band.is_some() || !self.windows.is_empty()
    }

    pub(crate) fn cover(&self, tile: &Tile) -> Cover {
        let meets = |other: &Tile| common(tile, other) > 0;
        let holds = |other: &Tile| common(tile, other) == tile.cells();
        let band = self.band.as_ref().map(|band| {
            let rows = on_strand(tile.rows.clone(), self.height, self.strand);
            let lowest = tile.columns.start as i64 - (rows.end as i64 - 1);
            let highest = tile.columns.end as i64 - 1 - rows.start as i64;
            Cover::new(
                lowest < band.start || highest >= band.end,
                highest < band.start || lowest >= band.end,
            )
        });
        let windows = (!self.windows.is_empty())
            .then(|| Cover::new(!self.windows.iter().any(holds), !self.windows.iter().any(meets)));
        let rectangles =
            Cover::new(self.rectangles.iter().any(meets), self.rectangles.iter().any(holds));
        let stretches = self.rows.cover(&tile.rows).max(self.columns.cover(&tile.columns));
        [band, windows].into_iter().flatten().fold(rectangles.max(stretches), Cover::max)
    }

    /// Writes `mark` to the masked ones of `cells`, which lie in a row at `columns`.
    pub(crate) fn fill<T: Copy>(
        &self,
        row: usize,
        columns: Range<usize>,
        cells: &mut [T],
        mark: T,
    ) {
        let mut line = Line { columns: columns.clone(), cells, mark };
        if self.rows.cover(&(row..row + 1)) == Cover::All {
            return line.mask(&columns);
        }
        self.columns.within(&columns).iter().for_each(|stretch| line.mask(stretch));
        let in_row = |tile: &&Tile| tile.rows.contains(&row);
        self.rectangles.iter().filter(in_row).for_each(|tile| line.mask(&tile.columns));
        if !self.windows.is_empty() {
            let mut kept: Vec<_> =
                self.windows.iter().filter(in_row).map(|tile| tile.columns.clone()).collect();
            kept.sort_by_key(|columns| columns.start);
            line.keep_only(kept);
        }
        if let Some(band) = &self.band {
            let position = on_strand(row..row + 1, self.height, self.strand).start as i64;
            let column = |diagonal: i64| (position + diagonal).max(0) as usize;
            line.keep_only(Some(column(band.start)..column(band.end)));
        }
    }
}

/// Between positions of a sequence and those of one of its strands, either way.
pub(crate) fn on_strand(range: Range<usize>, length: usize, strand: Strand) -> Range<usize> {
    if strand == Strand::Forward { range } else { length - range.end..length - range.start }
}

/// What `range` has of `bounds`. If that is nothing, it still lies within them.
fn overlap(range: &Range<usize>, bounds: &Range<usize>) -> Range<usize> {
    let start = range.start.clamp(bounds.start, bounds.end);
    start..range.end.clamp(start, bounds.end)
}

fn common(a: &Tile, b: &Tile) -> u64 {
    Tile { rows: overlap(&a.rows, &b.rows), columns: overlap(&a.columns, &b.columns) }.cells()
}

struct Line<'a, T> {
    columns: Range<usize>,
    cells: &'a mut [T],
    mark: T,
}

impl<T: Copy> Line<'_, T> {
    fn mask(&mut self, columns: &Range<usize>) {
        let columns = overlap(columns, &self.columns);
        self.cells[columns.start - self.columns.start..][..columns.len()].fill(self.mark);
    }

    /// The ranges come in the order of their starts.
    fn keep_only(&mut self, kept: impl IntoIterator<Item = Range<usize>>) {
        let mut done = 0;
        for columns in kept {
            self.mask(&(done..columns.start));
            done = done.max(columns.end);
        }
        self.mask(&(done..usize::MAX));
    }
}

/// The masked stretches of one sequence, in order and apart.
struct Stretches(Vec<Range<usize>>);

impl Stretches {
    fn new(mask: &Mask, sequence: &Sequence) -> Self {
        let is_masked = mask.letters(sequence);
        let mut end = 0;
        let stretches = is_masked.chunk_by(PartialEq::eq).filter_map(|run| {
            end += run.len();
            run[0].then_some(end - run.len()..end)
        });
        Self(stretches.collect())
    }

    fn within(&self, positions: &Range<usize>) -> &[Range<usize>] {
        let later = &self.0[self.0.partition_point(|stretch| stretch.end <= positions.start)..];
        &later[..later.partition_point(|stretch| stretch.start < positions.end)]
    }

    fn cover(&self, positions: &Range<usize>) -> Cover {
        let first = self.within(positions).first();
        Cover::new(
            first.is_some(),
            first.is_some_and(|first| overlap(first, positions) == *positions),
        )
    }
}
