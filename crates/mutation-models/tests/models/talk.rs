//! The worked examples of Gonnet's 2008 talk, to the digits of an independent recomputation.

use mutation_models::nalgebra::Complex;
use mutation_models::{GapCounts, GapFit, Model, MutationMatrix, RateError, RateMatrix};
use seqalign_core::Alphabet;

use crate::{assert_all_near, assert_near, rows};

/// Columns are "from".
const PRINTED: [[f64; 4]; 4] = [
    [0.93, 0.01, 0.07, 0.01],
    [0.02, 0.95, 0.02, 0.02],
    [0.03, 0.01, 0.88, 0.01],
    [0.02, 0.03, 0.03, 0.96],
];

fn step() -> MutationMatrix {
    MutationMatrix::from_transposed(&Alphabet::dna(), &PRINTED).unwrap()
}

fn rates() -> RateMatrix {
    step().rate_matrix().unwrap()
}

fn real(values: Option<Vec<Complex<f64>>>) -> Vec<f64> {
    let values = values.unwrap();
    assert!(values.iter().all(|value| value.im == 0.0));
    values.iter().map(|value| value.re).collect()
}

#[test]
fn the_printed_matrix_must_be_transposed() {
    let error = MutationMatrix::from_rows(&Alphabet::dna(), &PRINTED).unwrap_err();
    assert!(matches!(error, RateError::Sum { from: 'A', sum, .. } if (sum - 1.02).abs() < 1e-12));
    assert_all_near(&step().probabilities().row_sum(), &[1.02, 1.01, 0.93, 1.04], 1e-12);
}

#[test]
fn frequencies_and_eigenvalues() {
    let frequencies = [19.0 / 92.0, 2.0 / 7.0, 5.0 / 46.0, 257.0 / 644.0];
    assert_all_near(&step().frequencies().unwrap(), &frequencies, 1e-14);
    assert_all_near(rates().frequencies(), &frequencies, 1e-13);
    assert_all_near(&real(step().eigenvalues()), &[1.0, 0.9377200187, 0.93, 0.8522799813], 1e-10);
    assert_near(step().probabilities().determinant(), 0.743256, 1e-12);
}

#[test]
fn it_is_not_reversible() {
    let m = step().probabilities().clone();
    assert_near(m[(0, 1)] * m[(1, 2)] * m[(2, 0)], 1.4e-5, 1e-18);
    assert_near(m[(0, 2)] * m[(2, 1)] * m[(1, 0)], 6e-6, 1e-18);
    assert!(!rates().is_reversible());
}

#[test]
fn logarithm_and_square_root() {
    let printed = [
        [-0.0740380643, 0.0100797581, 0.0771698463, 0.0100797581],
        [0.0207344837, -0.0518362092, 0.0207344837, 0.0207344837],
        [0.0329650845, 0.0106017217, -0.1294245075, 0.0106017217],
        [0.0203384961, 0.0311547294, 0.0315201775, -0.0414159635],
    ];
    // nalgebra goes down the columns, which transposes.
    assert_all_near(rates().rates(), printed.as_flattened(), 1e-10);
    let values = [0.0, -0.0643038620, -0.0725706928, -0.1598401896];
    assert_all_near(&real(rates().eigenvalues()), &values, 1e-10);
    let from_a = [0.9640127832, 0.0101814068, 0.0157203580, 0.0100854520];
    assert_all_near(rates().at(0.5).unwrap().probabilities().row(0), &from_a, 1e-10);
}

#[test]
fn a_step_is_not_one_pam() {
    assert_near(rates().changed_share(1.0).unwrap(), 0.05774845, 5e-9);
    assert_near(rates().substitution_rate(), 0.0606965, 5e-8);
    assert_near(rates().pam_distance().unwrap(), 0.1661394, 5e-8);
    assert_near(rates().per_pam().unwrap().changed_share(1.0).unwrap(), 0.01, 1e-13);
}

#[test]
fn distance_depends_on_the_ancestor() {
    let (model, per_step) =
        (Model::from_rate_matrix(&rates()).unwrap(), rates().substitution_rate());
    let s_and_t = rows(&Alphabet::dna(), &["AACTTGCGG", "ACCTGGCGC"]);
    for (ancestor, steps, ln_likelihood, variance) in
        [(1, 5.98447, -10.522322, 14.989), (0, 5.84347, -10.291357, 14.230)]
    {
        let pair = model.pair(&s_and_t, ancestor, 1 - ancestor).unwrap();
        let estimate = pair.estimate();
        assert_near(estimate.distance / per_step, steps, 5e-6);
        assert_near(pair.ln_likelihood(estimate.distance).unwrap(), ln_likelihood, 5e-7);
        assert_near(estimate.variance / per_step.powi(2), variance, 5e-4);
    }
}

#[test]
fn gamma_distributed_distance() {
    for (shape, scale, from_a) in [
        (2.0, 5.0, [0.5973481225, 0.1318869101, 0.1181503134, 0.1526146540]),
        (0.5, 20.0, [0.6895814455, 0.1032307709, 0.0839110471, 0.1232767365]),
    ] {
        let mean = rates().at_gamma(shape, scale).unwrap();
        assert_all_near(mean.probabilities().row(0), &from_a, 1e-10);
    }
}

#[test]
fn gap_lengths() {
    let counts = "1:69 2:44 3:40 4:32 5:27 6:28 7:21 8:10 9:16 10:15 11:11 12:9 13:4 14:11 15:10 \
        16:4 17:11 18:10 19:5 20:2 21:6 22:4 23:2 24:9 25:3 26:2 27:5 28:1 29:1 30:3 31:2 34:2 \
        36:1 37:2 39:2 41:1 42:1 43:2 45:1 48:1 51:1 52:1 55:1 68:1 93:1 203:1";
    let lengths = counts.split(' ').flat_map(|entry| {
        let (length, count) = entry.split_once(':').unwrap();
        vec![length.parse().unwrap(); count.parse().unwrap()]
    });
    let mut gaps = GapCounts { distance: 27.3, paired: 8312, lengths: lengths.collect() };
    assert_eq!(gaps.lengths.len(), 436);
    let GapFit { zipf, geometric } = GapFit::new(&[gaps.clone()]).unwrap();
    assert_near(zipf.law.theta, 1.451675, 5e-7);
    assert_near(zipf.standard_errors.theta, 0.022, 5e-4);
    assert_near(zipf.ln_likelihood, -1536.146, 5e-4);
    assert_near(1.0 / (1.0 - (-geometric.law.decay).exp()), 10.016, 5e-4);
    assert_near(geometric.ln_likelihood, -1418.099, 5e-4);

    // Five lengths cannot be read. The chance of a gap does not depend on them.
    gaps.lengths.extend([1; 5]);
    let law = GapFit::new(&[gaps]).unwrap().geometric.law;
    let any_gap = (1..1000).map(|length| law.ln_probability(length, 27.3).exp()).sum();
    assert_near(any_gap, 0.0503827, 5e-8);
}
