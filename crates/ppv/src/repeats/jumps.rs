//! The recurrence with jumps: each cell holds the odds that a related stretch passes through it.

use fearless_simd::prelude::*;

use super::RepeatParameters;
use crate::sweep::{Cell, Leaf, Recurrence};
use crate::tkf::Branch;

#[derive(Clone, Copy)]
pub(super) struct Jumps {
    /// TKF91 with equal rates, in which the three weights of a cell sum to 1 at odds 1.
    branch: Branch,
    /// What each half of the jump takes from beside and from along the diagonal, and adds.
    numerator: [f32; 3],
    denominator: [f32; 3],
    /// The equilibrium, as a probability and as odds.
    pub(super) nu: f32,
    resting: f32,
    /// Turns a weight into the factor that joins the two sweeps.
    joining: f32,
}

impl Jumps {
    pub(super) fn new(RepeatParameters { delta, rho, nu }: RepeatParameters) -> Self {
        let (branch, resting) = (Branch::new(delta, delta), nu / (1.0 - nu));
        let half =
            |share: f64, rest: f64| [share * branch.extinction, share, rest].map(|x| x as f32);
        Self {
            branch,
            numerator: half(1.0 - rho, rho * resting),
            denominator: half(rho, 1.0 - rho * resting),
            nu: nu as f32,
            resting: resting as f32,
            joining: ((branch.homologous + branch.replaced) * resting).recip() as f32,
        }
    }

    /// A cell of the border, or a masked one.
    pub(super) fn resting_cell(&self) -> Cell<f32, 1> {
        Cell { state: [self.resting], exponent: () }
    }

    /// Fills in the leaf's values.
    #[inline(always)]
    pub(super) fn combine(self, leaf: &mut Leaf<f32>) {
        let both_gaps = self.branch.extinction.powi(2) as f32;
        for (row, values) in leaf.values.chunks_exact_mut(leaf.tile.columns.len()).enumerate() {
            let sweeps = leaf.forward.row(row).0.iter().zip(leaf.backward.row(row).0);
            for ((value, weight), (before, after)) in
                values.iter_mut().zip(leaf.weights.row(row)).zip(sweeps)
            {
                // The two sweeps are multiplied first, so that swapping them changes no bit.
                let odds = (before * after) * ((weight + both_gaps).abs() * self.joining);
                *value = if weight.is_nan() { self.nu } else { odds / (1.0 + odds) };
            }
        }
    }
}

impl Recurrence<1> for Jumps {
    type Real = f32;
    const CAN_NEED_CARE: bool = true;

    fn weight(&self, odds: f64) -> f64 {
        self.branch.weight(odds) - self.branch.extinction.powi(2)
    }

    #[inline(always)]
    fn cell<S: Simd, const IS_CAREFUL: bool>(
        &self,
        weight: S::f32s,
        diagonal: S::f32s,
        [above]: [S::f32s; 1],
        [left]: [S::f32s; 1],
    ) -> [S::f32s; 1] {
        // The jump is ((1 - rho) x + eta) / (rho x + 1 - eta), where x is the sum over the three
        // neighbours. Both halves take the late ones last, since a step waits for this one.
        let (beside, along) = (above + left, weight * diagonal);
        let half = |[gap, through, rest]: [f32; 3]| {
            let sum = beside * gap + (along * through + rest);
            if IS_CAREFUL { sum.max(rest) } else { sum }
        };
        let jumped = half(self.numerator) / half(self.denominator);
        let resting = S::f32s::splat(weight.token(), self.resting);
        [if IS_CAREFUL { weight.is_nan().select(resting, jumped) } else { jumped }]
    }
}
