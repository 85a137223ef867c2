//! The kernel against the definition. All values are multiples of 1/8, so that floats are exact.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::Op;

fn random_gaps(random: &mut ChaCha8Rng, sites: usize, steps: u8) -> GapProfile {
    let mut value = || f32::from(random.random_range(0..steps)) / 2.0;
    let junctions =
        (0..=sites).map(|_| Junction { open: value(), extend: value() / 2.0 }).collect();
    let sites = (0..sites).map(|_| SiteGap { open: value(), extend: value(), close: value() });
    GapProfile::new(sites.collect(), junctions).unwrap()
}

/// The costs of the gaps at `junction` that end with the last of `sites`, shortest first.
fn gap_costs(sites: &[SiteGap], junction: Junction) -> impl Iterator<Item = f32> {
    sites.iter().rev().scan(0.0, move |extension, first| {
        *extension += first.extend;
        let close = sites[sites.len() - 1].close;
        Some(junction.open * (first.open + close) + junction.extend * *extension)
    })
}

/// Tries every gap at every cell, in the order of the tie rule, and keeps the first of the best.
fn oracle(a: &GapProfile, b: &GapProfile, scores: &[Vec<f32>]) -> (f32, Vec<Op>) {
    let mut best = vec![vec![(0.0, Op::Pair, 0); b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in usize::from(i == 0)..=b.len() {
            let pair = (i > 0 && j > 0)
                .then(|| (best[i - 1][j - 1].0 + scores[j - 1][i - 1], Op::Pair, 1));
            let down = (1..).zip(gap_costs(&a.sites[..i], b.junctions[j]));
            let down = down.map(|(k, cost)| (best[i - k][j].0 - cost, Op::Insertion, k));
            let across = (1..).zip(gap_costs(&b.sites[..j], a.junctions[i]));
            let across = across.map(|(k, cost)| (best[i][j - k].0 - cost, Op::Deletion, k));
            let ways = pair.into_iter().chain(down).chain(across);
            best[i][j] = ways.reduce(|x, y| if y.0 > x.0 { y } else { x }).unwrap();
        }
    }
    let (mut i, mut j, mut ops) = (a.len(), b.len(), Vec::new());
    while i + j > 0 {
        let (_, op, length) = best[i][j];
        ops.extend(std::iter::repeat_n(op, length));
        i -= if op == Op::Deletion { 0 } else { length };
        j -= if op == Op::Insertion { 0 } else { length };
    }
    ops.reverse();
    (best[a.len()][b.len()].0, ops)
}

fn length() -> impl Strategy<Value = usize> {
    prop_oneof![0..4_usize, 14..18_usize, 30..34_usize, 0..100_usize, 250..330_usize]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_level_finds_the_oracles_path(n in length(), m in length(), steps in 1..6_u8, seed: u64) {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (a, b) = (random_gaps(random, n, steps), random_gaps(random, m, steps));
        let mut score = || match random.random_range(-5..5_i8) {
            -5 => f32::NEG_INFINITY,
            score => f32::from(score),
        };
        let scores: Vec<Vec<_>> = (0..m).map(|_| (0..n).map(|_| score()).collect()).collect();
        let expected = oracle(&a, &b, &scores);
        for level in SimdLevel::supported() {
            let copy = |j: usize, rows: Range<usize>, out: &mut [f32]| out.copy_from_slice(&scores[j][rows]);
            let (score, cigar) = PositionalAligner::new().with_simd_level(level).align(&a, &b, copy).unwrap();
            prop_assert_eq!(&(score, cigar.ops().collect()), &expected, "at {}", level);
        }
    }
}

#[test]
fn unusable_numbers_are_refused() {
    let free = GapProfile::free(40).unwrap();
    for bad in [f32::NAN, f32::INFINITY] {
        for level in SimdLevel::supported() {
            let outcome =
                PositionalAligner::new()
                    .with_simd_level(level)
                    .align(&free, &free, |j, _, out| out.fill(if j == 33 { bad } else { 1.0 }));
            assert_eq!(outcome, Err(AlignError::NotANumber));
        }
    }
    let negative = SiteGap { close: -1.0, ..SiteGap::default() };
    let gaps = |junctions| GapProfile::new(vec![negative], vec![Junction::default(); junctions]);
    assert_eq!(gaps(1), Err(AlignError::JunctionCount { sites: 1, junctions: 1 }));
    assert_eq!(gaps(2), Err(AlignError::GapRange { position: 0 }));
}
