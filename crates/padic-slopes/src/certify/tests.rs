//! Both certificates against the whole characteristic polynomial, on random graded matrices.

use num_bigint::BigInt;
use num_rational::Rational64;
use proptest::prelude::*;

use super::fast::FastPlan;
use super::simple::SimplePlan;
use super::{Certificate, Method, Operator, Outcome, Plan, Precision};
use crate::error::Result;
use crate::progress::{Cost, Meter};
use crate::residue::Vector;
use crate::testing::{Random, seeded};
use crate::{Matrix, NewtonPolygon, Parabola, Prime, no_progress};

/// diag(p^grades) B, followed by zeros. Its blocks are wrong in every digit that was not asked for.
#[derive(Debug)]
struct Graded {
    prime: Prime,
    grades: Vec<i64>,
    entries: Vec<Vec<BigInt>>,
}

impl Graded {
    fn random(random: &mut Random, size: usize) -> Self {
        let prime = Prime::new([2, 2, 3, 5][random.below(4) as usize]).unwrap();
        let (steepness, sparseness) = (2 + random.below(5), 1 + random.below(4));
        let mut grade = random.below(5) as i64 - 2;
        let mut rise = || {
            grade += random.below(steepness) as i64;
            grade
        };
        let grades = (0..size).map(|_| rise()).collect();
        let mut entry = || prime.power(random.below(sparseness) as i64) * random.below(1 << 20);
        let entries = (0..size).map(|_| (0..size).map(|_| entry()).collect()).collect();
        Self { prime, grades, entries }
    }

    fn exact_series(&self) -> Vec<num_rational::BigRational> {
        let rows = self.entries.iter().zip(&self.grades);
        let rows =
            rows.map(|(row, &grade)| row.iter().map(move |x| self.prime.shift(x.clone(), grade)));
        Matrix::new(rows).unwrap().characteristic_series(no_progress).unwrap()
    }

    fn exact_slopes(&self) -> Vec<Rational64> {
        NewtonPolygon::of_polynomial(self.prime, self.exact_series()).unwrap().slopes().collect()
    }

    fn attempt(&self, plan: impl Plan) -> Outcome {
        Meter::run(no_progress, |meter| plan.attempt(self, meter)).unwrap()
    }
}

impl Operator for Graded {
    fn prime(&self) -> Prime {
        self.prime
    }

    fn parabola(&self) -> Parabola {
        Parabola { first: self.grades[0].into(), growth: 0.into() }
    }

    fn grades(&self, count: usize) -> Vec<i64> {
        let beyond = (1..).map(|rise| self.grades[self.grades.len() - 1] + 2 * rise);
        self.grades.iter().copied().chain(beyond).take(count).collect()
    }

    fn block(&self, size: usize, precision: Precision, _: &mut Meter) -> Result<Vec<Vector>> {
        let (grades, mut random) = (self.grades(size), Random(size as u64));
        let mut entry = |i: usize, j: usize| {
            let noise = self.prime.power(precision.digits(grades[i]).max(0)) * random.below(1000);
            self.entries.get(i).and_then(|row| row.get(j)).unwrap_or(&BigInt::ZERO) + noise
        };
        let mut column = |j| (0..size).map(|i| entry(i, j)).collect::<Vec<_>>();
        Ok((0..size).map(|j| Vector::from_integers(precision.ring(self), &column(j))).collect())
    }

    fn cost(&self, _: usize, _: Precision) -> Cost {
        Cost { cycles: 0.0, bytes: 0.0 }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    /// The rows left out are as large as the grades allow, and the digits are barely enough.
    #[test]
    fn no_attempt_proves_a_wrong_slope(size in 1..9_usize, left_out in 1..4_usize, seed: u64) {
        let mut random = Random(seed);
        let matrix = Graded::random(&mut random, size + left_out);
        let word = crate::residue::Ring::new(matrix.prime, 1).digits();
        let (digits, rounds_up) = (1 + random.below(8) as i64, random.below(2) == 1);
        let shift = (word - digits).max(0) / 2;
        let fast = FastPlan { count: size, size, digits, shift, loss: 0, margin: 1, rounds_up };
        let expected = matrix.exact_slopes();
        for outcome in [matrix.attempt(fast), matrix.attempt(SimplePlan { count: size, size })] {
            let proved: Vec<_> = outcome.polygon.slopes().collect();
            prop_assert!(expected.starts_with(&proved), "{matrix:?}: {:?}", outcome.certificate);
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_series_agrees_with_the_exact_one(size in 1..12_usize, digits in 0..40_u32, seed: u64) {
        let matrix = Graded::random(&mut Random(seed), size);
        let found = Meter::run(no_progress, |meter| super::series(&matrix, size, digits, meter)).unwrap();
        for (found, exact) in found.iter().zip(matrix.exact_series()) {
            prop_assert!(matrix.prime.valuation(found - exact).is_none_or(|v| v >= digits.into()));
        }
    }
}

#[test]
fn both_methods_reach_fractional_slopes() {
    let (mut random, mut fractions, mut windows) = (Random(1), [0; 2], 0);
    for _ in 0..40 {
        let (matrix, size) = (Graded::random(&mut random, 36), 34);
        let fast = FastPlan {
            count: size,
            size,
            digits: 40,
            shift: 12,
            loss: 4,
            margin: 1,
            rounds_up: false,
        };
        let (expected, outcomes) = (
            matrix.exact_slopes(),
            [matrix.attempt(fast), matrix.attempt(SimplePlan { count: size, size })],
        );
        for (outcome, fractions) in outcomes.iter().zip(&mut fractions) {
            let proved: Vec<_> = outcome.polygon.slopes().collect();
            assert!(expected.starts_with(&proved), "{matrix:?}: {:?}", outcome.certificate);
            *fractions += proved.iter().filter(|slope| !slope.is_integer()).count();
            if let Certificate::Fast(certificate) = &outcome.certificate {
                windows += certificate.windows.len();
            }
        }
        let found =
            Meter::run(no_progress, |meter| super::slopes(&matrix, 10, Method::Auto, meter));
        assert_eq!(found.unwrap().values(), &expected[..10]);
    }
    assert!(fractions.iter().all(|&n| n > 50) && windows > 40, "{fractions:?}, {windows}");
}

/// The truncation has slopes 3, 3 and 4, but a further row can make them 3, 7/2 and 7/2.
#[test]
fn the_walk_stops_at_a_corner_that_is_not_exact() {
    let entries = [[8, 1, 0], [0, 0, 1], [1, 0, 0]].map(|row| row.map(BigInt::from).to_vec());
    let mut entries = entries.to_vec();
    entries.push(Vec::new());
    entries.push(Vec::new());
    let matrix = Graded { prime: Prime::new(2).unwrap(), grades: vec![0, 5, 5, 6, 6], entries };
    assert_eq!(
        matrix.attempt(SimplePlan { count: 3, size: 3 }).polygon.vertices(),
        [(0, 0), (1, 3)]
    );
}
