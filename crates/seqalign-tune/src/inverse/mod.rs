//! Inverse alignment, after Kim and Kececioglu: values under which the references are optimal.
//!
//! A reference is optimal if no other alignment of its pair scores more: a linear inequality for
//! each. The aligner finds the one that is most violated, so only those few are ever written down.

mod contest;
mod program;
mod rounding;

use std::ops::ControlFlow;

use contest::Contest;
use program::{Goal, Program};
use rounding::Rounder;
use seqalign_core::{Decimal, Progress};

use crate::decimals::STEPS;
use crate::error::{Result, TuneError, check_alphabet};
use crate::progress::MILLIONTHS;
use crate::{MAX_VALUE, Objective, References};

/// Each of the two searches ends after so many linear programs.
const ROUNDS: usize = 300;
/// The most cuts that a round adds.
const CUTS: usize = 48;
/// The search for the least shortfall ends when a round promises less than this share of it, for
/// each free parameter.
const TOLERANCE: f64 = 1e-5;

/// Learns any number of parameters by linear programming with cutting planes.
///
/// It first seeks values under which every reference is optimal. If it finds none, it minimises
/// how far the references' scores fall short of the best, in all. That is not their accuracy: for
/// up to three parameters, a [`Trainer`](crate::Trainer) recovers more.
///
/// Where a reference's letters are not core, it is completed by the best alignment at the values of
/// the moment. The result is then a local optimum.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[must_use]
pub struct Inverse {
    pull: Option<Decimal>,
}

/// What inverse alignment found, confirmed by aligning in exact arithmetic.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Inverted {
    /// A decimal for each parameter.
    pub values: Vec<Decimal>,
    /// How many references are optimal under them, alone or in a tie.
    pub optimal: usize,
    /// How far a reference's score is below the best, on average.
    pub shortfall: f64,
}

impl Inverse {
    /// What it costs, in total shortfall, to move a parameter by 1 from its usual value.
    ///
    /// It keeps parameters that few columns speak of from running wild. By default it is 3 if more
    /// than three parameters are free, and else 0.
    pub fn with_pull(self, pull: Decimal) -> Self {
        Self { pull: Some(pull) }
    }

    /// Solves on the caller's rayon pool, with the same result for any number of threads.
    pub fn solve(
        &self,
        objective: &Objective,
        references: &References,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Inverted> {
        check_alphabet(objective.alphabet(), references.alphabet())?;
        let pull = self.pull.unwrap_or(if objective.free().len() > 3 { 3 } else { 0 }.into());
        if !(0.into()..=Decimal::from(MAX_VALUE)).contains(&pull) {
            return Err(TuneError::Pull);
        }
        let job = Job { objective, references, start: objective.start()? };
        let mut progress = Progress::new(MILLIONTHS, &mut progress);
        let optimal = job.make_optimal(progress.part(0.5))?;
        let values = match optimal {
            Some(values) => values,
            None => job.least_shortfall(pull.into(), progress.part(1.0))?,
        };
        let shortfalls: Vec<_> =
            job.contests(&values)?.iter().map(|c| c.shortfall(&values)).collect();
        progress.report(1, 1)?;
        Ok(Inverted {
            values,
            optimal: shortfalls.iter().filter(|&&shortfall| shortfall == 0.0).count(),
            shortfall: shortfalls.iter().sum::<f64>() / shortfalls.len() as f64,
        })
    }
}

/// Among many parameters, a proof that no values serve takes very many cuts. If some do serve, the
/// total shortfall falls steadily, so a search is given up when it stays high.
fn has_stalled(totals: &[f64]) -> bool {
    let mut least =
        totals.rchunks_exact(12).map(|rounds| rounds.iter().copied().fold(f64::MAX, f64::min));
    let high = totals.iter().copied().fold(0.0, f64::max) / 100.0;
    least.next().zip(least.next()).is_some_and(|(latest, before)| latest > high.max(0.7 * before))
}

struct Job<'a> {
    objective: &'a Objective,
    references: &'a References,
    start: Vec<Decimal>,
}

