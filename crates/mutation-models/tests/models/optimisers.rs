use mutation_models::optimise::{bfgs, brent, newton, numerical_gradient};
use proptest::prelude::*;

use crate::{assert_all_near, assert_near, seeded};

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_peak_is_found_inside_or_at_the_edge(peak in 0.01..15.0_f64, start in -1.0..12.0) {
        let (expected, mut calls) = (peak.clamp(0.1, 10.0), 0);
        let height = |x: f64| {
            calls += 1;
            peak * x.ln() - x
        };
        assert_near(brent(height, 0.1..=10.0, 1e-6).at, expected, 2e-6);
        let most_calls = if expected == peak { 30 } else { 50 };
        prop_assert!(calls < most_calls);
        let derivatives = |x: f64| (peak / x - 1.0, -peak / (x * x));
        assert_near(newton(derivatives, start, 0.1..=10.0, 1e-9), expected, 2e-9);
    }

    #[test]
    fn bfgs_follows_rosenbrocks_ridge(start: [i8; 2]) {
        let height = |p: &[f64]| -(1.0 - p[0]).powi(2) - 100.0 * (p[1] - p[0] * p[0]).powi(2);
        let gradient = |p: &[f64], value| Ok::<_, ()>(numerical_gradient(height, p, value));
        let peak = bfgs(height, gradient, &start.map(|x| f64::from(x) / 50.0), 1e-12).unwrap();
        assert_all_near(&peak.at, &[1.0, 1.0], 2e-3);
    }
}

#[test]
fn functions_without_a_peak_end_the_search() {
    assert!(brent(|_| f64::NAN, 0.0..=1.0, 0.0).value.is_nan());
    assert!((0.0..=1.0).contains(&newton(|_| (f64::NAN, 0.0), f64::NAN, 0.0..=1.0, 0.0)));
    assert_eq!(
        bfgs(|_| f64::NAN, |_, _| Ok::<_, ()>(vec![1.0; 3]), &[2.0], 0.0).unwrap().at,
        [2.0]
    );
    assert_eq!(bfgs(|_| 7.0, |_, _| Ok::<_, ()>(Vec::new()), &[], 0.0).unwrap().value, 7.0);
}
