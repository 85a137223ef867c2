//! Nearest-neighbour interchanges: the three ways to pair the four subtrees around a branch.

use super::LEAST_GAIN;
use super::climber::Climber;
use super::lengths::{Curve, SHORTEST_BRANCH};
use super::partials::{Arm, Kernels};
use super::topology::Port;

/// A pairing this far behind, with only the middle branch fitted, does not catch up.
const HOPELESS: f64 = 6.0;

/// Which subtrees stand on the near side and on the far side. The first is the tree as it is.
pub(super) const PAIRINGS: [[usize; 4]; 3] = [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 2, 1]];

pub(super) struct Quartet<'a, 'k, const N: usize> {
    kernels: &'k Kernels<'k, N>,
    arms: [Arm<'a, N>; 4],
    pub(super) middle: f64,
    /// Of the middle branch.
    pub(super) curve: Curve<'k, N>,
    pub(super) ln_likelihood: f64,
}

impl<const N: usize> Quartet<'_, '_, N> {
    /// Fits all five lengths, until a round gains less than `tolerance`.
    pub(super) fn settle(&mut self, tolerance: f64) {
        for _ in 0..4 {
            for (near, far) in [(0, 2), (2, 0)] {
                let beyond = self.kernels.join(self.arms[far], self.arms[far + 1]);
                let mut arms =
                    [self.arms[near], self.arms[near + 1], ((&beyond).into(), self.middle)];
                self.curve = self.kernels.settle(&mut arms);
                (self.arms[near].1, self.arms[near + 1].1, self.middle) =
                    (arms[0].1, arms[1].1, arms[2].1);
            }
            let before =
                std::mem::replace(&mut self.ln_likelihood, self.curve.ln_likelihood(self.middle));
            if self.ln_likelihood - before < tolerance {
                break;
            }
        }
    }
}

impl<'k, const N: usize> Climber<'k, N> {
    /// The four ports that lead away from an inner branch.
    fn corners(&self, port: Port) -> [Port; 4] {
        let ([a, b], [c, d]) = (port.others(), self.tree.across(port).others());
        [a, b, c, d]
    }

    /// One pairing around a branch at the place of work, with its middle length fitted.
    pub(super) fn quartet(&self, port: Port, pairing: [usize; 4]) -> Quartet<'_, 'k, N> {
        let arms = pairing.map(|corner| self.arm(self.corners(port)[corner]));
        let (near, far) =
            (self.kernels.join(arms[0], arms[1]), self.kernels.join(arms[2], arms[3]));
        let curve = Curve::new(self.kernels, (&near).into(), (&far).into());
        let middle = curve.best_length(self.tree.length(port).max(SHORTEST_BRANCH));
        Quartet {
            kernels: self.kernels,
            arms,
            middle,
            ln_likelihood: curve.ln_likelihood(middle),
            curve,
        }
    }

    /// Takes the best pairing around an inner branch. Returns the gain, if it is a new one.
    pub(super) fn interchange(&mut self, port: Port) -> Option<f64> {
        self.move_to(port.node);
        let quartet = |index: usize| self.quartet(port, PAIRINGS[index]);
        let (mut present, (second, third)) =
            rayon::join(|| quartet(0), || rayon::join(|| quartet(1), || quartet(2)));
        let mut rivals = vec![(1, second), (2, third)];
        rivals.retain(|(_, rival)| rival.ln_likelihood > present.ln_likelihood - HOPELESS);
        rivals.iter_mut().for_each(|(_, rival)| rival.settle(0.5));
        rivals.retain(|(_, rival)| rival.ln_likelihood > present.ln_likelihood + LEAST_GAIN);
        if !rivals.is_empty() {
            present.settle(0.5);
        }
        let rival =
            rivals.into_iter().max_by(|(_, a), (_, b)| a.ln_likelihood.total_cmp(&b.ln_likelihood));
        let gain = rival
            .as_ref()
            .map(|(_, rival)| rival.ln_likelihood - present.ln_likelihood)
            .filter(|&gain| gain > LEAST_GAIN);
        let (pairing, best) = rival.filter(|_| gain.is_some()).unwrap_or((0, present));
        let (lengths, middle) = (best.arms.map(|(_, length)| length), best.middle);

        let corners = self.corners(port);
        let subtrees = PAIRINGS[pairing].map(|corner| self.tree.across(corners[corner]));
        for ((corner, subtree), length) in corners.into_iter().zip(subtrees).zip(lengths) {
            self.tree.connect(corner, subtree, length);
        }
        self.tree.set_length(port, middle);
        self.forget(corners[2].node);
        if gain.is_some() {
            self.unsettle(corners[0].node);
            self.unsettle(corners[2].node);
        }
        gain
    }
}
