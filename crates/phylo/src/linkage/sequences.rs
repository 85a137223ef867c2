//! Single linkage straight from sequences.

use std::ops::ControlFlow;

use seqalign_core::{AlignError, Aligner, Pairs, Scoring, Sites};

use super::{LinkageError, LinkageMethod, single_linkage_by_row};
use crate::Dendrogram;

/// How many scores are held at a time. Unit tests get several blocks.
const BLOCK_PAIRS: u64 = if cfg!(test) { 20 } else { 1 << 22 };

/// [`single_linkage`](crate::single_linkage) on the alignment scores of all pairs, in O(n) memory.
///
/// In each pair the earlier sequence is the aligner's first. `progress` hears how many pairs are
/// done; see [`seqalign_core::no_progress`].
pub fn single_linkage_of_sequences<S, Q>(
    aligner: &Aligner<S>,
    sequences: &[Q],
    mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Dendrogram<S::Score>, LinkageError<AlignError>>
where
    S: Scoring,
    Q: Sites<S::A> + Sites<S::B>,
{
    let pairs = Pairs::within(sequences);
    let total = pairs.len();
    // SLINK asks for whole rows from the last to the first, so they come off the end of a block.
    let (mut block, mut block_start) = (Vec::new(), total);
    let found = single_linkage_by_row(sequences.len(), LinkageMethod::Slink, |_, others| {
        if block.len() < others.len() {
            let end = block_start;
            block_start = end.saturating_sub(BLOCK_PAIRS.max(others.len() as u64));
            let report = |done, _| progress(total - end + done, total);
            let scores = aligner.score_pairs(pairs.clone().with_range(block_start..end), report)?;
            let scores: Vec<_> = scores.map(|pair| Ok(pair?.2)).collect::<Result<_, _>>()?;
            let rest = std::mem::replace(&mut block, scores);
            block.extend(rest);
        }
        Ok(block.split_off(block.len() - others.len()))
    });
    found.map_err(|error| match error {
        LinkageError::Callback(AlignError::Cancelled) => LinkageError::Cancelled,
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use seqalign_core::{Alphabet, GapCost, Mode, StandardMatrix};

    use super::*;
    use crate::single_linkage_by_pair;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn equals_prim_on_single_scores(texts in prop::collection::vec("[ACGT]{0,30}", 0..30)) {
            let sequences: Vec<_> = texts.iter().map(|text| Alphabet::dna().encode(text).unwrap()).collect();
            // Semi-global scores depend on which sequence comes first.
            let gaps = GapCost::linear(3).unwrap();
            let aligner = Aligner::new(StandardMatrix::Ednafull.matrix(), gaps, Mode::SemiGlobal);
            let score = |a: usize, b: usize| aligner.score(&sequences[a], &sequences[b]).unwrap();
            let expected = single_linkage_by_pair(sequences.len(), LinkageMethod::Prim, score).unwrap();

            let mut reports = vec![0];
            let found = single_linkage_of_sequences(&aligner, &sequences, |done, _| {
                reports.push(done);
                ControlFlow::Continue(())
            });
            prop_assert_eq!(found, Ok(expected));
            prop_assert!(reports.is_sorted());
            prop_assert_eq!(reports.last(), Some(&Pairs::within(&sequences).len()));
        }
    }
}
