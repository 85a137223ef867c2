use std::ops::ControlFlow;

use mutation_models::{AllPairs, DistanceError, Estimate, MAX_DISTANCE, MAX_VARIANCE, Model};
use proptest::prelude::*;
use seqalign_core::{Alphabet, MultipleAlignment, no_progress};

use crate::simulate::{descendants, family};
use crate::{assert_near, model, rows, seeded};

const MODELS: [&str; 6] = [
    "JC",
    "K80{40}",
    "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.15,0.35}+I{0.2}+G4{0.5}",
    "UNREST{3,0.1,0.1,0.1,3,0.1,0.1,0.1,3,3,0.1,0.1}+G4{2}",
    "Dayhoff",
    "LG+G4{0.7}",
];

fn estimate(model: &str, a: &str, b: &str) -> Estimate {
    let model = crate::model(model);
    model.pair(&rows(model.alphabet(), &[a, b]), 0, 1).unwrap().estimate()
}

/// The log-likelihood of the first two rows, column by column and state by state.
fn plain_ln_likelihood(model: &Model, alignment: &MultipleAlignment, distance: f64) -> f64 {
    let (alphabet, frequencies) = (model.alphabet(), model.frequencies());
    let step = model.at(distance).unwrap();
    let states =
        |letter| (0..alphabet.states()).filter(move |i| alphabet.state_set(letter) >> i & 1 == 1);
    let columns = alignment.rows()[0].cells().iter().zip(alignment.rows()[1].cells());
    let letters = columns.filter_map(|(a, b)| a.letter().zip(b.letter()));
    let informative = letters.filter(|&(a, _)| states(a).count() < alphabet.states());
    let chances = informative.map(|(a, b)| {
        let onward = |i| states(b).map(|j| step.probabilities()[(i, j)]).sum::<f64>();
        let joint: f64 = states(a).map(|i| frequencies[i] * onward(i)).sum();
        joint / states(a).map(|i| frequencies[i]).sum::<f64>()
    });
    chances.map(f64::ln).sum()
}

