//! The trainer and cross-validation.

use std::ops::ControlFlow;

use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use seqalign_core::{Alphabet, StandardMatrix, no_progress};
use seqalign_tune::{CrossValidation, Landscape, Objective, References, Trainer, TuneError};

use crate::{
    accuracy_at, gap_costs, objectives, pair, random_values, seeded, simulated_references,
    with_transitions,
};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_random_point_beats_the_exact_trainer(
        objective in prop::sample::select(objectives()), pairs in 1..30_usize, seed: u64,
    ) {
        let references = simulated_references(objective.alphabet(), pairs, 30, seed);
        let trained = Trainer::default().train(&objective, &references, no_progress).unwrap();
        prop_assert!(trained.is_exact);
        prop_assert_eq!(accuracy_at(&objective, &references, &trained.values), trained.accuracy);
        for (parameter, value) in objective.parameters().iter().zip(&trained.values) {
            prop_assert!((parameter.low()..=parameter.high()).contains(value));
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..40 {
            let values = random_values(&objective, &mut random);
            prop_assert!(accuracy_at(&objective, &references, &values) <= trained.accuracy + 1e-9, "{values:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    /// A landscape maps every pair everywhere, where the trainer narrows the domain as it goes.
    #[test]
    fn narrowing_loses_no_better_region(seed: u64) {
        let objective = gap_costs(StandardMatrix::Blosum62);
        let references = simulated_references(objective.alphabet(), 20, 20, seed);
        let landscape = Landscape::new(&objective, &references, no_progress).unwrap();
        let best = landscape.tiles.iter().map(|tile| tile.accuracy).fold(0.0, f64::max);
        let trained = Trainer::default().train(&objective, &references, no_progress).unwrap();
        let usual = accuracy_at(&objective, &references, &objective.usual());
        prop_assert!(landscape.is_exact && trained.accuracy >= best.max(usual) - 1e-9);
    }

    #[test]
    fn two_planes_meet_every_classic_region(seed: u64) {
        let objective = Objective::classic(&Alphabet::dna());
        let references = simulated_references(objective.alphabet(), 1, 60, seed);
        let regions = objective.decompose(&references.pairs()[0], no_progress).unwrap();
        let best = regions.iter().map(|region| region.accuracy).fold(0.0, f64::max);
        let trained = Trainer::default().train(&objective, &references, no_progress).unwrap();
        prop_assert!(trained.accuracy >= best);
    }
}

#[test]
fn line_searches_end_where_no_axis_gains() {
    let objective = with_transitions();
    let references = simulated_references(objective.alphabet(), 8, 40, 2);
    let trained =
        Trainer::default().with_restarts(1).train(&objective, &references, no_progress).unwrap();
    assert!(!trained.is_exact);
    assert_eq!(accuracy_at(&objective, &references, &trained.values), trained.accuracy);
    assert!(trained.accuracy > accuracy_at(&objective, &references, &objective.usual()));
    for free in objective.parameters() {
        let others =
            objective.parameters().iter().zip(&trained.values).filter(|(other, _)| *other != free);
        let line = others.fold(objective.clone(), |line, (other, &value)| {
            line.with_value(other.name(), value).unwrap()
        });
        let along = Trainer::default().train(&line, &references, no_progress).unwrap();
        assert!(along.accuracy <= trained.accuracy + 1e-9, "{}", free.name());
    }
}

#[test]
fn the_result_is_short_and_the_same_for_any_number_of_threads() {
    let objective = gap_costs(StandardMatrix::Blosum62);
    let references = simulated_references(objective.alphabet(), 30, 50, 3);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Trainer::default().train(&objective, &references, no_progress).unwrap())
    });
    assert_eq!(one, three);
    assert!(one.values.iter().all(|value| value.millionths() % 10_000 == 0), "{one:?}");
}

#[test]
fn references_that_tell_nothing_leave_the_usual_values() {
    let dna = Alphabet::dna();
    for objective in
        [Objective::classic(&dna), gap_costs(StandardMatrix::Ednafull), with_transitions()]
    {
        for (a, b) in [("GATTACAGG", "GATTACAGG"), ("A", "C")] {
            let references = References::new(&[pair(&dna, a, b)]).unwrap();
            let trained = Trainer::default().train(&objective, &references, no_progress).unwrap();
            assert_eq!((trained.values, trained.accuracy), (objective.usual(), 1.0));
        }
    }
}

/// At the usual cost of a gap, four matches and two gaps tie with five mismatches.
#[test]
fn usual_values_that_only_win_a_tie_are_not_kept() {
    let dna = Alphabet::dna();
    let objective = Objective::classic(&dna).with_value("mismatch", 0).unwrap();
    let objective = objective.with_value("indel", 0).unwrap();
    for (a, b) in [("ACGTA", "CGTAC"), ("ACGTA-", "-CGTAC")] {
        let references = References::new(&[pair(&dna, a, b)]).unwrap();
        let trained = Trainer::default().train(&objective, &references, no_progress).unwrap();
        assert!(trained.accuracy == 1.0 && trained.values != objective.usual(), "{trained:?}");
    }
}

