//! The fast certificate: elimination on few digits, with the error bounded afterwards.
//!
//! The block's columns serve as rows here, since the transposed matrix has the same series.

mod band;
mod checks;
mod elimination;
mod loss;
mod vertices;

use checks::{Prefix, Scaling};
use elimination::{Factor, Stop, eliminate};
use vertices::Vertices;

use super::{Certificate, FastCertificate, LongEdge, Operator, Outcome, Plan, Precision};
use crate::NewtonPolygon;
use crate::error::Result;
use crate::progress::{Cost, Meter};
use crate::residue::Ring;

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
}

/// Guesses that pivots and inverses stray from the grades by about log_p(count) digits.
pub(super) fn first_plan(operator: &dyn Operator, count: usize) -> Option<Box<dyn Plan>> {
    let edge = LongEdge::within(operator, count);
    let reach = edge.map_or(count, |edge| count.max(edge.end)).max(1);
    operator.size_reaching(i64::MIN, reach)?;
    let stray = i64::from((3 * reach as u64).ilog(operator.prime().get())).max(1);
    let size = operator.size_reaching(operator.grade(reach) + 7 * stray + 4, reach + 2)?;
    let depth = edge.map_or(0, |edge| (edge.slope - operator.grade(edge.start)).max(0));
    let digits = 3 * stray + 3 + depth;
    Some(Box::new(FastPlan { count, size, digits, shift: stray + 2, loss: stray, margin: 1 }))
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
        let (ring, grades) = (self.ring(operator), operator.grades(self.size + 1));
        // The ring's last limb may hold digits to spare.
        let plan = Self { digits: ring.digits() - 2 * self.shift, ..*self };
        meter.expect(4 * self.size);
        let block = operator.block(self.size, Precision::Relative(plan.digits), meter)?;
        let scaling = Scaling::new(&grades);
        let (factors, stop) = eliminate(block, ring, &plan, &scaling, meter)?;
        let certificate = FastCertificate {
            size: self.size,
            digits: plan.digits,
            loss: 0,
            margin: 0,
            threshold: grades[0],
            grades,
            pivots: Vec::new(),
            anchors: vec![0],
            windows: Vec::new(),
        };
        let mut proof = Proof { polygon: NewtonPolygon::hull([(0, 0)]), certificate };
        let next = plan.prove(&factors, stop, &scaling, &mut proof, meter)?;
        Ok(Outcome {
            polygon: proof.polygon,
            certificate: Certificate::Fast(proof.certificate),
            next: next.and_then(|next| next.with_room(operator, self)),
        })
    }
}

struct Proof {
    polygon: NewtonPolygon,
    certificate: FastCertificate,
}

impl FastPlan {
    fn ring(&self, operator: &dyn Operator) -> Ring {
        Ring::new(operator.prime(), self.digits + 2 * self.shift)
    }

    /// Proves what it can from the best prefix of the pivots, and returns a plan to prove more.
    fn prove(
        mut self,
        factors: &[Factor],
        stop: Stop,
        scaling: &Scaling,
        proof: &mut Proof,
        meter: &mut Meter,
    ) -> Result<Option<Self>> {
        let prefixes = Prefix::all(factors, scaling);
        // The loss depends on the prefix, and the prefix that passes on the loss.
        for _ in 0..2 {
            let passing = prefixes.iter().filter(|prefix| prefix.margin(&self) >= self.margin);
            let Some(prefix) = passing.max_by_key(|prefix| prefix.threshold(self.loss)) else {
                break;
            };
            let factors = &factors[..prefix.len];
            let Some(loss) = loss::loss(factors, &self, meter)? else {
                return Ok(Some(self.after(Stop::Shift)));
            };
            let guess = std::mem::replace(&mut self.loss, loss);
            let (margin, threshold) = (prefix.margin(&self), prefix.threshold(loss));
            if margin >= 1 {
                let found = Vertices::find(factors, scaling, &self, margin, threshold, meter)?;
                let (pivots, certificate) =
                    (factors.iter().map(|f| f.pivot), &mut proof.certificate);
                if found.polygon.width() >= proof.polygon.width() {
                    proof.polygon = found.polygon;
                    (certificate.loss, certificate.margin) = (loss, margin);
                    (certificate.threshold, certificate.pivots) = (threshold, pivots.collect());
                    (certificate.anchors, certificate.windows) = (found.anchors, found.windows);
                }
                let Some(needed) = found.margin_needed else { return Ok(None) };
                self.margin = self.margin.max(needed);
            }
            if proof.polygon.width() >= self.count || (loss == guess && margin >= self.margin) {
                break;
            }
        }
        // What is in the way is whatever the longer prefixes lack.
        let passed = prefixes.iter().rposition(|prefix| prefix.margin(&self) >= self.margin);
        let failed = prefixes.get(passed.map_or(0, |last| last + 1));
        Ok(Some(self.after(failed.map_or(stop, |prefix| prefix.obstacle(&self)))))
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

    /// Rounds a larger size up to the next rise in the grades, since only that helps.
    fn with_room(self, operator: &dyn Operator, before: &Self) -> Option<Box<dyn Plan>> {
        let size = match self.size > before.size {
            true => operator.size_reaching(operator.grade(self.size - 1) + 1, self.size)?,
            false => self.size,
        };
        Some(Box::new(Self { size, ..self }))
    }
}