impl Job<'_> {
    fn contests(&self, values: &[Decimal]) -> Result<Vec<Contest>> {
        Contest::of_each(self.objective, self.references, values)
    }

    fn make_optimal(&self, mut progress: Progress) -> Result<Option<Vec<Decimal>>> {
        let (mut program, mut values) =
            (Program::new(self.objective, self.references), self.start.clone());
        let mut totals = Vec::new();
        for round in 0..ROUNDS {
            progress.report(round, ROUNDS)?;
            let contests = self.contests(&values)?;
            let shortfalls = contests.iter().map(|contest| contest.shortfall(&values));
            let mut beaten: Vec<_> = shortfalls.enumerate().filter(|(_, by)| *by > 0.0).collect();
            beaten.sort_by(|a, b| b.1.total_cmp(&a.1));
            let new = beaten.iter().filter(|(pair, _)| program.add(*pair, &contests[*pair].rival));
            // If only known rivals win, it is by no more than the rounding to decimals.
            if new.take(CUTS).count() == 0 {
                return Ok(Some(values));
            }
            totals.push(beaten.iter().map(|(_, by)| by).sum());
            if has_stalled(&totals[1..]) {
                break;
            }
            let Some((solution, _)) = program.solve(&contests, Goal::Optimal)? else { break };
            values = self.rounder().within(&solution, &program.conditions(&contests));
        }
        Ok(None)
    }

    /// Cutting planes within a trust region, without which they zigzag among many parameters.
    fn least_shortfall(&self, pull: f64, mut progress: Progress) -> Result<Vec<Decimal>> {
        let usual = self.objective.usual();
        let tolerance = TOLERANCE * self.objective.free().len() as f64;
        let evaluate = |values: &[Decimal]| {
            let groups = Contest::in_groups(&self.contests(values)?, CUTS);
            let distance: f64 =
                values.iter().zip(&usual).map(|(&a, &b)| f64::from(a - b).abs()).sum();
            let cost =
                groups.iter().map(|group| group.shortfall(values)).sum::<f64>() + pull * distance;
            Ok::<_, TuneError>((groups, cost))
        };
        let (mut program, mut centre) =
            (Program::new(self.objective, self.references), self.start.clone());
        let (mut groups, mut cost) = evaluate(&centre)?;
        let mut latest = groups.clone();
        let mut radius =
            centre.iter().map(|&value| f64::from(value).abs()).fold(1.0, f64::max) / 32.0;
        for round in 0..ROUNDS {
            progress.report(round, ROUNDS)?;
            for (index, (group, latest)) in groups.iter().zip(&latest).enumerate() {
                program.add(index, &group.rival);
                program.add(index, &latest.rival);
            }
            let goal = Goal::Nearest { pull, centre: &centre, radius };
            let Some((solution, promised)) = program.solve(&groups, goal)? else { break };
            if cost - promised <= tolerance * cost {
                break;
            }
            let trial = self.rounder().nearest(&solution);
            let trial_cost;
            (latest, trial_cost) = evaluate(&trial)?;
            let kept = (cost - trial_cost) / (cost - promised);
            radius *= if kept > 0.5 {
                2.0
            } else if kept < 0.0 {
                0.7
            } else {
                1.0
            };
            if kept > 0.0 {
                (centre, groups, cost) = (trial, latest.clone(), trial_cost);
            }
        }
        // The fewest places that cost no more than the search could tell.
        let exact: Vec<_> = centre.iter().map(|&value| value.into()).collect();
        for short in STEPS.map(|step| self.rounder().to_step(&exact, step)) {
            if evaluate(&short).is_ok_and(|(_, short_cost)| short_cost <= cost * (1.0 + tolerance))
            {
                return Ok(short);
            }
        }
        Ok(centre)
    }

    fn rounder(&self) -> Rounder<'_> {
        Rounder { objective: self.objective, valid: &self.start }
    }
}
