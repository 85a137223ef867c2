//! Fitting gap laws by maximum likelihood. Openings and lengths are separate factors of it.

use std::convert::Infallible;

use nalgebra::{Matrix2, Vector2};

use super::{GapCounts, GapLaw};
use crate::{MAX_DISTANCE, optimise};

/// Both laws, fitted to the same gaps.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GapFit {
    /// Lengths in proportion to k^-theta.
    pub zipf: FittedLaw,
    /// Lengths in proportion to exp(-decay k).
    pub geometric: FittedLaw,
}

/// A law with the evidence for it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FittedLaw {
    /// The estimates.
    pub law: GapLaw,
    /// The standard error of each, if the pairs are independent. Zero for what was held fixed.
    pub standard_errors: GapLaw,
    /// The log-likelihood of the lengths, in which alone the two laws differ.
    pub ln_likelihood: f64,
}

/// Why no gap law can be fitted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GapFitError {
    /// A distance or a length is impossible.
    #[error("distances must be numbers that are not negative, and gap lengths at least 1")]
    BadCounts,
    /// The lengths have no spread.
    #[error("no gap longer than 1 was seen in a pair that is neither identical nor saturated")]
    NoLongGap,
    /// The openings have no most likely law.
    #[error("too few columns or gaps to tell how the chance of a gap depends on distance")]
    Undetermined,
}

impl GapFit {
    /// Fits both laws. Pairs that are saturated or at distance zero are left out.
    ///
    /// If all distances are the same, `d1` is held at 1: gaps then come in proportion to distance.
    pub fn new(counts: &[GapCounts]) -> Result<Self, GapFitError> {
        if counts.iter().any(|c| c.distance.is_nan() || c.distance < 0.0 || c.lengths.contains(&0))
        {
            return Err(GapFitError::BadCounts);
        }
        let is_usable =
            |counts: &&GapCounts| counts.distance > 0.0 && counts.distance != MAX_DISTANCE;
        let counts: Vec<_> = counts.iter().filter(is_usable).collect();
        let lengths: Vec<_> = counts.iter().flat_map(|c| &c.lengths).map(|&k| k as f64).collect();
        if lengths.iter().all(|&length| length == 1.0) {
            return Err(GapFitError::NoLongGap);
        }
        let openings = Openings::fit(&counts).ok_or(GapFitError::Undetermined)?;
        let zipf = Lengths::fit(&lengths, f64::ln, |theta| zeta(theta).ln(), 1.0);
        let geometric = Lengths::fit(&lengths, |k| k - 1.0, |x| -(-(-x).exp_m1()).ln(), 0.0);
        Ok(Self {
            zipf: openings.with(&zipf, |d0, d1, theta| GapLaw { d0, d1, theta, decay: 0.0 }),
            geometric: openings.with(&geometric, |d0, d1, decay| GapLaw {
                d0,
                d1,
                theta: 0.0,
                decay,
            }),
        })
    }
}

/// A site opens a gap with the chance exp(intercept + slope ln d).
struct Openings {
    line: Vector2<f64>,
    variances: Vector2<f64>,
}

