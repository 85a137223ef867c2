//! The matrix that a rational function generates.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::RationalFunction;
use crate::Matrix;
use crate::error::{PadicError, Result};
use crate::progress::{Cost, Meter};

impl RationalFunction {
    /// The coefficients of x^i y^j, for i and j below `size`.
    pub(crate) fn expansion(&self, size: usize, meter: &mut Meter) -> Result<Matrix> {
        Ok(Matrix { rows: self.coefficients((size, size), meter)? })
    }

    /// Those for i below `rows` and j below `columns`.
    pub(crate) fn coefficients(
        &self,
        (rows, columns): (usize, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Vec<BigRational>>> {
        let lead = self.denominator.coefficient((0, 0));
        if lead.is_zero() {
            return Err(PadicError::PoleAtOrigin);
        }
        self.expansion_cost((rows, columns), &lead).check("a matrix of this size")?;
        meter.expect(rows);
        // Entry (i, j) times lead^(i + j + 1) is an integer.
        let powers: Vec<_> =
            std::iter::successors(Some(BigInt::from(1)), |power| Some(power * &lead))
                .take(rows + columns + 1)
                .collect();
        let near = self.denominator.terms().skip(1).filter(|&((a, b), _)| a < rows && b < columns);
        let terms: Vec<_> = near.map(|((a, b), c)| (a, b, c * &powers[a + b - 1])).collect();
        let mut cleared = vec![Vec::<BigInt>::new(); rows];
        for i in 0..rows {
            for j in 0..columns {
                let known = terms.iter().filter(|&&(a, b, _)| a <= i && b <= j);
                let known: BigInt = known.map(|(a, b, c)| c * &cleared[i - a][j - b]).sum();
                cleared[i].push(self.numerator.coefficient((i, j)) * &powers[i + j] - known);
            }
            meter.advance(1)?;
        }
        let entry = |(entry, power): (BigInt, &BigInt)| match *power == powers[0] {
            true => entry.into(),
            false => BigRational::new(entry, power.clone()),
        };
        let row =
            |(i, row): (usize, Vec<_>)| row.into_iter().zip(&powers[i + 1..]).map(entry).collect();
        Ok(cleared.into_iter().enumerate().map(row).collect())
    }

    fn expansion_cost(&self, (rows, columns): (usize, usize), lead: &BigInt) -> Cost {
        let terms = self.denominator.terms().skip(1);
        let growth = terms.clone().map(|((a, b), c)| (c.bits() + 1).div_ceil((a + b) as u64)).max();
        let growth = (growth.unwrap_or(0) + lead.bits()) as f64;
        let (entries, count) = (rows as f64 * columns as f64, terms.count() as f64);
        let size = rows.max(columns) as f64;
        let words = (growth * size + self.numerator.norm_bits() as f64) / 64.0;
        let reducing = if lead.bits() > 1 { 100.0 * words } else { 0.0 };
        let cycles = entries * (words + 50.0) * (count * (2.0 + growth / 16.0) + reducing);
        Cost { cycles, bytes: entries * (8.0 * words + 130.0) }
    }
}
