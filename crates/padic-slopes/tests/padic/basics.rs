//! Primes, polygons and exact matrices.

use padic_slopes::{
    BigInt, BigRational, Matrix, NewtonPolygon, PadicError, Prime, Rational64, TailBound,
    no_progress,
};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{joined, prime, seeded};

fn fractions() -> impl Strategy<Value = BigRational> {
    (-40..40, 0..5_u32, 1..10)
        .prop_map(|(n, power, d)| BigRational::new(BigInt::from(6).pow(power) * n, BigInt::from(d)))
}

fn slopes_of(p: u64, polynomial: &[BigRational]) -> Option<Vec<Rational64>> {
    Some(NewtonPolygon::of_polynomial(prime(p), polynomial).ok()?.slopes().collect())
}

/// By expansion along the first row.
fn determinant(rows: &[Vec<BigRational>]) -> BigRational {
    let Some((first, rest)) = rows.split_first() else { return BigInt::from(1).into() };
    let term = |(j, entry): (usize, &BigRational)| {
        let minor: Vec<_> = rest.iter().map(|row| [&row[..j], &row[j + 1..]].concat()).collect();
        entry * determinant(&minor) * BigInt::from(1 - 2 * (j as i32 % 2))
    };
    first.iter().enumerate().map(term).sum()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_slopes_of_a_product_are_those_of_its_factors(
        p in 2..4_u64, f in vec(fractions(), 1..8), g in vec(fractions(), 1..8),
    ) {
        let mut product = vec![BigRational::default(); f.len() + g.len() - 1];
        for (i, a) in f.iter().enumerate() {
            product[i..].iter_mut().zip(&g).for_each(|(sum, b)| *sum += a * b);
        }
        let mut together = slopes_of(p, &f).zip(slopes_of(p, &g)).map(|(f, g)| [f, g].concat());
        together.iter_mut().for_each(|slopes| slopes.sort());
        prop_assert_eq!(slopes_of(p, &product), together);
    }

    #[test]
    fn what_a_series_settles_holds_for_any_tail(
        known in vec(0..12_u32, 1..7), spare in vec(0..3_u32, 0..5), valuation in 0..20_u32, slope in 0..4_u32,
    ) {
        let bound = TailBound { valuation: valuation.into(), slope: i64::from(slope).into() };
        let tail = (0..).zip(spare).map(|(n, spare)| valuation + n * slope + spare);
        let series: Vec<_> = known.iter().copied().chain(tail).map(|v| 1_u64 << v).collect();
        let settled = NewtonPolygon::of_series(prime(2), &series[..known.len()], bound).unwrap();
        let whole = NewtonPolygon::of_polynomial(prime(2), series).unwrap();
        prop_assert!(settled.slopes().eq(whole.slopes().take(settled.width())));
    }

    #[test]
    fn the_series_of_a_matrix_is_its_determinant(
        rows in (0..6_usize).prop_flat_map(|size| vec(vec(prop_oneof![fractions(), Just(BigRational::default())], size), size)),
        t in fractions(),
    ) {
        let series = Matrix::new(&rows).unwrap().characteristic_series(no_progress).unwrap();
        let value = series.iter().rfold(BigRational::default(), |value, c| value * &t + c);
        let entry = |i: usize, j: usize| -(&rows[i][j] * &t) + BigInt::from(u8::from(i == j));
        let shifted: Vec<_> = (0..rows.len()).map(|i| (0..rows.len()).map(|j| entry(i, j)).collect()).collect();
        prop_assert_eq!((series.len(), value), (rows.len() + 1, determinant(&shifted)));
    }
}

#[test]
fn primes_are_told_from_strong_pseudoprimes() {
    let by_division = |n: u64| n > 1 && (2..=n.isqrt()).all(|d| !n.is_multiple_of(d));
    assert!((0..5000).all(|n| Prime::new(n).is_ok() == by_division(n)));
    for composite in [3_215_031_751, 3_825_123_056_546_413_051, u64::MAX] {
        assert_eq!(Prime::new(composite), Err(PadicError::NotPrime(composite)));
    }
    assert_eq!(prime(u64::MAX - 58).valuation(u128::from(u64::MAX - 58).pow(2)), Some(2));
    assert_eq!(prime(3).valuation(BigInt::from(3).pow(54_321) * -20), Some(54_321));
}

#[test]
fn degenerate_input_has_a_plain_answer_or_a_cause() {
    let polygon = |coefficients: &[i32]| NewtonPolygon::of_polynomial(prime(2), coefficients);
    assert_eq!(polygon(&[0, 0]), Err(PadicError::ZeroPolynomial));
    assert_eq!(polygon(&[0, 4, 0, 1, 0]).unwrap().vertices(), [(1, 2), (3, 0)]);
    assert_eq!(polygon(&[5]).unwrap().width(), 0);
    assert!(NewtonPolygon::of_valuations([Some(i64::MIN), Some(i64::MAX)]).is_err());
    assert!(matches!(
        Matrix::new([vec![1, 2], vec![3]]),
        Err(PadicError::NotSquare { row: 1, .. })
    ));

    // The denominator is the first prime that the series would be computed modulo.
    let unlucky = Matrix::new([[Rational64::new(1, (1 << 62) - 57)]]).unwrap();
    assert_eq!(
        joined(unlucky.characteristic_series(no_progress).unwrap()),
        "1,-1/4611686018427387847"
    );
}
