//! An axis: a linear scale, its ticks and its grid.

use std::ops::Range;

use crate::canvas::{Anchor, Canvas, Font, Stroke};
use crate::{palette, ticks};

/// Values are held within this magnitude, so that their differences are finite.
const LARGEST_VALUE: f64 = 1e300;
/// The share of the data's range that is left free at each end.
const PADDING: f64 = 0.04;
const LEAST_TICK_SPACING: f64 = 48.0;
const TICK_LENGTH: f64 = 5.0;

/// The side of the axis line that carries ticks and numbers.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Above,
    Below,
}

/// As [`Side`], for a vertical axis.
#[derive(Clone, Copy)]
pub(crate) enum Flank {
    Left,
    Right,
}

pub(crate) struct Axis {
    values: Range<f64>,
    pixels: Range<f64>,
    ticks: Vec<f64>,
}

impl Axis {
    /// The room that ticks and numbers take beside the line.
    pub(crate) const HEIGHT: f64 = 24.0;

    /// An axis that shows `low..=high` with some room to spare, even if they are equal.
    pub(crate) fn covering(low: f64, high: f64, pixels: Range<f64>) -> Self {
        let [low, high] = [low, high].map(|value| value.clamp(-LARGEST_VALUE, LARGEST_VALUE));
        let magnitude = low.abs().max(high.abs());
        let is_one_point = high - low <= (magnitude * 1e-13).max(1.0 / LARGEST_VALUE);
        let padding =
            if is_one_point { (magnitude * 1e-3).max(1.0) } else { (high - low) * PADDING };
        Self::spanning(low - padding..high + padding, pixels)
    }

    /// An axis from end to end of a range that is not empty. Its pixels may run backwards.
    pub(crate) fn spanning(values: Range<f64>, pixels: Range<f64>) -> Self {
        let length = (pixels.end - pixels.start).abs();
        let ticks_spaced =
            |spacing: f64| ticks::round_values(values.start, values.end, length / spacing);
        let room_for = |tick: f64| Font::SMALL.width_of(&ticks::label(tick)) + 12.0;
        let rooms = ticks_spaced(LEAST_TICK_SPACING).into_iter().map(room_for);
        let ticks = ticks_spaced(rooms.fold(LEAST_TICK_SPACING, f64::max));
        Self { values, pixels, ticks }
    }

    /// The axis without the ticks between whole numbers.
    pub(crate) fn of_integers(mut self) -> Self {
        self.ticks.retain(|tick| tick.fract() == 0.0);
        self
    }

    pub(crate) fn pixels(&self) -> Range<f64> {
        self.pixels.clone()
    }

    /// Where a value lies along the axis. One beyond the axis lies at its end.
    pub(crate) fn x(&self, value: f64) -> f64 {
        let share = (value - self.values.start) / (self.values.end - self.values.start);
        self.pixels.start + share.clamp(0.0, 1.0) * (self.pixels.end - self.pixels.start)
    }

    pub(crate) fn draw_grid(&self, canvas: &mut Canvas, y: Range<f64>) {
        canvas.group("grid", |canvas| {
            for x in self.ticks.iter().map(|&tick| self.x(tick)) {
                canvas.line(&[(x, y.start), (x, y.end)], Stroke::solid(palette::GRID, 1.0));
            }
        });
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, y: f64, side: Side) {
        let stroke = Stroke::solid(palette::INK, 1.0);
        let outward = match side {
            Side::Above => -TICK_LENGTH,
            Side::Below => TICK_LENGTH,
        };
        canvas.group("axis", |canvas| {
            canvas.line(&[(self.pixels.start, y), (self.pixels.end, y)], stroke);
            for &tick in &self.ticks {
                let (x, label) = (self.x(tick), ticks::label(tick));
                canvas.line(&[(x, y), (x, y + outward)], stroke);
                // Centred under its tick, unless that would run off the page.
                let centre = x.max(Font::SMALL.width_of(&label) / 2.0);
                canvas.text((centre, y + 3.0 * outward), Anchor::Middle, Font::SMALL, &label);
            }
        });
    }

    /// The room that ticks and numbers take beside a vertical axis.
    pub(crate) fn width(&self) -> f64 {
        let widths = self.ticks.iter().map(|&tick| Font::SMALL.width_of(&ticks::label(tick)));
        widths.fold(0.0, f64::max) + 2.0 * TICK_LENGTH
    }

    /// Draws the axis upright, so that its pixels are heights.
    pub(crate) fn draw_vertical(&self, canvas: &mut Canvas, x: f64, flank: Flank) {
        let stroke = Stroke::solid(palette::INK, 1.0);
        let (outward, anchor) = match flank {
            Flank::Left => (-TICK_LENGTH, Anchor::End),
            Flank::Right => (TICK_LENGTH, Anchor::Start),
        };
        canvas.group("axis", |canvas| {
            canvas.line(&[(x, self.pixels.start), (x, self.pixels.end)], stroke);
            for &tick in &self.ticks {
                let y = self.x(tick);
                canvas.line(&[(x, y), (x + outward, y)], stroke);
                canvas.text((x + 1.6 * outward, y), anchor, Font::SMALL, &ticks::label(tick));
            }
        });
    }
}
