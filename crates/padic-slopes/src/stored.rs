//! Stored forms, which are checked again when they are read.

use num_traits::Signed;
use serde::Deserialize;

use crate::error::{PadicError, Result};
use crate::{
    Basis, Certificate, Character, MAX_SLOPES, Method, NewtonPolygon, Parabola, Prime,
    RationalFunction, Space,
};

#[derive(Deserialize)]
pub(crate) struct AtkinU {
    prime: Prime,
    weight: i64,
    space: Space,
    basis: Basis,
    method: Method,
}

impl TryFrom<AtkinU> for crate::AtkinU {
    type Error = PadicError;

    fn try_from(stored: AtkinU) -> Result<Self> {
        Self::new(stored.prime, stored.weight)?
            .with_space(stored.space)
            .with_method(stored.method)
            .with_basis(stored.basis)
    }
}

#[derive(Deserialize)]
pub(crate) struct Koike {
    prime: Prime,
    weight: i64,
    character: Character,
    space: Space,
}

impl TryFrom<Koike> for crate::Koike {
    type Error = PadicError;

    fn try_from(stored: Koike) -> Result<Self> {
        Self::new(stored.prime, stored.weight, stored.character, stored.space)
    }
}

#[derive(Deserialize)]
pub(crate) struct Corg {
    prime: Prime,
    function: RationalFunction,
    method: Method,
}

impl TryFrom<Corg> for crate::Corg {
    type Error = PadicError;

    fn try_from(stored: Corg) -> Result<Self> {
        Ok(Self::new(stored.prime, stored.function)?.with_method(stored.method))
    }
}

#[derive(Deserialize)]
pub(crate) struct Slopes {
    count: usize,
    polygon: NewtonPolygon,
    parabola: Parabola,
    certificate: Certificate,
}

impl TryFrom<Slopes> for crate::Slopes {
    type Error = PadicError;

    /// Checks the shape of the data. Only computing again can check a proof.
    fn try_from(Slopes { count, polygon, parabola, certificate }: Slopes) -> Result<Self> {
        let inconsistent = PadicError::Inconsistent("list of slopes");
        if count > polygon.width().min(MAX_SLOPES) || polygon.vertices()[0] != (0, 0) {
            return Err(inconsistent);
        }
        let slopes = Self::new(count, polygon, parabola, certificate);
        let dips = slopes.excesses().any(|excess| excess.is_negative());
        if dips { Err(inconsistent) } else { Ok(slopes) }
    }
}
