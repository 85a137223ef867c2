use mutation_models::{Model, ModelError, ModelSpec};
use seqalign_core::{Alphabet, MultipleAlignment, no_progress};

use crate::simulate::family;
use crate::{assert_all_near, assert_near, model, rows};

fn fit(text: &str, alignment: &MultipleAlignment) -> Model {
    text.parse::<ModelSpec>().unwrap().fit(alignment, no_progress).unwrap()
}

#[test]
fn rates_frequencies_and_shape_come_back() {
    let truth = model("GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.15,0.35}+G4{0.5}");
    let found = fit("GTR+FO+G", &family(&truth, 24, 10_000, 1));
    assert_all_near(found.frequencies(), truth.frequencies(), 0.01);
    for (found, truth) in found.rate_matrix().rates().iter().zip(truth.rate_matrix().rates()) {
        assert_near(found / truth, 1.0, 0.1);
    }
    assert_near(found.gamma_shape().unwrap(), 0.5, 0.05);
    assert_eq!(model(&found.to_string()), found);
}

#[test]
fn shape_and_invariant_share_are_told_apart() {
    let found = fit("K80+I+G", &family(&model("K80{4}+I{0.3}+G4{1}"), 24, 20_000, 1));
    assert_near(found.invariant_share(), 0.3, 0.05);
    assert_near(found.gamma_shape().unwrap(), 1.0, 0.25);
}

#[test]
fn variation_is_found_where_there_is_some() {
    let varied = family(&model("WAG+G4{0.8}"), 8, 4000, 1);
    assert_near(fit("WAG+G", &varied).gamma_shape().unwrap(), 0.8, 0.1);
    let partly_fixed = family(&model("JC+I{0.4}"), 8, 4000, 1);
    assert_near(fit("JC+I", &partly_fixed).invariant_share(), 0.4, 0.03);
    assert!(fit("JC+G", &family(&model("JC"), 8, 4000, 1)).gamma_shape().unwrap() > 10.0);
}

#[test]
fn two_rows_give_kimuras_formula() {
    let changed = "A".repeat(7000) + &"G".repeat(2000) + &"C".repeat(1000);
    let found = fit("K80", &rows(&Alphabet::dna(), &["A".repeat(10_000), changed]));
    let rates = found.rate_matrix().rates();
    let kappa = 2.0 * 0.5_f64.ln() / 0.8_f64.ln() - 1.0;
    assert_near(rates[(0, 2)] / rates[(0, 1)], kappa, 0.01);
}

#[test]
fn frequencies_are_counted_with_ambiguity_shared_out() {
    let found = fit("HKY{2}", &rows(&Alphabet::dna(), &["AAAGRRRR", "CCCCTTTT", "NN--??NN"]));
    assert_all_near(found.frequencies(), &[0.375, 0.25, 0.125, 0.25], 1e-12);
    assert!(found.to_string().starts_with("HKY{2}+F{"));
}

#[test]
fn poor_data_still_give_a_model() {
    let cases: [&[&str]; 6] =
        [&["ACGT"], &["", ""], &["AAAA"; 12], &["A-", "-C", "--"], &["A", "C", "G"], &["NN", "RY"]];
    for texts in cases {
        let found = fit("GTR+FO+I+G", &rows(&Alphabet::dna(), texts));
        assert_eq!(model(&found.to_string()), found);
    }
    let error =
        model("LG").spec().fit(&rows(&Alphabet::dna(), &["ACGT"]), no_progress).unwrap_err();
    assert!(matches!(error, ModelError::WrongAlphabet { .. }));
}

#[test]
fn a_fit_can_be_cancelled() {
    let (spec, alignment) =
        ("K80".parse::<ModelSpec>().unwrap(), rows(&Alphabet::dna(), &["ACGT", "ACGC"]));
    assert_eq!(
        spec.fit(&alignment, |_, _| std::ops::ControlFlow::Break(())),
        Err(ModelError::Cancelled)
    );
}
