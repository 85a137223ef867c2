//! Single linkage, against its definition and against `kodama`.

use std::collections::HashSet;

use phylo::{
    Dendrogram, Link, LinkageError, LinkageMethod, Merge, ScoreMatrix, ScoreMatrixError, Subtree,
    single_linkage, single_linkage_by_pair, single_linkage_by_row, single_linkage_of_links,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const METHODS: [LinkageMethod; 3] =
    [LinkageMethod::Prim, LinkageMethod::Kruskal, LinkageMethod::Slink];

/// From all scores tied to hardly any.
fn any_matrix() -> impl Strategy<Value = ScoreMatrix<i32>> {
    let spread = prop::sample::select(vec![0, 1, 5, 30, 200, 100_000]);
    (0..28_usize, spread).prop_flat_map(|(items, spread)| {
        prop::collection::vec(-spread..=spread, items * items.saturating_sub(1) / 2)
            .prop_map(move |scores| ScoreMatrix::new(items, scores).unwrap())
    })
}

/// For each item, the earliest one that a chain of scores at or above `threshold` reaches.
fn leaders(matrix: &ScoreMatrix<i32>, threshold: i32) -> Vec<usize> {
    let items = matrix.item_count();
    let mut leaders: Vec<_> = (0..items).collect();
    for (a, b) in (0..items).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if matrix.get(a, b) >= Some(threshold) {
            let (kept, lost) = (leaders[a].min(leaders[b]), leaders[a].max(leaders[b]));
            leaders.iter_mut().filter(|leader| **leader == lost).for_each(|leader| *leader = kept);
        }
    }
    leaders
}

fn groups(leaders: &[usize]) -> Vec<Vec<usize>> {
    let led_by = |leader| (0..leaders.len()).filter(|&item| leaders[item] == leader).collect();
    (0..leaders.len()).filter(|&item| leaders[item] == item).map(led_by).collect()
}

/// The documented tie rule, applied to the clusters at every score.
fn by_definition(matrix: &ScoreMatrix<i32>) -> Dendrogram<i32> {
    let items = matrix.item_count();
    let mut scores = matrix.as_slice().to_vec();
    scores.sort_unstable_by(|a, b| b.cmp(a));
    scores.dedup();
    let mut led_by: Vec<_> = (0..items).map(|item| Some(Subtree::Item(item))).collect();
    let mut merges = Vec::new();
    for score in scores {
        for group in groups(&leaders(matrix, score)) {
            for &item in &group[1..] {
                let Some(right) = led_by[item].take() else { continue };
                let left = led_by[group[0]].replace(Subtree::Merge(merges.len())).unwrap();
                merges.push(Merge { left, right, score });
            }
        }
    }
    Dendrogram::new(items, merges).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_method_and_source_follows_the_tie_rule(matrix in any_matrix()) {
        let expected = by_definition(&matrix);
        for method in METHODS {
            prop_assert_eq!(&single_linkage(&matrix, method), &expected);
            let mut asked = HashSet::new();
            let by_pair = single_linkage_by_pair(matrix.item_count(), method, |a, b| {
                assert!(a < b && asked.insert((a, b)));
                matrix.get(a, b).unwrap()
            });
            prop_assert_eq!(&by_pair.unwrap(), &expected);
            prop_assert_eq!(asked.len(), matrix.as_slice().len());
        }
    }

    #[test]
    fn clusters_are_the_connected_components(matrix in any_matrix(), offset in 0..2) {
        let dendrogram = single_linkage(&matrix, LinkageMethod::default());
        for threshold in dendrogram.merges().iter().map(|merge| merge.score + offset) {
            prop_assert_eq!(dendrogram.clusters(threshold)?, groups(&leaders(&matrix, threshold)));
        }
    }

    #[test]
    fn kodama_finds_the_same_scores_and_clusters(matrix in any_matrix()) {
        let items = matrix.item_count();
        let mut distances: Vec<_> = matrix.as_slice().iter().map(|&s| -f64::from(s)).collect();
        let theirs = kodama::linkage(&mut distances, items, kodama::Method::Single);
        let ours = single_linkage(&matrix, LinkageMethod::default());
        prop_assert_eq!(theirs.len(), ours.merges().len());

        let mut members: Vec<_> = (0..items).map(|item| vec![item]).collect();
        for (step, merge) in theirs.steps().iter().zip(ours.merges()) {
            prop_assert_eq!(-step.dissimilarity, f64::from(merge.score));
            let joined = [&members[step.cluster1][..], &members[step.cluster2]].concat();
            let holds_them = |cluster: &Vec<_>| joined.iter().all(|item| cluster.contains(item));
            prop_assert!(ours.clusters(merge.score)?.iter().any(holds_them));
            members.push(joined);
        }
    }
}