prop_compose! {
    /// Lengths lie around the edges of words and vectors. Some cells are gaps or ambiguity codes.
    fn any_pair()(
        text in prop::sample::select(&MODELS),
        columns in prop::sample::select(&[5, 63, 64, 65, 511, 512, 513, 1100]),
        ln_distance in -5.0..2.0_f64,
        seed: u64,
        edits in prop::collection::vec((0..2_usize, 1..1100_usize, 0..30_usize), 0..40),
    ) -> (Model, MultipleAlignment) {
        let model = model(text);
        let clean = descendants(&model, &[(0, ln_distance.exp())], columns, seed);
        let mut texts = [0, 1].map(|row| clean.rows()[row].as_str().as_bytes().to_vec());
        let symbols = format!("-?{}", model.alphabet().symbols()).into_bytes();
        for (row, column, symbol) in edits {
            texts[row][1 + column % (columns - 1)] = symbols[symbol % symbols.len()];
        }
        let alignment = rows(model.alphabet(), &texts);
        (model, alignment)
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_estimate_is_the_peak_of_the_plain_likelihood((model, alignment) in any_pair()) {
        let pair = model.pair(&alignment, 0, 1).unwrap();
        let Estimate { distance, variance } = pair.estimate();
        let height = |distance| plain_ln_likelihood(&model, &alignment, distance);
        let peak = height(distance);
        assert_near(pair.ln_likelihood(distance).unwrap(), peak, 1e-9);
        for step in 0..40 {
            prop_assert!(height(MAX_DISTANCE * 0.8_f64.powi(step)) <= peak + 1e-9);
        }
        if distance > 0.0 && variance < MAX_VARIANCE {
            let step = 1e-3 * distance;
            let (below, above) = (height(distance - step), height(distance + step));
            assert_near((above - below) / (2.0 * step) * variance / distance, 0.0, 1e-5);
            assert_near((2.0 * peak - above - below) / step.powi(2) * variance, 1.0, 1e-4);
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn extreme_models_give_usable_numbers(
        base in prop::sample::select(&["GTR", "UNREST"]),
        rates in prop::collection::vec(prop::sample::select(&["0", "1e-300", "1e-9", "1", "1e9"]), 11),
        sites in prop::sample::select(&["", "+I{0.9999}", "+G4{0.01}"]),
        a in "[ACGTRN]{6}",
        b in "[ACGTRN]{6}",
    ) {
        let (count, frequencies) = if base == "GTR" { (5, "+F{1e-9,0.001,0.5,0.5}") } else { (11, "") };
        let text = format!("{base}{{{}}}{frequencies}{sites}", rates[..count].join(","));
        prop_assume!(text.parse::<Model>().is_ok());
        let Estimate { distance, variance } = estimate(&text, &a, &b);
        prop_assert!((0.0..=MAX_DISTANCE).contains(&distance));
        prop_assert!(variance as f32 > 0.0 && variance <= MAX_VARIANCE);
    }
}

#[test]
fn jukes_and_cantor_have_a_formula() {
    let sites = 200_000;
    for differences in [1, 30, 5000, 100_000, 149_990] {
        let changed = "C".repeat(differences) + &"A".repeat(sites - differences);
        let found = estimate("JC", &"A".repeat(sites), &changed);
        let share = differences as f64 / sites as f64;
        let rest = 1.0 - share / 0.75;
        assert_near(found.distance / (-0.75 * rest.ln()), 1.0, 1e-7);
        let variance = share * (1.0 - share) / (sites as f64 * rest * rest);
        assert_near(found.variance / variance.min(MAX_VARIANCE), 1.0, 1e-6);
    }
}

#[test]
fn the_variance_is_the_spread_of_the_estimates() {
    const REPLICATES: usize = 2000;
    for (text, truth) in [(MODELS[0], 0.1), (MODELS[2], 0.6), (MODELS[3], 0.4), (MODELS[5], 1.0)] {
        let model = model(text);
        let estimates = (0..REPLICATES as u64).map(|seed| {
            model.pair(&descendants(&model, &[(0, truth)], 1000, seed), 0, 1).unwrap().estimate()
        });
        let estimates: Vec<_> = estimates.collect();
        let mean = |of: &dyn Fn(&Estimate) -> f64| {
            estimates.iter().map(of).sum::<f64>() / REPLICATES as f64
        };
        let centre = mean(&|estimate| estimate.distance);
        assert_near(centre / truth, 1.0, 0.01);
        // The spread of 2,000 has a standard error of 3.2%.
        let spread = mean(&|estimate| (estimate.distance - centre).powi(2));
        assert_near(mean(&|estimate| estimate.variance) / spread, 1.0, 0.1);
    }
}

#[test]
fn edge_cases_have_usable_values() {
    let saturated = Estimate { distance: MAX_DISTANCE, variance: MAX_VARIANCE };
    for model in MODELS {
        assert_eq!(
            estimate(model, "ACGT-A", "acgtC?"),
            Estimate { distance: 0.0, variance: 0.0625 }
        );
        assert_eq!(estimate(model, "AC--", "--GT"), saturated);
        assert_eq!(estimate(model, "XXXX", "ACGT"), saturated);
    }
    assert_eq!(estimate("JC", "ACGT", "CGTA"), saturated);
    assert_eq!(estimate("F81+F{0.97,0.01,0.01,0.01}", "ACGT", "CGTA"), saturated);
    assert_eq!(estimate("JC", "AGT", "RRU").distance, 0.0);
    // Under JC, C becomes R twice as often as it becomes G, at any distance.
    let [to_r, to_g] = ["AAAR", "AAAG"].map(|b| estimate("JC", "AAAC", b).distance);
    assert_near(to_r, to_g, 1e-12);
}

#[test]
fn bad_alignments_are_refused() {
    let (jc, alignment) = (model("JC"), rows(&Alphabet::dna(), &["ACGT", "-?--", "ACGA"]));
    let pairs = AllPairs::new(&jc, &alignment);
    assert_eq!(pairs.run(no_progress), Err(DistanceError::EmptyRow("1".into())));
    assert_eq!(jc.pair(&alignment, 0, 1).unwrap_err(), DistanceError::EmptyRow("1".into()));
    assert!(matches!(
        jc.pair(&alignment, 0, 3),
        Err(DistanceError::NoSuchRow { index: 3, rows: 3 })
    ));
    let allowed = pairs.with_empty_rows(true).run(no_progress).unwrap();
    assert_eq!(allowed.saturated().collect::<Vec<_>>(), [(0, 1), (1, 2)]);

    let error = AllPairs::new(&model("LG"), &alignment).run(no_progress).unwrap_err();
    assert_eq!(error.to_string(), "the model is for protein, but the sequences are DNA");
    let crowd = rows(&Alphabet::dna(), &vec!["A"; 65_537]);
    assert!(matches!(
        AllPairs::new(&jc, &crowd).run(no_progress),
        Err(DistanceError::TooManyPairs(_))
    ));
    let alone = rows(&Alphabet::dna(), &["A"]);
    assert!(AllPairs::new(&jc, &alone).run(no_progress).unwrap().distances.is_empty());
}

#[test]
fn all_pairs_are_the_single_pairs_on_any_threads_and_in_any_ranges() {
    for model in [MODELS[3], MODELS[5]].map(model) {
        let alignment = family(&model, 260, 100, 1);
        let pairs = AllPairs::new(&model, &alignment).with_variances(true);
        let on_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| pairs.run(no_progress).unwrap())
        };
        let all = on_threads(1);
        assert_eq!(all, on_threads(3));
        assert!(all.pairs().eq((0..260).flat_map(|a| (a + 1..260).map(move |b| (a, b)))));
        for (number, (a, b)) in all.pairs().enumerate().step_by(97) {
            let single = model.pair(&alignment, a, b).unwrap().estimate();
            assert_eq!(all.distances[number], single.distance);
            assert_eq!(all.variances.as_ref().unwrap()[number], single.variance as f32);
        }
        let ranges = [0..259, 259..259, 259..1000, 1000..u64::MAX];
        let parts = ranges.map(|range| pairs.clone().with_range(range).run(no_progress).unwrap());
        assert!(parts.iter().flat_map(|part| &part.distances).eq(&all.distances));
        assert!(parts.iter().flat_map(|part| part.pairs()).eq(all.pairs()));
    }
}

#[test]
fn progress_reaches_the_total_and_can_cancel() {
    let jc = model("JC");
    let alignment = family(&jc, 20, 10, 1);
    let (pairs, mut last) = (AllPairs::new(&jc, &alignment), None);
    let record = |done, total| {
        last = Some((done, total));
        ControlFlow::Continue(())
    };
    assert!(pairs.run(record).is_ok());
    assert_eq!(last, Some((190, 190)));
    assert_eq!(pairs.run(|_, _| ControlFlow::Break(())), Err(DistanceError::Cancelled));
}
