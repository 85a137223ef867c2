//! From pivots to the polygon: anchors, and the windows between them.

use num_bigint::BigInt;

use super::FastPlan;
use super::band::Band;
use super::checks::Scaling;
use super::elimination::Factor;
use crate::NewtonPolygon;
use crate::certify::polynomial;
use crate::error::Result;
use crate::polygon::Vertex;
use crate::progress::Meter;
use crate::residue::{Ring, Vector};

pub(super) struct Vertices {
    pub(super) polygon: NewtonPolygon,
    pub(super) anchors: Vec<usize>,
    pub(super) windows: Vec<(usize, usize)>,
    /// The margin that would get past the last anchor, or `None` if it does not fit in a word.
    pub(super) margin_needed: Option<i64>,
}

impl Vertices {
    pub(super) fn find(
        factors: &[Factor],
        scaling: &Scaling,
        plan: &FastPlan,
        margin: i64,
        threshold: i64,
        meter: &mut Meter,
    ) -> Result<Self> {
        let ring = factors[0].reciprocal.ring();
        let mut kept: Vec<_> = factors.iter().filter(|f| f.pivot.height < threshold).collect();
        kept.sort_by_key(|factor| factor.pivot.height);
        let heights =
            Heights::new(kept.iter().map(|f| f.pivot.height).chain([threshold]).collect());
        let band = |digits: i64| Band::new(&kept, scaling, plan, digits as u32);

        let mut unit_minors = vec![0];
        if !kept.is_empty() {
            let mut band = band(1);
            let minors = std::iter::from_fn(|| band.clear_column()).zip(1..);
            unit_minors.extend(minors.filter(|minor| minor.0).map(|minor| minor.1));
        }
        let is_corner = |&n: &usize| n == 0 || heights.steps[n - 1] < heights.steps[n];
        let mut anchors: Vec<_> = unit_minors.iter().copied().filter(is_corner).collect();

        let word_digits = i64::from((i64::MAX as u64).ilog(ring.prime().get()));
        let (mut windows, mut depth, mut margin_needed) = (Vec::new(), 0, Some(1));
        for (passed, ends) in anchors.clone().windows(2).enumerate() {
            let (left, right, gap) = (ends[0], ends[1], heights.gap(ends[0], ends[1]));
            let is_open =
                gap > margin.min(word_digits) || heights.steps[right - 1] + gap > threshold;
            if is_open || (gap > 0 && left >= plan.count) {
                margin_needed = (gap <= word_digits).then_some(gap);
                anchors.truncate(passed + 1);
                break;
            } else if gap > 0 {
                windows.push((left, right));
                depth = depth.max(gap);
            }
        }

        let mut points: Vec<_> = anchors.iter().map(|&n| (n, heights.sums[n])).collect();
        if !windows.is_empty() {
            let mut band = band(depth);
            for &(left, right) in &windows {
                let is_clear =
                    |&n: &usize| n == 0 || heights.steps[n - 1] + depth <= heights.steps[left];
                let start = unit_minors.iter().copied().take_while(is_clear).last().unwrap_or(0);
                points.extend(heights.window(&mut band, ring, start, (left, right), meter)?);
            }
            points.sort_unstable();
        }
        Ok(Self { polygon: NewtonPolygon::hull(points), anchors, windows, margin_needed })
    }
}

/// The polygon of the sorted pivots, which the true one does not go under.
struct Heights {
    /// The last is the threshold.
    steps: Vec<i64>,
    sums: Vec<i64>,
}

impl Heights {
    fn new(steps: Vec<i64>) -> Self {
        let mut sums = vec![0];
        steps.iter().for_each(|step| sums.push(sums[sums.len() - 1] + step));
        Self { steps, sums }
    }

    /// The largest height of the chord above this polygon, rounded up.
    fn gap(&self, left: usize, right: usize) -> i64 {
        let (width, rise) = ((right - left) as i64, self.sums[right] - self.sums[left]);
        let gap = |n: usize| rise * (n - left) as i64 - width * (self.sums[n] - self.sums[left]);
        ((left..right).map(gap).fold(0, i64::max) + width - 1) / width
    }

    /// The points strictly between two anchors, capped where they are above the chord.
    fn window(
        &self,
        band: &mut Band,
        ring: Ring,
        start: usize,
        (left, right): (usize, usize),
        meter: &mut Meter,
    ) -> Result<Vec<Vertex>> {
        let (gap, lowest) = (self.gap(left, right), self.steps[start]);
        let end = self.steps.partition_point(|&step| step < self.steps[right - 1] + gap);
        let grades: Vec<_> = self.steps[start..end].iter().map(|step| step - lowest).collect();
        let ring = ring.with_digits(self.steps[right - 1] - lowest + gap);
        let lift = |column: Vec<u64>| column.into_iter().map(BigInt::from).collect::<Vec<_>>();
        let columns = band.complement(start, end).into_iter().map(lift);
        let block: Vec<_> = columns.map(|column| Vector::from_integers(ring, &column)).collect();

        // What the minor before the window, and the division by p^lowest, take from c_n.
        let offset = |n: usize| self.sums[start] + (n - start) as i64 * lowest;
        let caps: Vec<_> = (start + 1..right).map(|n| self.sums[n] + gap - offset(n)).collect();
        let coefficients = polynomial::coefficients(&block, &grades, &caps, meter)?;
        let point = |n: usize| (n, offset(n) + coefficients[n - start - 1].valuation(ring.prime()));
        Ok((left + 1..right).map(point).collect())
    }
}
