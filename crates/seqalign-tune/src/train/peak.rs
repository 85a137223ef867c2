//! The highest point of the sum of some maps, by branch and bound, as short decimals.

use seqalign_core::{Decimal, Progress};

use super::cell::{Cell, Queue};
use super::map::{Map, widen};
use crate::decimals::{ONE, STEPS, places, round};
use crate::error::Result;
use crate::geometry::{Polytope, Slice, Vector, position};

/// The most values of the first coordinate that are tried at each number of places.
const COLUMNS: i64 = 2000;

/// The steps to the best point that is on no border, if its total is at least `least`.
///
/// A region in which no decimal of six places is found is passed over.
pub(super) fn peak(
    slice: &Slice,
    domain: &Polytope,
    maps: &[Map],
    least: u64,
    progress: &mut Progress,
) -> Result<Option<Vec<Decimal>>> {
    let is_clear = |point: &Vector| maps.iter().all(|map| map.around(point).is_some());
    let mut queue = Queue::new();
    let whole = Cell::whole(domain, maps);
    if whole.upper >= least {
        queue.push(whole.upper, whole);
    }
    while let Some(cell) = queue.pop() {
        progress.advance(0)?;
        if !cell.is_even() {
            for side in cell.split()?.into_iter().filter(|side| side.upper >= least) {
                queue.push(side.upper, side);
            }
        } else if let Some(steps) = shortest_inside(slice, &cell.shape, is_clear) {
            // Splits run on past the ends of their borders, so the region may exceed the cell.
            let region = region_around(&slice.point(&steps)?, domain, maps)?;
            let central = shortest_inside(slice, &region, |_| true);
            let central = central.filter(|central| places(central) <= places(&steps));
            return Ok(Some(central.unwrap_or(steps)));
        }
    }
    Ok(None)
}

fn region_around(point: &Vector, domain: &Polytope, maps: &[Map]) -> Result<Polytope> {
    let mut region = domain.clone();
    for wall in maps.iter().filter_map(|map| map.around(point)).flat_map(|patch| &patch.walls) {
        region.cut(widen(wall))?;
    }
    Ok(region)
}

/// The steps of fewest places to a point strictly inside that passes a test, near the middle.
fn shortest_inside(
    slice: &Slice,
    shape: &Polytope,
    accept: impl Fn(&Vector) -> bool,
) -> Option<Vec<Decimal>> {
    let outline = Outline::new(slice, shape);
    let is_good = |steps: &Vec<Decimal>| {
        slice.point(steps).is_ok_and(|point| shape.surrounds(&point) && accept(&point))
    };
    STEPS.into_iter().find_map(|step| outline.candidates(step).find(is_good))
}

/// A segment or polygon in floats, with steps for coordinates. It only proposes points.
struct Outline {
    is_plane: bool,
    corners: Vec<[f64; 2]>,
}

impl Outline {
    fn new(slice: &Slice, shape: &Polytope) -> Self {
        let scales = slice.scales();
        let steps = |point| {
            let [x, y] = position(point);
            [x / scales[0], y / scales[scales.len() - 1]]
        };
        Self { is_plane: scales.len() == 2, corners: shape.points().map(steps).collect() }
    }

    /// Multiples of `step` millionths, from the middle outwards.
    fn candidates(&self, step: i64) -> impl Iterator<Item = Vec<Decimal>> {
        let columns = around(self.corners.iter().map(|corner| corner[0]), step, COLUMNS);
        columns.flat_map(move |x| match self.is_plane {
            true => around(self.chord(x.into()), step, 3).map(|y| vec![x, y]).collect(),
            false => vec![vec![x]],
        })
    }

    /// Heights at `x`, among which are the least and the greatest in the polygon.
    fn chord(&self, x: f64) -> impl Iterator<Item = f64> {
        let left = self.corners.iter().filter(move |corner| corner[0] <= x);
        left.flat_map(move |a| {
            let right = self.corners.iter().filter(move |corner| corner[0] > x);
            right.map(move |b| a[1] + (b[1] - a[1]) * (x - a[0]) / (b[0] - a[0]))
        })
    }
}

/// Up to `count` multiples of `step` millionths within the span of some values, middle first.
fn around(
    values: impl Iterator<Item = f64>,
    step: i64,
    count: i64,
) -> impl Iterator<Item = Decimal> {
    let (low, high) =
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), v| (low.min(v), high.max(v)));
    // A region may reach to the end of the range, so its middle is taken on a logarithmic scale.
    let middle = if low <= high { low.asinh().midpoint(high.asinh()).sinh() } else { 0.0 };
    let span = (((high - low) * ONE as f64 / step as f64).max(0.0) as i64).min(count);
    let middle = round(middle, step).millionths();
    let offsets = (0..2 * span + 3).map(|n| if n % 2 == 0 { -n / 2 } else { (n + 1) / 2 });
    let multiples = offsets.map(move |offset| Decimal::from_millionths(middle + offset * step));
    multiples.filter(move |&value| (low..=high).contains(&f64::from(value))).take(count as usize)
}
