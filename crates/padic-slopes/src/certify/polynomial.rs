//! The characteristic polynomial of a Hessenberg matrix, each coefficient to its own precision.
//!
//! The polynomial of each leading block is that of the block before, less a term for each cycle
//! through the new index. Its coefficients have valuations up to about size², and most terms are too
//! small to matter. So a first pass on valuations alone finds the digits that each coefficient can
//! have and must have, and the second computes just those.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use rayon::prelude::*;

use super::hessenberg::hessenberg;
use crate::Prime;
use crate::error::Result;
use crate::progress::{Cost, Meter};
use crate::residue::{Ring, Vector};

/// The valuation of zero. Two of them can be added.
const INFINITE: i64 = i64::MAX / 4;

/// `mantissa` times p to the `exponent`, modulo p to the `precision`.
#[derive(Debug, Clone)]
pub(super) struct Coefficient {
    pub(super) mantissa: BigInt,
    pub(super) exponent: i64,
    precision: i64,
}

impl Coefficient {
    /// Capped at the precision.
    pub(super) fn valuation(&self, prime: Prime) -> i64 {
        prime.split(&self.mantissa).map_or(self.precision, |(own, _)| self.exponent + own)
    }

    fn digits(&self) -> i64 {
        self.precision - self.exponent
    }
}

pub(super) fn cost(ring: Ring, size: usize) -> Cost {
    let (size, bytes) = (size as f64, ring.bytes());
    let terms = size * size * f64::from((size as u32).max(2).ilog2()) / 2.0;
    let cycles =
        size.powi(3) * (2.0 * ring.product_cycles() + 1.0) + terms * (400.0 + bytes * bytes / 8.0);
    Cost { cycles, bytes: size * size * (5.0 * bytes + 100.0) }
}

/// The coefficients from t^1 on of det(1 - t A'), modulo p to the given powers, for an integral A'
/// that is congruent to diag(p^grades) times the block. Reports two steps for each row.
pub(super) fn coefficients(
    block: &[Vector],
    grades: &[i64],
    precisions: &[i64],
    meter: &mut Meter,
) -> Result<Vec<Coefficient>> {
    let ring = block[0].ring();
    let rows = Vector::transpose(ring, block).into_iter().zip(grades);
    let rows: Vec<_> = rows.map(|(row, &grade)| row.times_power(grade)).collect();
    let form = hessenberg(&Vector::transpose(ring, &rows), meter)?;
    let split = |entry: &BigInt| ring.prime().split(entry).unwrap_or((INFINITE, BigInt::ZERO));
    let columns = form.into_par_iter().map(|column| column.iter().map(split).collect()).collect();
    Form { prime: ring.prime(), columns }.polynomial(precisions, meter)
}

/// A Hessenberg matrix, with each entry as its valuation and its unit part.
struct Form {
    prime: Prime,
    columns: Vec<Vec<(i64, BigInt)>>,
}

/// `table[k][n]` is the coefficient of t^n for the leading block of size k.
type Table = Vec<Vec<Coefficient>>;

impl Form {
    fn polynomial(&self, precisions: &[i64], meter: &mut Meter) -> Result<Vec<Coefficient>> {
        let cycles: Vec<_> =
            (0..self.columns.len()).map(|last| self.cycle_valuations(last)).collect();
        let mut table = outline(&cycles, precisions);
        self.cost(&table, &cycles).check("the characteristic polynomial")?;
        let most_digits = table.iter().flatten().map(Coefficient::digits).fold(0, i64::max);
        let powers =
            std::iter::successors(Some(BigInt::one()), |power| Some(power * self.prime.get()));
        let powers: Vec<_> = powers.take(most_digits as usize + 1).collect();
        for (last, valuations) in cycles.iter().enumerate() {
            let (smaller, block) = table.split_at_mut(last + 1);
            let digits = block[0].iter().map(Coefficient::digits).fold(0, i64::max);
            let units = self.cycle_units(last, precisions.len(), &powers[digits as usize]);
            block[0].par_iter_mut().enumerate().skip(1).for_each(|(n, target)| {
                let term = |source: &Coefficient, valuation: i64, unit: &BigInt| {
                    let gap = source.exponent + valuation - target.exponent;
                    let matters = gap < target.digits() && source.digits() > 0;
                    matters.then(|| &powers[gap as usize] * &source.mantissa * unit)
                };
                let kept = smaller[last].get(n).and_then(|source| term(source, 0, &powers[0]));
                let cycle =
                    |i: usize| term(&smaller[last - i][n - 1 - i], valuations[i], &units[i]);
                let sum = kept.unwrap_or_default() - (0..n).filter_map(cycle).sum::<BigInt>();
                target.mantissa = sum.mod_floor(&powers[target.digits().max(0) as usize]);
            });
            meter.advance(1)?;
        }
        Ok(table.swap_remove(cycles.len()).split_off(1))
    }

