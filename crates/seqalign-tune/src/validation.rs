//! How learned values do on families that they were not learned from.

use std::collections::HashSet;
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use seqalign_core::{DEFAULT_SEED, Decimal, Progress};

use crate::error::{Result, TuneError};
use crate::progress::{MILLIONTHS, next_of};
use crate::{Inverse, Objective, References, Trainer};

/// A way to learn values: a [`Trainer`], an [`Inverse`], or one of your own.
pub trait Learner {
    /// A value for each parameter.
    fn learn(
        &self,
        objective: &Objective,
        references: &References,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Decimal>>;
}

impl Learner for Trainer {
    fn learn(
        &self,
        objective: &Objective,
        references: &References,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Decimal>> {
        Ok(self.train(objective, references, progress)?.values)
    }
}

impl Learner for Inverse {
    fn learn(
        &self,
        objective: &Objective,
        references: &References,
        progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Decimal>> {
        Ok(self.solve(objective, references, progress)?.values)
    }
}

/// Deals the families into folds at random, and tests on each what is learned from the others.
///
/// Pairs of one family share sequences, so they always stay together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct CrossValidation {
    folds: usize,
    seed: u64,
}

/// The result of a cross-validation.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Validated {
    /// The most families that a fold learned from.
    pub families: usize,
    /// The mean over the folds of the accuracy on the pairs learned from.
    pub training: f64,
    /// The mean over all pairs of their accuracy in the fold that left them out.
    pub held_out: f64,
    /// Each fold.
    pub folds: Vec<Fold>,
}

/// One fold of a cross-validation.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Fold {
    /// The families that were tested, by their places among the references.
    pub tested: Vec<usize>,
    /// What was learned without them.
    pub values: Vec<Decimal>,
    /// The mean accuracy of their pairs.
    pub held_out: f64,
}

impl CrossValidation {
    /// With so many folds: at least 2, and no more than there are families.
    pub fn new(folds: usize) -> Self {
        Self { folds, seed: DEFAULT_SEED }
    }

    /// Another seed than 1.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Learns once for each fold.
    pub fn run(
        &self,
        learner: &dyn Learner,
        objective: &Objective,
        references: &References,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Validated> {
        let progress = Progress::new(MILLIONTHS, &mut progress);
        self.with_at_most(usize::MAX, learner, objective, references, progress)
    }

    /// The same from 1, 2, 4 … families, and last from all that a fold leaves.
    pub fn learning_curve(
        &self,
        learner: &dyn Learner,
        objective: &Objective,
        references: &References,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Validated>> {
        let families = references.families().count();
        let most = families - families / self.folds.max(2);
        let doubling = (0..).map(|power| 1 << power).take_while(|&size| size < most);
        let sizes: Vec<_> = doubling.chain([most]).collect();
        let mut progress = Progress::new(MILLIONTHS, &mut progress);
        let point = |(index, &size): (usize, &usize)| {
            let progress = next_of(&mut progress, sizes.len() - index);
            self.with_at_most(size, learner, objective, references, progress)
        };
        sizes.iter().enumerate().map(point).collect()
    }

    fn with_at_most(
        &self,
        size: usize,
        learner: &dyn Learner,
        objective: &Objective,
        references: &References,
        mut progress: Progress,
    ) -> Result<Validated> {
        let mut families: Vec<_> = references.families().map(|pairs| pairs[0].family()).collect();
        if !(2..=families.len()).contains(&self.folds) {
            return Err(TuneError::Folds { folds: self.folds, families: families.len() });
        }
        families.shuffle(&mut ChaCha8Rng::seed_from_u64(self.seed));
        let pairs_of = |families: &[usize]| {
            let families: HashSet<_> = families.iter().collect();
            references.filter(|pair| families.contains(&pair.family()))
        };
        let mut result = Validated { families: 0, training: 0.0, held_out: 0.0, folds: Vec::new() };
        for fold in 0..self.folds {
            let bounds = [fold, fold + 1].map(|fold| fold * families.len() / self.folds);
            // Each fold starts after its own families, so that small samples differ between folds.
            let others = families[bounds[1]..].iter().chain(&families[..bounds[0]]);
            let others: Vec<_> = others.take(size).copied().collect();
            let mut tested = families[bounds[0]..bounds[1]].to_vec();
            tested.sort_unstable();
            let (training, test) = (pairs_of(&others)?, pairs_of(&tested)?);

            let mut stage = next_of(&mut progress, self.folds - fold);
            let values = learner.learn(objective, &training, &mut stage.part(0.98).callback())?;
            let aligner = objective.integer_aligner(&values)?;
            let held_out = test.accuracy(&aligner, stage.part(0.5).callback())?;
            result.families = result.families.max(others.len());
            result.training += training.accuracy(&aligner, stage.callback())?;
            result.held_out += held_out * test.pairs().len() as f64;
            result.folds.push(Fold { tested, values, held_out });
        }
        result.training /= self.folds as f64;
        result.held_out /= references.pairs().len() as f64;
        Ok(result)
    }
}
