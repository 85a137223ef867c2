//! The modular curves X₀(p) of genus 0, and their hauptmodul d.

use num_bigint::BigInt;

use crate::Prime;
use crate::graded::LinearBound;

/// j = Q3(d) C(d)^3 / d. Polynomials are given from their constant term up.
#[derive(Debug)]
pub(super) struct Curve {
    pub(super) prime: Prime,
    cubed: &'static [i64],
    /// Q2, which vanishes at the elliptic points of order 2.
    pub(super) order_two: &'static [i64],
    /// Q3, which vanishes at those of order 3.
    pub(super) order_three: &'static [i64],
}

/// A term c x^a y^b of the modular equation: u(i, j) is the sum of the c u(i - a, j - b).
pub(super) struct Term {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) coefficient: BigInt,
}

impl Curve {
    pub(super) fn of(prime: Prime) -> Option<Self> {
        let (cubed, order_two, order_three): (&[i64], &[i64], &[i64]) = match prime.get() {
            2 => (&[1, 256], &[1, 64], &[1]),
            3 => (&[1, 243], &[1], &[1, 27]),
            5 => (&[1, 250, 3125], &[1, 22, 125], &[1]),
            7 => (&[1, 245, 2401], &[1], &[1, 13, 49]),
            13 => (&[1, 247, 3380, 15379, 28561], &[1, 6, 13], &[1, 5, 13]),
            _ => return None,
        };
        Some(Self { prime, cubed, order_two, order_three })
    }

    pub(super) fn p(&self) -> usize {
        self.prime.get() as usize
    }

    /// d is the quotient of η(q^p) by η(q), to twice this power.
    pub(super) fn exponent(&self) -> i64 {
        12 / (self.p() as i64 - 1)
    }

    /// v(u(i, j)) >= g (pi - j) - 1 in every weight, with g = 12 / (p^2 - 1).
    pub(super) fn bound(&self) -> LinearBound {
        let (p, sigma) = (self.p() as i64, self.exponent());
        LinearBound { rho: p * sigma, sigma, constant: p + 1, denominator: p + 1 }
    }

    /// The term in y^p is x y^p, and comes last.
    pub(super) fn terms(&self) -> Vec<Term> {
        let mut j_times_d = vec![BigInt::from(1)];
        for factor in [self.order_three, self.cubed, self.cubed, self.cubed] {
            let mut product = vec![BigInt::ZERO; j_times_d.len() + factor.len() - 1];
            for (start, known) in j_times_d.iter().enumerate() {
                product[start..].iter_mut().zip(factor).for_each(|(sum, c)| *sum += known * c);
            }
            j_times_d = product;
        }
        let places = (1..=self.p()).flat_map(|b| (1..=self.p() + 1 - b).map(move |a| (a, b)));
        let term = |(rows, columns): (usize, usize)| {
            let power = self.prime.power(self.exponent() * columns as i64);
            Term { rows, columns, coefficient: &j_times_d[rows + columns] / power }
        };
        places.map(term).collect()
    }
}
