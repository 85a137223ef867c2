//! The columns of a block, as shares of its weight.

use std::borrow::Cow;

use super::counts::{Counts, ENTERING};
use crate::block::Block;

pub(crate) struct Profile<'a> {
    pub(super) columns: Cow<'a, [Counts]>,
    pub(super) links: Cow<'a, [f32]>,
    /// What a column weighs if no row has a gap there.
    pub(super) weight: f32,
}

impl<'a> Profile<'a> {
    /// Beyond a fragment's ends its weight goes to the other rows. Else the columns that many
    /// fragments cover would draw in whatever comes next.
    pub(crate) fn new<C>(block: &'a Block<C>, columns: Cow<'a, [Counts]>) -> Self {
        let mut profile = Self { columns, links: block.links[..].into(), weight: block.weight };
        if block.whole_weight < block.weight {
            let mut after = f64::from(block.whole_weight);
            for (column, link) in profile.columns.to_mut().iter_mut().zip(profile.links.to_mut()) {
                let before = after;
                after += f64::from(column.0[ENTERING]);
                let factor = block.weight / column.filled().max(before.max(after) as f32);
                column.0.iter_mut().chain([link]).for_each(|weight| *weight *= factor);
            }
        }
        profile
    }

    /// The share of the weight that has a letter in a column.
    pub(crate) fn occupancy(&self, column: usize) -> f32 {
        self.columns[column].filled() / self.weight
    }
}
