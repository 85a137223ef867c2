//! Finding the nucleotide sequences that are on the other strand than the rest.
//!
//! The middle of each is aligned with the longest sequence, as it is and reverse-complemented.

use std::collections::HashSet;

use seqalign_core::{Aligner, Alphabet, Letter, Mode, Pairs, Sequence, no_progress};

use crate::{MsaError, words};

const PROBE: usize = 400;
/// A probe that shares so many words of this length with the longest sequence needs no alignment.
const WORD: usize = 16;
const SHARED_WORDS: usize = 16;
/// One strand is the clear choice if it scores twice what the other does, and this much more. Chance
/// does that less than once in a million tries.
const MARGIN: f64 = 100.0;

/// What to do with nucleotide sequences that are clearly on the other strand than most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum OtherStrand {
    /// Fail with [`MsaError::OtherStrand`].
    #[default]
    Refuse,
    /// Align their reverse complements, and list them in [`Msa::reversed`](crate::Msa::reversed).
    Reverse,
    /// Align them as they are.
    Keep,
}

/// The sequences to reverse, in order. The first `fixed` set the strand; if there are none, the majority does.
pub(crate) fn strays(sequences: &[&Sequence], fixed: usize) -> Result<Vec<usize>, MsaError> {
    let setters = &sequences[..if fixed > 0 { fixed } else { sequences.len() }];
    let longest = setters.iter().rev().max_by_key(|sequence| sequence.len());
    let dna = Alphabet::dna();
    let Some(&longest) = longest.filter(|_| sequences.iter().all(|any| *any.alphabet() == dna))
    else {
        return Ok(Vec::new());
    };
    let known: HashSet<_> = words_of(longest.letters()).collect();
    let is_known = |&index: &usize| {
        let shared =
            words_of(middle(sequences[index].letters())).filter(|word| known.contains(word));
        shared.take(SHARED_WORDS).count() == SHARED_WORDS
    };
    let (mut same, doubtful): (Vec<_>, Vec<_>) = (fixed..sequences.len()).partition(is_known);

    let reversed = |&index: &usize| sequences[index].reverse_complement().expect("it is DNA");
    let reversed: Vec<_> = doubtful.iter().map(reversed).collect();
    let both =
        doubtful.iter().zip(&reversed).flat_map(|(&index, reversed)| [sequences[index], reversed]);
    let probes: Vec<_> = both.map(|sequence| middle(sequence.letters())).collect();
    let aligner = Aligner::standard(&dna, Mode::Local);
    let scores =
        aligner.score_pairs(Pairs::between(&probes, std::slice::from_ref(longest)), no_progress)?;
    let scores: Vec<_> =
        scores.map(|pair| Ok(f64::from(pair?.2))).collect::<Result<_, MsaError>>()?;

    let (is_clear, mut opposite) =
        (|one: f64, other: f64| one >= other + other.max(MARGIN), Vec::new());
    for (&index, &[forward, backward]) in doubtful.iter().zip(scores.as_chunks().0) {
        same.extend(is_clear(forward, backward).then_some(index));
        opposite.extend(is_clear(backward, forward).then_some(index));
    }
    same.sort_unstable();
    // Between two halves, the earlier sequence decides.
    let stays = (same.len(), opposite.first()) > (opposite.len(), same.first());
    Ok(if fixed > 0 || opposite.is_empty() || stays { opposite } else { same })
}

fn middle(letters: &[Letter]) -> &[Letter] {
    let margin = letters.len().saturating_sub(PROBE) / 2;
    &letters[margin..letters.len() - margin]
}

fn words_of(letters: &[Letter]) -> impl Iterator<Item = u64> {
    words::of(letters.iter().map(|letter| letter.index()), 4, WORD).map(|(word, _)| word)
}
