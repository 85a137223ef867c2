//! The bounds, against their formulas worked in plain arithmetic.

use std::f64::consts::E;

use seqalign_core::Alphabet;
use seqalign_tune::{Complexity, Objective, TuneError};

fn assert_same(a: &Complexity, b: &Complexity) {
    let [a, b] = [a, b].map(|complexity| complexity.guarantee(1000, 0.05).unwrap().error);
    assert!((a - b).abs() < 1e-9 * a, "{a} {b}");
}

fn alignments(length: i32) -> f64 {
    2_f64.powi(length) * f64::from(length).powi(2 * length + 1)
}

#[test]
fn the_constants_are_those_of_the_docs() {
    let complexity = Complexity::from_hyperplanes(2, 100_f64.ln());
    let behaviours = |n: f64| (E * n * 100.0).powi(2);
    assert_eq!(complexity.pseudo_dimension(), 25);
    assert!(2_f64.powi(25) <= behaviours(25.0) && 2_f64.powi(26) > behaviours(26.0));
    let expected =
        (2.0 * behaviours(5000.0).ln() / 5000.0).sqrt() + (40_f64.ln() / 10_000.0).sqrt();
    assert!((complexity.guarantee(5000, 0.05).unwrap().error - expected).abs() < 1e-12);
}

#[test]
fn hyperplanes_are_counted_as_in_the_docs() {
    let classic = Complexity::of(&Objective::classic(&Alphabet::dna()), 100);
    assert_same(&classic, &Complexity::from_hyperplanes(3, (201_f64 * 201.0 * 401.0).ln()));
    let of_all = Complexity::of_all_alignments(3, 10);
    assert_same(&of_all, &Complexity::from_hyperplanes(3, alignments(10).powi(2).ln()));
}

#[cfg(feature = "phylo")]
#[test]
fn merges_of_one_height_share_a_stage() {
    let progressive = |newick: &str| Complexity::progressive(3, &newick.parse().unwrap(), 10);
    assert_same(&progressive("(a,b);"), &Complexity::of_all_alignments(3, 10));
    assert_same(&progressive("(a,b,c);"), &progressive("((a,b),c);"));
    let ln_faces = |k: f64| 3.0 * (2.0 * E * 1000.0 * k / 3.0).ln();
    let ln_m = ln_faces(2.0 * alignments(10).powi(2)) + ln_faces(alignments(20).powi(2));
    let expected = (2.0 * ln_m / 1000.0).sqrt() + (40_f64.ln() / 2000.0).sqrt();
    assert!(
        (progressive("((a,b),(c,d));").guarantee(1000, 0.05).unwrap().error - expected).abs()
            < 1e-9
    );
}

#[test]
fn the_sample_size_is_the_least_that_serves() {
    let complexity = Complexity::of_all_alignments(2, 300).in_families_of(10);
    let size = complexity.sample_size(0.1, 0.01).unwrap();
    let error = |instances| complexity.guarantee(instances, 0.01).unwrap();
    assert!(error(size).error <= 0.1 && error(size - 1).error > 0.1);
    assert!(!error(size).is_vacuous() && error(200).is_vacuous() && error(0).is_vacuous());
    assert_eq!(complexity.sample_size(f64::NAN, 0.5), Err(TuneError::NotAShare("epsilon")));
    assert_eq!(complexity.guarantee(1, 0.0), Err(TuneError::NotAShare("delta")));
}