#[test]
fn scores_must_be_finite_and_one_for_each_pair() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let matrix = ScoreMatrix::new(3, vec![0.0, 0.0, bad]);
        assert_eq!(matrix, Err(ScoreMatrixError::NotFinite { a: 1, b: 2 }));
        for method in METHODS {
            let score = |a, b| if (a, b) == (1, 3) { bad } else { b as f64 };
            let refusal = LinkageError::NotFinite { a: 1, b: 3 };
            assert_eq!(single_linkage_by_pair(5, method, score), Err(refusal));
        }
    }
    for items in [0, 2, 4, usize::MAX] {
        let refusal = ScoreMatrixError::ScoreCount { items, scores: 3 };
        assert_eq!(ScoreMatrix::new(items, vec![0; 3]), Err(refusal));
    }
}

#[test]
fn a_failing_callback_ends_the_work() {
    for method in METHODS {
        let mut calls = 0;
        let cancelled = single_linkage_by_row(9, method, |_, others| {
            calls += 1;
            if calls == 3 { Err("cancelled") } else { Ok(vec![1; others.len()]) }
        });
        assert_eq!((cancelled, calls), (Err(LinkageError::Callback("cancelled")), 3));

        let short = single_linkage_by_row::<i32, ()>(2, method, |_, _| Ok(Vec::new()));
        assert_eq!(short, Err(LinkageError::RowLength { item: 0, expected: 1, found: 0 }));
        let huge = single_linkage_by_pair(usize::MAX, method, |_, _| 0);
        assert_eq!(huge, Err(LinkageError::TooManyItems(usize::MAX)));
    }
}

#[test]
fn the_sign_of_zero_does_not_depend_on_the_method() {
    let matrix = ScoreMatrix::new(3, vec![-0.0, 0.0, -0.0_f64]).unwrap();
    for method in METHODS {
        assert!(single_linkage(&matrix, method).merges().iter().all(|m| m.score.to_bits() == 0));
    }
}

#[test]
fn links_for_all_pairs_give_the_matrixs_dendrogram_and_bad_ones_are_refused() {
    let score = |a: usize, b: usize| ((a * 7 + b * 3) % 5) as i32;
    let pairs = (0..12).flat_map(|b| (0..b).map(move |a| Link { a: b, b: a, score: score(a, b) }));
    let expected = single_linkage_by_pair(12, LinkageMethod::Prim, score);
    assert_eq!(single_linkage_of_links(12, pairs.clone().collect()), expected);
    assert_eq!(
        single_linkage_of_links(14, pairs.clone().collect()),
        Err(LinkageError::Unconnected(3))
    );
    let beyond = LinkageError::NoSuchItem { item: 11, items: 11 };
    assert_eq!(single_linkage_of_links(11, pairs.collect()), Err(beyond));
    let not_a_number = vec![Link { a: 1, b: 0, score: f64::NAN }];
    assert_eq!(
        single_linkage_of_links(2, not_a_number),
        Err(LinkageError::NotFinite { a: 0, b: 1 })
    );
}

#[test]
fn linking_sequences_is_cancelled_by_its_own_error() {
    use seqalign_core::{Aligner, Alphabet, Mode};
    let sequences = ["ACGT", "ACGA"].map(|text| Alphabet::dna().encode(text).unwrap());
    let aligner = Aligner::standard(&Alphabet::dna(), Mode::Global);
    let found = phylo::single_linkage_of_sequences(&aligner, &sequences, |_, _| {
        std::ops::ControlFlow::Break(())
    });
    assert_eq!(found, Err(LinkageError::Cancelled));
}
