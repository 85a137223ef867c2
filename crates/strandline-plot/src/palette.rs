//! Colours, chosen for a white page.

pub(crate) type Colour = &'static str;

pub(crate) const PAPER: Colour = "#ffffff";
pub(crate) const INK: Colour = "#1f2328";
/// For whatever belongs to no group.
pub(crate) const NEUTRAL: Colour = "#747b84";
pub(crate) const GRID: Colour = "#e8eaed";

/// Okabe and Ito's colours for colour-blind readers, without the two that are too faint for lines.
const GROUPS: [Colour; 5] = ["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7"];

/// An endless run of colours for groups, in which neighbours differ.
pub(crate) fn group_colours() -> impl Iterator<Item = Colour> {
    GROUPS.into_iter().cycle()
}

pub(crate) const SUPPORT: Colour = "#0b5fa5";
pub(crate) const FAINT_SUPPORT: Colour = "#8fc1ea";
