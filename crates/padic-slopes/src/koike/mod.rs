//! Koike's trace formula. It shares no arithmetic with the matrices, and so checks them.

mod hurwitz;

use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use rayon::prelude::*;

use crate::error::{PadicError, Result, check_limit};
use crate::progress::{Cost, Meter};
use crate::{Prime, Space};

/// The largest p<sup>n</sup> for which [`Koike`] takes the trace of U<sup>n</sup>. The time is
/// proportional to it.
pub const MAX_KOIKE_POWER: u64 = 1 << 32;

/// A character of p-power conductor with values in Z<sub>p</sub>.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Character {
    /// 1 everywhere.
    #[default]
    Trivial,
    /// For p = 2: the odd character of conductor 4.
    Minus4,
    /// For p = 2: the even character of conductor 8.
    Plus8,
    /// For p = 2: the odd character of conductor 8.
    Minus8,
    /// For odd p: a power of the Teichmüller character.
    Teichmuller(u32),
}

/// The traces of the powers of U, from class numbers alone, for any prime and the weight
/// x<sup>k</sup>χ(x).
///
/// ```
/// use padic_slopes::{AtkinU, Character, Koike, Prime, Space, no_progress};
///
/// let p = Prime::new(11)?;
/// let koike = Koike::new(p, 4, Character::Trivial, Space::Cuspidal)?;
/// assert_eq!(koike.series(3, 20, no_progress)?, AtkinU::new(p, 4)?.series(3, 20, no_progress)?);
/// # Ok::<(), padic_slopes::PadicError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "crate::stored::Koike"))]
pub struct Koike {
    prime: Prime,
    weight: i64,
    character: Character,
    space: Space,
}

impl Koike {
    /// The weight must be odd if the character is, and even otherwise.
    pub fn new(
        prime: Prime,
        weight: i64,
        character: Character,
        space: Space,
    ) -> Result<Self, PadicError> {
        let is_odd = match (character, prime.get()) {
            (Character::Trivial, _) | (Character::Plus8, 2) => false,
            (Character::Minus4 | Character::Minus8, 2) => true,
            (Character::Teichmuller(power), 3..) => power.is_odd(),
            _ => return Err(PadicError::Character("does not belong to this prime")),
        };
        match (weight.is_odd(), is_odd) {
            (true, false) => Err(PadicError::OddWeight(weight)),
            (false, true) => Err(PadicError::Character("is odd, so the weight must be odd")),
            _ => Ok(Self { prime, weight, character, space }),
        }
    }

