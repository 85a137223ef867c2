//! Similarity by longest common subsequences: bit-parallel, with a different sequence in each lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use fearless_simd_macros::simd;
use seqalign_core::Sequence;

use super::similarity::{LANES, LONGER_SHARE};

/// The top bit of each word takes the carry.
const BITS: usize = 31;
const LOW: u32 = (1 << BITS) - 1;
/// Several texts at once hide the wait for the carry.
const TEXTS: usize = 4;

/// A family's sequences, ready to be compared.
pub(super) struct Subsequences {
    texts: Vec<Text>,
    states: usize,
    /// The chance of a match between unrelated letters.
    chance: f32,
}

struct Text {
    /// The unambiguous letters.
    letters: Vec<u8>,
    square_root: f32,
    sixth_root: f32,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Words([u32; LANES]);

type State<S> = [u32x16<S>; TEXTS];

impl Subsequences {
    pub(super) fn new(sequences: &[&Sequence], chance: f32) -> Self {
        let states = sequences[0].alphabet().states();
        let text = |sequence: &&Sequence| {
            let letters = sequence.letters().iter().map(|letter| letter.index() as u8);
            let letters: Vec<_> = letters.filter(|&letter| usize::from(letter) < states).collect();
            let square_root = (letters.len() as f64).sqrt();
            Text { letters, square_root: square_root as f32, sixth_root: square_root.cbrt() as f32 }
        };
        Self { texts: sequences.iter().map(text).collect(), states, chance }
    }

    /// For each of `others`, its similarity to each member of `group`.
    pub(super) fn compare(
        &self,
        level: Level,
        group: &[usize],
        others: &[usize],
    ) -> Vec<[f32; LANES]> {
        dispatch!(level, simd => self.compare_at(simd, group, others))
    }

    #[simd]
    fn compare_at<S: Simd>(&self, simd: S, group: &[usize], others: &[usize]) -> Vec<[f32; LANES]> {
        let lane = |lane: usize| &self.texts[group[lane % group.len()]];
        let lengths = f32x16::from_fn(simd, |index| lane(index).letters.len() as f32);
        let square_roots = f32x16::from_fn(simd, |index| lane(index).square_root);
        let sixth_roots = f32x16::from_fn(simd, |index| lane(index).sixth_root);

        let lengths_in_common = self.common_lengths(simd, group, others);
        let mut found = Vec::with_capacity(others.len());
        for (&other, common) in others.iter().zip(lengths_in_common) {
            let (text, chance) = (&self.texts[other], self.chance);
            let length = text.letters.len() as f32;
            let (shorter, longer) = (lengths.min(length), lengths.max(length));
            // What unrelated sequences share: the limit for independent matches, less a term for
            // finite lengths. A short enough one is found whole in the other.
            let limit = square_roots * (text.square_root * 2.0 * chance.sqrt())
                - (lengths + length) * chance;
            let limit =
                shorter.simd_gt(longer * chance).select(limit * (1.0 / (1.0 - chance)), shorter);
            let expected = (limit - sixth_roots * text.sixth_root).max(0.0);
            let most = (shorter + (longer - shorter) * LONGER_SHARE - expected).max(1.0);
            found.push(((common.to_float::<f32x16<S>>() - expected) / most).to_array());
        }
        found
    }

