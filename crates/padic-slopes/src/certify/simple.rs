//! The simple certificate: the characteristic polynomial of a truncation, and its errors.

use rayon::prelude::*;

use super::{
    Certificate, LongEdge, Operator, Outcome, Plan, Precision, SimpleCertificate, polynomial,
};
use crate::error::Result;
use crate::polygon::Estimate;
use crate::progress::{Cost, Meter};
use crate::residue::{Sum, Vector};
use crate::{NewtonPolygon, TailBound};

pub(super) struct SimplePlan {
    pub(super) count: usize,
    pub(super) size: usize,
}

/// Guesses that the slopes follow the grades. The first row left out must then lie above the last
/// slope by the polygon's excess, often `count / 2`, or else lie twice as high.
pub(super) fn first_plan(operator: &dyn Operator, count: usize) -> Option<Box<dyn Plan>> {
    let (first, last) = (operator.grade(0), operator.grade(count.saturating_sub(1)));
    let mut grade = last + 2 + (last - first).min(2 * count as i64 / 3);
    if let Some(edge) = LongEdge::within(operator, count) {
        grade = grade.max(2 * edge.slope + 2 - first);
    }
    plan_reaching(operator, count, grade, count + 1)
}

fn plan_reaching(
    operator: &dyn Operator,
    count: usize,
    grade: i64,
    least: usize,
) -> Option<Box<dyn Plan>> {
    Some(Box::new(SimplePlan { count, size: operator.size_reaching(grade, least)? }))
}

impl Plan for SimplePlan {
    fn cost(&self, operator: &dyn Operator) -> Cost {
        let precision = Precision::Absolute(operator.grade(self.size));
        let ring = precision.ring(operator);
        let divisors = (self.size as f64).powi(3) * ring.carry_cycles() / 4.0;
        let own = polynomial::cost(ring, self.size);
        // A long edge takes the Hessenberg form far from graded, and fewer terms can be skipped.
        let factor = if LongEdge::within(operator, self.size / 2).is_some() { 20.0 } else { 1.0 };
        let own = Cost { cycles: factor * own.cycles + divisors, ..own };
        operator.cost(self.size, precision).then(own)
    }

    fn attempt(&self, operator: &dyn Operator, meter: &mut Meter) -> Result<Outcome> {
        let (size, true_grades) = (self.size, operator.grades(self.size + 2));
        meter.expect(4 * size);
        let block = operator.block(size, Precision::Absolute(true_grades[size]), meter)?;
        // Dividing the operator by p^lowest makes it integral, and lowers c_n by n times as much.
        let lowest = true_grades[0];
        let grades: Vec<_> = true_grades[..=size].iter().map(|grade| grade - lowest).collect();
        let restored =
            |scaled: Vec<i64>| scaled.iter().zip(1..).map(|(v, n)| v + n * lowest).collect();

        let precisions = precisions(&block, &grades, meter)?;
        let coefficients = polynomial::coefficients(&block, &grades, &precisions, meter)?;
        let valuations = coefficients.iter().map(|c| c.valuation(operator.prime())).collect();
        let tail = TailBound {
            valuation: true_grades[..=size].iter().sum(),
            slope: true_grades[size + 1].into(),
        };
        let (precisions, valuations) = (restored(precisions), restored(valuations));
        let certificate = SimpleCertificate { size, precisions, valuations, tail };
        let polygon = certificate.polygon();
        // The slopes proved grow about as the grade does.
        let percent = (105 * self.count / polygon.width().max(1)).clamp(115, 150) as i64;
        let next = plan_reaching(
            operator,
            self.count,
            lowest + grades[size] * percent / 100 + 1,
            size + 4,
        );
        Ok(Outcome { polygon, certificate: Certificate::Simple(certificate), next })
    }
}

impl SimpleCertificate {
    pub(crate) fn polygon(&self) -> NewtonPolygon {
        let known = self.valuations.iter().zip(&self.precisions).map(|(&v, &cap)| (v, v < cap));
        let estimates = [(0, true)].into_iter().chain(known).enumerate();
        let estimate = |(n, (height, is_exact))| Estimate { point: (n, height), is_exact };
        let estimates: Vec<_> = estimates.map(estimate).collect();
        NewtonPolygon::settled(&estimates, (estimates.len(), self.tail.valuation), self.tail.slope)
    }
}

/// For each coefficient, the better of two bounds on its error. A term of a minor that meets an
/// error has n - 1 other factors: rows of the matrix, or its elementary divisors when the grades are
/// shared between rows and columns.
fn precisions(block: &[Vector], grades: &[i64], meter: &mut Meter) -> Result<Vec<i64>> {
    let size = block.len();
    let (row_error, shared_error) = (grades[size], grades[size] / 2);
    let ring = block[0].ring().with_digits(shared_error);
    let scaled = |lines: &[Vector], share: fn(i64) -> i64| {
        let scale =
            |(line, &grade): (&Vector, _)| line.resized(ring, size).times_power(share(grade));
        Vector::transpose(ring, &lines.iter().zip(grades).map(scale).collect::<Vec<_>>())
    };
    let balanced = scaled(&scaled(block, |grade| grade - grade / 2), |grade| grade / 2);
    let divisors = elementary_divisors(balanced, shared_error, meter)?;

    let mut bounds = (row_error, shared_error);
    let next = |(grade, divisor)| {
        let best = bounds.0.max(bounds.1);
        bounds = (bounds.0 + grade, bounds.1 + divisor);
        best
    };
    Ok(grades.iter().copied().zip(divisors).map(next).collect())
}

/// Their valuations, in increasing order and capped.
fn elementary_divisors(mut lines: Vec<Vector>, cap: i64, meter: &mut Meter) -> Result<Vec<i64>> {
    let (size, mut valuation) = (lines.len(), 0);
    let mut divisors = Vec::with_capacity(size);
    while valuation < cap && !lines.is_empty() {
        let place = |line: &Vector| match line.is_divisible(valuation + 1) {
            true => None,
            false => (0..size).find(|&index| line.valuation(index) == Some(valuation)),
        };
        let Some((taken, index)) =
            lines.iter().enumerate().find_map(|(i, line)| Some((i, place(line)?)))
        else {
            valuation += 1;
            continue;
        };
        let pivot = lines.remove(taken).times_power(-valuation);
        let pivot = pivot.times(&pivot.get(index).inverse()).negated();
        lines
            .par_iter_mut()
            .with_min_len(16)
            .filter(|line| line.valuation(index).is_some())
            .for_each(|line| {
                let mut sum = Sum::new(line.ring(), size);
                sum.add(0, line.slice(..));
                sum.add_multiple(0, line.slice(index..), pivot.slice(..));
                *line = sum.finish();
            });
        divisors.push(valuation);
        meter.advance(1)?;
    }
    meter.advance(lines.len())?;
    divisors.resize(size, cap);
    Ok(divisors)
}
