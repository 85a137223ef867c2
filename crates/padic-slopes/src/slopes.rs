//! Proved slopes.

use num_bigint::BigInt;
use num_rational::{BigRational, Rational64};
use num_traits::Zero;

use crate::{Certificate, Exact, NewtonPolygon, Parabola, Statistics};

/// The first slopes of an operator, with their proof.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "crate::stored::Slopes"))]
pub struct Slopes {
    #[cfg_attr(feature = "serde", serde(skip))]
    values: Vec<Rational64>,
    count: usize,
    polygon: NewtonPolygon,
    parabola: Parabola,
    certificate: Certificate,
}

impl Slopes {
    /// Keeps at most `wanted` slopes of the polygon.
    pub(crate) fn new(
        wanted: usize,
        polygon: NewtonPolygon,
        parabola: Parabola,
        certificate: Certificate,
    ) -> Self {
        let values: Vec<_> = polygon.slopes().take(wanted).collect();
        Self { count: values.len(), values, polygon, parabola, certificate }
    }

    /// The slopes in increasing order, with multiplicity. The next one may equal the last.
    pub fn values(&self) -> &[Rational64] {
        &self.values
    }

    /// The number of slopes. It is the number asked for, unless there are no more.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there is no slope at all.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Whether it is proved that the operator has no further slope.
    pub fn is_complete(&self) -> bool {
        matches!(self.certificate, Certificate::Polynomial { .. })
            && self.count == self.polygon.width()
    }

    /// All of the polygon that the certificate proves. It often has more slopes than were asked for.
    pub fn polygon(&self) -> &NewtonPolygon {
        &self.polygon
    }

    /// The parabola below the polygon.
    pub fn parabola(&self) -> Parabola {
        self.parabola
    }

    /// The figures on which the proof rests.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    /// The polygon's heights NP(1), NP(2), …: the running sums of the slopes.
    pub fn heights(&self) -> impl Iterator<Item = BigRational> {
        self.values.iter().scan(BigRational::zero(), |height, slope| {
            *height += slope.to_rational();
            Some(height.clone())
        })
    }

    /// How far the polygon lies above the parabola at 1, 2, ….
    pub fn excesses(&self) -> impl Iterator<Item = BigRational> {
        self.heights().zip(1..).map(|(height, n)| height - self.parabola.height(n))
    }

    /// The n from 1 on at which the polygon touches the parabola.
    pub fn contacts(&self) -> impl Iterator<Item = usize> {
        self.excesses().zip(1..).filter(|(excess, _)| excess.is_zero()).map(|(_, n)| n)
    }

    /// The n-th slope less n times the parabola's growth, for n = 1, 2, ….
    pub fn deviations(&self) -> impl Iterator<Item = BigRational> {
        let growth = self.parabola.growth.to_rational();
        let numbered = self.values.iter().zip(1_u64..);
        numbered.map(move |(slope, n)| slope.to_rational() - &growth * BigInt::from(n))
    }

    /// The statistics of Smithline's conjectures, if there is a slope.
    pub fn statistics(&self) -> Option<Statistics> {
        Statistics::of(self)
    }
}
