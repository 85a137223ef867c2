//! TKF91 for a pair: the likelihood, the posterior and the alignment.

use std::ops::ControlFlow;

use mutation_models::Model;
use ppv::{Parameters, PpvError, Resolution, Tkf91};
use proptest::prelude::*;
use seqalign_core::{Alphabet, Scoring, Sequence, SimdLevel, no_progress};

use crate::inputs::{Writer, cases, dna, in_threads, ln_sum};

pub(crate) const SKEWED: &str = "HKY{3}+F{0.4,0.1,0.2,0.3}+G4{0.7}";

pub(crate) fn tkf(model: &str, lambda: f64, mu: f64, time: f64) -> Tkf91 {
    Tkf91::new(&model.parse().unwrap(), Parameters { lambda, mu, time }).unwrap()
}

/// B, E, H and N as the textbooks have them.
fn fates(Parameters { lambda, mu, time }: Parameters) -> [f64; 4] {
    let growth = -((lambda - mu) * time).exp_m1();
    let beta = growth / (mu - lambda + lambda * growth);
    let (b, e) = (lambda * beta, mu * beta);
    [b, e, (-mu * time).exp() * (1.0 - b), (-(-mu * time).exp_m1() - e) * (1.0 - b)]
}

fn ln_odds(tkf: &Tkf91, a: &Sequence, b: &Sequence) -> Vec<Vec<f64>> {
    let scores = tkf.model().log_odds(tkf.parameters().time).unwrap();
    a.letters().iter().map(|x| b.letters().iter().map(|y| scores.score(x, y)).collect()).collect()
}

/// Every way for the residues from `i` on to leave those from `j` on: its weight and its survivors.
fn histories(
    fates: [f64; 4],
    odds: &[Vec<f64>],
    m: usize,
    (i, j): (usize, usize),
) -> Vec<(f64, Vec<(usize, usize)>)> {
    if i == odds.len() {
        return if j == m { vec![(1.0, Vec::new())] } else { Vec::new() };
    }
    let [b, e, h, n] = fates;
    let mut all = Vec::new();
    for left in 0..=m - j {
        for (weight, pairs) in histories(fates, odds, m, (i + 1, j + left)) {
            if left == 0 {
                all.push((weight * e, pairs));
                continue;
            }
            let weight = weight * b.powi(left as i32 - 1);
            all.push((weight * h * odds[i][j].exp(), [&[(i, j)], &pairs[..]].concat()));
            all.push((weight * n, pairs));
        }
    }
    all
}

/// ln F at every point, by the recursion without subtraction.
fn ln_prefixes(fates: [f64; 4], odds: &[Vec<f64>], m: usize) -> Vec<Vec<f64>> {
    let [b, e, h, n] = fates;
    let mut table = vec![(0..=m).map(|j| (-b).ln_1p() + j as f64 * b.ln()).collect::<Vec<_>>()];
    for (i, odds) in odds.iter().enumerate() {
        let (mut row, mut undeleted) = (vec![table[i][0] + e.ln()], f64::NEG_INFINITY);
        for (j, odds) in odds.iter().enumerate() {
            undeleted = ln_sum([undeleted + b.ln(), (h * odds.exp() + n).ln() + table[i][j]]);
            row.push(ln_sum([undeleted, table[i][j + 1] + e.ln()]));
        }
        table.push(row);
    }
    table
}

/// ln P(b | a) - ln P(b), from ln F.
fn ln_odds_of_homology(tkf: &Tkf91, ln_total: f64, m: usize) -> f64 {
    let Parameters { lambda, mu, .. } = tkf.parameters();
    ln_total - ((mu - lambda) / mu).ln() - m as f64 * (lambda / mu).ln()
}

fn assert_matches_log_space(tkf: &Tkf91, a: &Sequence, b: &Sequence) {
    let (n, m, fates, odds) = (a.len(), b.len(), fates(tkf.parameters()), ln_odds(tkf, a, b));
    let reversed: Vec<Vec<_>> =
        odds.iter().rev().map(|row| row.iter().rev().copied().collect()).collect();
    let (before, after) = (ln_prefixes(fates, &odds, m), ln_prefixes(fates, &reversed, m));
    let likelihood = tkf.likelihood(a, b, no_progress).unwrap();
    let expected = ln_odds_of_homology(tkf, before[n][m], m);
    assert!((likelihood.ln_odds - expected).abs() < 1e-8, "{likelihood:?}, not {expected}");

    let picture = tkf.picture(a, b, Resolution::Cells, no_progress).unwrap();
    for (i, j) in (0..n).flat_map(|i| (0..m).map(move |j| (i, j))) {
        let ln_chance = before[i][j] + odds[i][j] + after[n - 1 - i][m - 1 - j] - before[n][m];
        let (expected, found) =
            (ln_chance.exp() * fates[2] / (1.0 - fates[0]), picture.array.get(i, j).unwrap());
        assert!(
            (f64::from(found) - expected).abs() < 1e-6 * expected + 2e-38,
            "({i}, {j}): {found}, not {expected}"
        );
    }
    for level in SimdLevel::supported() {
        let other = tkf.clone().with_simd_level(level);
        assert_eq!(in_threads(3, || other.likelihood(a, b, no_progress)).unwrap(), likelihood);
        assert!(
            in_threads(1, || other.picture(a, b, Resolution::Cells, no_progress)).unwrap()
                == picture
        );
    }
}

