//! The scale bar, the meaning of the dots, and remarks, in one row.

use std::collections::BTreeSet;

use super::BRANCH;
use super::grade::Grade;
use super::layout::Scale;
use crate::canvas::{Anchor, Canvas, Font, Point};
use crate::ticks;

const HEIGHT: f64 = 32.0;
const LONGEST_BAR: f64 = 140.0;
const SYMBOL_PADDING: f64 = 8.0;
const ENTRY_SPACING: f64 = 16.0;

#[derive(Clone, Copy)]
enum Symbol {
    Bar { pixels: f64 },
    Dot(Grade),
}

struct Entry {
    symbol: Option<Symbol>,
    text: String,
}

impl Entry {
    fn indent(&self) -> f64 {
        match self.symbol {
            Some(Symbol::Bar { pixels }) => pixels + SYMBOL_PADDING,
            Some(Symbol::Dot(_)) => SYMBOL_PADDING,
            None => 0.0,
        }
    }

    fn width(&self) -> f64 {
        self.indent() + Font::SMALL.width_of(&self.text) + ENTRY_SPACING
    }
}

pub(super) struct Key(Vec<Entry>);

impl Key {
    pub(super) fn new(scale: Scale, unit: Option<&str>, grades: BTreeSet<Grade>) -> Self {
        let dots = grades
            .into_iter()
            .map(|grade| Entry { symbol: Some(Symbol::Dot(grade)), text: grade.meaning().into() });
        let remark = remark(scale).map(|text| Entry { symbol: None, text: text.into() });
        Self(bar(scale, unit).into_iter().chain(dots).chain(remark).collect())
    }

    pub(super) fn width(&self) -> f64 {
        self.0.iter().map(Entry::width).sum()
    }

    pub(super) fn height(&self) -> f64 {
        if self.0.is_empty() { 0.0 } else { HEIGHT }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, (mut x, top): Point) {
        let y = top + HEIGHT / 2.0;
        canvas.group("key", |canvas| {
            for entry in &self.0 {
                match entry.symbol {
                    Some(Symbol::Bar { pixels }) => {
                        let end = x + pixels;
                        canvas.line(&[(x, y), (end, y)], BRANCH);
                        for x in [x, end] {
                            canvas.line(&[(x, y - 3.0), (x, y + 3.0)], BRANCH);
                        }
                    }
                    Some(Symbol::Dot(grade)) => grade.draw(canvas, (x, y), &entry.text),
                    None => {}
                }
                canvas.text((x + entry.indent(), y), Anchor::Start, Font::SMALL, &entry.text);
                x += entry.width();
            }
        });
    }
}

/// The longest bar that fits and stands for 1, 2 or 5 times a power of ten.
fn bar(scale: Scale, unit: Option<&str>) -> Option<Entry> {
    let Scale::Lengths { longest, pixels, .. } = scale else { return None };
    let most = (longest * (LONGEST_BAR / pixels)).min(f64::MAX);
    let exponent = most.log10().floor();
    let round =
        [5, 2, 1].into_iter().filter_map(|digit| format!("{digit}e{exponent}").parse().ok());
    let length = round.reduce(|longer, shorter| if longer <= most { longer } else { shorter })?;
    let number = ticks::label(length);
    Some(Entry {
        symbol: Some(Symbol::Bar { pixels: length / longest * pixels }),
        text: unit.map_or(number.clone(), |unit| format!("{number} {unit}")),
    })
}

fn remark(scale: Scale) -> Option<&'static str> {
    match scale {
        Scale::Lengths { has_negative: true, .. } => Some("Negative lengths are drawn as zero."),
        Scale::Flat => Some("No branch is longer than zero."),
        Scale::Cladogram => Some("Not to scale: branch lengths are missing."),
        Scale::Lengths { .. } | Scale::NoBranches => None,
    }
}
