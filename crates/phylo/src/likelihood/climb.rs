//! Fitting branch lengths and a model together, from one gradient a step.
//!
//! The arguments are the model's coordinates, the log of a factor on all lengths, and the square root
//! of each length. In those, curvatures are nearly constant, and can be scaled to 1 for L-BFGS.

use fearless_simd::Level;
use mutation_models::nalgebra::{DMatrix, DVector};
use mutation_models::{Model, OpenModel, Parameter, optimise};
use seqalign_core::Cancelled;
use seqalign_core::watch::Watch;

use super::curvature::curvatures;
use super::error::Result;
use super::gradient::Gradient;
use super::patterns::Patterns;
use super::process::Process;
use super::shape::Shape;
use super::tables::{Tables, Walker};

/// In substitutions per site.
pub(crate) const LONGEST_BRANCH: f64 = 10.0;
/// For the derivative of the model, which takes no pass over the data; and for that of the gradient.
const STEPS: [f64; 2] = [1e-6, 1e-3];
/// A branch is tried at zero if it is expected to have fewer changes than this.
const NEXT_TO_NONE: f64 = 0.01;
/// For each branch: the gain at which a fit from afar stops to measure the curvatures.
const FIRST_TOLERANCE: f64 = 0.5;
/// The most that the root of a length moves in a step.
const REACH: f64 = 0.3;

/// Where a fit stands.
#[derive(Clone)]
pub(crate) struct Estimate {
    pub(crate) lengths: Vec<f64>,
    pub(crate) coordinates: Vec<f64>,
    pub(crate) model: Model,
    pub(crate) ln_likelihood: f64,
    /// Directions of curvature 1 among the coordinates and the factor, once they are measured.
    pub(crate) basis: Option<DMatrix<f64>>,
}

impl Estimate {
    pub(crate) fn start(open: &OpenModel, lengths: Vec<f64>) -> Result<Self> {
        let coordinates = vec![0.0; open.coordinates().len()];
        Ok(Self {
            lengths,
            model: open.at(&coordinates)?,
            coordinates,
            ln_likelihood: f64::NEG_INFINITY,
            basis: None,
        })
    }

    /// The arguments that bear on all branches.
    fn globals(&self) -> DVector<f64> {
        DVector::from_column_slice(&self.coordinates).push(0.0)
    }
}

pub(crate) struct Climb<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) patterns: &'a Patterns,
    pub(crate) open: &'a OpenModel,
    pub(crate) moves_lengths: bool,
    /// In log-likelihood, for each 300 branches.
    pub(crate) tolerance: f64,
    pub(crate) level: Level,
}

