//! A large alignment at a glance: some of its rows, with their columns in bins.

use seqalign_core::{Cell, Row};

use super::view::{GUTTER, View, paint};
use crate::canvas::{Anchor, Canvas, Font};
use crate::palette::{self, Colour};
use crate::ticks;

const MOST_ROWS: usize = 120;
const MOST_BINS: usize = 480;
const WIDTH: usize = 2 * MOST_BINS;
const ROW_HEIGHT: f64 = 11.0;
const NAME: Font = Font { size: 9.0, bold: false };
/// The caption and the ruler.
const HEAD_HEIGHT: f64 = 36.0;
const FOOT_HEIGHT: f64 = 14.0;

pub(super) const KEY: [(Colour, &str); 4] = [
    ("#d3dbe4", "All as the commonest letter"),
    ("#f6c98f", "Under a tenth differ"),
    ("#e88f43", "Under half differ"),
    ("#ad4a12", "Half or more differ"),
];

fn rows<'a>(view: &View<'a>) -> impl ExactSizeIterator<Item = &'a Row> + Clone {
    let rows = view.alignment.rows();
    let shown = rows.len().min(MOST_ROWS);
    (0..shown).map(move |place| &rows[place * rows.len() / shown])
}

/// The columns in a bin, and its width.
fn bins(view: &View) -> (usize, f64) {
    let bin = view.columns.len().div_ceil(MOST_BINS);
    (bin, (WIDTH / view.columns.len().div_ceil(bin)) as f64)
}

pub(super) fn size(view: &View) -> (f64, f64) {
    let height =
        HEAD_HEIGHT + rows(view).len() as f64 * ROW_HEIGHT + view.charts_height() + FOOT_HEIGHT;
    (view.indent(rows(view), NAME) + WIDTH as f64, height)
}

/// A bin without letters stays blank.
fn shade(cells: &[Cell], consensus: &[u8]) -> Option<Colour> {
    let letters = cells.iter().zip(consensus).filter(|(cell, _)| cell.letter().is_some());
    let (count, differing) =
        (letters.clone().count(), letters.filter(|&(cell, &code)| cell.code() != code).count());
    let grade = [differing > 0, 10 * differing >= count, 2 * differing >= count];
    (count > 0).then(|| KEY[grade.into_iter().filter(|&reached| reached).count()].0)
}

pub(super) fn draw(canvas: &mut Canvas, view: &View) {
    let (left, (bin, width), columns) =
        (view.indent(rows(view), NAME), bins(view), view.columns.clone());
    let placed =
        rows(view).zip(0..).map(|(row, place)| (row, HEAD_HEIGHT + f64::from(place) * ROW_HEIGHT));
    let caption = format!(
        "{} of {} rows; columns {} to {} in bins of {bin}; blank where a row has only gaps",
        rows(view).len(),
        view.alignment.rows().len(),
        columns.start + 1,
        columns.end,
    );
    canvas.text((left, 6.0), Anchor::Start, Font::SMALL, &caption);
    canvas.tinted_group("ruler", palette::NEUTRAL, |canvas| {
        let intervals = columns.len().min(10) as f64;
        let marks =
            ticks::round_values(columns.start as f64 + 0.5, columns.end as f64 + 0.5, intervals);
        for mark in marks {
            let x = left + (mark - 0.5 - columns.start as f64) / bin as f64 * width;
            canvas.text((x, HEAD_HEIGHT - 8.0), Anchor::Middle, Font::SMALL, &ticks::label(mark));
        }
    });
    canvas.group("names", |canvas| {
        for (row, top) in placed.clone() {
            canvas.text(
                (left - GUTTER, top + ROW_HEIGHT / 2.0),
                Anchor::End,
                NAME,
                &row.name().to_string(),
            );
        }
    });
    canvas.group("colours", |canvas| {
        for (row, top) in placed {
            let bins = row.cells()[columns.clone()].chunks(bin).zip(view.consensus.chunks(bin));
            let shades: Vec<_> = bins.map(|(cells, consensus)| shade(cells, consensus)).collect();
            paint(canvas, (left, top), (width, ROW_HEIGHT - 1.0), &shades);
        }
    });
    let bottom = HEAD_HEIGHT + rows(view).len() as f64 * ROW_HEIGHT;
    view.draw_charts(canvas, (left, bottom), columns, (bin, width));
}
