//! What both kinds of picture show: some columns, and the charts below them.

use std::ops::Range;

use seqalign_core::{MultipleAlignment, Row};

use crate::canvas::{Anchor, Canvas, Font, Point};
use crate::palette::{self, Colour};

const CHART_HEIGHT: f64 = 28.0;
const CHART_PITCH: f64 = CHART_HEIGHT + 6.0;
/// Between the names and the first column.
pub(super) const GUTTER: f64 = 10.0;

struct Chart {
    label: &'static str,
    class: &'static str,
    colour: Colour,
    /// From 0 to 1, for each column in view.
    values: Vec<f64>,
}

pub(super) struct View<'a> {
    pub(super) alignment: &'a MultipleAlignment,
    pub(super) columns: Range<usize>,
    /// For each column in view, the code of its commonest letter.
    pub(super) consensus: Vec<u8>,
    charts: Vec<Chart>,
}

impl<'a> View<'a> {
    pub(super) fn new(
        alignment: &'a MultipleAlignment,
        columns: Range<usize>,
        confidence: Option<&[f32]>,
    ) -> Self {
        let (consensus, values) = columns
            .clone()
            .step_by(64)
            .flat_map(|first| commonest(alignment, first..columns.end.min(first + 64)))
            .unzip();
        let mut charts = vec![Chart {
            label: "Conservation",
            class: "conservation",
            colour: palette::NEUTRAL,
            values,
        }];
        if let Some(confidence) = confidence {
            let value = |column| {
                confidence
                    .get(column)
                    .filter(|value| **value > 0.0)
                    .map_or(0.0, |value: &f32| value.min(1.0).into())
            };
            let values = columns.clone().map(value).collect();
            charts.push(Chart {
                label: "Confidence",
                class: "confidence",
                colour: palette::SUPPORT,
                values,
            });
        }
        Self { alignment, columns, consensus, charts }
    }

    /// Where the first column starts, after the names of some rows.
    pub(super) fn indent(&self, rows: impl Iterator<Item = &'a Row>, font: Font) -> f64 {
        let names = rows.map(|row| font.width_of(&row.name().to_string()));
        let labels = self.charts.iter().map(|chart| Font::SMALL.width_of(chart.label));
        names.chain(labels).fold(0.0, f64::max).ceil() + GUTTER
    }

    pub(super) fn charts_height(&self) -> f64 {
        self.charts.len() as f64 * CHART_PITCH
    }

    /// A bar of `width` for the mean of each `bin` of some columns.
    pub(super) fn draw_charts(
        &self,
        canvas: &mut Canvas,
        (left, top): Point,
        columns: Range<usize>,
        (bin, width): (usize, f64),
    ) {
        for (chart, number) in self.charts.iter().zip(1..) {
            let bottom = top + f64::from(number) * CHART_PITCH;
            canvas.text(
                (left - GUTTER, bottom - CHART_HEIGHT / 2.0),
                Anchor::End,
                Font::SMALL,
                chart.label,
            );
            let bins =
                chart.values[columns.start - self.columns.start..][..columns.len()].chunks(bin);
            canvas.rectangle(
                left..left + bins.len() as f64 * width,
                bottom - CHART_HEIGHT..bottom,
                palette::GRID,
                0.6,
            );
            canvas.group(chart.class, |canvas| {
                for (values, place) in bins.zip(0..) {
                    let (x, mean) = (
                        left + f64::from(place) * width,
                        values.iter().sum::<f64>() / values.len() as f64,
                    );
                    canvas.rectangle(
                        x..x + width,
                        bottom - mean * CHART_HEIGHT..bottom,
                        chart.colour,
                        1.0,
                    );
                }
            });
        }
    }
}

/// For each of a few columns, the code of its commonest letter and that letter's share of the rows.
fn commonest(alignment: &MultipleAlignment, columns: Range<usize>) -> Vec<(u8, f64)> {
    let mut counts = vec![[0_u32; 128]; columns.len()];
    for row in alignment.rows() {
        counts
            .iter_mut()
            .zip(&row.cells()[columns.clone()])
            .for_each(|(counts, cell)| counts[usize::from(cell.code())] += 1);
    }
    let best = |counts: &[u32]| {
        let (count, code) = counts[..alignment.alphabet().states()]
            .iter()
            .copied()
            .zip(0..)
            .max()
            .unwrap_or_default();
        (code, f64::from(count) / alignment.rows().len() as f64)
    };
    counts.iter().map(|counts| best(counts)).collect()
}

/// One rectangle for each run of equal colours, in a row of cells of the given size.
pub(super) fn paint(
    canvas: &mut Canvas,
    (mut x, y): Point,
    (width, height): Point,
    colours: &[Option<Colour>],
) {
    for run in colours.chunk_by(|a, b| a == b) {
        let end = x + run.len() as f64 * width;
        if let Some(colour) = run[0] {
            canvas.rectangle(x..end, y..y + height, colour, 1.0);
        }
        x = end;
    }
}
