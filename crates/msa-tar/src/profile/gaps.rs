//! Gap costs along a profile.

use std::ops::Range;

use seqalign_core::{AlignError, GapProfile, Junction, SiteGap};

use super::{Counts, Profile, Profiles};

/// The share of hydrophobic amino acids at which a gap has its plain cost.
const USUALLY_BURIED: f32 = 0.4;

impl Profiles<'_> {
    /// A pair of rows pays for a gap unless it only lengthens, or lines up with, one that is there.
    ///
    /// `first_open` is the cost of opening a gap opposite the profile's first column.
    pub(super) fn gaps(
        &self,
        profile: &Profile,
        columns: Range<usize>,
        first_open: f32,
    ) -> Result<GapProfile, AlignError> {
        let (shares, width, scale) =
            (&self.fitted.gaps, profile.columns.len(), 1.0 / profile.weight);
        // Each junction needs the two columns on either side of it.
        let around = |weight: fn(&Counts) -> f32| -> Vec<f32> {
            let share = |column: usize| {
                profile.columns.get(column.wrapping_sub(2)).map_or(0.0, weight) * scale
            };
            (columns.start..columns.end + 4).map(share).collect()
        };
        let (filled, buried) = (around(Counts::filled), around(Counts::buried));
        let links = profile.links[columns.start..].iter().map(|link| link * scale).chain([0.0]);

        let mut sites = vec![SiteGap::default(); columns.len() + 2];
        let mut junctions = vec![Junction::default(); columns.len() + 1];
        for (place, ((filled, buried), letters)) in
            filled.windows(4).zip(buried.windows(4)).zip(links).enumerate()
        {
            let (starting, ending) = (positive(filled[1] - letters), positive(filled[2] - letters));
            let edge = letters + shares.opposite_gap * positive(1.0 - letters - starting - ending);
            sites[place].close = self.open / 2.0 * (edge + shares.opposite_edge * starting);
            sites[place + 1].open = self.open / 2.0 * (edge + shares.opposite_edge * ending);
            sites[place + 1].extend = self.extend * positive(filled[2]);

            let buried = (buried[0] + buried[3]) / 6.0 + (buried[1] + buried[2]) / 3.0;
            let open = (letters + shares.beside_gap * (starting + ending))
                * (1.0 + shares.buried * (buried - USUALLY_BURIED));
            junctions[place] = Junction { open, extend: 1.0 };
        }

        // A gap that runs off an end has no edge there.
        let end = Junction { open: shares.end_open, extend: shares.end_extend };
        if columns.start == 0 {
            (junctions[0], sites[1].open) = (end, first_open);
        }
        if columns.end == width {
            (junctions[columns.len()], sites[columns.len()].close) = (end, 0.0);
        }
        for SiteGap { open, extend, close } in &mut sites {
            [open, extend, close].into_iter().for_each(round_to::<128>);
        }
        for Junction { open, extend } in &mut junctions {
            [open, extend].into_iter().for_each(round_to::<32>);
        }
        GapProfile::new(sites[1..=columns.len()].to_vec(), junctions)
    }
}

/// Rounding can leave a share just below zero.
fn positive(share: f32) -> f32 {
    if share > 0.0 { share } else { 0.0 }
}

/// To a multiple of 1 / `STEPS`, so that a cost times a factor has the precision of the scores.
fn round_to<const STEPS: u32>(value: &mut f32) {
    let rounder = ((1 << f32::MANTISSA_DIGITS) / 2 / STEPS) as f32;
    *value = *value + rounder - rounder;
}
