//! Similarity by shared words, in time that grows only with the length of a pair.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use seqalign_core::Sequence;

use super::similarity::{LANES, LONGER_SHARE};
use crate::words;

/// For each sequence, a bit for the hash of each of its words.
pub(super) struct Sketches {
    bits: Vec<Vec<u64>>,
    counts: Vec<f64>,
    word_length: usize,
}

impl Sketches {
    pub(super) fn new(sequences: &[&Sequence], mean_length: usize) -> Self {
        let states = sequences[0].alphabet().states();
        let word_length = words::length_for(states, 16 * mean_length);
        let size = (4 * mean_length).next_power_of_two().max(64);
        let sketch = |sequence: &&Sequence| {
            let mut bits = vec![0_u64; size / 64];
            for (word, _) in words::of(
                sequence.letters().iter().map(|letter| letter.index()),
                states,
                word_length,
            ) {
                let hash =
                    (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - size.ilog2())) as usize;
                bits[hash / 64] |= 1 << (hash % 64);
            }
            bits
        };
        let bits: Vec<_> = sequences.par_iter().map(sketch).collect();
        let counts = bits.iter().map(|bits| shared(bits, bits).into()).collect();
        Self { bits, counts, word_length }
    }

    /// For each of `others`, its similarity to each member of `group`: about their identity.
    pub(super) fn compare(
        &self,
        level: Level,
        group: &[usize],
        others: &[usize],
    ) -> Vec<[f32; LANES]> {
        let mut found = vec![[0.0; LANES]; others.len()];
        for (lanes, &other) in found.iter_mut().zip(others) {
            for (similarity, &member) in lanes.iter_mut().zip(group) {
                let common =
                    f64::from(dispatch!(level, _ => shared(&self.bits[member], &self.bits[other])));
                let (x, y) = (self.counts[member], self.counts[other]);
                let expected = x * y / (64 * self.bits[member].len()) as f64;
                let most = x.min(y) + f64::from(LONGER_SHARE) * (x - y).abs();
                let kept = (common - expected).max(0.0) / (most - expected).max(1.0);
                *similarity = kept.powf(1.0 / self.word_length as f64) as f32;
            }
        }
        found
    }
}

#[inline(always)]
fn shared(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>() as u32
}
