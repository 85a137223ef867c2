//! The pair HMM.

use std::ops::ControlFlow;

use mutation_models::Model;
use ppv::{GapClass, PairHmm, PpvError, SparsePosterior};
use proptest::prelude::*;
use seqalign_core::{Alphabet, Matrix, Scoring, Sequence, SimdLevel, no_progress};

use crate::inputs::{Writer, cases, dna, in_threads, ln_sum};

const SHORT: GapClass = GapClass { open: 0.02, extend: 0.4 };
const LONG: GapClass = GapClass { open: 0.004, extend: 0.85 };
const ENDS: GapClass = GapClass { open: 0.2, extend: 0.98 };
const CUTOFF: f64 = 1e-4;

fn scores(model: &str) -> Matrix<f64> {
    model.parse::<Model>().unwrap().log_odds(0.5).unwrap()
}

fn hmm(scores: &Matrix<f64>, ends: Option<GapClass>) -> PairHmm {
    let hmm = PairHmm::new(scores, SHORT, LONG).unwrap().with_cutoff(CUTOFF).unwrap();
    ends.into_iter().fold(hmm, |hmm, ends| hmm.with_end_gaps(ends).unwrap())
}

/// The log of the chance of a gap of some length, or of none, between pairs or at an end.
fn ln_gap(length: usize, ends: Option<GapClass>) -> f64 {
    let chance = |class: &GapClass| {
        (class.open * (1.0 - class.extend)).ln() + (length as f64 - 1.0) * class.extend.ln()
    };
    match length {
        0 => (1.0 - 2.0 * (SHORT.open + LONG.open)).ln(),
        _ => ln_sum([SHORT, LONG].iter().chain(&ends).map(chance)),
    }
}

/// For each pair of positions, the log weight of all ways to come to it. Each gap is tried whole.
fn ln_leading(scores: &[Vec<f64>], ends: Option<GapClass>) -> Vec<Vec<f64>> {
    let gaps: Vec<_> =
        (0..scores.len() + scores[0].len()).map(|length| ln_gap(length, None)).collect();
    let mut table = scores.to_vec();
    for (i, j) in (0..scores.len()).flat_map(|i| (0..scores[0].len()).map(move |j| (i, j))) {
        table[i][j] = if i == 0 || j == 0 {
            ln_gap(i + j, ends)
        } else {
            let before = (0..i).map(|x| (x, j - 1)).chain((0..j - 1).map(|y| (i - 1, y)));
            ln_sum(before.map(|(x, y)| table[x][y] + scores[x][y] + gaps[i - x + j - y - 2]))
        };
    }
    table
}

fn assert_is_posterior(
    found: &SparsePosterior,
    matrix: &Matrix<f64>,
    [a, b]: [&Sequence; 2],
    ends: Option<GapClass>,
) {
    let (n, m) = (a.len(), b.len());
    assert_eq!((found.rows(), found.columns()), (n, m));
    if n * m == 0 {
        return assert_eq!(found.entries().count(), 0);
    }
    let scores: Vec<Vec<_>> = a
        .letters()
        .iter()
        .map(|x| b.letters().iter().map(|y| matrix.score(x, y)).collect())
        .collect();
    let reversed: Vec<Vec<_>> =
        scores.iter().rev().map(|row| row.iter().rev().copied().collect()).collect();
    let (before, after) = (ln_leading(&scores, ends), ln_leading(&reversed, ends));
    let through =
        |(i, j): (usize, usize)| before[i][j] + scores[i][j] + after[n - 1 - i][m - 1 - j];
    let total = ln_sum((0..n).map(|i| (i, 0)).chain((1..m).map(|j| (0, j))).map(through));
    for (i, j) in (0..n).flat_map(|i| (0..m).map(move |j| (i, j))) {
        let (expected, found) = ((through((i, j)) - total).exp(), f64::from(found.get(i, j)));
        let is_cut_off = found == 0.0 && expected < CUTOFF * 1.001;
        assert!(
            is_cut_off || (found / expected - 1.0).abs() < 1e-4,
            "({i}, {j}): {found} for {expected}"
        );
    }
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn batches_agree_with_the_oracle_at_every_level(
        texts in prop::collection::vec("[ACGTNR]{0,36}", 1..6),
        ends in prop::option::of(Just(ENDS)),
    ) {
        let (sequences, matrix) = (texts.iter().map(|text| dna(text)).collect::<Vec<_>>(), scores("HKY{3}+F{0.4,0.1,0.2,0.3}"));
        let pairs: Vec<_> = (0..texts.len().pow(2)).map(|pair| (pair / texts.len(), pair % texts.len())).collect();
        let found = hmm(&matrix, ends).posteriors(&sequences, &pairs, no_progress)?;
        for (posterior, &(a, b)) in found.iter().zip(&pairs) {
            assert_is_posterior(posterior, &matrix, [&sequences[a], &sequences[b]], ends);
            prop_assert_eq!(&posterior.transpose().transpose(), posterior);
            prop_assert!(posterior.entries().all(|(row, entry)| posterior.transpose().get(entry.column as usize, row) == entry.probability));
        }
        for level in SimdLevel::supported() {
            let hmm = hmm(&matrix, ends).with_simd_level(level);
            prop_assert_eq!(&hmm.posteriors(&sequences, &pairs, no_progress)?, &found);
        }
    }
}

