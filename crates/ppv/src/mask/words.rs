//! The cells near shared words, as square blocks.

use std::ops::Range;

use rayon::prelude::*;
use seqalign_core::Sequence;

use super::WordLength;
use crate::error::{Result, check_range, check_size};

pub(super) const BLOCK: usize = 64;
/// How many blocks a word opens along its diagonal, each way.
const REACH: i64 = 2;
/// An automatic word is so long that unrelated sequences share about this many.
const CHANCE_WORDS: f64 = 2000.0;
const MOST_MEETINGS: u64 = 1 << 27;

/// For each row of blocks, the open columns of blocks in order.
pub(super) struct OpenBlocks(Vec<Vec<u32>>);

impl OpenBlocks {
    pub(super) fn new(a: &Sequence, b: &Sequence, length: WordLength) -> Result<Self> {
        let states = a.alphabet().states().max(2);
        let bits = states.next_power_of_two().ilog2() as usize;
        let length = match length {
            WordLength::Letters(length) => length,
            WordLength::Automatic => {
                let rarity = (a.len() as f64 * b.len() as f64 / CHANCE_WORDS).max(3e6);
                (rarity.log(states as f64).ceil() as usize + usize::from(states == 4))
                    .min(64 / bits)
            }
        };
        check_range("the word length", length as f64, 1.0..=(64 / bits) as f64)?;
        let (a_words, b_words) = rayon::join(|| words(a, length, bits), || words(b, length, bits));

        let mut shared = Vec::new();
        let mut b_groups = b_words.chunk_by(|x, y| x.0 == y.0).peekable();
        for in_a in a_words.chunk_by(|x, y| x.0 == y.0) {
            while b_groups.next_if(|in_b| in_b[0].0 < in_a[0].0).is_some() {}
            shared.extend(b_groups.next_if(|in_b| in_b[0].0 == in_a[0].0).map(|in_b| (in_a, in_b)));
        }
        let meetings =
            shared.iter().map(|(in_a, in_b)| in_a.len() as u64 * in_b.len() as u64).sum();
        check_size("shared words", meetings, MOST_MEETINGS, "use longer words")?;

        let mut seeds = vec![Vec::new(); a.len().div_ceil(BLOCK)];
        for (in_a, in_b) in shared {
            in_a.iter()
                .for_each(|&(_, row)| seeds[row as usize].extend(in_b.iter().map(|word| word.1)));
        }
        seeds.par_iter_mut().for_each(sort_and_thin);
        Ok(Self((0..seeds.len()).into_par_iter().map(|row| near(&seeds, row)).collect()))
    }

    /// The open blocks in a row of cells that reach into these columns.
    pub(super) fn within(&self, row: usize, columns: &Range<usize>) -> &[u32] {
        let blocks = &self.0[row / BLOCK];
        let before = |end: usize| blocks.partition_point(|&block| (block as usize) < end);
        &blocks[before(columns.start / BLOCK)..before(columns.end.div_ceil(BLOCK))]
    }
}

/// Each unambiguous word with each block in which it has its middle, in order.
fn words(sequence: &Sequence, length: usize, bits: usize) -> Vec<(u64, u32)> {
    let (states, kept) = (sequence.alphabet().states(), u64::MAX >> (64 - length * bits));
    let (mut code, mut clear) = (0, 0);
    let mut found = Vec::with_capacity(sequence.len());
    for (end, letter) in sequence.letters().iter().enumerate() {
        clear = if letter.index() < states { clear + 1 } else { 0 };
        code = (code << bits | letter.index().min(states - 1) as u64) & kept;
        if clear >= length {
            found.push((code, ((end - length / 2) / BLOCK) as u32));
        }
    }
    sort_and_thin(&mut found);
    found
}

fn sort_and_thin<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

/// The blocks of a row that are on or beside the diagonal of a seed within reach.
fn near(seeds: &[Vec<u32>], row: usize) -> Vec<u32> {
    let mut open = Vec::new();
    for down in -REACH..=REACH {
        let Some(seeds) = seeds.get((row as i64 - down) as usize) else { continue };
        for across in (down - 1).max(-REACH)..=(down + 1).min(REACH) {
            open.extend(
                seeds.iter().filter_map(|&seed| u32::try_from(i64::from(seed) + across).ok()),
            );
        }
    }
    sort_and_thin(&mut open);
    open
}
