//! Exact square matrices.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::One;

use crate::Exact;
use crate::error::{PadicError, Result};
use crate::progress::{Cost, Meter};
use crate::word::{Modulus, from_remainders};

/// A square matrix of fractions.
///
/// ```
/// use padic_slopes::{Matrix, NewtonPolygon, Prime, no_progress};
///
/// let series = Matrix::new([[0, 2], [1, 4]])?.characteristic_series(no_progress)?;
/// let printed: Vec<_> = series.iter().map(|c| c.to_string()).collect();
/// assert_eq!(printed, ["1", "-4", "-2"]);
///
/// // Both eigenvalues have valuation 1/2.
/// let polygon = NewtonPolygon::of_polynomial(Prime::new(2)?, &series)?;
/// assert_eq!(polygon.vertices(), [(0, 0), (2, 1)]);
/// # Ok::<(), padic_slopes::PadicError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Rows", into = "Rows"))]
pub struct Matrix {
    pub(crate) rows: Rows,
}

type Rows = Vec<Vec<BigRational>>;

impl Matrix {
    /// Refuses rows that do not make a square.
    pub fn new(
        rows: impl IntoIterator<Item: IntoIterator<Item: Exact>>,
    ) -> Result<Self, PadicError> {
        let rows = rows.into_iter().map(|row| row.into_iter().map(|x| x.to_rational()).collect());
        rows.collect::<Rows>().try_into()
    }

    /// The entries, row by row.
    pub fn rows(&self) -> &[Vec<BigRational>] {
        &self.rows
    }

    /// The coefficients of det(1 - tM), from the constant term 1 up to that of t<sup>size</sup>.
    ///
    /// It takes O(size³) word operations for each 61 bits of the answer's bound.
    pub fn characteristic_series(
        &self,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<BigRational>, PadicError> {
        Meter::run(progress, |meter| self.series(meter))
    }

    pub(crate) fn series(&self, meter: &mut Meter) -> Result<Vec<BigRational>> {
        // With D the diagonal of the rows' denominators, det(D - tDM) has integer coefficients.
        let (mut bits, mut scale) = (1, BigInt::one());
        for row in &self.rows {
            let common = row.iter().fold(BigInt::one(), |common, entry| lcm(common, entry.denom()));
            let cleared = row.iter().map(|entry| entry.numer() * (&common / entry.denom()));
            let norm = cleared.map(|entry| entry.magnitude().clone()).sum::<num_bigint::BigUint>();
            bits += (norm + common.magnitude()).bits();
            scale *= common;
            self.cost(bits).check("the characteristic series of this matrix")?;
        }
        let cleared = from_remainders(bits, meter, |modulus| {
            let scale = Some(modulus.reduce(&scale)).filter(|&scale| scale != 0)?;
            let rows = self.rows.iter().map(|row| row.iter().map(|x| reduce(x, modulus)).collect());
            let series = hessenberg_series(&hessenberg(rows.collect(), modulus), modulus);
            Some(series.into_iter().map(modulus.multiplier(scale)).collect())
        })?;
        let over_scale = |c| {
            if scale.is_one() { BigRational::from(c) } else { BigRational::new(c, scale.clone()) }
        };
        Ok(cleared.into_iter().map(over_scale).collect())
    }

    fn cost(&self, bits: u64) -> Cost {
        let (size, words) = (self.rows.len() as f64, bits as f64 / 61.0);
        Cost {
            cycles: size * words * (5.0 * size * size + 20.0 * words),
            bytes: 16.0 * size * size,
        }
    }
}

fn lcm(common: BigInt, other: &BigInt) -> BigInt {
    let missing = other / (&common % other).gcd(other);
    common * missing
}

fn reduce(entry: &BigRational, modulus: Modulus) -> u64 {
    modulus.mul(modulus.reduce(entry.numer()), modulus.inverse(modulus.reduce(entry.denom())))
}

/// A similar matrix that is zero below its subdiagonal, modulo a prime.
fn hessenberg(mut rows: Vec<Vec<u64>>, modulus: Modulus) -> Vec<Vec<u64>> {
    for next in 1..rows.len() {
        let column = next - 1;
        let Some(pivot) = (next..rows.len()).find(|&row| rows[row][column] != 0) else { continue };
        rows.swap(next, pivot);
        rows.iter_mut().for_each(|row| row.swap(next, pivot));
        let (upper, lower) = rows.split_at_mut(next + 1);
        let inverse = modulus.inverse(upper[next][column]);
        let clear = |row: &mut Vec<u64>| {
            let factor = modulus.mul(row[column], inverse);
            modulus.subtract_multiple(&mut row[column..], factor, &upper[next][column..]);
            modulus.multiplier(factor)
        };
        let factors: Vec<_> = lower.iter_mut().map(clear).collect();
        for row in &mut rows {
            let terms = factors.iter().zip(&row[next + 1..]).map(|(times, &entry)| times(entry));
            row[next] = terms.fold(row[next], |sum, term| modulus.add(sum, term));
        }
    }
    rows
}

/// Extends the series of each leading block to the next, by the cycles through its last index.
fn hessenberg_series(rows: &[Vec<u64>], modulus: Modulus) -> Vec<u64> {
    let mut leading = vec![vec![1]];
    for last in 0..rows.len() {
        let mut series = [&leading[last][..], &[0]].concat();
        let mut descent = 1;
        for first in (0..=last).rev() {
            let cycle = modulus.mul(rows[first][last], descent);
            modulus.subtract_multiple(&mut series[last - first + 1..], cycle, &leading[first]);
            descent = modulus.mul(descent, rows[first][first.saturating_sub(1)]);
        }
        leading.push(series);
    }
    leading.swap_remove(rows.len())
}

impl TryFrom<Rows> for Matrix {
    type Error = PadicError;

    fn try_from(rows: Rows) -> Result<Self> {
        let size = rows.len();
        match rows.iter().position(|row| row.len() != size) {
            Some(row) => Err(PadicError::NotSquare { size, row, length: rows[row].len() }),
            None if rows.iter().flatten().any(|entry| *entry.denom() == BigInt::ZERO) => {
                Err(PadicError::ZeroDenominator)
            }
            None => Ok(Self { rows }),
        }
    }
}

impl From<Matrix> for Rows {
    fn from(matrix: Matrix) -> Self {
        matrix.rows
    }
}
