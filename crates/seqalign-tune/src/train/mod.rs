//! The parameters that recover many references best.

mod cell;
mod exact;
mod landscape;
mod lines;
mod map;
mod narrow;
mod peak;

use std::ops::ControlFlow;

use exact::Measured;
pub use landscape::{Landscape, Tile};
use lines::Climber;
use seqalign_core::{DEFAULT_SEED, Decimal, Progress};

use crate::error::{Result, check_alphabet};
use crate::geometry::Slice;
use crate::progress::{MILLIONTHS, next_of};
use crate::{Objective, Parameter, References};

/// Finds the values at which an aligner recovers the most of some references.
///
/// With one or two free parameters, or the [classic](Objective::classic) three in ranges that are
/// not negative, no point inside a region is better than the result. A region narrower than a
/// millionth may be passed over, since decimals cannot name it. Otherwise each step is the exact
/// best along a line. The usual values are kept if they are inside a best region.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[must_use]
pub struct Trainer {
    restarts: u16,
    seed: u64,
}

/// What training found.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Trained {
    /// A short decimal for each parameter. They are inside the best region, or on a border if the
    /// search met one whose ties do better still.
    pub values: Vec<Decimal>,
    /// The mean accuracy of the pairs when they are aligned with those values.
    pub accuracy: f64,
    /// Whether no region is better. Line searches do not prove that.
    pub is_exact: bool,
}

impl Default for Trainer {
    fn default() -> Self {
        Self { restarts: 4, seed: DEFAULT_SEED }
    }
}

impl Trainer {
    /// How often line searches start again from a random point; 4 by default.
    pub fn with_restarts(self, restarts: u16) -> Self {
        Self { restarts, ..self }
    }

    /// Another seed, for line searches.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Trains on the caller's rayon pool, with the same result for any number of threads.
    ///
    /// `progress` hears how many millionths of the work are done, and can cancel within a pair.
    pub fn train(
        &self,
        objective: &Objective,
        references: &References,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Trained> {
        let mut progress = Progress::new(MILLIONTHS, &mut progress);
        check_alphabet(objective.alphabet(), references.alphabet())?;
        references.check_divisible()?;
        let start = Measured::at(objective.start()?, objective, references, &mut progress)?;
        let mut best = start.clone();
        let slices = exact_slices(objective)?;
        let mut search = progress.part(0.99);
        if let Some(slices) = &slices {
            for (index, slice) in slices.iter().enumerate() {
                let progress = next_of(&mut search, slices.len() - index);
                best = exact::best(objective, references, slice, best, progress)?;
            }
        } else {
            let climber = Climber { objective, references };
            best = climber.best(best, (self.restarts.into(), self.seed), search)?;
        }
        // References that tell nothing, such as identical rows, should not move the values.
        if start.total() == best.total()
            && start.values == objective.usual()
            && is_on_no_border(&start.values, objective, references, &mut progress)?
        {
            best = start;
        }
        progress.report(1, 1)?;
        let accuracy = best.accuracies.iter().sum::<f64>() / best.accuracies.len() as f64;
        Ok(Trained { values: best.values, accuracy, is_exact: slices.is_some() })
    }
}

/// Whether every pair keeps its alignment when any one value moves by a millionth.
fn is_on_no_border(
    values: &[Decimal],
    objective: &Objective,
    references: &References,
    progress: &mut Progress,
) -> Result<bool> {
    let moves = objective.free().into_iter().flat_map(|index| [(index, -1), (index, 1)]);
    let nudged = moves.filter_map(|(index, millionths)| {
        let mut values = values.to_vec();
        values[index] = values[index] + Decimal::from_millionths(millionths);
        objective.integer_aligner(&values).ok()
    });
    let (aligner, neighbours) = (objective.integer_aligner(values)?, Vec::from_iter(nudged));
    for [a, b] in references.pairs().iter().map(|pair| pair.sequences()) {
        progress.advance(0)?;
        let own = aligner.align(a, b)?;
        if !neighbours
            .iter()
            .all(|near| near.align(a, b).is_ok_and(|its| its.cigar() == own.cigar()))
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Lines or planes that between them meet every region, if there are such.
fn exact_slices(objective: &Objective) -> Result<Option<Vec<Slice>>> {
    let parameters = objective.parameters();
    match objective.free().len() {
        0 => Ok(Some(Vec::new())),
        1 | 2 => Ok(Some(vec![Slice::of_free(objective)?])),
        // Twice the pairs and the indels add up to the two lengths. So the best alignment is the
        // same all along a ray from (-1, -1/2, 0), and each ray enters by a face of least values.
        3 if objective.is_classic() && parameters.iter().all(|p| p.low() >= 0.into()) => {
            let entered = if parameters[2].low() == 0 { &parameters[..2] } else { parameters };
            let face =
                |p: &Parameter| Slice::of_free(&objective.clone().with_value(p.name(), p.low())?);
            entered.iter().map(face).collect::<Result<_>>().map(Some)
        }
        _ => Ok(None),
    }
}
