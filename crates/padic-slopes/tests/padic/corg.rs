//! CORGs, against their truncated matrices.

use padic_slopes::{
    BigInt, BigRational, Corg, Exact, Method, NewtonPolygon, PadicError, Rational64,
    RationalFunction, Space, no_progress,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{atkin, corg, joined, prime, seeded, slopes};

/// Over p = 3, with rho >= 1 and sigma <= 0 among their bounds.
fn corgs() -> impl Strategy<Value = Corg> {
    let terms = |count| vec((-4..5_i64, 0..3_usize, 0..3_usize), count);
    (terms(1..4), terms(1..4), 1..3_i64, 1..4_i64).prop_map(|(above, below, lead, scale)| {
        let graded = |(c, a, b): (i64, usize, usize)| (c * 3_i64.pow(a as u32), a, b);
        let below =
            below.into_iter().filter(|&(_, a, b)| a + b > 0).map(graded).chain([(lead, 0, 0)]);
        let above = above.into_iter().map(|(c, a, b)| (Rational64::new(c, scale), a, b));
        Corg::new(prime(3), RationalFunction::new(above, below).unwrap()).unwrap()
    })
}

fn entries(corg: &Corg, size: usize) -> Vec<Vec<BigRational>> {
    corg.truncation(size, no_progress).unwrap().into()
}

fn places(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |i| (0..size).map(move |j| (i, j)))
}

fn agree(a: &BigRational, b: &BigRational, digits: i64) -> bool {
    prime(3).valuation(a - b).is_none_or(|valuation| valuation >= digits)
}

fn all_slopes(corg: &Corg) -> String {
    let found = corg.slopes(1000, no_progress).unwrap();
    assert!(found.is_complete());
    joined(found.values())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn operations_agree_with_matrices(a in corgs(), b in corgs(), factor in -9..9_i64) {
        let (left, right, factor) = (entries(&a, 24), entries(&b, 24), Rational64::new(factor, 6));
        let (sum, scaled) = (entries(&a.sum(&b).unwrap(), 5), entries(&a.scaled(factor).unwrap(), 5));
        let product = entries(&a.product(&b, no_progress).unwrap(), 5);
        for (i, j) in places(5) {
            prop_assert_eq!(&sum[i][j], &(&left[i][j] + &right[i][j]));
            prop_assert_eq!(&scaled[i][j], &(&left[i][j] * factor.to_rational()));
            // Row t of either has valuation at least t - 3.
            prop_assert!(agree(&product[i][j], &(0..24).map(|t| &left[i][t] * &right[t][j]).sum(), 18));
        }
        prop_assert_eq!(a.entry(3, 1).unwrap(), left[3][1].clone());
        prop_assert_eq!(a.sum(&b).unwrap().sum(&b.scaled(-1).unwrap()).unwrap(), a);
    }

    #[test]
    fn the_bound_and_the_series_agree_with_the_matrix(a in corgs()) {
        let (matrix, bound) = (a.truncation(26, no_progress).unwrap(), a.bound());
        prop_assert!(bound.rho - bound.sigma >= 1.into());
        for (i, j) in places(26) {
            let least = bound.rho * i as i64 - bound.sigma * j as i64 - bound.constant;
            prop_assert!(prime(3).valuation(&matrix.rows()[i][j]).is_none_or(|v| least <= v.into()));
        }
        let exact = matrix.characteristic_series(no_progress).unwrap();
        prop_assert!(a.series(5, 15, no_progress).unwrap().iter().zip(&exact).all(|(a, b)| agree(a, b, 15)));
    }
}

#[test]
fn both_methods_agree_with_a_large_truncation() {
    for (p, formula) in [
        (2, "(1 + x)/(1 - 2x - y - 2xy)"),
        (3, "(x + y)/(1 - 3x^2 - y^2 + 9xy)"),
        (2, "(1 + xy^2 + y)/(1 - 2x^3 y^2 - y + 2x^2)"),
        (2, "(1 + x^3)/(1 - 4x^2 - y^3)"),
        (2, "1/(1 - 2x^2 - y)"),
        (5, "x^2 y/25/(5 - x - 125y)"),
        (268_435_399, "1/(1 - 268435399x - y + xy^2 * 268435399)"),
    ] {
        let operator = corg(p, formula);
        let series = operator
            .truncation(if p > 5 { 12 } else { 60 }, no_progress)
            .unwrap()
            .characteristic_series(no_progress);
        let expected = NewtonPolygon::of_polynomial(prime(p), series.unwrap()).unwrap();
        for method in [Method::Auto, Method::Simple] {
            let found = operator.clone().with_method(method).slopes(6, no_progress).unwrap();
            assert_eq!(joined(found.values()), joined(expected.slopes().take(6)), "{formula}");
            assert!(found.excesses().all(|excess| excess >= BigRational::default()));
        }
    }
}

