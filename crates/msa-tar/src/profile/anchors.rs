//! Places where two long profiles surely meet, so that only the stretches between are aligned.

use super::Profile;
use crate::words;

/// Cuts are at least this many columns apart.
const SPACING: usize = 256;
/// A cut needs seeds near its diagonal on both sides, from this far away.
const FLANK: usize = 32;

/// A position in each consensus.
type Seed = [usize; 2];

/// The commonest letter of each column that a good part of the rows have.
struct Consensus {
    letters: Vec<usize>,
    columns: Vec<usize>,
}

impl Consensus {
    fn of(profile: &Profile, states: usize) -> Self {
        let filled = profile
            .columns
            .iter()
            .enumerate()
            .filter(|(_, counts)| counts.filled() >= 0.3 * profile.weight);
        let (columns, letters) =
            filled.map(|(column, counts)| (column, counts.commonest(states))).unzip();
        Self { letters, columns }
    }

    /// The words that occur once, in order, each with the position of its middle.
    fn unique_words(&self, states: usize, length: usize) -> Vec<(u64, usize)> {
        let mut words: Vec<_> = words::of(self.letters.iter().copied(), states, length).collect();
        words.sort_unstable_by_key(|&(word, _)| word);
        let unique = words.chunk_by(|x, y| x.0 == y.0).filter(|same| same.len() == 1);
        unique.map(|same| (same[0].0, same[0].1 - length / 2)).collect()
    }
}

/// Pairs of columns, one of each profile, rising in both.
pub(super) fn cuts(a: &Profile, b: &Profile, states: usize) -> Vec<[usize; 2]> {
    let sides = [a, b].map(|profile| Consensus::of(profile, states));
    let chain = longest_chain(&seeds(&sides, states));
    let mut cuts: Vec<[usize; 2]> = Vec::new();
    for (index, &seed) in chain.iter().enumerate() {
        let columns = [0, 1].map(|side| sides[side].columns[seed[side]]);
        let is_apart = |other: &&Seed| other[0].abs_diff(seed[0]) >= FLANK;
        let agrees = |other: &Seed| {
            let (down, across) = (other[0].abs_diff(seed[0]), other[1].abs_diff(seed[1]));
            down.abs_diff(across) <= down / 8
        };
        if columns[0] >= cuts.last().map_or(0, |last| last[0]) + SPACING
            && chain[..index].iter().rev().find(is_apart).is_some_and(agrees)
            && chain[index..].iter().find(is_apart).is_some_and(agrees)
        {
            cuts.push(columns);
        }
    }
    cuts
}

/// The words that occur once in each, amid letters far more alike than by chance; in a's order.
fn seeds([a, b]: &[Consensus; 2], states: usize) -> Vec<Seed> {
    let length = words::length_for(states, 4 * a.letters.len().max(b.letters.len()));
    let (radius, fewest_matches) = if states == 4 { (24, 34) } else { (12, 13) };
    let is_convincing = |&[i, j]: &Seed| {
        let window = |letters, middle: usize| {
            <[usize]>::get(letters, middle.checked_sub(radius)?..middle + radius)
        };
        window(&a.letters, i).zip(window(&b.letters, j)).is_some_and(|(a, b)| {
            a.iter().zip(b).filter(|&(x, y)| x == y && *x < states).count() >= fewest_matches
        })
    };
    let mut theirs = b.unique_words(states, length).into_iter().peekable();
    let shared = a.unique_words(states, length).into_iter().filter_map(|(word, i)| {
        while theirs.next_if(|&(other, _)| other < word).is_some() {}
        theirs.next_if(|&(other, _)| other == word).map(|(_, j)| [i, j])
    });
    let mut seeds: Vec<_> = shared.collect();
    seeds.sort_unstable_by_key(|seed| seed[0]);
    seeds.retain(is_convincing);
    seeds
}

/// The most seeds that rise in b too.
fn longest_chain(seeds: &[Seed]) -> Vec<Seed> {
    // For each length, the chain that ends earliest in b.
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::with_capacity(seeds.len()));
    for (index, seed) in seeds.iter().enumerate() {
        let length = ends.partition_point(|&end| seeds[end][1] < seed[1]);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let indices = std::iter::successors(ends.last().copied(), |&index| previous[index]);
    let mut chain: Vec<_> = indices.map(|index| seeds[index]).collect();
    chain.reverse();
    chain
}
