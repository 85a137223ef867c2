use mutation_models::nalgebra::DMatrix;
use mutation_models::{MutationMatrix, RateError, RateMatrix};
use proptest::prelude::*;
use seqalign_core::Alphabet;

use crate::{assert_all_near, assert_near, model, seeded};

fn any_rates() -> impl Strategy<Value = RateMatrix> {
    let name = prop_oneof![Just(("GTR", 6, "+F{0.1,0.2,0.3,0.4}")), Just(("UNREST", 12, ""))];
    (name, prop::collection::vec(0.01..5.0, 12)).prop_map(|((name, count, suffix), values)| {
        let values: Vec<_> = values[..count].iter().map(f64::to_string).collect();
        model(&format!("{name}{{{}}}{suffix}", values.join(","))).rate_matrix().clone()
    })
}

fn at(rates: &RateMatrix, distance: f64) -> DMatrix<f64> {
    rates.at(distance).unwrap().probabilities().clone()
}

fn three_states() -> Alphabet {
    Alphabet::custom("three", "XYZ").unwrap()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_exponential_is_nalgebras(rates in any_rates(), distance in 0.0..20.0_f64) {
        prop_assert!((at(&rates, distance) - (rates.rates() * distance).exp()).amax() < 1e-12);
    }

    #[test]
    fn the_logarithm_undoes_it(rates in any_rates(), distance in 0.001..1.5_f64) {
        let found = rates.at(distance).unwrap().rate_matrix().unwrap();
        prop_assert!((found.rates() / distance - rates.rates()).amax() < 1e-9);
    }

    #[test]
    fn every_row_ends_at_the_frequencies(rates in any_rates(), exponent in 4..100) {
        assert_near(rates.substitution_rate(), 1.0, 1e-14);
        for row in at(&rates, 10.0_f64.powi(exponent)).row_iter() {
            assert_all_near(row, rates.frequencies(), 1e-12);
        }
    }

    #[test]
    fn a_whole_gamma_shape_is_a_power_of_an_inverse(rates in any_rates(), scale in 0.0..50.0_f64) {
        let inverse = (DMatrix::identity(4, 4) - rates.rates() * scale).try_inverse().unwrap();
        let found = rates.at_gamma(3.0, scale).unwrap();
        prop_assert!((found.probabilities() - inverse.pow(3)).amax() < 1e-11);
    }

    #[test]
    fn classes_rise_and_have_mean_one(ln_shape in -4.6..9.2_f64, count in 1..=64_usize) {
        let model = model(&format!("JC+I{{0.25}}+G{count}{{{}}}", ln_shape.exp()));
        let classes = model.rate_classes();
        prop_assert!(classes.len() == count && classes[0].rate > 0.0);
        prop_assert!(classes.is_sorted_by(|a, b| a.rate < b.rate));
        assert_near(classes.iter().map(|class| class.weight).sum(), 0.75, 1e-14);
        assert_near(classes.iter().map(|class| class.weight * class.rate).sum(), 1.0, 1e-14);
    }
}

#[test]
fn gamma_classes_are_scipys() {
    for (shape, expected) in [
        (0.02, [4.41360904815e-31, 9.93856403231e-16, 9.50556467329e-07, 3.99999904944e+00]),
        (0.5, [3.33877533836e-02, 2.51915917593e-01, 8.20268481974e-01, 2.89442784705e+00]),
        (100.0, [8.75905739007e-01, 9.64738920747e-01, 1.02954911385e+00, 1.12980622640e+00]),
    ] {
        let model = model(&format!("JC+G{{{shape}}}"));
        for (class, expected) in model.rate_classes().iter().zip(expected) {
            assert_near(class.rate / expected, 1.0, 1e-9);
        }
    }
}

#[test]
fn complex_and_defective_matrices_have_logarithms() {
    let cycle = [[-1.0, 1.0, 0.0], [0.0, -1.0, 1.0], [1.0, 0.0, -1.0]];
    // The eigenvalue -3 is double here, and has one eigenvector.
    let defective = [[-1.0, 1.0, 0.0], [0.0, -1.0, 1.0], [4.0, 0.0, -4.0]];
    let [cycle, defective] =
        [cycle, defective].map(|rows| RateMatrix::from_rows(&three_states(), &rows).unwrap());
    assert_near(cycle.eigenvalues().unwrap()[1].im, 0.75_f64.sqrt(), 1e-12);
    for rates in [cycle, defective] {
        let found = rates.at(1.0).unwrap().rate_matrix().unwrap();
        assert_all_near(found.rates(), rates.rates().as_slice(), 1e-11);
    }
}

#[test]
fn a_matrix_without_rates_says_why() {
    let error = |rows: [[f64; 3]; 3]| {
        MutationMatrix::from_rows(&three_states(), &rows).unwrap().rate_matrix().unwrap_err()
    };
    let swapping = [[0.1, 0.8, 0.1], [0.8, 0.1, 0.1], [0.1, 0.1, 0.8]];
    assert_eq!(error(swapping), RateError::NoLogarithm);
    assert_eq!(error([[0.2, 0.3, 0.5]; 3]), RateError::NoLogarithm);
    assert_eq!(error([[1.0, 0.0, 0.0], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]), RateError::Reducible);
    let never_directly = [[0.9, 0.1, 0.0], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]];
    assert!(matches!(error(never_directly), RateError::NegativeRate { from: 'X', to: 'Z', .. }));
}

#[test]
fn bad_numbers_are_refused() {
    let two = Alphabet::custom("two", "XY").unwrap();
    assert_eq!(RateMatrix::from_rows(&two, &[[0.0]]), Err(RateError::Shape { states: 2 }));
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let error = RateMatrix::from_rows(&two, &[[-1.0, 1.0], [bad, -bad]]).unwrap_err();
        assert!(matches!(error, RateError::Entry { from: 'Y', to: 'X', .. }));
        let jc = model("JC");
        assert!(jc.at(bad).is_err() && jc.log_odds(bad).is_err());
        assert!(jc.rate_matrix().at_gamma(bad, 1.0).is_err());
        assert!(jc.rate_matrix().at_gamma(1.0, bad).is_err());
    }
    let nearly_all_x = RateMatrix::from_rows(&two, &[[-0.001, 0.001], [1.0, -1.0]]).unwrap();
    assert!(nearly_all_x.pam_distance().is_err());
}
