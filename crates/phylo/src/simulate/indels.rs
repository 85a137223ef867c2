//! Insertions and deletions.

use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha8Rng;

use super::{SimulationError, exponential};

const LONGEST_INDEL: usize = 100_000;

/// The law of an indel's length, which is at least 1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum IndelLengths {
    /// Each further site is as likely as the last, as affine gap costs assume.
    Geometric {
        /// The mean length, from 1 to 1,000.
        mean: f64,
    },
    /// The chance of length k falls as k to the power `-exponent`.
    Zipf {
        /// From 0 to 100.
        exponent: f64,
        /// The greatest length, up to 100,000.
        longest: usize,
    },
}

/// How often sites come and go.
///
/// Rates are events for each site in a unit of branch length, whatever the site's rate of
/// substitution. An insertion can fall between any two sites or at either end.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Indels {
    /// The rate of insertions.
    pub insertion_rate: f64,
    /// The rate of deletions.
    pub deletion_rate: f64,
    /// The lengths of both.
    pub lengths: IndelLengths,
}

/// One change, at a place in the present sequence.
pub(super) enum Event {
    Insert { at: usize, length: usize },
    Delete(std::ops::Range<usize>),
}

/// Checked `Indels`, ready to be drawn from.
pub(super) struct IndelProcess {
    insertion_rate: f64,
    deletion_rate: f64,
    /// Draws a length less one.
    lengths: WeightedIndex<f64>,
    /// Draws how far a deletion that starts before the sequence reaches into it, less one.
    overhangs: Option<WeightedIndex<f64>>,
    /// The mean number of places before the sequence from which a deletion reaches it.
    mean_overhang: f64,
}

impl IndelProcess {
    pub(super) fn new(indels: Indels) -> Result<Self, SimulationError> {
        let insertion_rate =
            SimulationError::check("insertion rate", indels.insertion_rate, 0.0..=100.0)?;
        let deletion_rate =
            SimulationError::check("deletion rate", indels.deletion_rate, 0.0..=100.0)?;
        let weights: Vec<f64> = match indels.lengths {
            IndelLengths::Geometric { mean } => {
                let ratio =
                    1.0 - 1.0 / SimulationError::check("mean indel length", mean, 1.0..=1000.0)?;
                std::iter::successors(Some(1.0), |weight| Some(weight * ratio))
                    .take_while(|&w| w > 1e-17)
                    .collect()
            }
            IndelLengths::Zipf { exponent, longest } => {
                SimulationError::check("Zipf exponent", exponent, 0.0..=100.0)?;
                SimulationError::check(
                    "longest indel",
                    longest as f64,
                    1.0..=LONGEST_INDEL as f64,
                )?;
                (1..=longest).map(|length| (length as f64).powf(-exponent)).collect()
            }
        };
        let mut tails = weights.clone();
        for index in (1..tails.len()).rev() {
            tails[index - 1] += tails[index];
        }
        Ok(Self {
            insertion_rate,
            deletion_rate,
            lengths: WeightedIndex::new(&weights).expect("the first weight is 1"),
            overhangs: WeightedIndex::new(&tails[1..]).ok(),
            mean_overhang: tails[1..].iter().sum::<f64>() / tails[0],
        })
    }

    pub(super) fn rate(&self) -> f64 {
        self.insertion_rate + self.deletion_rate
    }

    /// The next event in a sequence of so many `sites`, if it comes within `time`, which it uses up.
    ///
    /// The sequence is taken for a part of a longer one, so its first sites are lost as fast as any.
    pub(super) fn next(
        &self,
        sites: usize,
        time: &mut f64,
        random: &mut ChaCha8Rng,
    ) -> Option<Event> {
        let inserting = self.insertion_rate * (sites + 1) as f64;
        let deleting = self.deletion_rate * sites as f64;
        let trimming = if sites > 0 { self.deletion_rate * self.mean_overhang } else { 0.0 };
        let total = inserting + deleting + trimming;
        *time -= exponential(random) / total;
        if total == 0.0 || *time <= 0.0 {
            return None;
        }
        let kind = random.random::<f64>() * total;
        let (start, length) = match &self.overhangs {
            _ if kind < inserting || sites == 0 => {
                let (at, length) =
                    (random.random_range(0..=sites), 1 + random.sample(&self.lengths));
                return Some(Event::Insert { at, length });
            }
            Some(overhangs) if kind >= inserting + deleting => (0, 1 + random.sample(overhangs)),
            _ => (random.random_range(0..sites), 1 + random.sample(&self.lengths)),
        };
        Some(Event::Delete(start..sites.min(start + length)))
    }
}