#[test]
fn starts_elsewhere_if_the_usual_gap_costs_are_out_of_range() {
    let objective = gap_costs(StandardMatrix::Blosum62).with_range("gap_extend", 15..=20).unwrap();
    let references = simulated_references(objective.alphabet(), 2, 30, 3);
    let values = Trainer::default().train(&objective, &references, no_progress).unwrap().values;
    assert!(values[0] >= values[1] && values[1] >= 15.into());
}

#[test]
fn refuses_a_pair_that_would_take_hours() {
    let (dna, long) = (Alphabet::dna(), "A".repeat(10_001));
    let references = References::new(&[pair(&dna, "AC", "AC"), pair(&dna, &long, &long)]).unwrap();
    let result = Trainer::default().train(&Objective::classic(&dna), &references, no_progress);
    assert!(matches!(result, Err(TuneError::TooManyCells { family: 1, .. })));
}

#[test]
fn can_be_cancelled() {
    let references = simulated_references(&Alphabet::dna(), 2, 30, 3);
    for objective in [with_transitions(), Objective::classic(&Alphabet::dna())] {
        let result =
            Trainer::default().train(&objective, &references, |_, _| ControlFlow::Break(()));
        assert_eq!(result, Err(TuneError::Cancelled));
    }
}

#[test]
fn progress_rises_to_its_total_and_any_report_can_cancel() {
    let objective = gap_costs(StandardMatrix::Blosum62);
    // So few pairs are one round.
    let references = simulated_references(objective.alphabet(), 3, 60, 3);
    let train = |threads, most_reports| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut heard = Vec::new();
        let listen = |done, total| {
            heard.push((done, total));
            if heard.len() < most_reports {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let result = pool.install(|| Trainer::default().train(&objective, &references, listen));
        (result, heard)
    };
    let (_, heard) = train(1, usize::MAX);
    let (last, earlier) = heard.split_last().unwrap();
    assert!(heard.is_sorted() && last.0 == last.1 && earlier.iter().all(|report| report < last));
    assert!(heard.iter().filter(|report| report.0 == 0).count() > 10, "within the first pair");
    for (threads, most_reports) in [(1, 5), (1, heard.len() / 2), (1, heard.len()), (3, 2)] {
        let (result, heard) = train(threads, most_reports);
        assert_eq!((result, heard.len()), (Err(TuneError::Cancelled), most_reports));
    }
}

#[test]
fn each_family_is_tested_once_on_what_the_others_teach() {
    let (objective, trainer) = (gap_costs(StandardMatrix::Blosum62), Trainer::default());
    let references = simulated_references(objective.alphabet(), 7, 40, 4);
    let validation = CrossValidation::new(3);
    let validated = validation.run(&trainer, &objective, &references, no_progress).unwrap();

    let (mut tested, mut sum) = (Vec::new(), 0.0);
    for fold in &validated.folds {
        let [others, own] = [false, true].map(|wanted| {
            references.filter(|pair| fold.tested.contains(&pair.family()) == wanted).unwrap()
        });
        assert_eq!(trainer.train(&objective, &others, no_progress).unwrap().values, fold.values);
        sum += accuracy_at(&objective, &own, &fold.values) * own.pairs().len() as f64;
        tested.extend_from_slice(&fold.tested);
    }
    tested.sort_unstable();
    assert_eq!(tested, [0, 1, 2, 3, 4, 5, 6]);
    assert!((validated.held_out - sum / 7.0).abs() < 1e-12);

    let curve = validation.learning_curve(&trainer, &objective, &references, no_progress).unwrap();
    assert_eq!(curve.iter().map(|point| point.families).collect::<Vec<_>>(), [1, 2, 4, 5]);
    assert_eq!(curve[3], validated);
    for folds in [0, 1, 8] {
        let result = CrossValidation::new(folds).learning_curve(
            &trainer,
            &objective,
            &references,
            no_progress,
        );
        assert_eq!(result, Err(TuneError::Folds { folds, families: 7 }));
    }
}

#[cfg(feature = "serde")]
#[test]
fn an_objective_is_stored_and_checked_again() {
    let text = serde_json::to_string(&with_transitions()).unwrap();
    assert_eq!(serde_json::from_str::<Objective>(&text).unwrap(), with_transitions());
    for (good, bad) in [("\"transition\"", "\"gap\""), ("\"high\":\"2\"", "\"high\":\"-2\"")] {
        assert!(serde_json::from_str::<Objective>(&text.replace(good, bad)).is_err());
    }
}
