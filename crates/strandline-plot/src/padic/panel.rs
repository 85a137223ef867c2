//! One graph against the index n.

use std::ops::Range;

use crate::axis::{Axis, Flank, Side};
use crate::canvas::{Anchor, Canvas, Font, Point, Stroke};
use crate::palette::{self, Colour};

const CAPTION_HEIGHT: f64 = 18.0;
/// A dot's side, where there is room, and where dots would run together.
const DOT_SIZES: Range<f64> = 1.4..4.0;

pub(super) struct Panel {
    caption: String,
    values: Axis,
}

impl Panel {
    /// A panel whose caption is at `top`, and whose scale shows 0 and all the values.
    pub(super) fn new<'a>(
        caption: String,
        values: impl IntoIterator<Item = &'a f64>,
        top: f64,
        height: f64,
    ) -> Self {
        let (low, high) =
            values.into_iter().fold((0.0, 0.0), |(low, high), v| (v.min(low), v.max(high)));
        let top = top + CAPTION_HEIGHT;
        Self { caption, values: Axis::covering(low, high, top + height..top) }
    }

    pub(super) fn scale_width(&self) -> f64 {
        self.values.width()
    }

    pub(super) fn caption_width(&self) -> f64 {
        Font::BODY.width_of(&self.caption)
    }

    /// The lower edge of its numbers.
    pub(super) fn bottom(&self) -> f64 {
        self.values.pixels().start + Axis::HEIGHT
    }

    /// Draws the caption and the axes, and returns a pen for the data.
    pub(super) fn frame<'a>(&'a self, canvas: &'a mut Canvas, indices: &'a Axis) -> Pen<'a> {
        let (Range { start: bottom, end: top }, left) =
            (self.values.pixels(), indices.pixels().start);
        canvas.text((left, top - CAPTION_HEIGHT + 4.0), Anchor::Start, Font::BODY, &self.caption);
        indices.draw_grid(canvas, top..bottom);
        indices.draw(canvas, bottom, Side::Below);
        self.values.draw_vertical(canvas, left, Flank::Left);
        Pen { canvas, indices, values: &self.values }
    }
}

/// Draws points (n, value).
pub(super) struct Pen<'a> {
    canvas: &'a mut Canvas,
    indices: &'a Axis,
    values: &'a Axis,
}

impl Pen<'_> {
    fn pixel(&self, (index, value): (usize, f64)) -> Point {
        (self.indices.x(index as f64), self.values.x(value))
    }

    pub(super) fn line(
        &mut self,
        class: &'static str,
        points: impl Iterator<Item = (usize, f64)>,
        stroke: Stroke,
    ) {
        let points: Vec<_> = points.map(|point| self.pixel(point)).collect();
        self.canvas.group(class, |canvas| canvas.line(&points, stroke));
    }

    pub(super) fn dots(
        &mut self,
        class: &'static str,
        points: impl Iterator<Item = (usize, f64)>,
        colour: Colour,
    ) {
        let spacing = self.indices.x(1.0) - self.indices.x(0.0);
        let half = spacing.clamp(DOT_SIZES.start, DOT_SIZES.end) / 2.0;
        let points: Vec<_> = points.map(|point| self.pixel(point)).collect();
        self.canvas.group(class, |canvas| {
            for (x, y) in points {
                canvas.rectangle(x - half..x + half, y - half..y + half, colour, 1.0);
            }
        });
    }

    /// Rings that tell their n under the pointer.
    pub(super) fn rings(
        &mut self,
        class: &'static str,
        points: impl Iterator<Item = (usize, f64)>,
        colour: Colour,
    ) {
        let points: Vec<_> = points.map(|point| (self.pixel(point), point.0)).collect();
        self.canvas.group(class, |canvas| {
            for (point, index) in points {
                canvas.badge(point, colour, palette::PAPER, &format!("n = {index}"));
            }
        });
    }
}
