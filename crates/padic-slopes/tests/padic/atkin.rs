//! U: one answer by every route.

use std::ops::ControlFlow;

use padic_slopes::{
    AtkinU, Basis, Certificate, Character, Koike, Method, PadicError, Space, no_progress,
};
use proptest::prelude::*;

use crate::{atkin, joined, prime, seeded, slopes};

fn operators(primes: &'static [u64]) -> impl Strategy<Value = AtkinU> {
    let halves = prop_oneof![3 => -20..20_i64, 1 => i64::MIN / 2..i64::MAX / 2];
    (prop::sample::select(primes), halves, prop::sample::select(&[Space::Cuspidal, Space::Full]))
        .prop_map(|(p, half, space)| atkin(p, 2 * half).with_space(space))
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn more_slopes_never_change_the_earlier_ones(
        u in operators(&[2, 3, 5, 7, 11, 13, 17]), few in 0..20_usize, more in 1..25_usize,
    ) {
        let [few, many] = [few, few + more].map(|count| u.slopes(count, no_progress).unwrap());
        prop_assert!(many.values().starts_with(few.values()));
        prop_assert!(many.polygon().slopes().zip(few.polygon().slopes()).all(|(a, b)| a == b));
        prop_assert!(many.excesses().all(|excess| excess >= Default::default()));
    }

    #[test]
    fn methods_and_bases_agree(u in operators(&[5, 7, 13])) {
        let expected = u.slopes(14, no_progress).unwrap();
        let katz = u.with_basis(Basis::Katz).unwrap();
        for found in [u.with_method(Method::Simple).slopes(14, no_progress), katz.slopes(14, no_progress)] {
            prop_assert_eq!(joined(found.unwrap().values()), joined(expected.values()));
        }
        prop_assert_eq!(u.series(9, 25, no_progress), katz.series(9, 25, no_progress));
    }

    #[test]
    fn koike_agrees_with_the_matrix(u in operators(&[2, 3, 5, 7, 11, 13, 23, 37]), digits in 0..30_u32) {
        let koike = Koike::new(u.prime(), u.weight(), Character::Trivial, u.space()).unwrap();
        let count = 60_000_u64.ilog(u.prime().get()) as usize;
        prop_assert_eq!(koike.series(count, digits, no_progress).unwrap(), u.series(count, digits, no_progress).unwrap());
    }
}

#[test]
fn a_teichmuller_twist_is_a_limit_of_weights() {
    let twisted = Koike::new(prime(7), 3, Character::Teichmuller(5), Space::Cuspidal).unwrap();
    let nearby = atkin(7, 3 + 5 * 7_i64.pow(12));
    assert_eq!(twisted.series(4, 12, no_progress), nearby.series(4, 12, no_progress));
    assert!(Koike::new(prime(7), 2, Character::Teichmuller(5), Space::Full).is_err());
    assert!(Koike::new(prime(7), 2, Character::Plus8, Space::Full).is_err());
}

#[test]
fn matrices_have_their_known_corners() {
    let corner = |p, weight, digits| {
        joined(atkin(p, weight).matrix(2, digits, no_progress).unwrap().concat())
    };
    assert_eq!(corner(3, 2, 20), "270,36,52488,74358");
    assert_eq!(corner(5, -2, 20), "16150,4600,42393750,55846875");
    assert_eq!(corner(11, 0, 5), "38280,104093,77319,39567");
}

#[test]
fn the_full_space_has_one_more_slope_zero() {
    for (p, weight) in [(2, 0), (13, 0), (11, 2), (37, 32)] {
        let full = atkin(p, weight).with_space(Space::Full).slopes(11, no_progress).unwrap();
        assert_eq!(full.values(), [vec![0.into()], slopes(p, weight, 10)].concat());
    }
}

/// The edge of slope 630 begins after these slopes, and elimination would have to cross it.
#[test]
fn the_simple_method_takes_over_just_before_a_long_edge() {
    let found = atkin(5, 1262).slopes(104, no_progress).unwrap();
    assert!(matches!(found.certificate(), Certificate::Simple(_)));
    assert_eq!(found.values(), crate::known::ghost_slopes(5, 1262, 104));
}

