//! The search for a certificate.

mod certificate;
mod fast;
mod hessenberg;
mod operator;
mod polynomial;
mod series;
mod simple;
#[cfg(test)]
mod tests;

pub use certificate::{Certificate, FastCertificate, Method, Pivot, SimpleCertificate};
pub(crate) use operator::{LongEdge, Operator, Precision};
pub(crate) use series::series;

use crate::error::{PadicError, Result, check_limit};
use crate::progress::{Cost, Meter};
use crate::{NewtonPolygon, Slopes};

/// The most slopes, or coefficients, that can be asked for.
pub const MAX_SLOPES: usize = 10_000;

/// After an attempt that proves more slopes, a method may take this many times as long again.
const PERSISTENCE: f64 = 30.0;
/// After one that does not, the method's work so far counts this many times.
const FRUITLESS: f64 = 1.5;

/// An attempt at a proof, with its size and precision.
trait Plan {
    fn cost(&self, operator: &dyn Operator) -> Cost;

    fn attempt(&self, operator: &dyn Operator, meter: &mut Meter) -> Result<Outcome>;
}

struct Outcome {
    polygon: NewtonPolygon,
    certificate: Certificate,
    /// What to try if these slopes are too few.
    next: Option<Box<dyn Plan>>,
}

/// The next attempt of a method, and the cycles that the method will have taken after it.
struct Candidate {
    plan: Box<dyn Plan>,
    cycles: f64,
}

pub(crate) fn slopes(
    operator: &dyn Operator,
    count: usize,
    method: Method,
    meter: &mut Meter,
) -> Result<Slopes> {
    check_count(count)?;
    let candidate = |plan: Option<Box<dyn Plan>>, spent: f64| {
        let (cost, plan) = (plan.as_ref()?.cost(operator), plan?);
        cost.is_allowed().then_some(Candidate { plan, cycles: spent + cost.cycles })
    };
    let fast = fast::first_plan(operator, count).filter(|_| method != Method::Simple);
    let simple = simple::first_plan(operator, count).filter(|_| method != Method::Fast);
    let mut candidates: Vec<_> =
        [fast, simple].into_iter().filter_map(|plan| candidate(plan, 0.0)).collect();
    let mut patience = patience(operator, method, &candidates);

    let (mut best, mut size) = (None::<Slopes>, 0);
    loop {
        candidates.sort_by(|a, b| b.cycles.total_cmp(&a.cycles));
        let Some(Candidate { plan, cycles }) =
            candidates.pop().filter(|next| next.cycles <= patience)
        else {
            let proved = best.ok_or_else(|| refusal(operator, count))?.into();
            return Err(PadicError::Unproved { wanted: count, size, proved });
        };
        let Outcome { polygon, certificate, next } = match plan.attempt(operator, meter) {
            Err(PadicError::TooLarge(_)) => continue,
            outcome => outcome?,
        };
        size = size.max(certificate.size());
        let found = Slopes::new(count, polygon, operator.parabola(), certificate);
        if found.len() == count {
            return Ok(found);
        }
        let gained = found.len() > best.as_ref().map_or(0, Slopes::len);
        patience = if gained { patience.max(PERSISTENCE * cycles) } else { patience };
        best = best.into_iter().chain([found]).max_by_key(Slopes::len);
        candidates.extend(candidate(next, if gained { cycles } else { FRUITLESS * cycles }));
    }
}

/// Why not even one attempt is allowed.
fn refusal(operator: &dyn Operator, count: usize) -> PadicError {
    PadicError::TooLarge(match LongEdge::within(operator, count) {
        Some(edge) if edge.end > count => {
            "these slopes reach the edge of the newforms, and the proof of that whole edge"
        }
        _ => "the proof of so many slopes",
    })
}

pub(crate) fn check_count(count: usize) -> Result<()> {
    check_limit("the number of slopes or coefficients", count, MAX_SLOPES)
}

/// The cycles that one method may take. They are few where no amount of work need succeed.
fn patience(operator: &dyn Operator, method: Method, first: &[Candidate]) -> f64 {
    const SECOND: f64 = 3e9;
    let floor = match (operator.may_end(), method) {
        (true, _) => SECOND,
        (false, Method::Fast) => 30.0 * SECOND,
        (false, _) => f64::INFINITY,
    };
    let cycles = first.iter().map(|candidate| candidate.cycles);
    let (least, most) = (cycles.clone().fold(f64::INFINITY, f64::min), cycles.fold(0.0, f64::max));
    floor.max(PERSISTENCE * least).max((4.0 * most).min(30.0 * SECOND))
}
