//! The numbers that scores are totalled in, and the narrower ones that fill vector lanes.

use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use num_integer::Integer;

use super::ladder::{self, Job};
use super::recurrence::Absolute;
use super::{Grid, Outcome, Settings, Targets, many, pair, wavefront};

/// `i64`, `f32` or `f64`: the widest form of a score.
pub(crate) trait Number:
    Copy
    + Default
    + Debug
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + From<i8>
    + Send
    + Sync
    + 'static
{
    /// The relative error of one addition.
    const ROUNDING: f64;
    /// The largest magnitude that the kernels may meet.
    const CAPACITY: f64;

    fn as_f64(self) -> f64;

    /// The largest unit that measures both numbers exactly; for floats, 1.
    fn common_unit(self, other: Self) -> Self;

    /// The number in units. An integer below `useless` becomes the first one below it.
    fn reduce(self, unit: Self, useless: Self) -> Self;

    /// Runs `job` on ever wider lanes until it is done.
    fn climb(job: &mut impl Job<Self>);

    // These two are not generic, so the kernels are compiled once, here, not in each user's crate.

    fn solve_pair(grid: &Grid<Self>, settings: Settings) -> Outcome<Self>;

    fn solve_many(targets: &Targets<Self>, settings: Settings) -> Vec<Outcome<Self>>;
}

impl Number for i64 {
    const ROUNDING: f64 = 0.0;
    const CAPACITY: f64 = (i64::MAX / 2) as f64;

    #[inline]
    fn as_f64(self) -> f64 {
        self as f64
    }

    #[inline]
    fn common_unit(self, other: Self) -> Self {
        if self == 1 || other.checked_rem(self) == Some(0) { self } else { self.gcd(&other) }
    }

    #[inline]
    fn reduce(self, unit: Self, useless: Self) -> Self {
        if self < useless { useless / unit - 1 } else { self / unit }
    }

    fn climb(job: &mut impl Job<Self>) {
        ladder::climb_integers(job);
    }

    fn solve_pair(grid: &Grid<Self>, settings: Settings) -> Outcome<Self> {
        wavefront::solve(grid, settings).unwrap_or_else(|| pair::solve(grid, settings))
    }

    fn solve_many(targets: &Targets<Self>, settings: Settings) -> Vec<Outcome<Self>> {
        many::solve(targets, settings)
    }
}

macro_rules! float_number {
    ($float:ty) => {
        impl Number for $float {
            const ROUNDING: f64 = <$float>::EPSILON as f64;
            const CAPACITY: f64 = <$float>::MAX as f64 / 2.0;

            #[inline]
            fn as_f64(self) -> f64 {
                self.into()
            }

            #[inline]
            fn common_unit(self, _other: Self) -> Self {
                1.0
            }

            #[inline]
            fn reduce(self, _unit: Self, _useless: Self) -> Self {
                self
            }

            fn climb(job: &mut impl Job<Self>) {
                job.run(Absolute::<$float>::unbounded(job.costs(), job.ends()));
            }

            fn solve_pair(grid: &Grid<Self>, settings: Settings) -> Outcome<Self> {
                pair::solve(grid, settings)
            }

            fn solve_many(targets: &Targets<Self>, settings: Settings) -> Vec<Outcome<Self>> {
                many::solve(targets, settings)
            }
        }
    };
}

float_number!(f32);
float_number!(f64);

/// The type of one vector lane.
pub(crate) trait Lane: SimdElement + 'static {
    type Number: Number;
    type Vector<S: Simd>: SimdBase<S, Element = Self, ByteVector = S::u8s>;

    const LOWEST: Self;
    const HIGHEST: Self;

    /// The number in this type; the caller knows that it fits.
    fn narrow(number: Self::Number) -> Self;

    fn widen(self) -> Self::Number;

    /// The lane whose bytes are the first of these.
    fn from_leading_bytes(bytes: [u8; 8]) -> Self;
}

/// The widest vector of `T` at level `S`.
pub(super) type Vector<S, T> = <T as Lane>::Vector<S>;

macro_rules! lane {
    ($lane:ident in $vector:ident, totalled in $number:ty, from $lowest:ident to $highest:ident) => {
        impl Lane for $lane {
            type Number = $number;
            type Vector<S: Simd> = S::$vector;

            const LOWEST: Self = $lane::$lowest;
            const HIGHEST: Self = $lane::$highest;

            #[inline(always)]
            fn narrow(number: $number) -> Self {
                number as Self
            }

            #[inline(always)]
            fn widen(self) -> $number {
                self.into()
            }

            #[inline(always)]
            fn from_leading_bytes(bytes: [u8; 8]) -> Self {
                Self::from_ne_bytes(std::array::from_fn(|index| bytes[index]))
            }
        }
    };
}

lane!(i8 in i8s, totalled in i64, from MIN to MAX);
lane!(i16 in i16s, totalled in i64, from MIN to MAX);
lane!(i32 in i32s, totalled in i64, from MIN to MAX);
lane!(i64 in i64s, totalled in i64, from MIN to MAX);
lane!(f32 in f32s, totalled in f32, from NEG_INFINITY to INFINITY);
lane!(f64 in f64s, totalled in f64, from NEG_INFINITY to INFINITY);
