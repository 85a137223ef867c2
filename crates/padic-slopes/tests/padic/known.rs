//! Results and conjectures from the literature.

use padic_slopes::{Character, Koike, NewtonPolygon, Rational64, Space, no_progress};

use crate::{atkin, joined, prime, slopes};

fn factorial_valuation(p: i64, n: i64) -> i64 {
    if n == 0 { 0 } else { n / p + factorial_valuation(p, n / p) }
}

/// The dimensions of the cusp forms of level 1 and of level p.
fn dimensions(p: i64, k: i64) -> (i64, i64) {
    let roots =
        |polynomial: fn(i64) -> i64| (0..p).filter(|&x| polynomial(x) % p == 0).count() as i64;
    let (order_two, order_three) = (roots(|x| x * x + 1), roots(|x| x * x + x + 1));
    let genus = (p + 1 - 3 * order_two - 4 * order_three) / 12;
    match k {
        2 => (0, genus),
        _ => (
            k / 12 - i64::from(k % 12 == 2),
            (k - 1) * (genus - 1) + k - 2 + order_two * (k / 4) + order_three * (k / 3),
        ),
    }
}

/// What the ghost series of Bergdall and Pollack predicts, from dimensions alone.
pub(crate) fn ghost_slopes(p: u64, weight: i64, count: usize) -> Vec<Rational64> {
    let (step, last) =
        (p as i64 - 1, (count as i64 + 10).max(dimensions(p as i64, weight.clamp(2, 2000)).1) + 20);
    let others = (2..12 * last + 24).step_by(2).filter(|k| (k - weight) % step == 0);
    let others: Vec<_> = others
        .map(|k| (dimensions(p as i64, k), prime(p).valuation(2 * p as i64 * (weight - k))))
        .collect();
    let valuation = |n: i64| {
        let orders =
            others.iter().map(|&((old, all), distance)| ((n - old).min(all - old - n), distance));
        orders
            .filter(|&(order, _)| order > 0)
            .map(|(order, distance)| Some(order * distance?))
            .sum()
    };
    NewtonPolygon::of_valuations((0..=last).map(valuation)).unwrap().slopes().take(count).collect()
}

#[test]
fn weight_zero_has_its_closed_forms_contacts_and_statistics() {
    let v = factorial_valuation;
    let closed_form = |p: i64, n: i64| match p {
        2 => Some(1 + 2 * (v(2, 3 * n) - v(2, n))),
        3 => Some(2 * n + 2 * (v(3, 2 * n) - v(3, n))),
        5 => Some(n + v(5, 3 * n) + v(5, 3 * n - 1) - v(5, n) - v(5, n - 1)),
        _ => None,
    };
    for (p, contacts, statistics) in [
        (2, "1,2,5,10,21,42,85,170,341,682", "2001644,2,2/3,340/511,-9,9"),
        (3, "1,4,13,40,121,364", "1500698,3/2,1/2,1/2,-6,5"),
        (5, "1,8,41,208", "1000082,1,1/2,1/2,-5,3"),
        (7, "3,24,171", "749858,3/4,1/2,1/2,-9/2,5/2"),
        (13, "", "428435,3/7,1/2,87/200,-20/7,13/7"),
    ] {
        let found = atkin(p, 0).slopes(1000, no_progress).unwrap();
        for (n, &slope) in (1..).zip(found.values()) {
            assert!(closed_form(p as i64, n).is_none_or(|expected| slope == expected.into()));
        }
        assert_eq!(joined(found.contacts()), contacts);
        let s = found.statistics().unwrap();
        let figures = [
            s.height,
            s.expected_quadratic_term,
            s.excess_rate,
            s.late_excess_rate,
            s.least_deviation,
            s.greatest_deviation,
        ];
        assert_eq!(joined(figures), statistics);
    }
}

#[test]
fn the_ghost_series_is_right_for_regular_primes() {
    let small = [2, 3, 5, 7, 13]
        .into_iter()
        .flat_map(|p| [-30, -4, 2, 18, 56, 154, 7_777_778].map(|k| (p, k, 90)));
    for (p, weight, count) in
        small.chain([(11, 20, 30), (17, -8, 30), (19, 12, 30), (23, 0, 30), (3, 400, 60)])
    {
        assert_eq!(
            slopes(p, weight, count),
            ghost_slopes(p, weight, count),
            "p = {p}, k = {weight}"
        );
    }
}

#[test]
fn gouvea_and_mazur_fail_at_59_and_slopes_can_be_fractions() {
    assert_eq!(joined(slopes(59, 16, 73)), format!("1{}", ",7".repeat(72)));
    assert_eq!(joined(slopes(59, 3438, 6)), "1,1,2,2,2,3");
    assert_eq!(joined(slopes(59, 74, 5)), "1/2,1/2,1,1,1");
}

#[test]
fn small_slopes_are_classical_and_large_ones_come_by_theta() {
    // The valuations of the eigenvalues of T_p in level 1, such as τ(2) = -24 and τ(7) = -16744.
    for (p, k, level_one) in [
        (2, 12, &[3][..]),
        (7, 12, &[1]),
        (5, 16, &[1]),
        (3, 18, &[2]),
        (11, 12, &[0]),
        (13, 8, &[]),
    ] {
        let (old, all) = dimensions(p as i64, k);
        let stabilised = level_one.iter().flat_map(|&slope| [slope, k - 1 - slope]);
        let classical =
            stabilised.chain((0..all - 2 * old).map(|_| k / 2 - 1)).filter(|&slope| slope < k - 1);
        let mut classical: Vec<Rational64> = classical.map(Into::into).collect();
        classical.sort();
        let found = slopes(p, k, 40);
        assert!(
            found.iter().filter(|&&slope| slope < (k - 1).into()).eq(&classical),
            "p = {p}, k = {k}"
        );

        let twisted = slopes(p, 2 - k, 20)
            .into_iter()
            .filter(|&slope| slope > 0.into())
            .map(|slope| slope + (k - 1));
        let large = found.into_iter().filter(|&slope| slope > (k - 1).into());
        assert!(large.take(15).eq(twisted.take(15)), "p = {p}, k = {k}");
    }
}

/// Buzzard and Kilford: near the boundary of weight space, the slopes are the multiples of one.
#[test]
fn boundary_slopes_are_in_arithmetic_progression() {
    use Character::{Minus4, Minus8, Plus8};
    for (weight, character, step) in [
        (1, Minus4, 2),
        (3, Minus4, 2),
        (-5, Minus4, 2),
        (0, Plus8, 1),
        (2, Plus8, 1),
        (1, Minus8, 1),
    ] {
        let koike = Koike::new(prime(2), weight, character, Space::Cuspidal).unwrap();
        let valuations =
            koike.series(8, 80, no_progress).unwrap().into_iter().map(|c| prime(2).valuation(c));
        assert!(valuations.eq((0..=8).map(|n| Some(step * n * (n + 1) / 2))), "{koike:?}");
    }
    let trace = |p| {
        Koike::new(prime(p), 0, Character::Trivial, Space::Cuspidal).unwrap().traces(
            1,
            10,
            no_progress,
        )
    };
    assert_eq!(joined([trace(2), trace(3)].map(Result::unwrap).concat()), "152,51120");
}