#[test]
fn progress_ends_at_its_total_and_can_cancel() {
    for u in [atkin(3, 0), atkin(11, 0)] {
        let mut reports = Vec::new();
        let record = |done, total| {
            reports.push((done, total));
            ControlFlow::Continue(())
        };
        u.slopes(30, record).unwrap();
        let (last, earlier) = reports.split_last().unwrap();
        assert!(
            reports.is_sorted()
                && last.0 == last.1
                && earlier.iter().all(|(done, total)| done < total)
        );
        let stop =
            |done, _| if done > 20 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        assert_eq!(u.slopes(30, stop), Err(PadicError::Cancelled));
    }
}

#[test]
fn making_a_corg_reports_each_step_of_the_weight_and_can_be_cancelled() {
    // From weight 12, either is ten steps away. Then come three columns and one product.
    for u in [atkin(3, 132), atkin(3, -108)] {
        let mut reports = Vec::new();
        let record = |done, total| {
            reports.push((done, total));
            ControlFlow::Continue(())
        };
        u.to_corg(record).unwrap();
        assert_eq!(reports, Vec::from_iter((1..=15).map(|done| (done, 15))));
        assert_eq!(u.to_corg(|_, _| ControlFlow::Break(())), Err(PadicError::Cancelled));
    }
}

#[test]
fn the_method_passes_to_a_corg_and_to_what_is_made_of_it() {
    for (method, is_simple) in [(Method::Fast, false), (Method::Simple, true)] {
        let u = atkin(3, 0).with_method(method);
        let corg = u.to_corg(no_progress).unwrap();
        let doubled = corg.sum(&corg).unwrap();
        for slopes in [u.slopes(5, no_progress), doubled.slopes(5, no_progress)] {
            let certificate = slopes.unwrap().certificate().clone();
            assert_eq!(matches!(certificate, padic_slopes::Certificate::Simple(_)), is_simple);
        }
    }
}

#[test]
fn threads_change_neither_slopes_nor_certificate() {
    for (u, count) in [(atkin(3, 4), 200), (atkin(29, 2), 20)] {
        let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let [one, three] =
            [1, 3].map(|threads| pool(threads).install(|| u.slopes(count, no_progress).unwrap()));
        assert_eq!(one, three);
    }
}

#[test]
fn extreme_requests_are_met_or_refused() {
    // Weights that agree to 60 digits have the same first slopes.
    assert_eq!(slopes(2, i64::MIN, 20), slopes(2, 0, 20));
    assert_eq!(AtkinU::new(prime(3), i64::MAX), Err(PadicError::OddWeight(i64::MAX)));
    for u in [atkin(3, 0), atkin(2477, 1 << 19)] {
        assert!(matches!(u.slopes(usize::MAX, no_progress), Err(PadicError::Limit { .. })));
        assert!(matches!(u.series(5, u32::MAX, no_progress), Err(PadicError::TooLarge(_))));
        assert!(matches!(u.matrix(9000, u32::MAX, no_progress), Err(PadicError::TooLarge(_))));
    }
    assert!(matches!(atkin(11, 0).slopes(10_000, no_progress), Err(PadicError::TooLarge(_))));
    assert!(matches!(atkin(2, i64::MIN).to_corg(no_progress), Err(PadicError::Limit { .. })));
    assert!(matches!(atkin(3, 0).with_basis(Basis::Katz), Err(PadicError::Basis(_))));
}

#[test]
fn a_refusal_names_the_newform_edge_when_that_is_the_cause() {
    let refusal = |weight, count| atkin(2477, weight).slopes(count, no_progress).unwrap_err();
    assert!(refusal(10, 1).to_string().contains("edge of the newforms"));
    assert!(refusal(10, 10_000).to_string().contains("so many slopes"));
    assert!(refusal(0, 10_000).to_string().contains("so many slopes"));
}
