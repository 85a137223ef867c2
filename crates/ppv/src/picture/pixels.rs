//! Gathering tiles into an array, from any thread and in any order.

use std::ops::Range;
use std::sync::Mutex;

use seqalign_core::Strand;

use super::Array;
use crate::mask::on_strand;
use crate::sweep::Tile;

/// Sums are rounded up to this, so that adding them is exact and their order cannot matter.
const QUANTUM: f64 = 1.0 / (1_u64 << 28) as f64;
/// Keeps squares from being subnormal.
const LEAST_SQUARED: f32 = 1e-12;

pub(super) struct Pixels<'a> {
    length: usize,
    steps: (usize, usize),
    rows: Vec<Mutex<Row<'a>>>,
}

struct Row<'a> {
    peaks: &'a mut [f32],
    /// The sum of the squares in each pixel. Empty if pixels are single cells.
    squares: Vec<f64>,
}

/// Cuts positions where pixels meet: each pixel, with its part counted from the range's start.
fn by_pixel(positions: Range<usize>, step: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let Range { start, end } = positions;
    (start / step..end.div_ceil(step)).map(move |pixel| {
        (pixel, (pixel * step).max(start) - start..((pixel + 1) * step).min(end) - start)
    })
}

impl Row<'_> {
    #[inline(always)]
    fn add(&mut self, pixel: usize, peak: f32, squares: f64) {
        self.peaks[pixel] = higher(self.peaks[pixel], peak);
        if let Some(sum) = self.squares.get_mut(pixel) {
            *sum += (squares / QUANTUM).ceil() * QUANTUM;
        }
    }
}

impl<'a> Pixels<'a> {
    pub(super) fn new(array: &'a mut Array) -> Self {
        let (length, steps, columns) = (array.lengths().0, array.steps(), array.columns());
        let squares = vec![0.0; if steps.0.min(steps.1) == 1 { 0 } else { columns }];
        let row = |peaks| Mutex::new(Row { peaks, squares: squares.clone() });
        Self { length, steps, rows: array.values.chunks_mut(columns).map(row).collect() }
    }

    fn row(&self, row: usize) -> std::sync::MutexGuard<'_, Row<'a>> {
        self.rows[row].lock().expect("no sweep panics")
    }

    /// The tile's rows are those of the strand. `is_blank` says that nothing was added there before.
    #[inline(always)]
    pub(super) fn add(&self, tile: &Tile, strand: Strand, is_blank: bool, values: &[f32]) {
        let (height, width) = (tile.rows.len(), tile.columns.len());
        let (mut peaks, mut squares) = (vec![0.0; width], vec![0.0_f32; width]);
        for (pixel_row, rows) in
            by_pixel(on_strand(tile.rows.clone(), self.length, strand), self.steps.0)
        {
            let rows = on_strand(rows, height, strand);
            let values = &values[rows.start * width..rows.end * width];
            if self.steps == (1, 1) {
                let cells = &mut self.row(pixel_row).peaks[tile.columns.clone()];
                // Reading fresh memory before writing it would fault in each page twice.
                if is_blank {
                    cells.copy_from_slice(values)
                } else {
                    raise(cells, values)
                }
                continue;
            }
            peaks.fill(0.0);
            squares.fill(0.0);
            for values in values.chunks_exact(width) {
                for ((peak, sum), &value) in peaks.iter_mut().zip(&mut squares).zip(values) {
                    *peak = higher(*peak, value);
                    *sum += higher(value, LEAST_SQUARED) * higher(value, LEAST_SQUARED);
                }
            }
            let mut row = self.row(pixel_row);
            for (pixel, columns) in by_pixel(tile.columns.clone(), self.steps.1) {
                let cells = peaks[columns.clone()].iter().zip(&squares[columns]);
                let (peak, sum) =
                    cells.fold((0.0, 0.0_f32), |(peak, sum), (&x, y)| (higher(peak, x), sum + y));
                row.add(pixel, peak, sum.into());
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_uniform(&self, tile: &Tile, strand: Strand, value: f32) {
        for (pixel_row, rows) in
            by_pixel(on_strand(tile.rows.clone(), self.length, strand), self.steps.0)
        {
            let mut row = self.row(pixel_row);
            for (pixel, columns) in by_pixel(tile.columns.clone(), self.steps.1) {
                row.add(
                    pixel,
                    value,
                    (rows.len() * columns.len()) as f64 * f64::from(value).powi(2),
                );
            }
        }
    }

    /// A line that crosses a pixel has as many cells as the pixel's shorter side.
    pub(super) fn finish(self, lengths: (usize, usize)) {
        let sides = |length, step| by_pixel(0..length, step).map(|(_, cells)| cells.len() as f32);
        let widths: Vec<_> = sides(lengths.1, self.steps.1).collect();
        for (row, height) in self.rows.into_iter().zip(sides(lengths.0, self.steps.0)) {
            let Row { peaks, squares } = row.into_inner().expect("no sweep panics");
            for ((peak, &squares), &width) in peaks.iter_mut().zip(&squares).zip(&widths) {
                *peak =
                    peak.min(squares as f32 / (height.min(width) * higher(*peak, LEAST_SQUARED)));
            }
        }
    }
}

/// Of two numbers that are not negative, which are in the order of their bits.
#[inline(always)]
fn higher(a: f32, b: f32) -> f32 {
    f32::from_bits(a.to_bits().max(b.to_bits()))
}

#[inline(always)]
fn raise(peaks: &mut [f32], values: &[f32]) {
    for (peak, &value) in peaks.iter_mut().zip(values) {
        *peak = higher(*peak, value);
    }
}
