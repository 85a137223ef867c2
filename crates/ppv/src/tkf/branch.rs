//! What becomes of one residue along a branch, and the recurrence that follows.

use fearless_simd::prelude::*;

use crate::posterior::PathSum;
use crate::sweep::{Edge, Edges, Recurrence, Tile};
use crate::wide::{Wide, geometric};

/// The chances B, E, H and N of Lunter, Miklós, Song and Hein.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Branch {
    /// One more residue is born.
    pub(crate) birth: f64,
    /// The residue dies and leaves nothing.
    pub(crate) extinction: f64,
    /// It survives, with no offspring.
    pub(crate) homologous: f64,
    /// It dies, but leaves one residue.
    pub(crate) replaced: f64,
}

/// `(1 - exp(-x)) / x`.
fn mean_survival(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { -(-x).exp_m1() / x }
}

impl Branch {
    /// From the insertion and deletion rates, each times the branch's length.
    pub(crate) fn new(insertions: f64, deletions: f64) -> Self {
        let excess = deletions - insertions;
        let beta = mean_survival(excess) / (1.0 + insertions * mean_survival(excess));
        let (birth, extinction) = (insertions * beta, deletions * beta);
        // The textbook's 1 - exp(-deletions) - extinction loses every digit on a short branch. This
        // is the same, by way of the slope of `mean_survival` between `excess` and `deletions`.
        let (x, d) = (deletions, excess);
        let slope = match x < 1e-3 {
            true => {
                -0.5 + (x + d) / 6.0 - (x * x + x * d + d * d) / 24.0
                    + (x + d) * (x * x + d * d) / 120.0
            }
            false => ((-d).exp() * mean_survival(insertions) - mean_survival(d)) / x,
        };
        let orphaning = x * birth * (mean_survival(x) + slope / mean_survival(d)).max(0.0);
        let no_birth = 1.0 - birth;
        Self {
            birth,
            extinction,
            homologous: (-x).exp() * no_birth,
            replaced: orphaning * no_birth,
        }
    }
}

/// A cell holds F, the chance of a prefix of b given one of a, over its chance letter by letter;
/// and X, the part of F that does not end in a deletion. Keeping X avoids a negative weight.
impl Recurrence<2> for Branch {
    type Real = f64;

    fn weight(&self, odds: f64) -> f64 {
        self.homologous * odds + self.replaced
    }

    #[inline(always)]
    fn cell<S: Simd, const IS_CAREFUL: bool>(
        &self,
        weight: S::f64s,
        diagonal: S::f64s,
        above: [S::f64s; 2],
        left: [S::f64s; 2],
    ) -> [S::f64s; 2] {
        let undeleted = weight * diagonal + left[1] * self.birth;
        [undeleted + above[0] * self.extinction, undeleted]
    }
}

impl PathSum<2> for Branch {
    fn borders(&self, table: &Tile) -> Edges<f64, 2> {
        let border =
            |ratio, length| Edge::bordering(geometric((1.0 - self.birth).into(), ratio), length);
        Edges {
            row: border(self.birth, table.columns.len()),
            column: border(self.extinction, table.rows.len()),
        }
    }

    fn total(&self, last: &Edges<f64, 2>) -> Wide {
        last.row.last().value(0)
    }

    /// The backward table counts the link at its start once more.
    #[inline(always)]
    fn pairing(&self, weight: f64) -> f64 {
        (weight - self.replaced) * (1.0 - self.birth).recip()
    }

    fn kept_when_cut(&self) -> f64 {
        self.birth * (1.0 - self.birth)
    }
}
