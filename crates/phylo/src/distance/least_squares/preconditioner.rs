//! A cheap estimate of the change of lengths that would remove a residual.
//!
//! It adds up the best moves of two kinds, each taken alone. Stretching one branch copes with
//! uneven weights. Sliding one fork, which lengthens the branch above it and shortens those below,
//! copes with short inner branches, whose stretches are nearly the same move.

use super::equations::Equations;

pub(super) struct Preconditioner {
    moves: Vec<Move>,
    /// By fork: how far it slides for each unit of force.
    slides: Vec<f64>,
}

/// A branch that is free to change. Forks with no such branch between them count as one.
struct Move {
    branch: usize,
    stretch: f64,
    upper_fork: usize,
    lower_fork: Option<usize>,
}

impl Preconditioner {
    pub(super) fn new(equations: &Equations, is_free: &[bool]) -> Self {
        let (branches, weights) = (equations.branches, &equations.weight_sums);
        let (mut forks, mut stiffness) = (vec![0; branches.count()], vec![0.0; branches.count()]);
        let mut moves = Vec::new();
        for (branch, &parent) in branches.parents.iter().enumerate() {
            let (upper_fork, is_leaf) = (forks[parent], branches.is_leaf(branch));
            forks[branch] = if is_free[branch] { branch } else { upper_fork };
            // A leaf that is held to a fork slides with it.
            stiffness[forks[branch]] +=
                if is_leaf { weights.across[branch] } else { 4.0 * weights.meeting[branch] };
            if is_free[branch] {
                let (stretch, lower_fork) =
                    (weights.across[branch].recip(), (!is_leaf).then_some(branch));
                moves.push(Move { branch, stretch, upper_fork, lower_fork });
            }
        }
        Self { moves, slides: stiffness.into_iter().map(f64::recip).collect() }
    }

    pub(super) fn change(&self, residual: &[f64]) -> Vec<f64> {
        let mut forces = vec![0.0; residual.len()];
        for free in &self.moves {
            forces[free.upper_fork] -= residual[free.branch];
            if let Some(fork) = free.lower_fork {
                forces[fork] += residual[free.branch];
            }
        }
        let slide = |fork: usize| forces[fork] * self.slides[fork];
        let mut change = vec![0.0; residual.len()];
        for free in &self.moves {
            change[free.branch] = free.stretch * residual[free.branch]
                + free.lower_fork.map_or(0.0, slide)
                - slide(free.upper_fork);
        }
        change
    }
}
