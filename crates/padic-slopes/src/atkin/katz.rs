//! U in Katz's basis, for any p >= 5.
//!
//! With k = k0 + J (p - 1), element n is Δ^n E4^a E6^b E_(p-1)^(J - l), where the *layer* l is the
//! least for which a and b can make up the weight. Within a layer, each element is the one before
//! times 1/j.

use rayon::prelude::*;

use super::monomials::{Exponents, Monomials};
use super::{AtkinU, Shares};
use crate::certify::{LongEdge, Operator, Precision};
use crate::error::{PadicError, Result};
use crate::graded::nearest;
use crate::progress::{Cost, Meter};
use crate::residue::{Ring, Sum, Vector};
use crate::{Parabola, Prime, Rational64};

pub(super) struct Katz(pub(super) AtkinU);

impl Katz {
    fn p(&self) -> i64 {
        self.0.prime.get() as i64
    }

    fn layer(&self, index: usize) -> i64 {
        let (n, step) = ((self.0.first_index() + index) as i64, self.p() - 1);
        let lacking = 12 * n - self.0.weight.rem_euclid(step);
        let layer = (lacking + step - 1).div_euclid(step);
        layer + i64::from(layer * step - lacking == 2)
    }

    fn exponents(&self, index: usize) -> Exponents {
        let (layer, step) = (self.layer(index), self.p() - 1);
        let weight = self.0.weight.rem_euclid(step) + layer * step;
        let (n, odd) = ((self.0.first_index() + index) as i64, weight / 2 % 2);
        [n, (weight - 6 * odd) / 4, odd, self.0.weight.div_euclid(step) - layer]
    }

    /// `v(u(i, j)) >= (p l_i - l_j) / (p + 1) - 1`, and the entries are integers.
    fn row_share(&self, index: usize) -> i64 {
        (nearest(self.p() * self.layer(index), self.p() + 1) - 1).max(0)
    }

    /// The ring of the q-expansions, and their length.
    fn expansions(&self, size: usize, precision: Precision) -> (Ring, usize) {
        let needs = self.grades(size).into_iter().enumerate();
        let digits = needs.map(|(row, grade)| self.row_share(row) + precision.digits(grade));
        let len = self.p() as usize * (self.0.first_index() + size - 1) + 1;
        (Ring::new(self.0.prime, digits.max().unwrap_or(1)), len)
    }

    /// How many elements share one long product. U needs only every p-th term of the others.
    fn run_length(&self, ring: Ring, size: usize, len: usize) -> usize {
        let is_cheaper = self.p() as f64 * ring.convolution_cycles(size) < ring.series_cycles(len);
        if is_cheaper { (self.p() as usize - 1).div_ceil(12).min(size.isqrt()) } else { 1 }
    }

    /// For each element, its first terms and those of its image under U, from q^first on.
    fn images(
        &self,
        size: usize,
        precision: Precision,
        meter: &mut Meter,
    ) -> Result<Vec<[Vector; 2]>> {
        let (ring, len) = self.expansions(size, precision);
        let (p, first) = (self.p() as usize, self.0.first_index());
        let (rows, run_length) = (first + size, self.run_length(ring, size, len));
        let mut forms = Monomials::new(ring, len, meter)?;
        let phases = |series: &Vector, sign: isize| -> Vec<_> {
            (0..p as isize).map(|phase| series.every(p, sign * phase, rows)).collect()
        };
        let mut steps = Vec::new();
        for n in 1..run_length as i64 {
            let power = forms.get([n, 0, 0, 0], meter)?;
            steps.push((power.truncated(rows), phases(power, -1)));
        }

        let exponents: Vec<_> = (0..size).map(|index| self.exponents(index)).collect();
        let runs =
            exponents.chunk_by(|a, b| a[3] == b[3]).flat_map(|layer| layer.chunks(run_length));
        let mut images = Vec::new();
        let mut last: Option<(Exponents, Vector)> = None;
        for run in runs {
            let head = match last {
                None => forms.get(run[0], meter)?.clone(),
                Some((before, head)) => head.series_product(
                    forms.get(std::array::from_fn(|i| run[0][i] - before[i]), meter)?,
                ),
            };
            let (start, head_phases) = (head.truncated(rows), phases(&head, 1));
            images.push([start.clone(), head_phases[0].clone()]);
            images.par_extend(steps[..run.len() - 1].par_iter().map(|(step, step_phases)| {
                let mut image = Sum::new(ring, rows);
                head_phases.iter().zip(step_phases).for_each(|(a, b)| image.add_convolution(a, b));
                [start.series_product(step), image.finish()]
            }));
            last = Some((run[0], head));
            meter.advance(run.len())?;
        }
        let from_first = |series: Vector| series.every(1, first as isize, size);
        Ok(images.into_iter().map(|pair| pair.map(from_first)).collect())
    }
}

impl Shares for Katz {
    fn column_share(&self, index: usize) -> i64 {
        -nearest(self.layer(index), self.p() + 1)
    }
}

impl Operator for Katz {
    fn prime(&self) -> Prime {
        self.0.prime
    }

    fn parabola(&self) -> Parabola {
        let lacking = 12 * self.0.first_index() as i64 - self.0.weight.rem_euclid(self.p() - 1);
        let [first, growth] = [lacking, 12].map(|rise| Rational64::new(rise, self.p() + 1));
        Parabola { first: first - 1, growth }
    }

    fn grades(&self, count: usize) -> Vec<i64> {
        (0..count).map(|index| self.row_share(index) + self.column_share(index)).collect()
    }

    fn block(&self, size: usize, precision: Precision, meter: &mut Meter) -> Result<Vec<Vector>> {
        let images = self.images(size, precision, meter)?;
        let (basis, images): (Vec<_>, Vec<_>) =
            images.into_iter().map(|[form, image]| (form, image)).unzip();
        let (ring, narrow) = (basis[0].ring(), precision.ring(self));
        let column = |(index, image): (usize, Vector)| {
            image.coordinates(&basis).times_power(-self.column_share(index))
        };
        let columns: Vec<_> = images.into_par_iter().enumerate().map(column).collect();
        let row = |(index, row): (usize, Vector)| {
            let row = row.over_power(self.row_share(index)).ok_or(PadicError::BrokenBound)?;
            Ok(row.resized(narrow, size))
        };
        let rows = Vector::transpose(ring, &columns).into_iter().enumerate().map(row);
        Ok(Vector::transpose(narrow, &rows.collect::<Result<Vec<_>>>()?))
    }

    fn cost(&self, size: usize, precision: Precision) -> Cost {
        let (ring, len) = self.expansions(size, precision);
        let run_length = self.run_length(ring, size, len);
        let stored =
            40.0 + run_length as f64 + 1.5 * f64::from(self.0.weight.unsigned_abs().max(1).ilog2());
        let long = (stored + (size / run_length) as f64) * ring.series_cycles(len);
        let phases = if run_length > 1 { self.p() as f64 } else { 0.0 };
        let short = size as f64 * (phases + 2.0) * ring.convolution_cycles(size);
        let entries = (stored + 30.0) * len as f64 + 5.0 * (size as f64).powi(2);
        Cost { cycles: long + short, bytes: entries * ring.bytes() }
    }

    fn raised_rows(&self) -> usize {
        (0..).take_while(|&index| self.layer(index) == 0).count()
    }

    fn long_edge(&self) -> Option<LongEdge> {
        self.0.newform_edge()
    }
}
