//! Nearest-neighbour interchanges: the three ways to pair the four subtrees around a branch.

use rayon::prelude::*;

use super::LEAST_GAIN;
use super::climber::Climber;
use super::kernels::Kernels;
use super::lengths::{Arm, Curve};
use super::topology::Port;

/// A pairing this far behind, with only the middle branch fitted, does not catch up.
const HOPELESS: f64 = 6.0;

/// Which subtrees stand on the near side and on the far side. The first is the tree as it is.
const PAIRINGS: [[usize; 4]; 3] = [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 2, 1]];

pub(super) struct Quartet<'k, const N: usize> {
    kernels: &'k Kernels<'k, N>,
    arms: [Arm<'k, N>; 4],
    pub(super) middle: f64,
    /// Of the middle branch.
    pub(super) curve: Curve<'k, N>,
    pub(super) ln_likelihood: f64,
}

impl<const N: usize> Quartet<'_, N> {
    /// Fits all five lengths, until a round gains less than `tolerance`.
    pub(super) fn settle(&mut self, tolerance: f64) {
        for _ in 0..4 {
            let (kernels, [a, b, c, d]) = (self.kernels, &mut self.arms);
            let mut middle = Arm::new(kernels.join([c, d]), self.middle);
            kernels.settle(a, [b, &mut middle]);
            kernels.settle(b, [a, &mut middle]);
            middle = Arm::new(kernels.join([a, b]), self.middle);
            kernels.settle(c, [d, &mut middle]);
            kernels.settle(d, [c, &mut middle]);
            self.curve = kernels.settle(&mut middle, [c, d]);
            self.middle = middle.length;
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

    /// The three pairings around a branch at the place of work, each with its middle length fitted.
    pub(super) fn quartets(&self, port: Port) -> Vec<Quartet<'k, N>> {
        let (kernels, arms) = (self.kernels, self.corners(port).map(|corner| self.arm(corner)));
        let quartet = |pairing: [usize; 4]| {
            let mut arms = pairing.map(|corner| arms[corner].clone());
            let [a, b, c, d] = &mut arms;
            let curve = Curve::new(kernels, &kernels.join([a, b]), &kernels.join([c, d]));
            let middle = curve.best_length(self.length(port));
            Quartet { kernels, arms, middle, ln_likelihood: curve.ln_likelihood(middle), curve }
        };
        PAIRINGS.into_par_iter().map(quartet).collect()
    }

    /// Takes the best pairing around an inner branch. Returns the gain, if it is a new one.
    pub(super) fn interchange(&mut self, port: Port) -> Option<f64> {
        self.move_to(port.node);
        let mut quartets = self.quartets(port).into_iter();
        let mut present = quartets.next().expect("there are three");
        let mut rivals: Vec<_> = (1..).zip(quartets).collect();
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
        let (lengths, middle) = (best.arms.map(|arm| arm.length), best.middle);
        self.ln_likelihood = best.ln_likelihood;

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
