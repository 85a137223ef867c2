//! Finding the nucleotide sequences that are on the other strand than the rest.
//!
//! A few stretches of each are aligned with both strands of the longest sequence, and vote. So one inversion
//! or repeat does not turn a sequence.

use std::collections::HashSet;

use seqalign_core::{Aligner, Alphabet, Letter, Mode, Pairs, Sequence, no_progress};

use crate::{MsaError, words};

/// The most stretches of a sequence, and their length.
const PROBES: usize = 8;
const PROBE: usize = 200;
const WORD: usize = 12;
/// A stretch with a lower share of different words is too repetitive, or too little known, to vote.
const LEAST_VARIETY: f64 = 0.9;
/// One that shares a run of so many letters with the longest sequence needs no alignment.
const SHARED_RUN: usize = 24;
/// One strand is the clear choice if it scores twice what the other does, and this much more: 20 matches.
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

#[derive(Clone, Copy, Default)]
struct Votes {
    all: usize,
    same: usize,
    opposite: usize,
}

/// The sequences to reverse, in order. The first `fixed` set the strand; if there are none, the majority does.
pub(crate) fn strays(sequences: &[&Sequence], fixed: usize) -> Result<Vec<usize>, MsaError> {
    let setters = 0..if fixed > 0 { fixed } else { sequences.len() };
    let (longest, dna) =
        (setters.rev().max_by_key(|&index| sequences[index].len()), Alphabet::dna());
    let Some(longest) = longest.filter(|_| sequences.iter().all(|any| *any.alphabet() == dna))
    else {
        return Ok(Vec::new());
    };
    let (mut same, mut opposite) = (Vec::new(), Vec::new());
    for (index, votes) in (fixed..).zip(poll(&sequences[fixed..], sequences[longest])?) {
        if index == longest || votes.same > votes.opposite {
            same.push(index);
        } else if 2 * votes.opposite > votes.all && votes.opposite > 3 * votes.same {
            opposite.push(index);
        }
    }
    // Between two halves, the earlier sequence decides.
    let stays = (same.len(), opposite.first()) > (opposite.len(), same.first());
    Ok(if fixed > 0 || stays { opposite } else { same })
}

fn poll(sequences: &[&Sequence], reference: &Sequence) -> Result<Vec<Votes>, MsaError> {
    let known: HashSet<_> = words_of(reference.letters(), SHARED_RUN).collect();
    let (mut votes, mut doubtful, mut owners) =
        (vec![Votes::default(); sequences.len()], Vec::new(), Vec::new());
    for (owner, sequence) in sequences.iter().enumerate() {
        for probe in probes(sequence.letters()).filter(|probe| is_varied(probe)) {
            votes[owner].all += 1;
            if words_of(probe, SHARED_RUN).any(|word| known.contains(&word)) {
                votes[owner].same += 1;
            } else {
                doubtful.push(probe);
                owners.push(owner);
            }
        }
    }
    let strands = [reference.clone(), reference.reverse_complement().expect("it is DNA")];
    let aligner = Aligner::standard(reference.alphabet(), Mode::Local);
    let scores = aligner.score_pairs(Pairs::between(&doubtful, &strands), no_progress)?;
    let scores: Vec<_> =
        scores.map(|pair| Ok(f64::from(pair?.2))).collect::<Result<_, MsaError>>()?;
    let is_clear = |one: f64, other: f64| usize::from(one >= other + other.max(MARGIN));
    for (&owner, &[forward, backward]) in owners.iter().zip(scores.as_chunks().0) {
        votes[owner].same += is_clear(forward, backward);
        votes[owner].opposite += is_clear(backward, forward);
    }
    Ok(votes)
}

/// Evenly spread, from end to end.
fn probes(letters: &[Letter]) -> impl Iterator<Item = &[Letter]> {
    let (count, width) = (letters.len().div_ceil(PROBE).min(PROBES), letters.len().min(PROBE));
    (0..count)
        .map(move |probe| &letters[(letters.len() - width) * probe / (count - 1).max(1)..][..width])
}

fn is_varied(probe: &[Letter]) -> bool {
    let mut words: Vec<_> = words_of(probe, WORD).collect();
    words.sort_unstable();
    words.dedup();
    words.len() as f64 >= LEAST_VARIETY * probe.len().saturating_sub(WORD - 1) as f64
}

fn words_of(letters: &[Letter], length: usize) -> impl Iterator<Item = u64> {
    words::of(letters.iter().map(|letter| letter.index()), 4, length).map(|(word, _)| word)
}
