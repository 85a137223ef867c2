//! The strength of a support value, for a node that has no room for the number.

use crate::canvas::{Canvas, Point};
use crate::palette;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Strong,
    Moderate,
    Weak,
    NotSupport,
}

impl Grade {
    pub(super) fn meaning(self) -> &'static str {
        match self {
            Self::Strong => "support 95% or more",
            Self::Moderate => "support 70% to 95%",
            Self::Weak => "support below 70%",
            Self::NotSupport => "other label",
        }
    }

    pub(super) fn draw(self, canvas: &mut Canvas, centre: Point, hint: &str) {
        let (outline, fill) = match self {
            Self::Strong => (palette::SUPPORT, palette::SUPPORT),
            Self::Moderate => (palette::SUPPORT, palette::FAINT_SUPPORT),
            Self::Weak => (palette::SUPPORT, palette::PAPER),
            Self::NotSupport => (palette::NEUTRAL, palette::NEUTRAL),
        };
        canvas.badge(centre, outline, fill, hint);
    }
}

/// Reads the labels of one tree, whose values (several, in `95/0.99`) may be percent or proportions.
pub(super) struct Grader {
    /// For each position in a label, whether the values there are percent.
    is_percent: Vec<bool>,
}

impl Grader {
    pub(super) fn new<'l>(labels: impl Iterator<Item = &'l str>) -> Self {
        let mut is_percent = Vec::new();
        let mut has_decimals = false;
        for (label, values) in labels.filter_map(|label| Some((label, values(label)?))) {
            has_decimals |= label.contains('.');
            is_percent.resize(is_percent.len().max(values.len()), false);
            is_percent.iter_mut().zip(values).for_each(|(flag, value)| *flag |= value > 1.0);
        }
        // A bare 1 among whole numbers is more likely 1% than certainty.
        if !has_decimals {
            is_percent.fill(true);
        }
        Self { is_percent }
    }

    /// Of several values, the weakest counts.
    pub(super) fn grade(&self, label: &str) -> Grade {
        let values = values(label).into_iter().flatten().zip(&self.is_percent);
        let shares = values.map(|(value, &percent)| if percent { value / 100.0 } else { value });
        match shares.reduce(f64::min) {
            Some(0.95..) => Grade::Strong,
            Some(0.7..) => Grade::Moderate,
            Some(_) => Grade::Weak,
            None => Grade::NotSupport,
        }
    }
}

fn values(label: &str) -> Option<Vec<f64>> {
    let value = |text: &str| text.parse().ok().filter(|value| (0.0..=100.0).contains(value));
    label.split('/').map(value).collect()
}
