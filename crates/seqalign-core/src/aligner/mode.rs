//! Which ends of the sequences must be aligned.

use std::fmt;

use crate::kernel::FreeEnds;

/// Which parts of the two sequences an alignment covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
pub enum Mode {
    /// Both from end to end, end gaps paid (Needleman-Wunsch).
    #[default]
    Global,
    /// The best part of each (Smith-Waterman). The score is never negative.
    Local,
    /// The whole first sequence, with the best part of the second.
    SemiGlobal,
    /// Both from end to end, with all end gaps free. The score is never negative.
    Overlap,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Self; 4] = [Self::Global, Self::Local, Self::SemiGlobal, Self::Overlap];

    pub(crate) fn free_ends(self) -> FreeEnds {
        let a = matches!(self, Self::Local | Self::Overlap);
        FreeEnds { a, b: self != Self::Global, local: self == Self::Local }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Global => "global",
            Self::Local => "local",
            Self::SemiGlobal => "semi-global",
            Self::Overlap => "overlap",
        })
    }
}
