//! How alike unaligned sequences are: 1 if they are the same, and about 0 if unrelated.

use fearless_simd::Level;
use rayon::prelude::*;
use seqalign_core::triangle::pair_count;
use seqalign_core::{Progress, Sequence};

use super::lcs::Subsequences;
use super::sketch::Sketches;
use crate::MsaError;
use crate::fitted::Fitted;

/// How many sequences are compared with another at once.
pub(super) const LANES: usize = 16;
/// The share of a difference in length that counts as dissimilarity.
pub(super) const LONGER_SHARE: f32 = 0.3;
/// Words replace subsequences if the mean length is above this, and there are over `MOST_LETTERS`.
const SHORT: usize = 500;
const MOST_LETTERS: usize = 640_000;

pub(super) struct Similarity<'a> {
    sequences: &'a [&'a Sequence],
    measure: Measure,
    level: Level,
}

enum Measure {
    Subsequences(Subsequences),
    Words(Sketches),
}

impl<'a> Similarity<'a> {
    pub(super) fn new(sequences: &'a [&'a Sequence], level: Level) -> Self {
        let letters: usize = sequences.iter().map(|sequence| sequence.len()).sum();
        let mean_length = letters / sequences.len();
        // Idle lanes cost as much as full ones, which tells when a few sequences are very long.
        let idle = LANES / 2 * sequences.iter().map(|sequence| sequence.len()).max().unwrap_or(0);
        let measure = if mean_length > SHORT && letters + idle > MOST_LETTERS {
            Measure::Words(Sketches::new(sequences, mean_length))
        } else {
            Measure::Subsequences(Subsequences::new(
                sequences,
                Fitted::of(sequences[0].alphabet()).chance,
            ))
        };
        Self { sequences, measure, level }
    }

    /// Lanes that are filled with like lengths waste the least.
    pub(super) fn sort_by_length(&self, members: &mut [usize]) {
        members.sort_unstable_by_key(|&member| {
            (std::cmp::Reverse(self.sequences[member].len()), member)
        });
    }

    /// For each of `others`, its similarity to each of up to `LANES` members of `group`.
    pub(super) fn compare(&self, group: &[usize], others: &[usize]) -> Vec<[f32; LANES]> {
        match &self.measure {
            Measure::Subsequences(measure) => measure.compare(self.level, group, others),
            Measure::Words(measure) => measure.compare(self.level, group, others),
        }
    }

    /// A value for each pair of `members`, in the order (0, 1), (0, 2), …, (1, 2), ….
    pub(super) fn all_pairs<T: Send + Copy + Default>(
        &self,
        members: &[usize],
        convert: impl Fn(f32) -> T + Sync,
        mut progress: Progress,
    ) -> Result<Vec<T>, MsaError> {
        let mut values = vec![T::default(); pair_count(members.len()) as usize];
        let (total, mut rest, mut groups) = (values.len(), &mut values[..], Vec::new());
        for first in (0..members.len()).step_by(LANES) {
            let count =
                (first + 1..=members.len()).take(LANES).map(|next| members.len() - next).sum();
            groups
                .push((&members[first..], rest.split_off_mut(..count).expect("the counts add up")));
        }
        let fill = |(later, values): &mut (&[usize], &mut [T])| {
            let group = &later[..later.len().min(LANES)];
            let found = self.compare(group, &later[1..]);
            let rows = (0..group.len())
                .flat_map(|lane| found[lane..].iter().map(move |lanes| lanes[lane]));
            let mut slots = values.iter_mut();
            rows.for_each(|similarity| {
                *slots.next().expect("the counts add up") = convert(similarity)
            });
            values.len()
        };
        let mut done = 0;
        for round in groups.chunks_mut(8 * rayon::current_num_threads()) {
            done += round.par_iter_mut().map(fill).sum::<usize>();
            progress.report(done, total)?;
        }
        Ok(values)
    }
}
