use std::ops::ControlFlow;

use mutation_models::{DistanceError, GapLaw};
use seqalign_core::{Alphabet, ConcaveAligner, Mode, Record, no_progress};

use crate::simulate::descendants;
use crate::{assert_near, model};

const ZIPF: GapLaw = GapLaw { d0: -4.5, d1: 0.7, theta: 1.7, decay: 0.0 };

fn protein(name: &str, text: &str) -> Record {
    Record::new(name, Alphabet::protein().encode(text).unwrap())
}

#[test]
fn odds_average_to_one_and_ambiguity_is_a_set() {
    let model = model("HKY{4}+F{0.1,0.2,0.3,0.4}+G4{0.5}");
    let scores = model.log_odds(0.7).unwrap();
    let odds = |a, b| scores.get(a, b).unwrap().exp();
    for a in model.alphabet().symbols().bytes() {
        let weighted =
            b"ACGT".iter().zip(model.frequencies()).map(|(&b, share)| share * odds(a, b));
        assert_near(weighted.sum(), 1.0, 1e-12);
        assert_near(odds(a, b'N'), 1.0, 1e-12);
        assert_near(odds(a, b'R'), 0.25 * odds(a, b'A') + 0.75 * odds(a, b'G'), 1e-12);
        assert_near(odds(a, b'R'), odds(b'R', a), 1e-12);
    }
    assert_eq!(model.log_odds(0.0).unwrap().get(b'A', b'C'), Some(f64::NEG_INFINITY));
}

#[test]
fn dayhoffs_model_at_250_pam_gives_her_scores() {
    let scores = model("Dayhoff").rate_matrix().per_pam().unwrap().log_odds(250.0).unwrap();
    for (a, b, published) in
        [(b'W', b'W', 17.0), (b'C', b'C', 12.0), (b'F', b'Y', 7.0), (b'A', b'R', -2.0)]
    {
        assert_near(scores.get(a, b).unwrap() * 10.0 / 10.0_f64.ln(), published, 0.5);
    }
}

#[test]
fn realigning_ends_at_a_fixed_point_near_the_true_distance() {
    let lg = model("LG");
    for (law, truth) in [(ZIPF, 0.1), (ZIPF, 0.8), (GapLaw::PROTEIN, 0.5)] {
        let pair = descendants(&lg, &[(0, truth)], 400, 1);
        let [a, b] = [0, 1].map(|row| pair.rows()[row].as_str());
        let a = protein("a", &[&a[..100], &a[130..]].concat());
        let b = protein("b", &[&b[..300], &b[303..]].concat());
        let found = lg.align(&a, &b, &law, Mode::Global, no_progress).unwrap();
        let distance = found.estimate.distance;
        assert!(found.is_stable);
        assert_near(distance, truth, 3.0 * found.estimate.variance.sqrt());
        let again =
            ConcaveAligner::new(lg.log_odds(distance).unwrap(), law.cost(distance), Mode::Global);
        assert_near(again.score(&a, &b).unwrap(), found.alignment.score(), 1e-9);
    }
}

#[test]
fn realigning_takes_identical_unrelated_and_empty_sequences() {
    let (a, b, empty) = (protein("a", "WWWWW"), protein("b", "DDDD"), protein("empty", ""));
    let align = |b| model("LG").align(&a, b, &ZIPF, Mode::Local, no_progress);
    assert_eq!(align(&a).unwrap().estimate.distance, 0.0);
    assert!(align(&b).unwrap().estimate.is_saturated());
    assert_eq!(align(&empty), Err(DistanceError::EmptyRow("empty".into())));
    for law in [ZIPF, GapLaw::PROTEIN] {
        assert!(model("JC").align(&a, &b, &law, Mode::Global, no_progress).is_err());
        assert!(
            model("LG")
                .align(&a, &b, &GapLaw { d0: f64::NAN, ..law }, Mode::Global, no_progress)
                .is_err()
        );
    }
}

#[test]
fn realigning_reports_each_round_and_can_be_cancelled() {
    let (a, b) = (protein("a", "MKVLWAALLVTFLAGCQAKVEQ"), protein("b", "MKVLWAVLLVTCQAKVEQ"));
    let align = |answer| {
        let mut heard = Vec::new();
        let listen = |done, total| {
            heard.push((done, total));
            answer
        };
        let found = model("LG").align(&a, &b, &GapLaw::PROTEIN, Mode::Global, listen);
        (found.map(|found| found.rounds), heard)
    };
    assert_eq!(align(ControlFlow::Continue(())), (Ok(2), vec![(1, 20), (20, 20)]));
    assert_eq!(align(ControlFlow::Break(())), (Err(DistanceError::Cancelled), vec![(1, 20)]));
}
