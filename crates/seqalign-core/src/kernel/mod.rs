//! The dynamic programming, on plain numbers and tables. `docs/kernels.md` gives the arguments.
//!
//! The first sequence, `a`, runs down the rows, and `b` along the columns. Cell `(i, j)` stands for
//! the first `i` sites of `a` and the first `j` of `b`, so row 0 and column 0 are borders.
//!
//! A [`recurrence`] says how one cell follows from its neighbours. Two sweeps apply it: [`batch`]
//! puts a different target in each lane, and [`pair`] puts a different column of one pair in each.

#![expect(clippy::needless_range_loop, reason = "plain counted loops unroll into registers")]

mod band;
mod batch;
mod block;
mod budget;
pub(crate) mod by_position;
mod checkpoints;
mod ends;
mod grid;
mod ladder;
mod lattice;
mod level;
mod many;
mod number;
mod packing;
mod pair;
mod recurrence;
mod shuffle;
mod skew;
mod streams;
mod strip;
mod table;
mod trace;
mod wavefront;

pub(crate) use budget::Budget;
pub(crate) use ends::FreeEnds;
pub(crate) use grid::{Grid, Side};
pub use level::SimdLevel;
pub(crate) use many::Targets;
pub(crate) use number::Number;
pub(crate) use table::{Costs, Table};
pub(crate) use trace::{Path, Walk};

/// What a caller wants computed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Score,
    Path,
}

/// The best score in reduced units, and its path if that was the goal.
#[derive(Debug)]
pub(crate) struct Outcome<N> {
    pub(crate) score: N,
    pub(crate) path: Path,
}

/// Everything about a job but the sequences and their scores.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) ends: FreeEnds,
    pub(crate) goal: Goal,
    pub(crate) level: SimdLevel,
    pub(crate) budget: &'static Budget,
}
