//! Lower convex hulls.

use std::ops::{Mul, Sub};

use super::Vertex;

/// The corners of the lower hull of points whose abscissae increase strictly.
pub(crate) fn lower_hull<T>(points: impl IntoIterator<Item = (T, T)>) -> Vec<(T, T)>
where
    T: Ord + Mul<Output = T>,
    for<'a> &'a T: Sub<Output = T>,
{
    let mut hull: Vec<(T, T)> = Vec::new();
    for point in points {
        while let [.., a, b] = &hull[..]
            && (&b.1 - &a.1) * (&point.0 - &a.0) >= (&point.1 - &a.1) * (&b.0 - &a.0)
        {
            hull.pop();
        }
        hull.push(point);
    }
    hull
}

pub(super) fn corners(points: impl IntoIterator<Item = Vertex>) -> Vec<Vertex> {
    let wide = points.into_iter().map(|(index, height)| (index as i128, i128::from(height)));
    lower_hull::<i128>(wide).into_iter().map(|(x, y)| (x as usize, y as i64)).collect()
}
