//! The hauptmodul basis against q-expansions over the integers, and the finite checks of its proof.

use num_bigint::BigInt;
use num_traits::Zero;

use super::curve::Curve;
use super::seeds::{SEED_BITS, cusp_order, seeds};
use crate::{AtkinU, Prime, Space, no_progress};

type Series = Vec<BigInt>;

fn curves() -> impl Iterator<Item = Curve> {
    [2, 3, 5, 7, 13].into_iter().map(|p| Curve::of(Prime::new(p).unwrap()).unwrap())
}

fn product(a: &Series, b: &Series) -> Series {
    (0..a.len()).map(|n| (0..=n).map(|i| &a[i] * &b[n - i]).sum()).collect()
}

/// For a series that begins with 1, from f g' = exponent f' g.
fn power(f: &Series, exponent: i64) -> Series {
    let mut g = vec![BigInt::from(1)];
    for n in 1..f.len() {
        let term = |i: usize| &f[i] * &g[n - i] * (exponent * i as i64 - (n - i) as i64);
        g.push((1..=n).map(term).sum::<BigInt>() / n);
    }
    g
}

/// The product of the (1 - q^(step n))^exponent.
fn eta(step: usize, exponent: i64, len: usize) -> Series {
    let mut series: Series = (0..len).map(|n| i32::from(n == 0).into()).collect();
    for shift in (step..len).step_by(step) {
        (shift..len).rev().for_each(|n| series[n] = &series[n] - &series[n - shift]);
    }
    power(&series, exponent)
}

/// d/q.
fn hauptmodul(curve: &Curve, len: usize) -> Series {
    product(&eta(curve.p(), 2 * curve.exponent(), len), &eta(1, -2 * curve.exponent(), len))
}

fn times_hauptmodul(series: &Series, hauptmodul: &Series) -> Series {
    [BigInt::ZERO].into_iter().chain(product(series, hauptmodul)).take(series.len()).collect()
}

fn evaluate(polynomial: &[BigInt], hauptmodul: &Series) -> Series {
    polynomial.iter().rfold(vec![BigInt::ZERO; hauptmodul.len()], |value, coefficient| {
        let mut value = times_hauptmodul(&value, hauptmodul);
        value[0] += coefficient;
        value
    })
}

/// The columns of U, from row 0 and column 0.
fn by_expansion(curve: &Curve, weight: i64, rows: usize, columns: usize) -> Vec<Series> {
    let d = hauptmodul(curve, curve.p() * rows);
    let derivative = d.iter().zip(1..).map(|(c, n): (_, i32)| c * n).collect();
    let mut form = power(&product(&derivative, &power(&d, -1)), weight / 2);
    for (polynomial, order) in [(curve.order_two, 4), (curve.order_three, 3)] {
        let polynomial: Series = polynomial.iter().map(|&c| c.into()).collect();
        form = product(&form, &power(&evaluate(&polynomial, &d), -weight.div_euclid(order)));
    }
    let multiples =
        |form: Series| std::iter::successors(Some(form), |f| Some(times_hauptmodul(f, &d)));
    let basis: Vec<_> = multiples(form[..rows].to_vec()).take(rows).collect();
    let column = |form: Series| {
        let mut rest: Series = form.into_iter().step_by(curve.p()).collect();
        for (i, element) in basis.iter().enumerate() {
            (i + 1..rows).for_each(|n| rest[n] = &rest[n] - &rest[i] * &element[n]);
        }
        rest
    };
    multiples(form).take(columns).map(column).collect()
}

#[test]
fn the_modular_equation_gives_j_and_obeys_the_bound() {
    for curve in curves() {
        let (terms, bound, len) = (curve.terms(), curve.bound(), 40);
        let mut numerator = vec![BigInt::from(1), (744 + 2 * curve.exponent()).into()];
        let scale = curve.prime.power(curve.exponent());
        numerator.extend(
            terms.iter().filter(|term| term.columns == 1).map(|term| &term.coefficient * &scale),
        );
        let cubes =
            |n: u32| (1..=n).filter(|&d| n.is_multiple_of(d)).map(|d| 240 * d.pow(3)).sum::<u32>();
        let e4 = (0..len as u32).map(|n| cubes(n).max(1).into()).collect();
        let d = hauptmodul(&curve, len);
        assert_eq!(
            evaluate(&numerator, &d),
            product(&product(&power(&e4, 3), &eta(1, -24, len)), &d)
        );
        for term in terms {
            let valuation = curve.prime.valuation(&term.coefficient).unwrap();
            assert!(
                valuation * bound.denominator >= bound.rise(term.rows as i64, term.columns as i64)
            );
        }
    }
}

/// With the recurrence, this proves the bound on the entries in every weight.
#[test]
fn the_seeds_are_exact_and_obey_the_bound() {
    for curve in curves() {
        for weight in (12..24).step_by(2) {
            let rows = cusp_order(&curve, weight) as usize + 1;
            let exact = by_expansion(&curve, weight, rows + 2, curve.p());
            for ((j, seed), exact) in (0..).zip(seeds(&curve, weight)).zip(exact) {
                assert_eq!(seed, exact[..rows]);
                assert!(exact[rows..].iter().all(Zero::is_zero));
                for (i, entry) in (0..).zip(seed).filter(|(_, entry)| !entry.is_zero()) {
                    assert!(entry.bits() <= SEED_BITS);
                    assert!(curve.prime.valuation(entry) >= Some(curve.bound().ceiling(i, j)));
                }
            }
        }
    }
}

/// The weights are reached by walking either way, and by jumping either way.
#[test]
fn every_weight_agrees_with_its_expansions() {
    for curve in curves() {
        let (size, modulus) = (curve.p().min(7) + 3, curve.prime.power(30));
        for weight in [-20_002, -1500, -14, -2, 0, 2, 10, 26, 100, 1262, 1 << 40] {
            let exact = by_expansion(&curve, weight, size, size);
            let u = AtkinU::new(curve.prime, weight).unwrap().with_space(Space::Full);
            let found = u.matrix(size, 30, no_progress).unwrap();
            let generated = (weight.abs() < 30)
                .then(|| u.to_corg(no_progress).unwrap().truncation(size, no_progress).unwrap());
            for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
                assert!(((&found[i][j] - &exact[j][i]) % &modulus).is_zero(), "{u:?} at {i}, {j}");
                assert!(
                    generated
                        .as_ref()
                        .is_none_or(|matrix| matrix.rows()[i][j] == exact[j][i].clone().into())
                );
            }
        }
    }
}
