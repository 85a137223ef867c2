//! An alignment letter by letter, in blocks.

use std::ops::Range;

use super::colours;
use super::view::{GUTTER, View, paint};
use crate::canvas::{Anchor, Canvas, Font};
use crate::palette;

const BLOCK_COLUMNS: usize = 80;
const CELL: (f64, f64) = (12.0, 15.0);
const RULER_HEIGHT: f64 = 16.0;
const BLOCK_SPACING: f64 = 18.0;

fn block_height(view: &View) -> f64 {
    RULER_HEIGHT
        + view.alignment.rows().len() as f64 * CELL.1
        + view.charts_height()
        + BLOCK_SPACING
}

/// An alignment without columns still has a block for its names.
fn blocks(view: &View) -> impl ExactSizeIterator<Item = Range<usize>> {
    let Range { start, end } = view.columns;
    (start..end.max(start + 1))
        .step_by(BLOCK_COLUMNS)
        .map(move |first| first..end.min(first + BLOCK_COLUMNS))
}

pub(super) fn size(view: &View) -> (f64, f64) {
    let width = view.columns.len().min(BLOCK_COLUMNS) as f64 * CELL.0;
    (
        view.indent(view.alignment.rows().iter(), Font::BODY) + width,
        blocks(view).len() as f64 * block_height(view),
    )
}

pub(super) fn draw(canvas: &mut Canvas, view: &View) {
    let left = view.indent(view.alignment.rows().iter(), Font::BODY);
    for (columns, block) in blocks(view).zip(0..) {
        canvas.shifted((left, f64::from(block) * block_height(view)), |canvas| {
            draw_block(canvas, view, columns)
        });
    }
}

fn draw_block(canvas: &mut Canvas, view: &View, columns: Range<usize>) {
    let rows = view
        .alignment
        .rows()
        .iter()
        .zip(0..)
        .map(|(row, place)| (row, RULER_HEIGHT + f64::from(place) * CELL.1));
    let middle = |place: usize| (place as f64 + 0.5) * CELL.0;
    canvas.tinted_group("ruler", palette::NEUTRAL, |canvas| {
        for (place, column) in columns.clone().enumerate().filter(|(_, column)| column % 10 == 9) {
            canvas.text(
                (middle(place), RULER_HEIGHT / 2.0),
                Anchor::Middle,
                Font::SMALL,
                &(column + 1).to_string(),
            );
        }
    });
    canvas.group("names", |canvas| {
        for (row, top) in rows.clone() {
            canvas.text(
                (-GUTTER, top + CELL.1 / 2.0),
                Anchor::End,
                Font::BODY,
                &row.name().to_string(),
            );
        }
    });
    canvas.group("colours", |canvas| {
        for (row, top) in rows.clone() {
            let symbols = row.as_str()[columns.clone()].chars();
            let colours: Vec<_> =
                symbols.map(|symbol| colours::of(symbol, view.alignment.alphabet())).collect();
            paint(canvas, (0.0, top), CELL, &colours);
        }
    });
    canvas.group("letters", |canvas| {
        for (row, top) in rows {
            for (place, column) in columns.clone().enumerate() {
                canvas.text(
                    (middle(place), top + CELL.1 / 2.0),
                    Anchor::Middle,
                    Font::SMALL,
                    &row.as_str()[column..=column],
                );
            }
        }
    });
    let bottom = RULER_HEIGHT + view.alignment.rows().len() as f64 * CELL.1;
    view.draw_charts(canvas, (0.0, bottom), columns, (1, CELL.0));
}
