//! The distance of a pair that is not yet aligned.

use std::ops::ControlFlow;

use seqalign_core::{
    Aligner, Alignment, ConcaveAligner, GapCost, Mode, MultipleAlignment, Progress, Record,
    Sequence,
};

use crate::{DistanceError, Estimate, GapLaw, Model};

const FIRST_DISTANCE: f64 = 1.0;
/// Scores at distance zero forbid every change, and those near saturation tell nothing apart.
const SCORED_DISTANCES: (f64, f64) = (1e-3, 3.0);
const MAX_ROUNDS: usize = 20;

/// An alignment, with the distance that it implies.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Realigned {
    /// The last alignment. Its score is in nats.
    pub alignment: Alignment<f64>,
    /// The distance of its paired letters.
    pub estimate: Estimate,
    /// How many alignments were made: at most 20.
    pub rounds: usize,
    /// Whether aligning at the estimate gives this alignment again.
    pub is_stable: bool,
}

impl Model {
    /// Aligns a pair, estimates its distance, and realigns at that distance until nothing changes.
    ///
    /// It starts at distance 1, and scores at distances from 0.001 to 3. A geometric law runs on the
    /// vector kernels of [`Aligner`]; a Zipf law needs the far slower [`ConcaveAligner`].
    /// `progress` hears of each alignment, out of the 20 that there may be.
    ///
    /// ```
    /// use mutation_models::{GapLaw, Model};
    /// use seqalign_core::{Alphabet, Mode, Record, no_progress};
    ///
    /// let a = Record::new("a", Alphabet::protein().encode("MKVLWAALLVTFLAGCQAKVEQAVET")?);
    /// let b = Record::new("b", Alphabet::protein().encode("MKVLWAVLLVTCQAKVEQSVET")?);
    /// let model: Model = "LG".parse()?;
    /// let found = model.align(&a, &b, &GapLaw::PROTEIN, Mode::Global, no_progress)?;
    /// assert_eq!(found.alignment.cigar().to_string(), "6=1X4=4I7=1X3=");
    /// assert!(found.is_stable && found.estimate.distance < 0.2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn align(
        &self,
        a: &Record,
        b: &Record,
        gaps: &GapLaw,
        mode: Mode,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Realigned, DistanceError> {
        if let Some(empty) = [a, b].into_iter().find(|record| record.sequence.is_empty()) {
            return Err(DistanceError::EmptyRow(empty.name.clone()));
        }
        let (a, b) = (&a.sequence, &b.sequence);
        let (mut distance, mut rounds) = (FIRST_DISTANCE, 0);
        let mut progress = Progress::new(MAX_ROUNDS as u64, &mut progress);
        loop {
            let alignment = self.align_at(distance, a, b, gaps, mode)?;
            let estimate = self.estimate_along(&alignment, a, b)?;
            let next = estimate.distance.clamp(SCORED_DISTANCES.0, SCORED_DISTANCES.1);
            let is_stable = next == distance;
            (distance, rounds) = (next, rounds + 1);
            if is_stable || rounds == MAX_ROUNDS {
                progress.report(1, 1)?;
                return Ok(Realigned { alignment, estimate, rounds, is_stable });
            }
            progress.advance(1)?;
        }
    }

    fn align_at(
        &self,
        distance: f64,
        a: &Sequence,
        b: &Sequence,
        gaps: &GapLaw,
        mode: Mode,
    ) -> Result<Alignment<f64>, DistanceError> {
        let (scores, cost) = (self.log_odds(distance)?, gaps.cost(distance));
        Ok(if cost.log == 0.0 {
            Aligner::new(scores, GapCost::first_then_each(cost.first, cost.each)?, mode)
                .align(a, b)?
        } else {
            ConcaveAligner::new(scores, cost, mode).align(a, b)?
        })
    }

    fn estimate_along(
        &self,
        alignment: &Alignment<f64>,
        a: &Sequence,
        b: &Sequence,
    ) -> Result<Estimate, DistanceError> {
        let (a, b) = (a.as_str().as_bytes(), b.as_str().as_bytes());
        let (a, b): (Vec<_>, Vec<_>) =
            alignment.columns().filter_map(|(i, j)| Some((a[i?], b[j?]))).unzip();
        if a.is_empty() {
            return Ok(Estimate::SATURATED);
        }
        let rows = MultipleAlignment::new(self.alphabet(), [("a", a), ("b", b)])
            .expect("the aligner checked the letters");
        Ok(self.pair(&rows, 0, 1)?.estimate())
    }
}
