//! Fitting TKF91 to a pair.

use std::ops::ControlFlow;

use mutation_models::Model;
use ppv::{Fitted, Likelihood, Parameters, PpvError, Tkf91};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{Alphabet, Sequence, no_progress};

use crate::inputs::{Writer, dna};

fn jc() -> Model {
    "JC".parse().unwrap()
}

fn fit(known: Parameters<Option<f64>>, a: &Sequence, b: &Sequence) -> Fitted<Tkf91, Likelihood> {
    Tkf91::fit(&jc(), known, a, b, no_progress).unwrap()
}

/// Runs the process itself, one event at a time.
fn evolve(ancestor: &str, Parameters { lambda, mu, time }: Parameters, seed: u64) -> Sequence {
    let (mut random, mut text, mut now) =
        (ChaCha8Rng::seed_from_u64(seed), ancestor.as_bytes().to_vec(), 0.0);
    loop {
        let n = text.len() as f64;
        // Four redraws in three change the base.
        let (births, deaths, redraws) = (lambda * (n + 1.0), mu * n, n * 4.0 / 3.0);
        now -= random.random::<f64>().ln() / (births + deaths + redraws);
        if now > time {
            return Alphabet::dna().encode(text).unwrap();
        }
        let (base, place) =
            (b"ACGT"[random.random_range(..4_usize)], random.random_range(..text.len()));
        match random.random::<f64>() * (births + deaths + redraws) {
            draw if draw < births => text.insert(place, base),
            draw if draw < births + deaths => drop(text.remove(place)),
            _ => text[place] = base,
        }
    }
}

#[test]
fn estimates_scatter_around_the_truth_as_their_errors_say() {
    let truth = Parameters { lambda: 0.0999, mu: 0.1, time: 0.3 };
    let mut deviations = [Vec::new(), Vec::new()];
    for seed in 0..40 {
        let ancestor = Writer::of(&Alphabet::dna(), seed).text(1000);
        let Fitted { tkf, standard_errors: errors, .. } =
            fit(Parameters::default(), &dna(&ancestor), &evolve(&ancestor, truth, seed + 100));
        deviations[0].push((tkf.parameters().time - truth.time) / errors.time.unwrap());
        deviations[1].push((tkf.parameters().mu - truth.mu) / errors.mu.unwrap());
    }
    for deviations in deviations {
        let mean = deviations.iter().sum::<f64>() / 40.0;
        let spread = (deviations.iter().map(|x| x * x).sum::<f64>() / 40.0).sqrt();
        assert!(mean.abs() < 0.5 && (0.7..1.35).contains(&spread), "{mean} and {spread}");
    }
}

#[test]
fn known_values_stay_and_the_rest_are_at_a_maximum() {
    let mut writer = Writer::of(&Alphabet::dna(), 5);
    let root = writer.text(900);
    // The long insertion bends the corridor.
    let (a, b) = (
        dna(&root),
        dna(&(writer.mutate(&root[..500], 0.2, 0.03) + &writer.text(150) + &root[500..])),
    );
    for choice in 0..8 {
        let given = |bit: u32, value: f64| (choice >> bit & 1 == 1).then_some(value);
        let known = Parameters { lambda: given(0, 0.3), mu: given(1, 0.31), time: given(2, 0.15) };
        let Fitted { tkf, likelihood, standard_errors: errors, .. } = fit(known, &a, &b);
        assert_eq!(likelihood, tkf.likelihood(&a, &b, no_progress).unwrap());
        let best = tkf.parameters();
        let values = [
            (known.lambda, best.lambda, errors.lambda),
            (known.mu, best.mu, errors.mu),
            (known.time, best.time, errors.time),
        ];
        for (known, fitted, error) in values {
            assert!(
                known.is_none_or(|known| known == fitted) && known.is_some() == error.is_none(),
                "{known:?}, {error:?}"
            );
        }
        for factor in [0.99, 1.01] {
            let both = if known.lambda.or(known.mu).is_none() { factor } else { 1.0 };
            let moves = [
                Parameters { time: known.time.unwrap_or(best.time * factor), ..best },
                Parameters { lambda: best.lambda * both, mu: best.mu * both, ..best },
                Parameters {
                    lambda: known.lambda.unwrap_or(best.mu - (best.mu - best.lambda) * factor),
                    ..best
                },
                Parameters {
                    mu: known.mu.unwrap_or(best.lambda + (best.mu - best.lambda) * factor),
                    ..best
                },
            ];
            for moved in moves {
                let height = Tkf91::new(&jc(), moved)
                    .unwrap()
                    .likelihood(&a, &b, no_progress)
                    .unwrap()
                    .ln_joint;
                assert!(height < likelihood.ln_joint + 1e-7, "{moved:?} beats {best:?}");
            }
        }
    }
}

#[test]
fn degenerate_pairs_have_finite_fits_without_false_precision() {
    let mut writer = Writer::of(&Alphabet::dna(), 6);
    let (x, y) = (dna(&writer.text(400)), dna(&writer.text(400)));
    let same = fit(Parameters::default(), &x, &x);
    assert!(
        same.tkf.parameters().time < 2e-6
            && same.standard_errors == Parameters::default()
            && !same.is_determined
    );
    assert!(fit(Parameters::default(), &x, &y).likelihood.ln_odds < 15.0);
    for (a, b) in [("", ""), ("A", ""), ("", "ACG"), ("A", "C"), ("NNNN", "NNN")] {
        assert!(fit(Parameters::default(), &dna(a), &dna(b)).likelihood.ln_joint.is_finite());
    }
    let mut calls = 0;
    let cancel_later = |_, _| {
        calls += 1;
        if calls > 12 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(
        Tkf91::fit(&jc(), Parameters::default(), &x, &y, cancel_later).unwrap_err(),
        PpvError::Cancelled
    );
}

#[test]
fn an_open_model_is_filled_in_from_unaligned_sequences() {
    let text = Writer::new("AAACGTTT", 7).text(3000);
    let transition = |(place, base)| if place % 10 == 0 && base == 'A' { 'G' } else { base };
    let changed: String = text[40..].chars().enumerate().map(transition).collect();
    let model =
        Tkf91::complete_model(&"HKY".parse().unwrap(), &[dna(&text), dna(&changed)]).unwrap();
    let rates = model.rate_matrix().rates();
    assert!((model.frequencies()[3] - 0.375).abs() < 0.03 && rates[(0, 2)] > 10.0 * rates[(0, 1)]);
}

#[test]
fn a_relation_behind_long_end_gaps_is_found() {
    for seed in 0..8 {
        let mut writer = Writer::of(&Alphabet::dna(), seed);
        let text = writer.text(400);
        let (a, b) = (dna(&text[..335]), dna(&writer.mutate(&text[65..], 0.05, 0.0)));
        let gappy =
            Tkf91::new(&jc(), Parameters { lambda: 2990.0, mu: 3000.0, time: 1e-4 }).unwrap();
        assert!(
            fit(Parameters::default(), &a, &b).likelihood.ln_joint
                > gappy.likelihood(&a, &b, no_progress).unwrap().ln_joint
        );
    }
}
