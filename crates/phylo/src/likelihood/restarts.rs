//! The ways out of the false maxima that variation of rates makes.
//!
//! On a large tree the data tell each column's rate well. All lengths can then be off by the ratio of two
//! classes, with every column in the class next to its own, and no small step gains.

use mutation_models::Parameter;
use seqalign_core::watch::Watch;

use super::climb::{Climb, Estimate};
use super::error::Result;
use super::fit::TOLERANCE;
use super::process::Process;
use super::tables::Walker;
use super::up_down::Blanks;

/// A start with a greater mean length is first tried shorter.
const DOUBTFUL_LENGTH: f64 = 0.06;
/// The slopes vanish towards a shape of zero, so a fit that strays below this does not come back.
const DOUBTFUL_SHAPE: f64 = 0.1;
/// False maxima need columns with many changes: so many branches, of such a length in all.
const MANY_BRANCHES: usize = 100;
const LONG_TREE: f64 = 6.0;
/// So many steps of such a size are surveyed to either side: in the log of the tree's size, and of the shape.
const SIZES: (i32, f64) = (34, 0.05);
const SHAPES: (i32, f64) = (8, 0.1);
/// For each branch: how much a hill may gain once the lengths have their own proportions on it.
const DOUBT: f64 = 0.05;
const MOST_LEAPS: usize = 3;

impl Climb<'_> {
    /// `watch` is called before each pass.
    pub(crate) fn run<const N: usize>(
        &self,
        mut start: Estimate,
        watch: Watch,
    ) -> Result<Estimate> {
        let classes = Process::<N>::new(&start.model, self.level).classes.len();
        let walker =
            &mut Walker::<N>::new(self.shape, self.patterns, classes, Blanks::Skipped, self.level)?;
        let is_long =
            start.lengths.iter().sum::<f64>() > DOUBTFUL_LENGTH * start.lengths.len() as f64;
        if is_long && self.moves_lengths && start.basis.is_none() {
            start = self.shrink(walker, start);
        }
        // A rough fit that goes on from another stays on its hill.
        let leaps =
            if start.basis.is_none() || self.tolerance <= TOLERANCE { MOST_LEAPS } else { 0 };
        // A search has come over several fits to its last, and each was a chance to change hills.
        let mut doubt =
            if start.basis.is_none() && self.tolerance <= TOLERANCE { DOUBT } else { 0.0 };
        let mut found = self.run_once(walker, start, watch)?;

        if self
            .shape_coordinate()
            .is_some_and(|index| found.coordinates[index].exp() < DOUBTFUL_SHAPE)
        {
            let neutral = Estimate::start(self.open, found.lengths.clone())?;
            let neutral = if self.moves_lengths { self.shrink(walker, neutral) } else { neutral };
            let again = self.run_once(walker, neutral, watch)?;
            if again.ln_likelihood > found.ln_likelihood {
                found = again;
            }
        }

        for _ in 0..leaps {
            let Some(leap) = self.other_hill::<N>(&found, std::mem::take(&mut doubt))? else {
                break;
            };
            match self.run_once(walker, leap, watch)? {
                again if again.ln_likelihood > found.ln_likelihood => found = again,
                _ => break,
            }
        }
        Ok(found)
    }

    fn shape_coordinate(&self) -> Option<usize> {
        self.open.coordinates().into_iter().position(|part| part == Parameter::Shape)
    }

    /// The highest other peak in a survey of sizes and shapes, unless it is lower beyond `doubt`.
    fn other_hill<const N: usize>(&self, found: &Estimate, doubt: f64) -> Result<Option<Estimate>> {
        let is_large =
            found.lengths.len() >= MANY_BRANCHES && found.lengths.iter().sum::<f64>() >= LONG_TREE;
        if !is_large || found.model.rate_classes().len() < 2 {
            return Ok(None);
        }
        let steps =
            |(count, _): (i32, f64), is_free: bool| if is_free { -count..=count } else { 0..=0 };
        let reshaped = |step: i32| {
            let mut coordinates = found.coordinates.clone();
            self.shape_coordinate()
                .inspect(|&index| coordinates[index] += f64::from(step) * SHAPES.1);
            Ok((step, self.open.at(&coordinates)?, coordinates))
        };
        let shapes: Vec<_> = steps(SHAPES, self.shape_coordinate().is_some())
            .map(reshaped)
            .collect::<Result<_>>()?;
        let grid: Vec<_> = shapes
            .iter()
            .flat_map(|shape| steps(SIZES, self.moves_lengths).map(move |size| (shape, size)))
            .collect();
        let factor = |size: i32| (f64::from(size) * SIZES.1).exp();
        let choices: Vec<_> =
            grid.iter().map(|&((_, model, _), size)| (model, factor(size))).collect();

        let heights = self.survey::<N>(found, &choices)?;
        let surveyed =
            || heights.iter().copied().zip(&grid).filter(|(height, _)| height.is_finite());
        let top_around = |shape: i32, size: i32| {
            let near = surveyed().filter(|(_, (other, step))| {
                (other.0 - shape).abs() <= 1 && (step - size).abs() <= 1
            });
            near.map(|(height, _)| height).fold(f64::NEG_INFINITY, f64::max)
        };
        let floor = top_around(0, 0) - doubt * found.lengths.len() as f64;
        let peaks = surveyed().filter(|&(height, &((shape, ..), size))| {
            (shape.abs() > 1 || size.abs() > 1)
                && height > floor
                && height >= top_around(*shape, size)
        });
        Ok(peaks.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(
            |(_, &((_, model, coordinates), size))| Estimate {
                lengths: found.lengths.iter().map(|length| length * factor(size)).collect(),
                coordinates: coordinates.clone(),
                model: model.clone(),
                ..found.clone()
            },
        ))
    }

    /// Shortens a start while that gains. From far too long a tree, the rates would give way instead.
    fn shrink<const N: usize>(&self, walker: &mut Walker<N>, start: Estimate) -> Estimate {
        let mut best = self.lift(start);
        best.ln_likelihood = self.ln_likelihood(walker, &best.model, &best.lengths);
        loop {
            let lengths = best.lengths.iter().map(|length| length / 4.0).collect();
            let shorter = self.lift(Estimate { lengths, ..best.clone() });
            match self.ln_likelihood(walker, &shorter.model, &shorter.lengths) {
                ln_likelihood if ln_likelihood > best.ln_likelihood => {
                    best = Estimate { ln_likelihood, ..shorter }
                }
                _ => return best,
            }
        }
    }
}
