//! Newton polygons.

mod hull;

use std::iter;

use hull::corners;
pub(crate) use hull::lower_hull;
use num_rational::Rational64;

use crate::error::{PadicError, Result, check_limit};
use crate::{Exact, Prime};

/// Indices and valuations are held to this, so that no slope overflows.
const LARGEST_COORDINATE: u64 = 1 << 60;

/// An index n, and the valuation of the coefficient of t<sup>n</sup>.
pub type Vertex = (usize, i64);

/// A side of a polygon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    /// Minus the valuation of the roots that belong to this side.
    pub slope: Rational64,
    /// Its width, which is the number of those roots.
    pub multiplicity: usize,
}

/// The lower convex hull of the points (n, v(c<sub>n</sub>)) of c<sub>0</sub> + c<sub>1</sub>t + ….
///
/// The slopes of det(1 - tM) are the valuations of the nonzero eigenvalues of M.
///
/// ```
/// use padic_slopes::{NewtonPolygon, Prime};
///
/// // 1 + t + 9t^2 + 27t^3
/// let polygon = NewtonPolygon::of_polynomial(Prime::new(3)?, [1, 1, 9, 27])?;
/// assert_eq!(polygon.vertices(), [(0, 0), (1, 0), (3, 3)]);
/// let slopes: Vec<_> = polygon.slopes().map(|slope| slope.to_string()).collect();
/// assert_eq!(slopes, ["0", "3/2", "3/2"]);
/// # Ok::<(), padic_slopes::PadicError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Vec<Vertex>", into = "Vec<Vertex>"))]
pub struct NewtonPolygon {
    vertices: Vec<Vertex>,
}

/// What is known of the coefficients of a series beyond those given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TailBound {
    /// The first coefficient that is not given has at least this valuation.
    pub valuation: i64,
    /// The bound rises by this much with each further coefficient.
    pub slope: Rational64,
}

/// A lower bound on the valuation of a coefficient.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Estimate {
    pub(crate) point: Vertex,
    pub(crate) is_exact: bool,
}

impl NewtonPolygon {
    /// The polygon of a polynomial, given from its constant term up.
    ///
    /// It begins at the first nonzero coefficient: a root 0 has no slope.
    pub fn of_polynomial(
        prime: Prime,
        coefficients: impl IntoIterator<Item: Exact>,
    ) -> Result<Self, PadicError> {
        Self::of_valuations(coefficients.into_iter().map(|c| prime.valuation(c)))
    }

    /// The polygon of a polynomial with these valuations, where `None` is a zero coefficient.
    pub fn of_valuations(
        valuations: impl IntoIterator<Item = Option<i64>>,
    ) -> Result<Self, PadicError> {
        let points: Vec<_> = finite_points(valuations).collect();
        check_points(&points)?;
        Ok(Self::hull(points))
    }

    /// The part of the polygon of a power series that its first coefficients settle, whatever the
    /// others are within their bound. The last edge may go on further.
    ///
    /// ```
    /// use padic_slopes::{NewtonPolygon, Prime, TailBound};
    ///
    /// // 1 + 2t + 32t^2 + (terms of valuation at least 6, 8, 10, ...): the second slope is open.
    /// let tail = TailBound { valuation: 6, slope: 2.into() };
    /// let polygon = NewtonPolygon::of_series(Prime::new(2)?, [1, 2, 32], tail)?;
    /// assert_eq!(polygon.vertices(), [(0, 0), (1, 1)]);
    /// # Ok::<(), padic_slopes::PadicError>(())
    /// ```
    pub fn of_series(
        prime: Prime,
        coefficients: impl IntoIterator<Item: Exact>,
        tail: TailBound,
    ) -> Result<Self, PadicError> {
        let valuations: Vec<_> = coefficients.into_iter().map(|c| prime.valuation(c)).collect();
        let beyond = (valuations.len(), tail.valuation);
        let points: Vec<_> = finite_points(valuations).collect();
        check_points(&points).and(check_points(&[beyond]))?;
        let known: Vec<_> =
            points.into_iter().map(|point| Estimate { point, is_exact: true }).collect();
        Ok(Self::settled(&known, beyond, tail.slope))
    }

    /// The corners, from left to right. There is at least one.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The sides, by increasing slope.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.vertices.windows(2).map(|ends| Edge {
            slope: slope(ends[0], ends[1]),
            multiplicity: ends[1].0 - ends[0].0,
        })
    }

    /// The slopes in increasing order, each as often as its multiplicity.
    pub fn slopes(&self) -> impl Iterator<Item = Rational64> {
        self.edges().flat_map(|edge| iter::repeat_n(edge.slope, edge.multiplicity))
    }

    /// The number of slopes, with multiplicity.
    pub fn width(&self) -> usize {
        self.edges().map(|edge| edge.multiplicity).sum()
    }

    /// For at least one point, by increasing index.
    pub(crate) fn hull(points: impl IntoIterator<Item = Vertex>) -> Self {
        Self { vertices: corners(points) }
    }

    /// What is settled by estimates, of which the first is exact, and by the line of a given slope
    /// from the point `beyond`, which no later point lies under.
    pub(crate) fn settled(estimates: &[Estimate], beyond: Vertex, tail_slope: Rational64) -> Self {
        let lowest = corners(estimates.iter().map(|estimate| estimate.point).chain([beyond]));
        let mut vertices = vec![lowest[0]];
        let mut exact = estimates[1..].iter().filter(|e| e.is_exact).map(|e| e.point).peekable();
        for ends in lowest.windows(2).take_while(|ends| slope(ends[0], ends[1]) <= tail_slope) {
            let above = iter::from_fn(|| exact.next_if(|point| point.0 <= ends[1].0));
            let on_edge = above.filter(|&point| slope(ends[0], point) == slope(ends[0], ends[1]));
            vertices.extend(on_edge.last());
            if vertices.last() != Some(&ends[1]) {
                break;
            }
        }
        Self { vertices }
    }
}

fn slope(left: Vertex, right: Vertex) -> Rational64 {
    Rational64::new(right.1 - left.1, (right.0 - left.0) as i64)
}

fn finite_points(
    valuations: impl IntoIterator<Item = Option<i64>>,
) -> impl Iterator<Item = Vertex> {
    valuations.into_iter().enumerate().filter_map(|(index, height)| Some((index, height?)))
}

fn check_points(points: &[Vertex]) -> Result<()> {
    let sizes = points.iter().map(|point| point.1.unsigned_abs().max(point.0 as u64));
    let largest = sizes.max().ok_or(PadicError::ZeroPolynomial)?;
    check_limit("the largest index or valuation", largest, LARGEST_COORDINATE)
}

impl TryFrom<Vec<Vertex>> for NewtonPolygon {
    type Error = PadicError;

    /// Refuses points that are not the corners of a lower hull, in order.
    fn try_from(vertices: Vec<Vertex>) -> Result<Self> {
        check_points(&vertices)?;
        let is_hull =
            vertices.is_sorted_by(|a, b| a.0 < b.0) && corners(vertices.clone()) == vertices;
        is_hull.then_some(Self { vertices }).ok_or(PadicError::Inconsistent("polygon"))
    }
}

impl From<NewtonPolygon> for Vec<Vertex> {
    fn from(polygon: NewtonPolygon) -> Self {
        polygon.vertices
    }
}