    #[inline(always)]
    fn common_lengths<S: Simd>(
        &self,
        simd: S,
        group: &[usize],
        others: &[usize],
    ) -> Vec<u32x16<S>> {
        let longest = group.iter().map(|&member| self.texts[member].letters.len()).max();
        let words = longest.unwrap_or(0).div_ceil(BITS);
        // For each letter, a bit at each position that has it. One more, without bits, is padding.
        let mut masks = vec![Words([0; LANES]); (self.states + 1) * words];
        for (lane, &member) in group.iter().enumerate() {
            for (word, letters) in self.texts[member].letters.chunks(BITS).enumerate() {
                for (bit, &letter) in letters.iter().enumerate() {
                    masks[usize::from(letter) * words + word].0[lane] |= 1 << bit;
                }
            }
        }

        let start = [u32x16::splat(simd, LOW); TEXTS];
        let (mut common, mut state) =
            (Vec::with_capacity(others.len() + TEXTS), vec![start; words]);
        for batch in others.chunks(TEXTS) {
            let texts =
                std::array::from_fn(|text| &self.texts[batch[text % batch.len()]].letters[..]);
            // A state of known size stays in registers.
            common.extend(match words {
                1 => self.scan(simd, &masks, texts, &mut [start; 1]),
                2 => self.scan(simd, &masks, texts, &mut [start; 2]),
                3 => self.scan(simd, &masks, texts, &mut [start; 3]),
                4 => self.scan(simd, &masks, texts, &mut [start; 4]),
                5 => self.scan(simd, &masks, texts, &mut [start; 5]),
                _ => {
                    state.fill(start);
                    self.scan(simd, &masks, texts, &mut state)
                }
            });
        }
        common
    }

    /// A bit of the state is clear where the common subsequence grows by one.
    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        masks: &[Words],
        texts: [&[u8]; TEXTS],
        state: &mut [State<S>],
    ) -> State<S> {
        let (words, zero) = (state.len(), u32x16::splat(simd, 0));
        for step in 0..texts.iter().map(|letters| letters.len()).max().unwrap_or(0) {
            let mut rows = [masks; TEXTS];
            for (row, letters) in rows.iter_mut().zip(texts) {
                let letter = letters.get(step).map_or(self.states, |&letter| letter.into());
                *row = &masks[letter * words..][..words];
            }
            let mut carries = [zero; TEXTS];
            for (word, state) in state.iter_mut().enumerate() {
                for ((bits, carry), row) in state.iter_mut().zip(&mut carries).zip(rows) {
                    let matched = *bits & u32x16::from_slice(simd, &row[word].0);
                    let sum = *bits + matched + *carry;
                    (*bits, *carry) = ((sum & LOW) | (*bits ^ matched), sum >> BITS as u32);
                }
            }
        }
        let mut common = [zero; TEXTS];
        for state in &*state {
            for (common, &bits) in common.iter_mut().zip(state) {
                *common += (bits ^ LOW).count_ones();
            }
        }
        common
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use seqalign_core::{Alphabet, SimdLevel};

    use super::*;

    fn plain(a: &[u8], b: &[u8]) -> u32 {
        let mut row = vec![0; b.len() + 1];
        for x in a {
            let above = row.clone();
            for (j, y) in b.iter().enumerate() {
                row[j + 1] = row[j].max(above[j + 1]).max(above[j] + u32::from(x == y));
            }
        }
        row[b.len()]
    }

    proptest! {
        #![proptest_config(crate::seeded(40))]

        #[test]
        fn every_level_agrees_with_the_plain_table(
            texts in (0..250_usize).prop_flat_map(|most| prop::collection::vec(prop::collection::vec(prop::sample::select(&b"AACGTN"[..]), 0..=most), 1..=LANES)),
        ) {
            let sequences: Vec<_> = texts.iter().map(|text| Alphabet::dna().encode(text).unwrap()).collect();
            let family = Subsequences::new(&sequences.iter().collect::<Vec<_>>(), 0.25);
            let all: Vec<_> = (0..texts.len()).collect();
            let letters = |member: usize| &family.texts[member].letters;
            for level in SimdLevel::supported().into_iter().map(Level::from) {
                let found: Vec<_> = dispatch!(level, simd => family.common_lengths(simd, &all, &all).iter().map(|x| x.to_array()).collect());
                for (a, b) in all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b))) {
                    prop_assert_eq!(found[b][a], plain(letters(a), letters(b)));
                }
                prop_assert_eq!(family.compare(level, &all, &all), family.compare(Level::new(), &all, &all));
            }
        }
    }
}