    /// The forecast assumes a graded form. If it is not, far more digits and terms are needed.
    fn cost(&self, table: &Table, cycles: &[Vec<i64>]) -> Cost {
        let words =
            |digits: i64| digits.max(0) as f64 * f64::from(self.prime.get().ilog2() + 1) / 64.0;
        let (mut cost, mut most_digits) = (Cost { cycles: 0.0, bytes: 0.0 }, 0);
        for (last, valuations) in cycles.iter().enumerate() {
            for (n, target) in table[last + 1].iter().enumerate() {
                let terms = (0..n).filter(|&i| {
                    table[last - i][n - 1 - i].exponent + valuations[i] < target.precision
                });
                cost.cycles += terms.count() as f64 * words(target.digits()).powi(2);
                cost.bytes += 8.0 * words(target.digits());
                most_digits = most_digits.max(target.digits());
            }
        }
        Cost { bytes: cost.bytes + 4.0 * words(most_digits) * most_digits as f64, ..cost }
    }

    /// Entry i is for the cycle of length i + 1 that ends at the index `last`.
    fn cycle_valuations(&self, last: usize) -> Vec<i64> {
        let mut descent = 0;
        let cycle = |first: usize| {
            if first < last {
                descent = INFINITE.min(descent + self.columns[first][first + 1].0);
            }
            INFINITE.min(descent + self.columns[last][first].0)
        };
        (0..=last).rev().map(cycle).collect()
    }

    fn cycle_units(&self, last: usize, count: usize, modulus: &BigInt) -> Vec<BigInt> {
        let mut descent = BigInt::one();
        let cycle = |first: usize| {
            if first < last {
                descent = &descent * &self.columns[first][first + 1].1 % modulus;
            }
            &descent * &self.columns[last][first].1 % modulus
        };
        (0..=last).rev().take(count).map(cycle).collect()
    }
}

/// The exponents, forwards, and the precisions, backwards. Only the constant terms are filled in.
fn outline(cycles: &[Vec<i64>], precisions: &[i64]) -> Table {
    let one = Coefficient { mantissa: BigInt::one(), exponent: 0, precision: 0 };
    let mut table = vec![vec![one.clone()]];
    for (last, valuations) in cycles.iter().enumerate() {
        let unknown = |n: usize| {
            let kept = table[last].get(n).map_or(INFINITE, |source| source.exponent);
            let terms = (0..n).map(|i| table[last - i][n - 1 - i].exponent + valuations[i]);
            Coefficient {
                mantissa: BigInt::ZERO,
                exponent: terms.fold(kept, i64::min),
                precision: 0,
            }
        };
        let higher = (1..=precisions.len().min(last + 1)).map(unknown);
        table.push([one.clone()].into_iter().chain(higher).collect());
    }
    for (coefficient, &precision) in table[cycles.len()][1..].iter_mut().zip(precisions) {
        coefficient.precision = precision;
    }
    for (last, valuations) in cycles.iter().enumerate().rev() {
        let (smaller, block) = table.split_at_mut(last + 1);
        for (n, target) in block[0].iter().enumerate().skip(1) {
            let demand = |source: &mut Coefficient, valuation: i64| {
                source.precision = source.precision.max(target.precision - valuation);
            };
            smaller[last].get_mut(n).into_iter().for_each(|source| demand(source, 0));
            (0..n).for_each(|i| demand(&mut smaller[last - i][n - 1 - i], valuations[i]));
        }
    }
    // The constant terms are exact, and ask for no power of p.
    table.iter_mut().for_each(|block| block[0].precision = 1);
    table
}