#[test]
fn u_is_a_corg_and_its_square_has_twice_the_slopes() {
    for (p, weight) in [(2, 0), (2, -10), (3, 0), (3, 14), (5, 2), (7, 4), (13, 0)] {
        let (u, expected) = (atkin(p, weight).to_corg(no_progress).unwrap(), slopes(p, weight, 40));
        assert_eq!(u.parabola().growth, Rational64::new(12, p as i64 + 1));
        assert_eq!(u.slopes(40, no_progress).unwrap().values(), expected);
        if p <= 5 {
            let square = u.product(&u, no_progress).unwrap();
            assert_eq!(
                square.function().denominator().map(|term| term.1 as u64).max(),
                Some(p * p)
            );
            let doubled = expected.iter().map(|slope| slope * 2);
            assert_eq!(joined(square.slopes(40, no_progress).unwrap().values()), joined(doubled));
        }
    }
    let full = atkin(2, 0).with_space(Space::Full).to_corg(no_progress).unwrap();
    assert_eq!(full, corg(2, "(1 - 24xy - 2048x^2 y)/(1 - 48xy - xy^2 - 4096x^2 y)"));
    assert_eq!(
        joined(entries(&atkin(3, 0).to_corg(no_progress).unwrap(), 3).concat()),
        "90,24,1,8748,24786,9720,177147,4723920,7702614"
    );
}

#[test]
fn finite_series_are_found_whole() {
    assert_eq!(all_slopes(&corg(3, "0")), "");
    assert_eq!(all_slopes(&corg(3, "x + 3y + x^2 y^2/9")), "-2,1/2,1/2");
    // Rank 1, with trace 1/(1 - 3); rank 2, with trace -12/11 and determinant 4/165.
    assert_eq!(all_slopes(&corg(3, "1/((1 - 3x)(1 - y))")), "0");
    assert_eq!(
        all_slopes(&corg(2, "1/((1 - 2x)(1 - y))").sum(&corg(2, "1/((1 - 4x)(1 - 3y))")).unwrap()),
        "1,1"
    );
    // Of infinite rank, but triangular from some index on.
    assert_eq!(all_slopes(&corg(3, "x/(1 - 3xy)")), "");
    assert_eq!(all_slopes(&corg(3, "y/(1 - 3xy - y)")), "");
    assert_eq!(all_slopes(&corg(3, "y^2/(1 - 3x^2 y)")), "2");
    // The rows that are not zero are odd, and the columns even.
    assert_eq!(all_slopes(&corg(3, "x/(1 - 9x^2 - y^2)")), "");
    assert!(!corg(3, "1 + 3xy").slopes(1, no_progress).unwrap().is_complete());
}

#[test]
fn a_small_rank_is_found_whole_at_any_degree() {
    assert_eq!(all_slopes(&corg(3, "x^1000 y^1000 + 3x^3 y^3")), "0,1");
    assert_eq!(all_slopes(&corg(3, "x^200 y^500 + 3x^500 y^200")), "1/2,1/2");
    // Rank 1, with traces 3^200, the sum of the 3^t, and that of the 3^(t - 300) 9^t, from t = 300.
    assert_eq!(all_slopes(&corg(3, "(1 + 2x)^200/(1 - y)")), "200");
    assert_eq!(all_slopes(&corg(3, "y^300/((1 - 3x)(1 - y))")), "300");
    assert_eq!(all_slopes(&corg(3, "x^300/((1 - 3x)(1 - 9y))")), "600");
}

#[test]
fn a_search_that_cannot_succeed_ends_with_what_it_proved() {
    let Err(PadicError::Unproved { proved, .. }) =
        corg(3, "9 + x/(1 - 3xy)").slopes(3, no_progress)
    else {
        panic!("there is only one slope");
    };
    assert_eq!((joined(proved.values()), proved.is_complete()), ("2".into(), false));
}

#[test]
fn what_is_no_corg_is_refused() {
    let new = |formula: &str| Corg::new(prime(3), formula.parse().unwrap());
    assert_eq!(new("1/(1 - xy)"), Err(PadicError::NotCompact(3)));
    assert_eq!(new("1/(1 - x - y)"), Err(PadicError::NotCompact(3)));
    assert_eq!(new("1/(x + y)"), Err(PadicError::PoleAtOrigin));
    // Only the reduced function counts.
    assert_eq!(new("x(1 - xy)/((x - x^2 y)(1 - 3xy))"), new("1/(1 - 3xy)"));

    let (a, b) = (corg(3, "1/(1 - 3x - y)"), corg(3, "1/(1 - x - 3y)"));
    assert_eq!(
        [a.sum(&b), a.product(&b, no_progress)],
        [const { Err(PadicError::NoCommonRadius) }; 2]
    );
    assert_eq!(a.sum(&corg(2, "1")), Err(PadicError::DifferentPrimes(3, 2)));
    // A diagonal matrix is compact at every radius.
    assert_eq!(corg(3, "1/(1 - 3xy)").product(&b, no_progress), new("1/(1 - 3x - 3y)"));
    assert!(matches!(a.entry(usize::MAX, 0), Err(PadicError::TooLarge(_))));
    assert_eq!(a.entry(10, 10), Ok((BigInt::from(3).pow(10) * BigInt::from(184_756)).into()));
}