impl Climb<'_> {
    /// From a start to the nearest maximum.
    pub(super) fn run_once<const N: usize>(
        &self,
        walker: &mut Walker<N>,
        mut estimate: Estimate,
        watch: Watch,
    ) -> Result<Estimate> {
        let process = |estimate: &Estimate| Process::<N>::new(&estimate.model, self.level);
        let (columns, branches) = (self.patterns.columns().max(1) as f64, estimate.lengths.len());
        let tolerance = self.tolerance * (branches as f64 / 300.0).max(1.0);
        let guess = |estimate: &Estimate| {
            let changes = (columns * estimate.lengths.iter().sum::<f64>()).max(8.0);
            let size = estimate.coordinates.len() + 1;
            DMatrix::from_diagonal_element(
                size,
                size,
                (changes / 10.0).max(columns.min(changes)).sqrt().recip(),
            )
        };
        if !self.moves_lengths {
            let guess = guess(&estimate);
            return self.ascend(walker, estimate, (&guess, &[]), tolerance, watch);
        }

        let basis = match estimate.basis.clone() {
            Some(basis) => basis,
            None => {
                let scales = vec![(3.0 * columns).sqrt(); branches];
                let guess = guess(&estimate);
                estimate = self.ascend(
                    walker,
                    self.lift(estimate),
                    (&guess, &scales),
                    FIRST_TOLERANCE * branches as f64,
                    watch,
                )?;
                self.measure_basis(walker, &estimate, watch)?
            }
        };
        estimate = Estimate { basis: Some(basis.clone()), ..self.lift(estimate) };
        // A short branch that is well covered has a curvature of 4 for each column.
        let scale = |curvature: f64| curvature.clamp(0.02 * columns, 4.0 * columns).sqrt();
        let scales: Vec<_> = curvatures(walker, &process(&estimate), &estimate.lengths)
            .into_iter()
            .map(scale)
            .collect();
        estimate = self.ascend(walker, estimate, (&basis, &scales), tolerance, watch)?;
        Ok(self.round_to_zero(walker, estimate))
    }

    pub(super) fn ln_likelihood<const N: usize>(
        &self,
        walker: &mut Walker<N>,
        model: &Model,
        lengths: &[f64],
    ) -> f64 {
        let tables = Tables::of(&Process::new(model, self.level), lengths);
        self.patterns.total(&walker.ln_likelihoods(&tables))
    }

    /// A root of zero has no slope to leave by.
    pub(super) fn lift(&self, mut estimate: Estimate) -> Estimate {
        let least = NEXT_TO_NONE / self.patterns.columns().max(1) as f64;
        estimate
            .lengths
            .iter_mut()
            .for_each(|length| *length = length.clamp(least, LONGEST_BRANCH / 2.0));
        estimate
    }

    /// The gradient, and its entries for the coordinates and the factor.
    fn evaluate<const N: usize>(
        &self,
        walker: &mut Walker<N>,
        coordinates: &[f64],
        lengths: &[f64],
        watch: Watch,
    ) -> Result<(Gradient<N>, DVector<f64>)> {
        watch().continue_value().ok_or(Cancelled)?;
        let needs_rates = self
            .open
            .coordinates()
            .iter()
            .any(|part| matches!(part, Parameter::Rates | Parameter::Frequencies));
        let process = Process::new(&self.open.at(coordinates)?, self.level);
        let gradient = Gradient::new(walker, &process, lengths, needs_rates);
        let mut slopes = DVector::zeros(coordinates.len() + 1);
        for index in 0..coordinates.len() {
            let mut moved = coordinates.to_vec();
            moved[index] += STEPS[0];
            slopes[index] = gradient
                .change(&process, &Process::new(&self.open.at(&moved)?, self.level))
                / STEPS[0];
        }
        let free = gradient
            .by_length
            .iter()
            .zip(lengths)
            .filter(|&(_, &length)| self.moves_lengths && length < LONGEST_BRANCH);
        slopes[coordinates.len()] = free.map(|(slope, length)| slope * length).sum();
        Ok((gradient, slopes))
    }

    /// The model's values are bound up with each other and with the tree's size, and in no fixed way.
    fn measure_basis<const N: usize>(
        &self,
        walker: &mut Walker<N>,
        at: &Estimate,
        watch: Watch,
    ) -> Result<DMatrix<f64>> {
        let (size, mut slopes) = (at.coordinates.len() + 1, Vec::new());
        for index in 0..=size {
            let mut moved = at.globals();
            moved.get_mut(index).into_iter().for_each(|x| *x += STEPS[1]);
            let lengths: Vec<_> =
                at.lengths.iter().map(|length| length * moved[size - 1].exp()).collect();
            slopes.push(self.evaluate(walker, &moved.as_slice()[..size - 1], &lengths, watch)?.1);
        }
        let change =
            |row: usize, column: usize| (slopes[column][row] - slopes[size][row]) / STEPS[1];
        let curvature = DMatrix::from_fn(size, size, |row, column| {
            change(row, column).midpoint(change(column, row))
        });
        let Some(eigen) = curvature.try_symmetric_eigen(f64::EPSILON, 10_000) else {
            return Ok(DMatrix::identity(size, size));
        };
        Ok(DMatrix::from_fn(size, size, |row, column| {
            eigen.eigenvectors[(row, column)] / eigen.eigenvalues[column].abs().max(1.0).sqrt()
        }))
    }

    /// `scales` has the root of each branch's curvature, or is empty if the lengths stay.
    fn ascend<const N: usize>(
        &self,
        walker: &mut Walker<N>,
        start: Estimate,
        (basis, scales): (&DMatrix<f64>, &[f64]),
        tolerance: f64,
        watch: Watch,
    ) -> Result<Estimate> {
        let size = basis.nrows();
        // The coordinates, and the lengths with their derivatives by their arguments.
        let unpack = |point: &[f64]| -> (Vec<_>, Vec<_>, Vec<_>) {
            let globals = start.globals() + basis * DVector::from_column_slice(&point[..size]);
            let length =
                |(x, scale): (&f64, &f64)| match globals[size - 1].exp() * x / (scale * scale) {
                    half if half * x < LONGEST_BRANCH => (half * x, 2.0 * half),
                    _ => (LONGEST_BRANCH, 0.0),
                };
            let (lengths, derivatives) = point[size..].iter().zip(scales).map(length).unzip();
            (
                globals.as_slice()[..size - 1].into(),
                if self.moves_lengths { lengths } else { start.lengths.clone() },
                derivatives,
            )
        };
        let function = |point: &[f64]| -> Result<_> {
            let (coordinates, lengths, derivatives) = unpack(point);
            let (gradient, by_global) = self.evaluate(walker, &coordinates, &lengths, watch)?;
            let by_root = gradient
                .by_length
                .iter()
                .zip(derivatives)
                .map(|(slope, derivative)| slope * derivative);
            Ok((
                gradient.ln_likelihood,
                basis.tr_mul(&by_global).iter().copied().chain(by_root).collect(),
            ))
        };
        let roots = start.lengths.iter().zip(scales).map(|(length, scale)| length.sqrt() * scale);
        let point: Vec<_> = std::iter::repeat_n(0.0, size).chain(roots).collect();
        let reach = basis.column_iter().map(|direction| direction.amax().recip());
        let reach: Vec<_> = reach.chain(scales.iter().map(|scale| REACH * scale)).collect();
        let top = optimise::lbfgs(function, &point, &reach, tolerance)?;
        let (coordinates, lengths, _) = unpack(&top.at);
        Ok(Estimate {
            model: self.open.at(&coordinates)?,
            coordinates,
            lengths,
            ln_likelihood: top.value,
            basis: start.basis,
        })
    }

    /// The search only comes near a length of zero.
    fn round_to_zero<const N: usize>(&self, walker: &mut Walker<N>, found: Estimate) -> Estimate {
        let least = NEXT_TO_NONE / self.patterns.columns().max(1) as f64;
        let lengths: Vec<_> =
            found.lengths.iter().map(|&length| if length < least { 0.0 } else { length }).collect();
        if lengths == found.lengths {
            return found;
        }
        let ln_likelihood = self.ln_likelihood(walker, &found.model, &lengths);
        if ln_likelihood >= found.ln_likelihood - self.tolerance {
            Estimate { lengths, ln_likelihood, ..found }
        } else {
            found
        }
    }
}
