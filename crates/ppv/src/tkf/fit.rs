//! The maximum-likelihood parameters of a pair.

use std::ops::ControlFlow;

use mutation_models::{Model, ModelSpec};
use seqalign_core::{Aligner, Mode, MultipleAlignment, Progress, Sequence};

use super::corridor::Corridor;
use super::search::{STARTS, Space};
use super::{Parameters, Tkf91};
use crate::error::{PpvError, Result, check_pair};

/// How often the corridor is laid anew before the whole table is used.
const MOST_CORRIDORS: usize = 4;
/// With these log-odds for each letter, the whole pair is aligned, and one start is enough.
const SURELY_RELATED: f64 = 0.5;
/// How much log-likelihood may lie outside the corridor.
const LEAK: f64 = 1e-6;

/// A model at its maximum likelihood.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fitted<M, L> {
    /// The model with all its parameters.
    pub tkf: M,
    /// Its likelihood.
    pub likelihood: L,
    /// From the observed information. `None` for a value that was given, or that the data leave open.
    pub standard_errors: Parameters<Option<f64>>,
    /// False if a fitted value is at a bound of the search or in a flat, and so is no estimate.
    pub is_determined: bool,
}

impl Tkf91 {
    /// Fits the parameters that are not `known`. Times from 1e-6 to 9 are searched.
    ///
    /// The search sweeps only the corridor where the alignments lie, and a sweep of the whole table
    /// then confirms that it missed none.
    ///
    /// ```
    /// use ppv::{Parameters, Tkf91};
    /// use seqalign_core::{Alphabet, no_progress};
    ///
    /// let a = Alphabet::protein().encode("MKVLWAALLVTFLAGCQAKVEQAVETEPEPELRQQTEWQSGQRWELALGRFWDYLRWVQT")?;
    /// let b = Alphabet::protein().encode("MKALWAVLLVTLLTGCLAEGEPEVTDQLEWQSNQPWEQALNRFWDYLRWVQT")?;
    /// let fitted = Tkf91::fit(&"LG".parse()?, Parameters::default(), &a, &b, no_progress)?;
    /// let (time, error) = (fitted.tkf.parameters().time, fitted.standard_errors.time.unwrap());
    /// assert!(fitted.likelihood.ln_odds > 50.0 && error < time / 2.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fit(
        model: &Model,
        known: Parameters<Option<f64>>,
        a: &Sequence,
        b: &Sequence,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Fitted<Self, super::Likelihood>> {
        let cells = check_pair(model.alphabet(), a, b)?;
        let space = |start| Space::new(known, start, (a.len() + b.len()) as f64 / 2.0);
        let [first, second] = [space(STARTS[0])?, space(STARTS[1])?];
        let sweeps = if first.point.is_empty() { 1 } else { 6 };
        let (progress, is_one_start) =
            (&mut Progress::new(sweeps * cells, &mut progress), first.point == second.point);
        let mut best = Self::fit_from(model, first, (a, b), progress)?;
        if !is_one_start && best.likelihood.ln_odds < SURELY_RELATED * a.len().min(b.len()) as f64 {
            match Self::fit_from(model, second, (a, b), progress) {
                Ok(other) if other.likelihood.ln_joint > best.likelihood.ln_joint + LEAK => {
                    best = other
                }
                Err(PpvError::Cancelled) => return Err(PpvError::Cancelled),
                // With the known values, the second start may be out of range.
                _ => {}
            }
        }
        progress.advance(sweeps * cells)?;
        Ok(best)
    }

    fn fit_from(
        model: &Model,
        mut space: Space,
        (a, b): (&Sequence, &Sequence),
        progress: &mut Progress,
    ) -> Result<Fitted<Self, super::Likelihood>> {
        let is_free = !space.point.is_empty();
        let mut corridors =
            if is_free && !a.is_empty() && !b.is_empty() { MOST_CORRIDORS } else { 0 };
        loop {
            let start = Self::new(model, space.parameters())?;
            let corridor =
                (corridors > 0).then(|| Corridor::new(&start, a, b, progress)).transpose()?;
            let height = |parameters| match (Self::new(model, parameters), &corridor) {
                (Ok(tkf), Some(corridor)) => corridor.ln_joint(&tkf, a, b),
                (Ok(tkf), None) => {
                    Progress::unwatched(|quiet| tkf.watched_likelihood(a, b, quiet)).ln_joint
                }
                (Err(_), _) => f64::NEG_INFINITY,
            };
            let top = if is_free { space.climb(height, progress)? } else { f64::INFINITY };
            let tkf = Self::new(model, space.parameters())?;
            let likelihood = tkf.watched_likelihood(a, b, progress)?;
            if corridor.is_none() || likelihood.ln_joint - top < LEAK {
                return Ok(space.result(tkf, likelihood, height));
            }
            corridors -= 1;
        }
    }

    /// Fills in what a model leaves open, from sequences that are not aligned.
    ///
    /// It uses the best global alignment of each sequence with the next, at the usual scores.
    pub fn complete_model(spec: &ModelSpec, sequences: &[impl AsRef<Sequence>]) -> Result<Model> {
        if spec.missing().is_empty() {
            return Ok(spec.to_model()?);
        }
        let aligner = Aligner::standard(&spec.alphabet(), Mode::Global);
        let mut rows = [String::new(), String::new()];
        for pair in sequences.windows(2) {
            let (a, b) = (pair[0].as_ref(), pair[1].as_ref());
            check_pair(&spec.alphabet(), a, b)?;
            let aligned = aligner.align(a, b)?.rows(a, b).expect("these were aligned");
            rows[0] += aligned.a();
            rows[1] += aligned.b();
        }
        let alignment = MultipleAlignment::new(&spec.alphabet(), ["a", "b"].into_iter().zip(rows));
        Ok(spec.fit(&alignment.expect("the rows are of one length"), seqalign_core::no_progress)?)
    }
}