#[test]
fn shapes_too_lopsided_for_single_precision_are_still_right() {
    let (protein, matrix) = (Alphabet::protein(), scores("LG"));
    let mut writer = Writer::of(&protein, 1);
    let (x, y) = (writer.text(70), writer.text(70));
    let texts = [
        [writer.mutate(&x[..20], 0.2, 0.0), writer.text(500) + &x + &writer.text(400)],
        [x.clone() + &y, y.clone() + &x],
        ["W".repeat(60), "W".repeat(30) + &"D".repeat(200)],
    ];
    for (texts, ends) in texts.iter().flat_map(|texts| [(texts, None), (texts, Some(ENDS))]) {
        let [a, b] = texts.each_ref().map(|text| protein.encode(text).unwrap());
        let found =
            hmm(&matrix, ends).posteriors(&[&a, &b], &[(0, 1), (1, 0)], no_progress).unwrap();
        assert_is_posterior(&found[0], &matrix, [&a, &b], ends);
        assert_is_posterior(&found[1].transpose(), &matrix, [&a, &b], ends);
    }
}

#[test]
fn a_pair_does_not_depend_on_its_batch_or_on_threads() {
    let (protein, hmm) = (Alphabet::protein(), hmm(&scores("LG"), None));
    let mut writer = Writer::of(&protein, 2);
    let root = writer.text(1600);
    let lengths = [1600, 1500, 700, 420, 300, 290, 120, 30];
    let family =
        lengths.map(|length| protein.encode(writer.mutate(&root[..length], 0.4, 0.03)).unwrap());
    let pairs: Vec<_> = (0..64).map(|pair| (pair / 8, pair % 8)).collect();
    let together = in_threads(3, || hmm.posteriors(&family, &pairs, no_progress)).unwrap();
    for (pair, posterior) in pairs.iter().zip(&together) {
        let alone = in_threads(1, || hmm.posteriors(&family, &[*pair], no_progress)).unwrap();
        assert!(alone[0] == *posterior, "{pair:?}");
        let sum = |row| posterior.row(row).iter().map(|entry| entry.probability).sum::<f32>();
        assert!((0..posterior.rows()).all(|row| sum(row) < 1.001));
    }
}

#[test]
fn bad_requests_are_refused() {
    let (matrix, sequences) = (scores("JC"), [dna("ACGT")]);
    let refusal = |pairs: &[_]| {
        hmm(&matrix, None).posteriors(&sequences, pairs, |_, _| ControlFlow::Break(())).unwrap_err()
    };
    assert_eq!(refusal(&[(0, 1)]), PpvError::NoSuchSequence { index: 1, count: 1 });
    assert_eq!(refusal(&[(0, 0)]), PpvError::Cancelled);
    let protein = hmm(&scores("LG"), None).posteriors(&sequences, &[(0, 0)], no_progress);
    assert!(matches!(protein, Err(PpvError::WrongAlphabet { .. })));
    assert!(PairHmm::new(&matrix, SHORT, GapClass { open: 0.1, extend: 1.0 }).is_err());
    assert!(PairHmm::new(&matrix.map(|_| f64::NAN), SHORT, LONG).is_err());
}