impl Openings {
    fn fit(counts: &[&GapCounts]) -> Option<Self> {
        let trials = || {
            let terms = |c: &GapCounts| Vector2::new(1.0, c.distance.ln());
            counts.iter().map(move |c| (terms(c), c.lengths.len() as f64, c.paired as f64))
        };
        let (gaps, paired) = trials().fold((0.0, 0.0), |sum, (_, g, p)| (sum.0 + g, sum.1 + p));
        let chance = gaps / (gaps + paired);
        if counts.iter().all(|c| c.distance == counts[0].distance) {
            let line = Vector2::new((chance / counts[0].distance).ln(), 1.0);
            let variances = Vector2::new((1.0 - chance) / gaps, 0.0);
            return (paired > 0.0 && line.x.is_finite()).then_some(Self { line, variances });
        }
        let ln_chance = |line: &[f64], terms: Vector2<f64>| line[0] + line[1] * terms.y;
        let odds = |line: &[f64], terms| (-ln_chance(line, terms)).exp_m1().recip();
        let height = |line: &[f64]| {
            let ln_no_gap = |terms| (-ln_chance(line, terms).exp()).ln_1p();
            trials()
                .map(|(x, gaps, paired)| gaps * ln_chance(line, x) + paired * ln_no_gap(x))
                .sum()
        };
        let gradient = |line: &[f64], _| {
            let slopes = trials().map(|(x, gaps, paired)| x * (gaps - paired * odds(line, x)));
            Ok::<_, Infallible>(slopes.sum::<Vector2<f64>>().as_slice().to_vec())
        };
        let Ok(optimise::Maximum { at: line, .. }) =
            optimise::bfgs(height, gradient, &[chance.ln(), 0.0], 1e-12);
        let information: Matrix2<f64> = trials()
            .map(|(x, gaps, paired)| x * x.transpose() * (gaps + paired) * odds(&line, x))
            .sum();
        let variances = information.try_inverse()?.diagonal();
        let is_determined = variances.iter().all(|variance| *variance > 0.0 && *variance < 1e6);
        is_determined.then(|| Self { line: Vector2::from_vec(line), variances })
    }

    fn with(&self, lengths: &Lengths, law: impl Fn(f64, f64, f64) -> GapLaw) -> FittedLaw {
        let d0_variance = self.variances.x + lengths.ln_total_variance;
        FittedLaw {
            law: law(self.line.x - lengths.ln_total, self.line.y, lengths.weight),
            standard_errors: law(
                d0_variance.sqrt(),
                self.variances.y.sqrt(),
                lengths.variance.sqrt(),
            ),
            ln_likelihood: lengths.ln_likelihood,
        }
    }
}

/// A gap has length k with the chance exp(-weight statistic(k)) / total(weight).
struct Lengths {
    weight: f64,
    variance: f64,
    ln_total: f64,
    ln_total_variance: f64,
    ln_likelihood: f64,
}

impl Lengths {
    /// The total is finite for weights above `pole`.
    fn fit(
        lengths: &[f64],
        statistic: fn(f64) -> f64,
        ln_total: fn(f64) -> f64,
        pole: f64,
    ) -> Self {
        let (count, sum) =
            (lengths.len() as f64, lengths.iter().copied().map(statistic).sum::<f64>());
        let height = |weight: f64| -weight * sum - count * ln_total(weight);
        let peak = optimise::brent(|ln_excess| height(pole + ln_excess.exp()), -25.0..=4.0, 1e-9);
        let (weight, step) = (pole + peak.at.exp(), 1e-3 * peak.at.exp());
        let [below, at, above] = [weight - step, weight, weight + step].map(ln_total);
        let variance = step * step / (count * (below - 2.0 * at + above));
        let ln_total_variance = (sum / count).powi(2) * variance;
        Self { weight, variance, ln_total: at, ln_total_variance, ln_likelihood: peak.value }
    }
}

/// Riemann's zeta function above 1, by the Euler-Maclaurin formula.
fn zeta(s: f64) -> f64 {
    const CUT: f64 = 64.0;
    let head: f64 = (1..CUT as u32).map(|k| f64::from(k).powf(-s)).sum();
    let corrections = s / (12.0 * CUT) * (1.0 - (s + 1.0) * (s + 2.0) / (60.0 * CUT * CUT));
    head + CUT.powf(-s) * (CUT / (s - 1.0) + 0.5 + corrections)
}

#[cfg(test)]
mod tests {
    #[test]
    fn zeta_has_its_known_values() {
        assert!((super::zeta(1.7) - 2.054_288_756_8).abs() < 1e-10);
        assert!((super::zeta(2.0) - std::f64::consts::PI.powi(2) / 6.0).abs() < 1e-13);
    }
}
