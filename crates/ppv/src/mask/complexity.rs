//! Stretches of low complexity: windows in which too many short words are equal.

use seqalign_core::{Alphabet, Sequence};

struct Test {
    word: usize,
    /// In words.
    window: usize,
    /// How many pairs of a window's words must be equal.
    equal_pairs: usize,
}

/// Chance gives 7 equal pairs, and a repeat of period 6 gives 60.
const BASES: Test = Test { word: 3, window: 30, equal_pairs: 58 };
/// Chance gives 7 equal pairs, and a repeat of period 4 gives 24.
const OTHER_LETTERS: Test = Test { word: 1, window: 16, equal_pairs: 24 };

/// Whether each letter is in such a stretch.
pub(super) fn low_complexity(sequence: &Sequence) -> Vec<bool> {
    let alphabet = sequence.alphabet();
    let test = if *alphabet == Alphabet::dna() { BASES } else { OTHER_LETTERS };
    let letters = alphabet.letters().len();
    let code = |word: &[seqalign_core::Letter]| {
        word.iter().fold(0, |code, letter| code * letters + letter.index())
    };
    let words: Vec<_> = sequence.letters().windows(test.word).map(code).collect();

    let mut is_masked = vec![false; sequence.len()];
    let (mut counts, mut equal_pairs) = (vec![0; letters.pow(test.word as u32)], 0);
    for (last, &word) in words.iter().enumerate() {
        if let Some(dropped) = last.checked_sub(test.window) {
            counts[words[dropped]] -= 1;
            equal_pairs -= counts[words[dropped]];
        }
        equal_pairs += counts[word];
        counts[word] += 1;
        if equal_pairs >= test.equal_pairs {
            // The flanks that merely share the window are spared.
            let window = (last + 1).saturating_sub(test.window)..last + 1;
            let mut frequent = window.filter(|&place| counts[words[place]] > 3);
            if let (Some(first), Some(last)) = (frequent.next(), frequent.next_back()) {
                is_masked[first..last + test.word].fill(true);
            }
        }
    }
    is_masked
}
