//! The fast certificate: elimination on few digits, with the error bounded afterwards.
//!
//! The block's columns serve as rows here, since the transposed matrix has the same series.

mod band;
mod checks;
mod elimination;
mod loss;
mod proof;
mod vertices;

use elimination::Stop;

use super::operator::MOST_ROWS;
use super::{Certificate, LongEdge, Operator, Outcome, Plan, Precision};
use crate::error::Result;
use crate::progress::{Cost, Meter};
use crate::residue::{Ring, Vector};

/// Up to this size a block is kept for the second way to round, and not computed again.
const LARGEST_COPY: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub(super) struct FastPlan {
    pub(super) count: usize,
    pub(super) size: usize,
    /// The precision of the block.
    pub(super) digits: i64,
    /// The factors are kept in fixed point, with so many digits after the point.
    pub(super) shift: i64,
    /// A guess at the least valuation in the inverses of the factors, negated.
    pub(super) loss: i64,
    /// The least margin that will do.
    pub(super) margin: i64,
    /// Whether the rows get the larger half of an odd grade. One choice may need far wider windows.
    pub(super) rounds_up: bool,
}

pub(super) fn first_plan(operator: &dyn Operator, count: usize) -> Option<Box<dyn Plan>> {
    plan_across(operator, count, LongEdge::within(operator, count))
}

/// Guesses that pivots and inverses stray from the grades by as many digits as `count` has.
fn plan_across(
    operator: &dyn Operator,
    count: usize,
    edge: Option<LongEdge>,
) -> Option<Box<dyn Plan>> {
    let reach = edge.map_or(count, |edge| count.max(edge.end)).max(1);
    if reach > MOST_ROWS {
        return None;
    }
    let stray = i64::from((3 * reach as u64).ilog(operator.prime().get())).max(1);
    let size = operator.size_reaching(operator.grade(reach) + 7 * stray + 4, reach + 2)?;
    let depth = edge.map_or(0, |edge| (edge.slope - operator.grade(edge.start)).max(0));
    let digits = 3 * stray + 5 + depth;
    Some(Box::new(FastPlan {
        count,
        size,
        digits,
        shift: stray + 2,
        loss: stray,
        margin: 1,
        rounds_up: false,
    }))
}

impl Plan for FastPlan {
    fn cost(&self, operator: &dyn Operator) -> Cost {
        let (ring, size) = (self.ring(operator), self.size as f64);
        let products = ring.product_cycles() + loss::ring(ring, self.shift).product_cycles();
        let cycles =
            size * size * (size * products / 3.0 + 12.0 * ring.carry_cycles()) + 2e4 * size;
        let own = Cost { cycles, bytes: 2.0 * size * size * ring.bytes() };
        operator.cost(self.size, Precision::Relative(self.digits)).then(own)
    }

    fn attempt(&self, operator: &dyn Operator, meter: &mut Meter) -> Result<Outcome> {
        let (ring, mut grades) = (self.ring(operator), operator.grades(self.size + 1));
        grades.iter_mut().take(operator.raised_rows()).for_each(|grade| *grade -= 1);
        // The ring's last limb may hold digits to spare.
        let plan = Self { digits: ring.digits() - 2 * self.shift, ..*self };
        meter.expect(4 * self.size);
        let block = plan.block(operator, meter)?;
        let copy = (self.size <= LARGEST_COPY).then(|| block.clone());
        let mut proof = plan.prove(block, ring, &grades, meter)?;
        if proof.lacks_only_anchors(self.count) {
            meter.expect(4 * self.size);
            let block = copy.map_or_else(|| plan.block(operator, meter), Ok)?;
            let other =
                Self { rounds_up: !self.rounds_up, ..plan }.prove(block, ring, &grades, meter)?;
            proof = std::cmp::max_by_key(other, proof, |proof| proof.polygon.width());
        }
        Ok(Outcome {
            polygon: proof.polygon,
            certificate: Certificate::Fast(proof.certificate),
            next: proof.next.and_then(|next| plan.followed_by(next, operator)),
        })
    }
}

impl FastPlan {
    fn ring(&self, operator: &dyn Operator) -> Ring {
        Ring::new(operator.prime(), self.digits + 2 * self.shift)
    }

    fn block(&self, operator: &dyn Operator, meter: &mut Meter) -> Result<Vec<Vector>> {
        let mut block = operator.block(self.size, Precision::Relative(self.digits), meter)?;
        for column in &mut block {
            let raised = column.truncated(operator.raised_rows()).times_power(1);
            column.write(0, raised.slice(..));
        }
        Ok(block)
    }

    fn after(self, stop: Stop) -> Self {
        let spare_rows = self.size.saturating_sub(self.count);
        match stop {
            Stop::Shift => Self { shift: 2 * self.shift + 1, ..self },
            Stop::Digits => Self { digits: 2 * self.digits, ..self },
            Stop::Size => {
                Self { size: self.size + (spare_rows / 2).max(self.size / 16) + 4, ..self }
            }
        }
    }

    /// Improves on the next plan with what the operator knows.
    fn followed_by(&self, mut next: Self, operator: &dyn Operator) -> Option<Box<dyn Plan>> {
        let edge = LongEdge::within(operator, self.size).filter(|edge| edge.end > self.size);
        if edge.is_some() && next.digits > self.digits {
            // The pivots have run into the edge, and nothing less than all of it will do.
            return plan_across(operator, self.count, edge);
        }
        if next.size > self.size {
            // More rows help only up to a rise in the grades.
            next.size = operator.size_reaching(operator.grade(next.size - 1) + 1, next.size)?;
        }
        Some(Box::new(next))
    }
}