fn any_tkf() -> impl Strategy<Value = Tkf91> {
    (0.05..0.999, -4.0..1.5_f64, -3.0..1.0_f64).prop_map(|(ratio, ln_mu, ln_time)| {
        tkf(SKEWED, ratio * ln_mu.exp(), ln_mu.exp(), ln_time.exp())
    })
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn tiny_pairs_agree_with_a_listing_of_all_histories(tkf in any_tkf(), a in "[ACGTRN]{0,5}", b in "[ACGTRN]{0,5}") {
        let (a, b, fates) = (dna(&a), dna(&b), fates(tkf.parameters()));
        let (odds, mut all) = (ln_odds(&tkf, &a, &b), Vec::new());
        for leading in 0..=b.len() {
            let weight = (1.0 - fates[0]) * fates[0].powi(leading as i32);
            all.extend(histories(fates, &odds, b.len(), (0, leading)).into_iter().map(|(rest, pairs)| (weight * rest, pairs)));
        }
        let total: f64 = all.iter().map(|history| history.0).sum();
        let likelihood = tkf.likelihood(&a, &b, no_progress)?;
        prop_assert!((likelihood.ln_odds - ln_odds_of_homology(&tkf, total.ln(), b.len())).abs() < 1e-10);

        let chance = |pair| all.iter().filter(|history| history.1.contains(&pair)).map(|history| history.0).sum::<f64>() / total;
        let chances: Vec<Vec<_>> = (0..a.len()).map(|i| (0..b.len()).map(|j| chance((i, j))).collect()).collect();
        let posterior = tkf.posterior(&a, &b, 1e-30, no_progress)?;
        for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
            prop_assert!((f64::from(posterior.get(i, j)) / chances[i][j] - 1.0).abs() < 1e-6);
        }

        let accuracy = |pairs: &[(usize, usize)]| pairs.iter().map(|&(i, j)| chances[i][j]).sum::<f64>();
        let best = all.iter().map(|history| accuracy(&history.1)).fold(0.0, f64::max);
        let alignment = posterior.alignment();
        let pairs: Vec<_> = alignment.columns.iter().filter_map(|column| column.a.zip(column.b)).collect();
        prop_assert!((accuracy(&pairs) - best).abs() < 1e-6 && (alignment.expected_pairs - best).abs() < 1e-6);
        prop_assert_eq!(alignment.rows(&a, &b).unwrap().map(|row| row.replace('-', "")), [a.to_string(), b.to_string()]);
        for column in alignment.columns {
            let expected = match (column.a, column.b) {
                (Some(i), Some(j)) => chances[i][j],
                (Some(i), None) => 1.0 - chances[i].iter().sum::<f64>(),
                (None, j) => 1.0 - chances.iter().map(|row| row[j.unwrap()]).sum::<f64>(),
            };
            prop_assert!((f64::from(column.confidence) - expected).abs() < 1e-6);
        }
    }

    #[test]
    fn every_level_agrees_with_log_space(tkf in any_tkf(), a in "[ACGTN]{1,70}", b in "[ACGTN]{1,70}") {
        assert_matches_log_space(&tkf, &dna(&a), &dna(&b));
    }

    #[test]
    fn swapping_transposes_and_rows_sum_to_at_most_one(tkf in any_tkf(), a in "[ACGTY]{0,300}", b in "[ACGTY]{0,300}") {
        let (a, b) = (dna(&a), dna(&b));
        let (one, other) = (tkf.likelihood(&a, &b, no_progress)?, tkf.likelihood(&b, &a, no_progress)?);
        prop_assert!((one.ln_joint - other.ln_joint).abs() < 1e-9 && (one.ln_odds - other.ln_odds).abs() < 1e-9);
        let (one, other) = (tkf.posterior(&a, &b, 1e-9, no_progress)?, tkf.posterior(&b, &a, 1e-9, no_progress)?);
        prop_assert!(one.entries().all(|(i, entry)| (other.get(entry.column as usize, i) - entry.probability).abs() < 1e-6));
        for posterior in [one, other] {
            let sum = |row| posterior.row(row).iter().map(|entry| f64::from(entry.probability)).sum::<f64>();
            prop_assert!((0..posterior.rows()).all(|row| sum(row) < 1.0 + 1e-6));
        }
    }
}

