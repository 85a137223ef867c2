//! One elimination, and what it proves.

use super::checks::{Prefix, Scaling};
use super::elimination::{Stop, eliminate};
use super::vertices::Vertices;
use super::{FastPlan, loss};
use crate::error::Result;
use crate::progress::Meter;
use crate::residue::{Ring, Vector};
use crate::{FastCertificate, NewtonPolygon};

pub(super) struct Proof {
    pub(super) polygon: NewtonPolygon,
    pub(super) certificate: FastCertificate,
    /// What to try if these slopes are too few.
    pub(super) next: Option<FastPlan>,
}

impl Proof {
    fn of_nothing(plan: &FastPlan, grades: &[i64]) -> Self {
        let certificate = FastCertificate {
            size: plan.size,
            grades: grades.to_vec(),
            rounds_up: plan.rounds_up,
            digits: plan.digits,
            loss: 0,
            margin: 0,
            threshold: grades[0],
            pivots: Vec::new(),
            anchors: vec![0],
            windows: Vec::new(),
        };
        Self { polygon: NewtonPolygon::hull([(0, 0)]), certificate, next: None }
    }

    /// Whether there were pivots enough for `count` slopes, to no avail.
    pub(super) fn lacks_only_anchors(&self, count: usize) -> bool {
        let FastCertificate { pivots, threshold, .. } = &self.certificate;
        let kept = pivots.iter().filter(|pivot| pivot.height < *threshold).count();
        self.polygon.width() < count && kept >= count
    }
}

impl FastPlan {
    /// Proves what it can from the best prefix of the pivots.
    pub(super) fn prove(
        mut self,
        block: Vec<Vector>,
        ring: Ring,
        grades: &[i64],
        meter: &mut Meter,
    ) -> Result<Proof> {
        let scaling = Scaling::new(grades, self.rounds_up);
        let (factors, stop) = eliminate(block, ring, &self, &scaling, meter)?;
        let prefixes = Prefix::all(&factors, &scaling);
        let mut proof = Proof::of_nothing(&self, grades);
        // The loss depends on the prefix, and the prefixes that pass depend on the loss.
        let mut worst_loss = None;
        for _ in 0..2 {
            let passing = prefixes.iter().filter(|prefix| prefix.margin(&self) >= self.margin);
            let Some(prefix) = passing.max_by_key(|prefix| prefix.threshold(self.loss)) else {
                break;
            };
            let factors = &factors[..prefix.len];
            let Some(loss) = loss::loss(factors, &self, meter)? else {
                return Ok(Proof { next: Some(self.after(Stop::Shift)), ..proof });
            };
            let guess = (std::mem::replace(&mut self.loss, loss), self.margin);
            worst_loss = worst_loss.max(Some(loss));
            let (margin, threshold) = (prefix.margin(&self), prefix.threshold(loss));
            if margin >= 1 {
                let Vertices { polygon, anchors, windows, margin_needed } =
                    Vertices::find(factors, &scaling, &self, margin, threshold, meter)?;
                if (polygon.width(), threshold)
                    >= (proof.polygon.width(), proof.certificate.threshold)
                {
                    let pivots = factors.iter().map(|factor| factor.pivot).collect();
                    proof.polygon = polygon;
                    proof.certificate = FastCertificate {
                        loss,
                        margin,
                        threshold,
                        pivots,
                        anchors,
                        windows,
                        ..proof.certificate
                    };
                }
                let Some(needed) = margin_needed else { return Ok(proof) };
                self.margin = self.margin.max(needed);
            }
            if proof.polygon.width() >= self.count || (loss, self.margin) == guess {
                break;
            }
        }
        // What is in the way is whatever the longer prefixes lack.
        self.loss = worst_loss.unwrap_or(self.loss);
        let passed = prefixes.iter().rposition(|prefix| prefix.margin(&self) >= self.margin);
        let failed = prefixes.get(passed.map_or(0, |last| last + 1));
        Ok(Proof {
            next: Some(self.after(failed.map_or(stop, |prefix| prefix.obstacle(&self)))),
            ..proof
        })
    }
}
