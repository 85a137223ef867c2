//! Merging by consistency: two letters belong together if witnesses pair both with the same letter.
//!
//! With P(x, z) the posteriors of sequence x and witness z, the usual way takes the mean over z of
//! P(x, z) P(z, y) for each pair x, y, and sums that over the pairs of a merge. Here the sums come
//! first: each column keeps the sum of its letters' posteriors, and a merge multiplies those. The
//! result is the same, in time that grows with the number of sequences and not with its square.

mod support;
mod witnesses;

use seqalign_core::{Progress, Run, SimdLevel};

use self::support::{Entry, Lists, Spread, Support};
use self::witnesses::Witnesses;
pub(crate) use self::witnesses::count as witness_count;
use crate::block::{Block, Evidence};
use crate::family::{Family, Placed};
use crate::fitted::Fitted;
use crate::profile::{Counts, Profile, Profiles};
use crate::{MergeScore, MsaError, MsaScoring, Residue};

/// A merge ignores the support that is below this share of its column's weight.
const NEGLIGIBLE: f32 = 0.002;

#[derive(Default)]
pub(crate) struct Column {
    counts: Counts,
    support: Support,
}

/// Consistency, with the profiles' own scores to speak where the witnesses are silent.
pub(crate) struct Consistency<'a> {
    profiles: Profiles<'a>,
    /// For each member, the support of each letter.
    supports: Vec<Lists>,
    /// For each letter of the witnesses, what its probabilities are multiplied by in a support.
    scales: Vec<f32>,
    /// The nats that full support is worth.
    worth: f32,
}

impl<'a> Consistency<'a> {
    /// `order` has the members as the guide tree's leaves do.
    pub(crate) fn new(
        family: &Family,
        profiles: Profiles<'a>,
        order: &[usize],
        (scoring, level): (&MsaScoring, SimdLevel),
        progress: Progress,
    ) -> Result<Self, MsaError> {
        let weighted: Vec<_> =
            order.iter().map(|&member| (member, profiles.weight(member))).collect();
        let (witnesses, sequences) =
            (Witnesses::choose(&weighted, witness_count(family)?), family.sequences());
        Ok(Self {
            supports: witnesses.supports(
                &witnesses::pair_hmm(scoring, level)?,
                &sequences,
                progress,
            )?,
            scales: witnesses.scales(&sequences),
            worth: Fitted::of(&family.alphabet).hmm.support,
            profiles,
        })
    }

    /// For each column, the mean support of a pair of its letters, over the mean chance that a
    /// witness pairs one of them with anything.
    pub(crate) fn confidence(&self, rows: &[Placed], columns: &[Column]) -> Vec<f32> {
        let square = |entries: &[Entry]| {
            entries.iter().map(|&(_, value)| f64::from(value).powi(2)).sum::<f64>()
        };
        // Over the ordered pairs of different letters: their support, and their weight. The third is
        // the weight of the letters.
        let mut sums: Vec<_> =
            columns.iter().map(|column| [square(&column.support.0), 0.0, 0.0]).collect();
        for row in rows {
            let weight = f64::from(self.weight(row.member));
            for (position, &column) in row.columns.iter().enumerate() {
                let [support, pairs, letters] = &mut sums[column as usize];
                *support -= weight * weight * square(self.supports[row.member].get(position));
                *pairs += 2.0 * weight * *letters;
                *letters += weight;
            }
        }
        let confidence = |([support, pairs, letters], column): ([f64; 3], &Column)| {
            let chances = column
                .support
                .0
                .iter()
                .map(|&(letter, value)| value * self.scales[letter as usize]);
            let paired = f64::from(chances.sum::<f32>()) / letters;
            if pairs > 0.0 && paired > 1e-4 {
                (support / pairs / paired).clamp(0.0, 1.0) as f32
            } else {
                0.0
            }
        };
        sums.into_iter().zip(columns).map(confidence).collect()
    }

    fn count(&self, column: &mut Column, letter: Residue, sign: f32) {
        column
            .support
            .add(self.supports[letter.row].get(letter.position), sign * self.weight(letter.row));
    }
}

/// The supports of a block's columns that matter, as shares like those of its profile, times `worth`.
fn strong_supports(block: &Block<Column>, profile: &Profile, worth: f32) -> Lists {
    let mut lists = Lists::new();
    for (place, column) in block.columns.iter().enumerate() {
        let scale = worth * profile.occupancy(place) / column.counts.filled();
        let least = column.counts.filled() * NEGLIGIBLE;
        let strong = column.support.0.iter().filter(|&&(_, value)| value > least);
        lists.extend(strong.map(|&(letter, value)| (letter, value * scale)));
        lists.end_list();
    }
    lists
}

impl MergeScore for Consistency<'_> {
    type Column = Column;

    fn add(&self, column: &mut Column, letter: Residue) {
        self.profiles.add(&mut column.counts, letter);
        self.count(column, letter, 1.0);
    }

    fn remove(&self, column: &mut Column, letter: Residue) {
        self.profiles.remove(&mut column.counts, letter);
        self.count(column, letter, -1.0);
    }

    fn scorer(&self, letters: &Column) -> impl Fn(&Column) -> f32 {
        let (by_profile, support) = (
            self.profiles.scorer(&letters.counts),
            Spread::new(&letters.support.0, self.scales.len()),
        );
        move |column| by_profile(&column.counts) + self.worth * support.dot(&column.support.0)
    }

    fn edge_cost(&self) -> f32 {
        self.profiles.edge_cost()
    }

    fn weight(&self, member: usize) -> f32 {
        self.profiles.weight(member)
    }
}

impl Evidence for Consistency<'_> {
    fn is_fragment(&self, member: usize) -> bool {
        self.profiles.is_fragment(member)
    }

    fn pool(&self, column: &mut Column, other: &Column) {
        self.profiles.pool(&mut column.counts, &other.counts);
        column.support.add(&other.support.0, 1.0);
    }

    fn path(&self, a: &Block<Column>, b: &Block<Column>) -> Result<Vec<Run>, MsaError> {
        let [ours, theirs] = [a, b].map(|block| {
            Profile::new(block, block.columns.iter().map(|column| column.counts).collect())
        });
        let by_letter = strong_supports(a, &ours, 1.0).transpose(self.scales.len());
        let gains = strong_supports(b, &theirs, self.worth).times(&by_letter, a.columns.len());
        let sides = [(&ours, 0..a.columns.len()), (&theirs, 0..b.columns.len())];
        self.profiles.align(sides, |column, first, scores| {
            let gains = gains.get(column);
            for &(row, gain) in &gains[gains.partition_point(|&(row, _)| (row as usize) < first)..]
            {
                let Some(score) = scores.get_mut(row as usize - first) else { break };
                *score += gain;
            }
        })
    }
}