#[test]
fn no_shape_or_rate_underflows() {
    let mut writer = Writer::of(&Alphabet::dna(), 1);
    let root = writer.text(1100);
    let pairs = [
        [root[..600].to_string(), writer.mutate(&root, 0.1, 0.02)],
        [root[500..540].to_string(), root.clone()],
        [writer.text(300), writer.text(280)],
        ["A".repeat(140), "C".repeat(300)],
    ];
    for [a, b] in pairs.map(|pair| pair.map(|text| dna(&text))) {
        for tkf in
            [tkf(SKEWED, 0.05, 0.051, 0.2), tkf("JC", 0.5, 1.0, 1e-3), tkf("JC", 1e-3, 2.0, 5.0)]
        {
            assert_matches_log_space(&tkf, &a, &b);
        }
    }
}

#[test]
fn the_least_rates_keep_the_symmetry_of_the_model() {
    let mut writer = Writer::of(&Alphabet::protein(), 2);
    let [a, b] = [90, 700].map(|length| Alphabet::protein().encode(writer.text(length)).unwrap());
    for (lambda, mu, time) in
        [(1e-6, 2e-6, 1.1e-6), (1.1e-9, 1.0, 1e-3), (1e-8, 1.0, 30.0), (900.0, 901.0, 1000.0)]
    {
        let tkf = tkf("LG", lambda, mu, time);
        let [one, other] =
            [(&a, &b), (&b, &a)].map(|(x, y)| tkf.likelihood(x, y, no_progress).unwrap().ln_joint);
        assert!((one - other).abs() < 1e-6, "{one} and {other} at {:?}", tkf.parameters());
    }
}

/// Long enough for tiles within tiles.
#[test]
fn a_long_pair_is_aligned_through_a_long_gap() {
    let mut writer = Writer::of(&Alphabet::dna(), 3);
    let (left, right) = (writer.text(7000), writer.text(7000));
    let (a, b) = (dna(&(left.clone() + &right)), dna(&(left + &"N".repeat(300) + &right)));
    let alignment = tkf("JC", 0.0999, 0.1, 0.01).align(&a, &b, no_progress).unwrap();
    let is_far_from_gap = |column: &&ppv::Column| column.a.is_some_and(|i| i.abs_diff(7000) > 100);
    for column in alignment.columns.iter().filter(is_far_from_gap) {
        assert_eq!(column.b, column.a.map(|i| if i < 7000 { i } else { i + 300 }));
        assert!(column.confidence > 0.99);
    }
}

#[test]
fn bad_requests_are_refused() {
    let refusal = |model: &str, lambda, mu, time| {
        Tkf91::new(&model.parse::<Model>().unwrap(), Parameters { lambda, mu, time }).unwrap_err()
    };
    assert_eq!(refusal("JC", 0.2, 0.2, 1.0), PpvError::EndlessGrowth { lambda: 0.2, mu: 0.2 });
    assert_eq!(refusal("UNREST{1,2,3,4,5,6,7,8,9,1,2,3}", 0.1, 0.2, 1.0), PpvError::NotReversible);
    for (lambda, mu, time) in
        [(0.0, 0.2, 1.0), (0.1, f64::INFINITY, 1.0), (0.1, 0.2, f64::NAN), (1e-9, 0.2, 1e-9)]
    {
        assert!(matches!(refusal("JC", lambda, mu, time), PpvError::OutOfRange { .. }));
    }
    let (tkf, short, long) = (tkf("JC", 0.1, 0.2, 1.0), dna("ACGT"), dna(&"A".repeat(1_000_001)));
    assert!(matches!(tkf.likelihood(&long, &long, no_progress), Err(PpvError::TooLarge { .. })));
    assert!(matches!(
        tkf.picture(&long, &dna(&"C".repeat(600)), Resolution::Cells, no_progress),
        Err(PpvError::TooLarge { .. })
    ));
    assert_eq!(
        tkf.picture(&short, &dna(""), Resolution::Cells, no_progress),
        Err(PpvError::EmptySequence)
    );
    assert_eq!(tkf.align(&short, &short, |_, _| ControlFlow::Break(())), Err(PpvError::Cancelled));
}
