//! The likelihoods of subtrees, kept only for the vectors of patterns on which a move can bear.
//!
//! Large alignments are mostly gaps. A subtree with no letter in a vector says nothing there. One with
//! all the letters *closes* it: wherever that subtree hangs, those patterns have the same likelihood.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::likelihood::lanes::{Lanes, States, normalise, product};
use crate::likelihood::operand::Operand;
use crate::likelihood::patterns::is_blank;

/// Memory is handed out in so many sizes.
const SIZES: usize = 16;
/// Before it grows, a pool gives up what lies idle beyond so many of the largest size.
const IDLE: usize = 4;

/// One vector of patterns in one class of rate.
#[derive(Clone, Copy)]
pub(super) struct Unit<const N: usize> {
    pub(super) states: [Lanes; N],
    pub(super) exponent: Lanes,
}

impl<const N: usize> Unit<N> {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> (States<S, N>, f64x8<S>) {
        if N > 4 {
            self.states.iter().for_each(|state| state.fetch_ahead(simd));
        }
        (Operand::Stored(&self.states).load(simd), self.exponent.load(simd))
    }
}

/// Units that are used again, since fresh memory is slow.
pub(super) struct Pool<const N: usize> {
    most: usize,
    /// By their number.
    spare: Mutex<BTreeMap<usize, Vec<Vec<Unit<N>>>>>,
}

impl<const N: usize> Pool<N> {
    pub(super) fn new(most: usize) -> Self {
        Self { most, spare: Mutex::default() }
    }

    /// At least so many, with any contents.
    pub(super) fn take(&self, count: usize) -> Units<'_, N> {
        let size = count.next_multiple_of(self.most.div_ceil(SIZES)).min(self.most);
        let used = self.spare(size);
        let unit = Unit { states: [Lanes::default(); N], exponent: Lanes::default() };
        Units { all: used.unwrap_or_else(|| vec![unit; size]), pool: self }
    }

    /// Memory of about this size. If there is none, other sizes are given up, so that they do not add up.
    fn spare(&self, size: usize) -> Option<Vec<Unit<N>>> {
        let mut spare = self.spare.lock().expect("no kernel panics");
        let fitting = spare.range_mut(size..=size + size / 2).find_map(|(_, all)| all.pop());
        if fitting.is_none() {
            let total = spare.iter().map(|(size, all)| size * all.len()).sum::<usize>();
            let mut excess = total.saturating_sub(IDLE * self.most);
            for all in spare.values_mut() {
                while excess > 0
                    && let Some(units) = all.pop()
                {
                    excess = excess.saturating_sub(units.len());
                }
            }
        }
        fitting
    }
}

pub(super) struct Units<'k, const N: usize> {
    pub(super) all: Vec<Unit<N>>,
    pool: &'k Pool<N>,
}

impl<const N: usize> Drop for Units<'_, N> {
    fn drop(&mut self) {
        let units = std::mem::take(&mut self.all);
        self.pool
            .spare
            .lock()
            .expect("no kernel panics")
            .entry(units.len())
            .or_default()
            .push(units);
    }
}

/// A vector, and the log-likelihoods of its patterns.
pub(super) type Closed = (usize, Lanes);

/// The likelihood of a subtree, given each state at the other end of its branch.
pub(super) struct Message<'k, const N: usize> {
    /// For each vector, how many leaves have a letter there, or zero once it is closed.
    pub(super) leaves: Vec<u32>,
    /// For each open vector, the place of its first unit.
    pub(super) starts: Vec<u32>,
    pub(super) units: Units<'k, N>,
    pub(super) closed: Vec<Closed>,
}

impl<const N: usize> Message<'_, N> {
    /// The units of an open vector, by class.
    #[inline(always)]
    pub(super) fn at(&self, vector: usize) -> Option<&[Unit<N>]> {
        (self.leaves[vector] > 0).then(|| &self.units.all[self.starts[vector] as usize..])
    }
}

