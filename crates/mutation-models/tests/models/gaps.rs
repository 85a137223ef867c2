use mutation_models::{GapCounts, GapFit, GapFitError, GapLaw};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{Alphabet, ConcaveCost};

use crate::{assert_near, model, rows};

const ZIPF: GapLaw = GapLaw { d0: -3.0, d1: 0.7, theta: 2.5, decay: 0.0 };

/// Draws what happens at each of 3,000 sites, at four distances.
fn simulate(law: &GapLaw, random: &mut ChaCha8Rng) -> [GapCounts; 4] {
    [0.1, 0.4, 1.0, 2.5].map(|distance| {
        let chances = (1..2000).map(|length| law.ln_probability(length, distance).exp());
        let mut total = 0.0;
        let bounds = Vec::from_iter(chances.map(|chance| {
            total += chance;
            total
        }));
        let draws = (0..3000).map(|_| random.random::<f64>()).filter(|&draw| draw < total);
        let lengths = Vec::from_iter(draws.map(|draw| 1 + bounds.partition_point(|&b| b < draw)));
        GapCounts { distance, paired: 3000 - lengths.len() as u64, lengths }
    })
}

#[test]
fn estimates_scatter_around_the_law_by_their_standard_errors() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for law in [ZIPF, GapLaw { theta: 0.0, decay: 0.5, ..ZIPF }] {
        let fits = Vec::from_iter((0..400).map(|_| {
            let GapFit { zipf, geometric } = GapFit::new(&simulate(&law, random)).unwrap();
            if zipf.ln_likelihood > geometric.ln_likelihood { zipf } else { geometric }
        }));
        let parts: [fn(&GapLaw) -> f64; 3] = [|l| l.d0, |l| l.d1, |l| l.theta + l.decay];
        for part in parts {
            let scores =
                fits.iter().map(|fit| (part(&fit.law) - part(&law)) / part(&fit.standard_errors));
            assert_near(scores.clone().sum::<f64>() / 400.0, 0.0, 0.2);
            assert_near(scores.map(|score| score * score).sum::<f64>() / 400.0, 1.0, 0.25);
        }
    }
}

#[test]
fn only_inner_gaps_of_the_pair_are_counted() {
    let alignment = rows(&Alphabet::dna(), &["--AC---GTA--CGTT", "TTACG-G-TTCC?G--"]);
    let counts = GapCounts::of_pair(&model("JC"), &alignment, 0, 1).unwrap();
    assert_eq!((counts.paired, counts.lengths), (6, vec![2, 1, 2]));
    assert_near(counts.distance, -0.75 * (1.0 - 0.2 / 0.75_f64).ln(), 1e-9);
}

#[test]
fn the_cost_is_minus_the_log_probability() {
    for length in [1, 2, 50] {
        assert_near(ZIPF.cost(0.3).cost(length), -ZIPF.ln_probability(length, 0.3), 1e-12);
    }
    let far = ZIPF.cost(100.0);
    assert_near(far.cost(2), 2.0 * far.cost(1), 1e-12);
    let decibans = GapLaw::PROTEIN.cost(2.5).first * 10.0 / 10.0_f64.ln();
    assert_near(decibans, 37.64 - 7.434 * 250.0_f64.log10(), 1e-12);
}

#[test]
fn poor_counts_are_refused() {
    let counts = |distance, paired, lengths: &[usize]| GapCounts {
        distance,
        paired,
        lengths: lengths.into(),
    };
    assert_eq!(GapFit::new(&[]), Err(GapFitError::NoLongGap));
    assert_eq!(
        GapFit::new(&[counts(0.0, 9, &[3]), counts(1.0, 9, &[1])]),
        Err(GapFitError::NoLongGap)
    );
    assert_eq!(GapFit::new(&[counts(f64::NAN, 9, &[3])]), Err(GapFitError::BadCounts));
    assert_eq!(GapFit::new(&[counts(1.0, 9, &[0])]), Err(GapFitError::BadCounts));
    assert_eq!(GapFit::new(&[counts(1.0, 0, &[3])]), Err(GapFitError::Undetermined));
    let one_sided = [counts(0.1, 900, &[]), counts(1.0, 900, &[3, 1])];
    assert_eq!(GapFit::new(&one_sided), Err(GapFitError::Undetermined));
}
