//! U in the basis `F_k d^j`, for p = 2, 3, 5, 7 and 13.

use num_bigint::BigInt;

use super::curve::Curve;
use super::seeds::{SEED_BITS, cusp_order, seed_weight, signed};
use super::walk::{Walk, theta_power, top_row};
use super::{AtkinU, Shares};
use crate::certify::{LongEdge, Operator, Precision};
use crate::error::{Result, check_limit};
use crate::function::{MAX_DEGREE, Polynomial};
use crate::progress::{Cost, Meter};
use crate::residue::{Ring, Vector};
use crate::{Parabola, Prime, Rational64, RationalFunction};

/// Up to so many steps of 12 for each row, walking to a weight is cheaper than jumping.
const LONGEST_WALK: u64 = 8;

pub(super) struct Hauptmodul {
    pub(super) operator: AtkinU,
    pub(super) curve: Curve,
}

impl Hauptmodul {
    fn indices(&self, count: usize) -> Vec<usize> {
        (self.operator.first_index()..).take(count).collect()
    }

    /// The reduced entries of the leading rows and columns, one column at a time.
    ///
    /// `on_step` is called for each step of 12 on the walk to the weight.
    fn columns(
        &self,
        ring: Ring,
        rows: usize,
        count: usize,
        on_step: &mut dyn FnMut() -> Result<()>,
    ) -> Result<impl Iterator<Item = Vector> + use<>> {
        let (first, p) = (self.operator.first_index(), self.curve.p() as i64);
        let (height, (base, mut steps)) = (first + rows, seed_weight(self.operator.weight));
        let jumps = steps.unsigned_abs() > LONGEST_WALK * height as u64;
        let wider = ring.with_digits(ring.digits() + i64::from(jumps));
        let mut walk = Walk::new(&self.curve, base, wider, height)?;
        if jumps {
            walk.jump(&self.curve.bound(), &theta_power(&self.curve, steps, wider, height)?);
            steps = 0;
        }
        for step in 1..=steps.abs() {
            walk.column(first as i64 - p * step * steps.signum());
            on_step()?;
        }
        Ok((first as i64..).take(count).map(move |index| {
            let mut column = Vector::zeros(ring, rows);
            let top = top_row(index, p) as usize - first;
            column.write(top.min(rows), walk.column(index - p * steps).slice(..));
            column
        }))
    }

    /// The sum of the u(i, j) x^i y^j, with both indices counted from the first basis element.
    pub(super) fn generating_function(&self, meter: &mut Meter) -> Result<RationalFunction> {
        let (curve, first, weight) =
            (&self.curve, self.operator.first_index(), self.operator.weight);
        check_limit(
            "the size of the weight, for exact entries,",
            weight.unsigned_abs(),
            12 * MAX_DEGREE as u64,
        )?;
        let (p, order, bound) = (curve.p() as i64, cusp_order(curve, weight), curve.bound());
        let rows = order.max(p * (p - 1 + first as i64) - (p - 1) * order) as usize + 1 - first;
        check_limit(
            "the degree of U's generating function in this weight",
            rows + curve.p(),
            MAX_DEGREE,
        )?;

        // Each step from the seeds multiplies the largest entry by at most the sum of the terms.
        let terms = curve.terms();
        let growth = terms.iter().map(|term| &term.coefficient).sum::<BigInt>() + 1_u8;
        let weight_steps = seed_weight(weight).1.unsigned_abs();
        let steps = p.unsigned_abs() * weight_steps + 1;
        let digits = curve.prime.digits_for_bits(SEED_BITS + 1 + steps * growth.bits());
        let ring = Ring::new(curve.prime, digits + 1);
        let modulus = curve.prime.power(digits);

        meter.expect(weight_steps as usize + curve.p() + 1);
        let columns = self.columns(ring, rows, curve.p(), &mut || meter.advance(1))?;
        let mut leading = Vec::new();
        for (j, column) in columns.enumerate() {
            for i in 0..rows {
                let exponent = bound.ceiling((first + i) as i64, (first + j) as i64);
                let entry = column.get(i).times_power(exponent).integer(0) % &modulus;
                leading.push(((i, j), signed(entry, &modulus)));
            }
            meter.advance(1)?;
        }
        let equation = terms.into_iter().map(|term| ((term.rows, term.columns), -term.coefficient));
        let denominator: Polynomial = equation.chain([((0, 0), 1.into())]).collect();
        let product = leading.into_iter().collect::<Polynomial>().times(&denominator)?;
        meter.advance(1)?;
        let numerator = product.terms().filter(|&((_, b), _)| b < curve.p());
        RationalFunction::reduced(numerator.map(|(at, c)| (at, c.clone())).collect(), [denominator])
    }
}

impl Shares for Hauptmodul {
    fn column_share(&self, index: usize) -> i64 {
        self.curve.bound().column_share(self.operator.first_index() + index)
    }
}

impl Operator for Hauptmodul {
    fn prime(&self) -> Prime {
        self.curve.prime
    }

    fn parabola(&self) -> Parabola {
        let growth = Rational64::new(12, self.curve.p() as i64 + 1);
        Parabola { first: growth * self.operator.first_index() as i64 - 1, growth }
    }

    fn grades(&self, count: usize) -> Vec<i64> {
        self.curve.bound().grades(&self.indices(count))
    }

    fn block(&self, size: usize, precision: Precision, meter: &mut Meter) -> Result<Vec<Vector>> {
        let (bound, first) = (self.curve.bound(), self.operator.first_index());
        let shares = bound.row_shares(&self.indices(size));
        let columns =
            self.columns(precision.ring(self), size, size, &mut || meter.advance(0))?.zip(first..);
        let scaled =
            |(column, index)| meter.advance(1).map(|()| bound.block_column(column, index, &shares));
        columns.map(scaled).collect()
    }

    fn cost(&self, size: usize, precision: Precision) -> Cost {
        let (ring, p, size) = (precision.ring(self), self.curve.p() as f64, size as f64);
        let steps = seed_weight(self.operator.weight).1.unsigned_abs();
        let entry = p * p * ring.bytes() / 4.0 + 3.0 * ring.carry_cycles();
        let travel = match steps as f64 > LONGEST_WALK as f64 * size {
            true => {
                p * size
                    * (2.0 * entry + 2.0 * p * f64::from(steps.ilog2() + 2) * ring.product_cycles())
            }
            false => p * steps as f64 * entry,
        };
        Cost { cycles: size * (size * entry + travel), bytes: size * size * ring.bytes() }
    }

    fn long_edge(&self) -> Option<LongEdge> {
        self.operator.newform_edge()
    }
}
