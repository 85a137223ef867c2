//! The constants that were fitted to reference alignments. `docs/msa.md` says to which.
//!
//! Scores and costs are in nats.

use ppv::GapClass;
use seqalign_core::Alphabet;

pub(crate) struct Fitted {
    /// The chance of a match between unrelated letters, as the guide tree assumes it.
    pub(crate) chance: f32,
    /// A sequence below this share of the longest one's length is a fragment.
    pub(crate) fragment: f32,
    /// The default costs: a gap of k positions costs `open + k * extend`.
    pub(crate) open: f64,
    pub(crate) extend: f64,
    /// Added to the score of every pair of letters.
    pub(crate) bonus: f32,
    /// The exponent of the mean that gives a letter's odds with a column. At 1 it is the plain mean
    /// of the odds, and towards 0 that of the scores.
    pub(crate) sharpness: f32,
    pub(crate) gaps: GapShares,
    /// What `bonus` is for floating gaps, where it draws letters to full columns.
    pub(crate) float_bonus: f32,
    /// What a floating gap pays for each edge that another row lacks, at the default `open`.
    pub(crate) edge_cost: f32,
    pub(crate) hmm: Hmm,
}

/// What a row pays of a gap's costs, if it does not have a letter on both sides of the place.
pub(crate) struct GapShares {
    /// A row opposite the gap's edge, whose own gap has the other kind of edge there.
    pub(crate) opposite_edge: f32,
    /// A row opposite the gap's edge, which is within a gap of its own.
    pub(crate) opposite_gap: f32,
    /// A row that gets the gap at an edge of one that it has.
    pub(crate) beside_gap: f32,
    /// Of the opening, a row that gets the gap at its end.
    pub(crate) end_open: f32,
    /// Of the extension, the same.
    pub(crate) end_extend: f32,
    /// How much dearer a gap is among hydrophobic amino acids than among others.
    pub(crate) buried: f32,
}

pub(crate) struct Hmm {
    /// The log-odds of a pair are its score times `scale`, plus `shift`.
    pub(crate) scale: f64,
    pub(crate) shift: f64,
    pub(crate) short: GapClass,
    pub(crate) long: GapClass,
    pub(crate) ends: GapClass,
    /// What a pair of letters gains in a merge if every witness is sure of it.
    pub(crate) support: f32,
}

const PROTEIN: Fitted = Fitted {
    chance: 0.053,
    fragment: 0.1,
    open: 2.86,
    extend: 0.063,
    bonus: 0.176,
    sharpness: 0.31,
    gaps: GapShares {
        opposite_edge: 0.77,
        opposite_gap: 0.32,
        beside_gap: 0.53,
        end_open: 1.06,
        end_extend: 0.08,
        buried: 0.71,
    },
    float_bonus: 0.98,
    edge_cost: 1.35,
    hmm: Hmm {
        scale: 1.22,
        shift: -0.02,
        short: GapClass { open: 0.026, extend: 0.39 },
        long: GapClass { open: 0.008, extend: 0.844 },
        ends: GapClass { open: 0.086, extend: 0.985 },
        support: 5.0,
    },
};

const NUCLEOTIDES: Fitted = Fitted {
    chance: 0.25,
    fragment: 0.5,
    open: 5.3,
    extend: 0.1,
    bonus: 0.47,
    sharpness: 0.42,
    gaps: GapShares {
        opposite_edge: 0.1,
        opposite_gap: 0.14,
        beside_gap: 0.3,
        end_open: 2.1,
        end_extend: 0.12,
        buried: 0.0,
    },
    float_bonus: 2.1,
    edge_cost: 1.9,
    hmm: Hmm {
        scale: 0.64,
        shift: 0.11,
        short: GapClass { open: 0.031, extend: 0.57 },
        long: GapClass { open: 0.0048, extend: 0.916 },
        ends: GapClass { open: 0.165, extend: 0.954 },
        support: 14.4,
    },
};

impl Fitted {
    pub(crate) fn of(alphabet: &Alphabet) -> Self {
        if *alphabet == Alphabet::protein() { PROTEIN } else { NUCLEOTIDES }
    }
}
