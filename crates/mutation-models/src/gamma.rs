//! Gamma-distributed rates, in discrete classes.

use statrs::function::gamma::{gamma_lr, ln_gamma};

/// A share of the sites that all change at one speed.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RateClass {
    /// What distances are multiplied by.
    pub rate: f64,
    /// The share of all sites.
    pub weight: f64,
}

/// The means of equally likely slices of the gamma distribution with mean 1 (Yang, 1994).
pub(crate) fn slice_means(shape: f64, slices: usize) -> Vec<f64> {
    let count = slices as f64;
    // x times the density of shape k is in proportion to the density of shape k + 1.
    let mean_below = |slice| share_below(shape + 1.0, ln_quantile(shape, slice as f64 / count));
    let bounds: Vec<_> =
        [0.0].into_iter().chain((1..slices).map(mean_below)).chain([1.0]).collect();
    bounds.windows(2).map(|bounds| (bounds[1] - bounds[0]) * count).collect()
}

/// The distribution function at scale 1. It takes ln x, because small shapes have tiny quantiles.
fn share_below(shape: f64, ln_x: f64) -> f64 {
    // statrs rounds a tiny x to zero. There the first term of the series is exact.
    if ln_x < -34.0 {
        (shape * ln_x - ln_gamma(shape + 1.0)).exp()
    } else {
        gamma_lr(shape, ln_x.exp())
    }
}

fn ln_quantile(shape: f64, share: f64) -> f64 {
    let (mut low, mut high) = (-1000.0_f64, (2.0 * shape + 20.0).ln());
    for _ in 0..60 {
        let middle = low.midpoint(high);
        *(if share_below(shape, middle) < share { &mut low } else { &mut high }) = middle;
    }
    high
}