    /// The traces of U, U², …, U<sup>count</sup>, as least residues modulo p<sup>digits</sup>.
    pub fn traces(
        &self,
        count: usize,
        digits: u32,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<BigInt>, PadicError> {
        Meter::run(progress, |meter| self.traces_to(count, digits.into(), meter))
    }

    /// The coefficients c<sub>0</sub> = 1 to c<sub>count</sub> of det(1 - tU), as least residues
    /// modulo p<sup>digits</sup>.
    pub fn series(
        &self,
        count: usize,
        digits: u32,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<BigInt>, PadicError> {
        // Newton's identities divide by count!, whose valuation is below `count`.
        let working = i64::from(digits) + count.min(64) as i64;
        let traces = Meter::run(progress, |meter| self.traces_to(count, working, meter))?;
        let mut series = vec![BigInt::one()];
        for n in 1..=count {
            let sum: BigInt =
                traces.iter().zip(series.iter().rev()).map(|(trace, c)| trace * c).sum();
            series.push(self.quotient(-sum, n, working));
        }
        let modulus = self.prime.power(digits.into());
        series[1..].iter_mut().for_each(|coefficient| *coefficient %= &modulus);
        Ok(series)
    }

    fn traces_to(&self, count: usize, digits: i64, meter: &mut Meter) -> Result<Vec<BigInt>> {
        let p = self.prime.get();
        check_limit(
            "the number of traces for this prime",
            count,
            MAX_KOIKE_POWER.ilog(p) as usize,
        )?;
        let norms: Vec<_> = (1..=count as u32).map(|n| p.pow(n)).collect();
        let words = digits as f64 * f64::from(p.ilog2() + 1) / 64.0;
        let products = 200.0
            + if let Character::Teichmuller(_) = self.character { 100.0 * words } else { 0.0 };
        let terms = 4.0 * norms.last().map_or(1, |norm| norm.isqrt()) as f64;
        Cost { cycles: terms * products * 6.0 * words * words, bytes: words * 1e3 }
            .check("Koike's formula to so many digits")?;
        meter.expect(norms.iter().map(|&norm| 3 * hurwitz::steps(norm)).sum());
        norms.into_iter().map(|norm| self.trace(norm, digits, meter)).collect()
    }

    /// Minus the sum over s > 0 prime to p of H(4 norm - s^2) r^k χ(r) / (r^2 - norm), where r is the
    /// unit root of X^2 - sX + norm.
    fn trace(&self, norm: u64, digits: i64, meter: &mut Meter) -> Result<BigInt> {
        // The class numbers come times 6, and the characters of 2 look at three digits.
        let (p, working) = (self.prime.get(), digits + 3);
        let modulus = self.prime.power(working);
        let term = |&(s, count): &(u64, u64)| {
            let (root, derivative_inverse) = self.unit_root(s, norm, working);
            // r^2 - norm = r (2r - s), which leaves r^(k - 1).
            let base = if self.weight > 0 { root.clone() } else { self.inverse(&root, working) };
            let power = base.modpow(&self.weight.abs_diff(1).into(), &modulus);
            power * derivative_inverse * self.character_at(&root, &modulus) * count
        };
        let counts = (0..).zip(hurwitz::sixfold_class_numbers(norm, meter)?);
        let counts: Vec<_> = counts.filter(|(s, _)| s % p != 0).collect();
        let mut sum = BigInt::from(if self.space == Space::Cuspidal { 6 } else { 0 });
        for batch in counts.chunks(256) {
            sum += batch.par_iter().map(term).sum::<BigInt>();
            meter.advance(batch.len())?;
        }
        Ok(self.quotient(-sum, 6, digits))
    }

    /// r and 1/(2r - s), by Newton's iteration on both at once.
    fn unit_root(&self, s: u64, norm: u64, digits: i64) -> (BigInt, BigInt) {
        if digits <= 1 {
            return (s.into(), self.inverse(&s.into(), 1));
        }
        let (modulus, (root, inverse)) =
            (self.prime.power(digits), self.unit_root(s, norm, (digits + 1) / 2));
        let root = (&root - (&root * (&root - s) + norm) * &inverse).mod_floor(&modulus);
        let inverse = refined(&inverse, &(&root * 2 - s), &modulus);
        (root, inverse)
    }

    fn character_at(&self, unit: &BigInt, modulus: &BigInt) -> BigInt {
        let sign = |is_negative: bool| if is_negative { -BigInt::one() } else { BigInt::one() };
        match self.character {
            Character::Trivial => sign(false),
            Character::Minus4 => sign(unit.bit(1)),
            Character::Plus8 => sign(unit.bit(1) != unit.bit(2)),
            Character::Minus8 => sign(unit.bit(2)),
            Character::Teichmuller(power) => unit.modpow(&(modulus * power), modulus),
        }
    }

    fn inverse(&self, unit: &BigInt, digits: i64) -> BigInt {
        let modulus = self.prime.power(digits.max(1));
        match digits {
            ..=1 => unit.modinv(&modulus).unwrap_or_else(BigInt::zero),
            _ => refined(&self.inverse(unit, (digits + 1) / 2), unit, &modulus),
        }
    }

    /// For a quotient that is known to be integral.
    fn quotient(&self, dividend: BigInt, divisor: usize, digits: i64) -> BigInt {
        let (valuation, unit) = self.prime.split(&divisor.into()).unwrap_or_default();
        let quotient = dividend / self.prime.power(valuation) * self.inverse(&unit, digits);
        quotient.mod_floor(&self.prime.power(digits))
    }
}

/// An inverse of the unit to twice as many digits.
fn refined(inverse: &BigInt, unit: &BigInt, modulus: &BigInt) -> BigInt {
    (inverse * (BigInt::from(2) - unit * inverse)).mod_floor(modulus)
}
