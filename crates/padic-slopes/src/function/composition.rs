//! The generating function of a product of matrices.
//!
//! Let the first be P(z)/Q(z), with z for its y, and the second R(z)/S(z), with z for its x. The
//! product is the constant term of P(1/z)/Q(1/z) R(z)/S(z), on a circle that separates the poles of
//! the two. Reverse P and Q, and split R P / (S Q) into X/Q + Y/S. The first part has only negative
//! powers, so the answer is Y(0)/S(0). Cramer's rule for X S + Y Q = R P gives Y(0) as a quotient of
//! two polynomials, which are found from their values on a grid, modulo many primes.

use super::{MAX_DEGREE, Polynomial, RationalFunction};
use crate::error::{Result, check_limit};
use crate::progress::{Cost, Meter};
use crate::word::{Modulus, from_remainders};

/// Far less than for slopes: the result is of little use if it is huge.
const MOST_CYCLES: f64 = 2e11;

impl RationalFunction {
    /// For functions with no pole at the origin, whose matrices have a common radius.
    pub(crate) fn composed(&self, other: &Self, meter: &mut Meter) -> Result<Self> {
        // In all four, z is now the first variable.
        let [p, q] = [&self.numerator, &self.denominator].map(Polynomial::transposed);
        let (r, s) = (&other.numerator, &other.denominator);
        let order =
            |above: &Polynomial, below: &Polynomial| below.degrees().0.max(above.degrees().0 + 1);
        let (n, m) = (order(&p, &q), order(r, s));
        let rows = (m - 1) * q.degrees().1 + q.degrees().1.max(p.degrees().1) + 1;
        let columns = n * s.degrees().1 + r.degrees().1 + 1;
        check_limit("the degree of the product", rows.max(columns) - 1, MAX_DEGREE)?;
        let bits =
            n as u64 * s.norm_bits() + m as u64 * q.norm_bits() + p.norm_bits() + r.norm_bits();

        let (points, size, words) =
            ((rows * columns) as f64, (n + m) as f64, bits as f64 / 61.0 + 1.0);
        let each = size * (size * size + 1000.0) + 20.0 * ((rows + columns) as f64 + words);
        let cycles = points * words * each;
        let cycles = if cycles > MOST_CYCLES { f64::INFINITY } else { cycles };
        Cost { cycles, bytes: 32.0 * points * words }.check("the product of these operators")?;

        let coefficients = from_remainders(bits, meter, |modulus| {
            let values = |polynomial: &Polynomial, count: usize, len: usize| {
                let in_z = polynomial.rows(modulus);
                let at = |point| {
                    (0..len)
                        .map(|k| in_z.get(k).map_or(0, |c| modulus.evaluate(c, point)))
                        .collect()
                };
                (0..count as u64).map(at).collect::<Vec<Vec<_>>>()
            };
            let [mut p, mut q] = [&p, &q].map(|polynomial| values(polynomial, rows, n + 1));
            p.iter_mut().chain(&mut q).for_each(|coefficients| coefficients.reverse());
            let (r, s) = (values(r, columns, m), values(s, columns, m + 1));
            let line = |i: usize| {
                (0..columns).map(|j| cramer([&p[i], &q[i], &r[j], &s[j]], modulus)).collect()
            };
            let grid: Vec<Vec<_>> = (0..rows).map(line).collect();
            let part = |side: usize| {
                let values = grid.iter().map(|line| line.iter().map(|pair| pair[side]).collect());
                interpolate_grid(values.collect(), modulus)
            };
            Some([part(0), part(1)].concat())
        })?;
        let mut terms = coefficients
            .into_iter()
            .enumerate()
            .map(|(at, c)| ((at / columns % rows, at % columns), c));
        let determinant = terms.by_ref().take(rows * columns).collect();
        Self::reduced(terms.collect(), [s.rearranged(|at| (at.0 == 0).then_some(at)), determinant])
    }
}

/// The determinant of X S + Y Q = R P, and that times Y(0).
fn cramer([p, q, r, s]: [&[u64]; 4], modulus: Modulus) -> [u64; 2] {
    let (n, m) = (q.len() - 1, r.len());
    let last = n + m - 1;
    // One equation for each power of z. The unknown Y(0) comes last, then the right side.
    let mut equations = vec![vec![0; last + 2]; last + 1];
    let unknowns = (0..n).map(|shift| (s, shift)).chain((0..m).rev().map(|shift| (q, shift)));
    for (unknown, (factor, shift)) in unknowns.enumerate() {
        equations[shift..].iter_mut().zip(factor).for_each(|(equation, &c)| equation[unknown] = c);
    }
    for (shift, &factor) in r.iter().enumerate() {
        for (equation, &c) in equations[shift..].iter_mut().zip(p) {
            equation[last + 1] = modulus.add(equation[last + 1], modulus.mul(factor, c));
        }
    }
    let mut scale = 1;
    for column in 0..last {
        let Some(pivot) = (column..=last).find(|&row| equations[row][column] != 0) else {
            return [0; 2];
        };
        equations.swap(column, pivot);
        let (upper, lower) = equations.split_at_mut(column + 1);
        let lead = upper[column][column];
        scale = modulus.mul(scale, if pivot == column { lead } else { modulus.sub(0, lead) });
        let over_lead = modulus.multiplier(modulus.inverse(lead));
        for equation in lower {
            let factor = over_lead(equation[column]);
            modulus.subtract_multiple(&mut equation[column..], factor, &upper[column][column..]);
        }
    }
    [last, last + 1].map(|column| modulus.mul(scale, equations[last][column]))
}

/// The coefficients, row by row, of the polynomial whose value at (i, j) is `grid[i][j]`.
fn interpolate_grid(mut grid: Vec<Vec<u64>>, modulus: Modulus) -> Vec<u64> {
    for _ in 0..2 {
        interpolate(&mut grid, modulus);
        grid = (0..grid[0].len()).map(|j| grid.iter().map(|line| line[j]).collect()).collect();
    }
    grid.concat()
}

/// Turns the values at 0, 1, 2, ... into coefficients, for each column, by Newton's differences.
fn interpolate(lines: &mut [Vec<u64>], modulus: Modulus) {
    for order in 1..lines.len() {
        let over_order = modulus.multiplier(modulus.inverse(order as u64));
        for later in (order..lines.len()).rev() {
            let (before, after) = lines.split_at_mut(later);
            for (value, &earlier) in after[0].iter_mut().zip(&before[later - 1]) {
                *value = over_order(modulus.sub(*value, earlier));
            }
        }
    }
    for point in (0..lines.len()).rev() {
        for later in point + 1..lines.len() {
            let (before, after) = lines.split_at_mut(later);
            modulus.subtract_multiple(&mut before[later - 1], point as u64, &after[0]);
        }
    }
}
