//! The gaps of the pair HMM.

use crate::error::{Result, check_range};
use crate::wide::{Wide, geometric};

const LEAST_CHANCE: f64 = 1e-6;

/// Gaps whose lengths are geometric.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GapClass {
    /// The chance that such a gap opens in a given sequence, after a pair.
    pub open: f64,
    /// The chance that it goes on for one more position.
    pub extend: f64,
}

impl GapClass {
    fn checked(self) -> Result<Self> {
        check_range("the chance to open a gap", self.open, LEAST_CHANCE..=0.5)?;
        check_range("the chance to extend a gap", self.extend, LEAST_CHANCE..=1.0 - LEAST_CHANCE)?;
        Ok(self)
    }
}

/// Weights are relative to that of having no gap between two pairs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Gaps {
    pub(super) inner: [GapClass; 2],
    pub(super) ends: Option<GapClass>,
}

impl Gaps {
    pub(super) fn new(short: GapClass, long: GapClass, ends: Option<GapClass>) -> Result<Self> {
        let inner = [short.checked()?, long.checked()?];
        check_range("the sum of the chances to open a gap", short.open + long.open, 0.0..=0.49)?;
        Ok(Self { inner, ends: ends.map(GapClass::checked).transpose()? })
    }

    pub(super) fn no_gap(&self) -> f64 {
        1.0 - 2.0 * (self.inner[0].open + self.inner[1].open)
    }

    /// The weight of a gap of one position.
    pub(super) fn first_position(&self, class: GapClass) -> f64 {
        class.open * (1.0 - class.extend) / self.no_gap()
    }

    /// The weights of end gaps of length 0, 1, 2 and so on.
    pub(super) fn end_weights(&self) -> impl Iterator<Item = Wide> + use<> {
        let lengths = |class: GapClass| geometric(self.first_position(class).into(), class.extend);
        let mut classes: Vec<_> = self.inner.into_iter().chain(self.ends).map(lengths).collect();
        let gaps =
            std::iter::repeat_with(move || classes.iter_mut().flat_map(Iterator::next).sum());
        [Wide::from(1.0)].into_iter().chain(gaps)
    }
}