/// The vectors with some leaves.
pub(super) fn open_vectors(leaves: &[u32]) -> Vec<usize> {
    let mut vectors: Vec<_> = (0..leaves.len()).collect();
    vectors.retain(|&vector| leaves[vector] > 0);
    vectors
}

/// The likelihood of a subtree, given each state at its root.
#[derive(Clone)]
pub(super) enum Side<'k, const N: usize> {
    Leaf(&'k [[u8; N]]),
    /// It is their product.
    Pair([Arc<Message<'k, N>>; 2]),
}

impl<'k, const N: usize> Side<'k, N> {
    pub(super) fn pair(one: &Arc<Message<'k, N>>, other: &Arc<Message<'k, N>>) -> Self {
        Self::Pair([one.clone(), other.clone()])
    }

    /// For each vector, how many leaves have a letter there, unless it is closed further down.
    pub(super) fn leaves(&self) -> Vec<u32> {
        match self {
            Self::Leaf(row) => row.iter().map(|masks| u32::from(!is_blank(masks))).collect(),
            Self::Pair([one, other]) => {
                one.leaves.iter().zip(&other.leaves).map(|(a, b)| a + b).collect()
            }
        }
    }

    pub(super) fn closed_below(&self) -> Vec<Closed> {
        match self {
            Self::Leaf(_) => Vec::new(),
            Self::Pair([one, other]) => [&one.closed[..], &other.closed].concat(),
        }
    }

    #[inline(always)]
    pub(super) fn at(&self, vector: usize) -> Piece<'_, N> {
        match self {
            Self::Leaf(row) => Piece::Leaf(&row[vector]),
            Self::Pair([one, other]) => Piece::of([one.at(vector), other.at(vector)]),
        }
    }
}

/// A side in one vector.
#[derive(Clone, Copy)]
pub(super) enum Piece<'a, const N: usize> {
    Leaf(&'a [u8; N]),
    One(&'a [Unit<N>]),
    Both(&'a [Unit<N>], &'a [Unit<N>]),
}

impl<'a, const N: usize> Piece<'a, N> {
    /// The product of two messages, either of which may say nothing.
    #[inline(always)]
    pub(super) fn of(units: [Option<&'a [Unit<N>]>; 2]) -> Self {
        match units {
            [Some(one), Some(other)] => Self::Both(one, other),
            [Some(only), None] | [None, Some(only)] => Self::One(only),
            [None, None] => Self::Leaf(&[u8::MAX; N]),
        }
    }

    /// The states, of which the largest is near 1, and their exponent. A product is left in `scratch`.
    #[inline(always)]
    pub(super) fn unit<S: Simd>(
        self,
        simd: S,
        class: usize,
        scratch: &'a mut [Lanes; N],
    ) -> (Operand<'a, N>, f64x8<S>) {
        match self {
            Self::Leaf(masks) => (Operand::Leaf(masks), f64x8::splat(simd, 0.0)),
            Self::One(units) => {
                (Operand::Stored(&units[class].states), units[class].exponent.load(simd))
            }
            Self::Both(..) => {
                let (mut states, exponent) = self.unscaled(simd, class);
                let exponent = exponent + normalise(&mut states);
                // Not by `store`, which would fetch what follows the scratch.
                for (stored, state) in scratch.iter_mut().zip(&states) {
                    *stored = (*state).into();
                }
                (Operand::Stored(scratch), exponent)
            }
        }
    }

    /// The states and their exponent.
    #[inline(always)]
    pub(super) fn unscaled<S: Simd>(self, simd: S, class: usize) -> (States<S, N>, f64x8<S>) {
        match self {
            Self::Leaf(masks) => (Operand::Leaf(masks).load(simd), f64x8::splat(simd, 0.0)),
            Self::One(units) => units[class].load(simd),
            Self::Both(one, other) => {
                let (one, other) = (one[class].load(simd), other[class].load(simd));
                (product(one.0, other.0), one.1 + other.1)
            }
        }
    }
}
