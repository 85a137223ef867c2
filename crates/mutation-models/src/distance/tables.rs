//! The log-likelihood of each pair of letters, tabulated so that a distance needs no matrix work.
//!
//! A pair's log-likelihood is a sum over its counts. One such sum gives its height at every node of
//! a grid in ln d, which finds the highest peak. A second gives a polynomial that matches it around
//! that node to about 1e-12 a site, and Newton's method climbs the polynomial.

use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::{LazyLock, OnceLock};

use super::{Count, Estimate, MAX_DISTANCE, MAX_VARIANCE};
use crate::scores::{chance, state_sets};
use crate::{Model, RateClass, RateMatrix, optimise};

/// The grid runs down from the largest distance, to 6e-10.
const NODES: usize = 48;
const SPACING: f64 = 0.5;
/// A polynomial's terms. Its argument runs from -1 at the next shorter node to 1 at the next longer.
const TERMS: usize = 18;
/// What rounding may add to the log-likelihood of a site.
const NOISE: f64 = 1e-12;

pub(crate) struct Tables {
    rates: RateMatrix,
    classes: Vec<RateClass>,
    sets: Vec<u64>,
    /// By pair of letters, the log-likelihood at each node.
    grid: Vec<[f64; NODES]>,
    /// By node, then by pair of letters. Most nodes are never needed.
    polynomials: [OnceLock<Vec<[f64; TERMS]>>; NODES],
}

impl Tables {
    /// Tables for the first `letters` of the model's alphabet.
    pub(crate) fn new(model: &Model, letters: usize) -> Self {
        let mut tables = Self {
            rates: model.rate_matrix().clone(),
            classes: model.rate_classes().to_vec(),
            sets: state_sets(model.alphabet())[..letters].to_vec(),
            grid: Vec::new(),
            polynomials: from_fn(|_| OnceLock::new()),
        };
        tables.grid = tables.sample(from_fn(|node| distance_at(node, 0.0)));
        tables
    }

    /// Inlined, so that the sums run on the caller's vectors. Each lane adds in the same order.
    #[inline(always)]
    pub(crate) fn estimate(&self, counts: &[Count]) -> Estimate {
        let sites = counts.iter().map(|count| u64::from(count.sites)).sum::<u64>() as f64;
        let heights = weighted_sum(&self.grid, counts);
        let node = highest(&heights, NOISE * sites);
        if node == NODES - 1 {
            return Estimate { distance: 0.0, variance: sites.powi(-2) };
        }
        let table = self.polynomials[node].get_or_init(|| self.interpolate(node));
        let polynomial = weighted_sum(table, counts);
        if node == 0 && polynomial[1] >= -NOISE * sites {
            return Estimate::SATURATED;
        }
        let mut curvature = 0.0;
        let climb = |offset| {
            let both = derivatives(&polynomial, offset);
            curvature = both.1;
            both
        };
        let start = -polynomial[1] / (2.0 * polynomial[2]);
        let offset = optimise::newton(climb, start, -1.0..=if node == 0 { 0.0 } else { 1.0 }, 1e-7);
        let distance = distance_at(node, offset);
        let variance = (SPACING * distance).powi(2) / curvature.abs();
        Estimate { distance, variance: variance.min(MAX_VARIANCE) }
    }

    /// The log-likelihood without interpolation.
    pub(super) fn ln_likelihood(&self, counts: &[Count], distance: f64) -> f64 {
        let chances = self.chances(distance);
        let term = |count: &Count| f64::from(count.sites) * chances[count.letters as usize].ln();
        counts.iter().filter(|count| count.sites > 0).map(term).sum()
    }

    fn chances(&self, distance: f64) -> Vec<f64> {
        let probabilities = self.rates.mixture(&self.classes, distance);
        let pairs = self.sets.iter().flat_map(|&from| self.sets.iter().map(move |&to| (from, to)));
        pairs.map(|(from, to)| chance(&probabilities, self.rates.frequencies(), from, to)).collect()
    }

    fn sample<const N: usize>(&self, distances: [f64; N]) -> Vec<[f64; N]> {
        let chances = distances.map(|distance| self.chances(distance));
        let heights = |pair: usize| from_fn(|i| chances[i][pair].max(f64::MIN_POSITIVE).ln());
        (0..self.sets.len().pow(2)).map(heights).collect()
    }

    /// The polynomials around a node, up to a constant.
    fn interpolate(&self, node: usize) -> Vec<[f64; TERMS]> {
        static BASIS: LazyLock<[[f64; TERMS]; TERMS]> = LazyLock::new(|| from_fn(lagrange_basis));
        let mut table = self.sample(from_fn(|point| distance_at(node, chebyshev_point(point))));
        for entry in &mut table {
            let heights = std::mem::replace(entry, [0.0; TERMS]);
            for (basis, height) in BASIS.iter().zip(heights) {
                add_multiple(entry, height - heights[0], basis);
            }
        }
        table
    }
}

fn distance_at(node: usize, offset: f64) -> f64 {
    MAX_DISTANCE * (SPACING * (offset - node as f64)).exp()
}

fn chebyshev_point(index: usize) -> f64 {
    (PI * (index as f64 + 0.5) / TERMS as f64).cos()
}

/// The polynomial that is 1 at one Chebyshev point and 0 at the others, constant term first.
fn lagrange_basis(index: usize) -> [f64; TERMS] {
    let one = from_fn(|power| f64::from(power == 0));
    (0..TERMS).filter(|&other| other != index).map(chebyshev_point).fold(one, |product, root| {
        let raised = |power: usize| power.checked_sub(1).map_or(0.0, |lower| product[lower]);
        from_fn(|power| (raised(power) - root * product[power]) / (chebyshev_point(index) - root))
    })
}

#[inline(always)]
fn add_multiple<const N: usize>(sums: &mut [f64; N], factor: f64, terms: &[f64; N]) {
    for lane in 0..N {
        sums[lane] += factor * terms[lane];
    }
}

#[inline(always)]
fn weighted_sum<const N: usize>(table: &[[f64; N]], counts: &[Count]) -> [f64; N] {
    let mut sums = [0.0; N];
    for count in counts {
        add_multiple(&mut sums, count.sites.into(), &table[count.letters as usize]);
    }
    sums
}

/// The highest node. The first wins unless it is clearly lower, since a saturated curve is flat.
#[inline(always)]
fn highest(heights: &[f64; NODES], noise: f64) -> usize {
    let mut best = (0, heights[0] + noise);
    for (node, &height) in heights.iter().enumerate() {
        if height > best.1 {
            best = (node, height);
        }
    }
    best.0
}

/// The first and second derivative of a polynomial.
#[inline(always)]
fn derivatives(polynomial: &[f64; TERMS], at: f64) -> (f64, f64) {
    let (mut slope, mut curvature) = (0.0, 0.0);
    for power in (1..TERMS).rev() {
        curvature = curvature * at + slope;
        slope = slope * at + power as f64 * polynomial[power];
    }
    (slope, curvature)
}
