//! The q-expansions of monomials in 1/j, E4, E6 and E_(p-1).

use std::collections::HashMap;

use num_rational::BigRational;

use super::forms::eisenstein;
use crate::error::{PadicError, Result};
use crate::progress::Meter;
use crate::residue::{Ring, Vector};

/// Of the four, in that order. Only that of 1/j cannot be negative.
pub(super) type Exponents = [i64; 4];

/// Each is made once, from those that are at hand.
pub(super) struct Monomials(HashMap<Exponents, Vector>);

impl Monomials {
    pub(super) fn new(ring: Ring, len: usize, meter: &mut Meter) -> Result<Self> {
        let mut forms = Self(HashMap::from([([0; 4], Vector::series_one(ring, len))]));
        let top = ring.prime().get() as u32 - 1;
        for (exponents, weight) in [([0, 1, 0, 0], 4), ([0, 0, 1, 0], 6), ([0, 0, 0, 1], top)] {
            forms.0.insert(exponents, eisenstein(ring, weight, len)?);
        }
        // 1728 / j = 1 - E6^2 / E4^3.
        let mut ratio = forms.get([0, -3, 2, 0], meter)?.clone();
        ratio.set(0, &Vector::zeros(ring, 1), 0);
        let factor = Vector::quotient(ring, &BigRational::new((-1).into(), 1728.into()), 0);
        forms.0.insert([1, 0, 0, 0], ratio.times(&factor.ok_or(PadicError::BrokenBound)?));
        Ok(forms)
    }

    pub(super) fn get(&mut self, exponents: Exponents, meter: &mut Meter) -> Result<&Vector> {
        if !self.0.contains_key(&exponents) {
            let series = self.make(exponents, meter)?;
            self.0.insert(exponents, series);
            meter.advance(0)?;
        }
        Ok(&self.0[&exponents])
    }

    fn make(&mut self, exponents: Exponents, meter: &mut Meter) -> Result<Vector> {
        let rest =
            |part: Exponents| -> Exponents { std::array::from_fn(|i| exponents[i] - part[i]) };
        let leading = exponents.iter().position(|&exponent| exponent != 0).unwrap_or(0);
        let only = |exponent: i64| -> Exponents {
            std::array::from_fn(|i| if i == leading { exponent } else { 0 })
        };
        let known = self.0.keys().copied().filter(|&part| self.0.contains_key(&rest(part))).min();
        let part = match (known, exponents[leading]) {
            (Some(part), _) => part,
            (None, exponent) if only(exponent) != exponents => only(exponent),
            (None, -1) => return Ok(self.0[&only(1)].series_inverse()),
            (None, exponent) if exponent % 2 == 0 => only(exponent / 2),
            (None, exponent) => only(exponent.signum()),
        };
        self.get(part, meter)?;
        self.get(rest(part), meter)?;
        Ok(self.0[&part].series_product(&self.0[&rest(part)]))
    }
}
