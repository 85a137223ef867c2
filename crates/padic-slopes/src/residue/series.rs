//! Vectors as truncated power series.

use super::{Ring, Sum, TILE, Vector, transform};
use crate::power::power;

impl Ring {
    /// The rough time for a product of series, term by term.
    pub(crate) fn convolution_cycles(self, len: usize) -> f64 {
        len as f64 * (len + 2 * TILE) as f64 / 2.0 * self.product_cycles()
    }

    /// The rough time for [`Vector::series_product`].
    pub(crate) fn series_cycles(self, len: usize) -> f64 {
        self.convolution_cycles(len).min(transform::cycles(self, len))
    }
}

impl Sum {
    /// Adds the product of two series, term by term. Both are as long as the sum.
    pub(crate) fn add_convolution(&mut self, a: &Vector, b: &Vector) {
        let mut padded = Vector::zeros(b.ring, TILE + b.len);
        padded.write(TILE, b.slice(..));
        let delayed: Vec<_> = (0..TILE).map(|delay| padded.slice(TILE - delay..)).collect();
        for at in (0..a.len).step_by(TILE) {
            self.add_combination(at, a.slice(at..a.len.min(at + TILE)), &delayed);
        }
    }
}

impl Vector {
    pub(crate) fn series_one(ring: Ring, len: usize) -> Self {
        Self::unit(ring, len, 0, 0)
    }

    pub(crate) fn truncated(&self, len: usize) -> Self {
        self.resized(self.ring, len)
    }

    /// The `len` coefficients at `first`, `first + step` and so on. Those out of range are zero.
    pub(crate) fn every(&self, step: usize, first: isize, len: usize) -> Self {
        let place = |index: usize| (index * step).checked_add_signed(first);
        let places = (0..len).map(|index| Some((self, place(index).filter(|&at| at < self.len)?)));
        Self::gather(self.ring, places)
    }

    /// For series of one length.
    pub(crate) fn series_product(&self, other: &Self) -> Self {
        if transform::cycles(self.ring, self.len) < self.ring.convolution_cycles(self.len) {
            return transform::product(self, other);
        }
        let mut sum = Sum::new(self.ring, self.len);
        sum.add_convolution(self, other);
        sum.finish()
    }

    /// Newton's iteration, for a series that begins with 1.
    pub(crate) fn series_inverse(&self) -> Self {
        if self.len == 1 {
            return self.clone();
        }
        let known = self.len.div_ceil(2);
        let half = self.truncated(known).series_inverse();
        let mut inverse = half.truncated(self.len);
        let error = self.series_product(&inverse).every(1, known as isize, known);
        inverse.write(known, error.series_product(&half).negated().slice(..));
        inverse
    }

    /// For a series that begins with 1, if the exponent is negative.
    pub(crate) fn series_power(&self, exponent: i64) -> Self {
        let base = if exponent < 0 { &self.series_inverse() } else { self };
        power(base, exponent.unsigned_abs(), Self::series_product)
            .unwrap_or_else(|| Self::series_one(self.ring, self.len))
    }

    /// The coordinates of a series in a basis whose element i is q^i plus higher terms.
    pub(crate) fn coordinates(&self, basis: &[Self]) -> Self {
        let mut rest = Sum::new(self.ring, self.len);
        rest.add(0, self.slice(..));
        let mut coordinates = Self::zeros(self.ring, self.len);
        for (index, element) in basis.iter().enumerate() {
            let coordinate = rest.get(index);
            coordinates.set(index, &coordinate, 0);
            rest.add_multiple(index, coordinate.negated().slice(..), element.slice(index..));
        }
        coordinates
    }
}
