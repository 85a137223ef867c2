//! Gotoh's recurrence, on absolute scores and on their differences.
//!
//! With H the best score of a cell, E that of paths that end in a gap along the row, and F that of
//! paths that end in a gap down the column:
//!
//! ```text
//! H(i, j)     = max(H(i - 1, j - 1) + score(i, j), F(i, j), E(i, j))
//! E(i, j + 1) = max(H(i, j) - first, E(i, j) - each)
//! F(i + 1, j) = max(H(i, j) - first, F(i, j) - each)
//! ```

use fearless_simd::prelude::*;

use super::number::{Lane, Vector};
use super::trace::{FLAGS, GLOBAL_FLAGS};
use super::{Costs, FreeEnds};

/// What a cell hands to the cell on its right: H and E.
#[derive(Clone, Copy)]
pub(crate) struct Across<V> {
    pub(super) h: V,
    pub(super) gap: V,
}

/// What a cell hands to the cell below: H and F and, for absolute scores, two more.
#[derive(Clone, Copy)]
pub(crate) struct Down<V> {
    pub(super) h: V,
    pub(super) gap: V,
    /// H of the cell on the left.
    pub(super) diagonal: V,
    /// The greatest H of the column so far.
    pub(super) best: V,
}

/// What one sequence brings to the costs of the two gaps that leave a cell, if they vary by position.
#[derive(Clone, Copy)]
pub(crate) struct GapTerms<V> {
    /// Opening a gap at this sequence's next site, and closing it there.
    pub(super) first: V,
    /// Closing a gap at that site, less closing it at the one before.
    pub(super) further: V,
    pub(super) extend: V,
    /// What multiplies the other sequence's `first` and `further`.
    pub(super) open_factor: V,
    /// What multiplies the other sequence's `extend`.
    pub(super) extend_factor: V,
}

impl<V: Copy> GapTerms<V> {
    #[inline(always)]
    pub(super) fn unread<S: Simd>(simd: S) -> Self
    where
        V: SimdBase<S>,
    {
        let zero = V::splat(simd, V::Element::default());
        Self { first: zero, further: zero, extend: zero, open_factor: zero, extend_factor: zero }
    }
}

/// What it costs to run along a border.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Border {
    Free,
    NewGap,
    SameGap,
}

/// The type that `R` totals scores in.
pub(super) type Total<R> = <<R as Recurrence>::Lane as Lane>::Number;
/// The vector that `R` works on.
pub(super) type Lanes<S, R> = Vector<S, <R as Recurrence>::Lane>;
/// One truth value for each lane.
pub(super) type Mask<S, R> = <Lanes<S, R> as SimdBase<S>>::Mask;

/// A way to hold H, E and F in lanes, and to step them.
pub(crate) trait Recurrence: Copy {
    type Lane: Lane;

    /// Whether `Down::diagonal` and `Down::best` are in use.
    const ABSOLUTE: bool;
    /// Whether the `gap` fields are in use.
    const AFFINE: bool;
    /// How many of a cell's flags a traceback reads.
    const FLAGS: usize;

    /// Computes one cell in each lane, and returns its flags in the order of `trace::Flag`.
    ///
    /// `terms` are those of the cells' rows and columns.
    fn cell<S: Simd>(
        &self,
        score: Lanes<S, Self>,
        terms: [GapTerms<Lanes<S, Self>>; 2],
        across: &mut Across<Lanes<S, Self>>,
        down: &mut Down<Lanes<S, Self>>,
    ) -> [Mask<S, Self>; FLAGS];

    /// The terms of the rows in a vector of a strip, when the strip's first column is at `row`.
    #[inline(always)]
    fn row_terms<S: Simd>(&self, simd: S, _row: usize, _vector: usize) -> GapTerms<Lanes<S, Self>> {
        GapTerms::unread(simd)
    }

    /// The terms of the columns in a vector of a strip, whose first lane is at `column`.
    #[inline(always)]
    fn column_terms<S: Simd>(&self, simd: S, _column: usize) -> GapTerms<Lanes<S, Self>> {
        GapTerms::unread(simd)
    }

    /// The score of a pair, as `cell` takes it.
    fn score(&self, score: Total<Self>) -> Self::Lane;

    /// An H, as `Down::diagonal` and `Down::best` hold it.
    fn hold(&self, h: Total<Self>) -> Self::Lane;

    /// What to take from an `h` field to get the `gap` field of a gap that opens there.
    fn opening(&self) -> Self::Lane;

    /// The `h` fields along a border, after a cell whose H is `start`.
    fn border(&self, start: Total<Self>, border: Border) -> impl Iterator<Item = Self::Lane>;

    /// H at the end of a line of `h` fields that follows a cell whose H is `start`.
    fn follow(&self, start: Total<Self>, line: &[Self::Lane]) -> Total<Self>;

    /// A `best` above this may have overflowed.
    fn ceiling(&self) -> Self::Lane {
        Self::Lane::HIGHEST
    }

    /// The state above a column's first row.
    #[inline(always)]
    fn enter<S: Simd>(&self, h: Lanes<S, Self>, diagonal: Lanes<S, Self>) -> Down<Lanes<S, Self>> {
        let best = SimdBase::splat(h.token(), self.hold(Total::<Self>::default()));
        Down { h, gap: h - self.opening(), diagonal, best }
    }
}

/// H, E and F as they are, plus `zero`. Serves local alignment, floats and very large costs.
#[derive(Clone, Copy)]
pub(super) struct Absolute<T> {
    first: T,
    each: T,
    zero: T,
    /// The least H: `zero` in local alignment, where a path may start anywhere.
    floor: T,
    ceiling: T,
}

impl<T: Lane> Absolute<T> {
    /// For lanes that are known to hold every value.
    pub(super) fn unbounded(costs: Costs<T::Number>, ends: FreeEnds) -> Self {
        let (first, each, zero) = (T::narrow(costs.first), T::narrow(costs.each), T::default());
        let floor = if ends.local { zero } else { T::LOWEST };
        Self { first, each, zero, floor, ceiling: T::HIGHEST }
    }
}

impl<T: Lane<Number = i64>> Absolute<T> {
    /// For local alignment, with zero as low in the lane's range as it can go.
    pub(super) fn local(costs: Costs<i64>) -> Option<Self> {
        let below = (costs.first + costs.each).max(-costs.lowest);
        let (zero, ceiling) = (T::LOWEST.widen() + below, T::HIGHEST.widen() - costs.highest);
        (zero < 0 && ceiling > 0).then(|| {
            let [first, each, zero, ceiling] =
                [costs.first, costs.each, zero, ceiling].map(T::narrow);
            Self { first, each, zero, floor: zero, ceiling }
        })
    }
}

impl<T: Lane> Recurrence for Absolute<T> {
    type Lane = T;

    const ABSOLUTE: bool = true;
    const AFFINE: bool = true;
    const FLAGS: usize = FLAGS;

    #[inline(always)]
    fn cell<S: Simd>(
        &self,
        score: Vector<S, T>,
        _terms: [GapTerms<Vector<S, T>>; 2],
        across: &mut Across<Vector<S, T>>,
        down: &mut Down<Vector<S, T>>,
    ) -> [Mask<S, Self>; FLAGS] {
        let paired = down.diagonal + score;
        let h = paired.max(self.floor).max(down.gap).max(across.gap);
        let (opened, e, f) = (h - self.first, across.gap - self.each, down.gap - self.each);
        let flags = [
            h.simd_eq(paired),
            h.simd_eq(down.gap),
            opened.simd_ge(f),
            opened.simd_ge(e),
            h.simd_eq(self.floor),
            h.simd_gt(down.best),
        ];
        *down = Down { h, gap: opened.max(f), diagonal: across.h, best: down.best.max(h) };
        *across = Across { h, gap: opened.max(e) };
        flags
    }

    #[inline(always)]
    fn score(&self, score: T::Number) -> T {
        T::narrow(score)
    }

    #[inline(always)]
    fn hold(&self, h: T::Number) -> T {
        T::narrow(h + self.zero.widen())
    }

    #[inline(always)]
    fn opening(&self) -> T {
        self.first
    }

    fn border(&self, start: T::Number, border: Border) -> impl Iterator<Item = T> {
        let (mut h, mut cost, each) = match border {
            Border::Free => (self.zero, T::default(), T::default()),
            Border::NewGap => (self.hold(start), self.first, self.each),
            Border::SameGap => (self.hold(start), self.each, self.each),
        };
        std::iter::repeat_with(move || {
            h -= std::mem::replace(&mut cost, each);
            h
        })
    }

    #[inline(always)]
    fn follow(&self, start: T::Number, line: &[T]) -> T::Number {
        line.last().map_or(start, |h| h.widen() - self.zero.widen())
    }

    #[inline(always)]
    fn ceiling(&self) -> T {
        self.ceiling
    }
}

/// H, E and F less the H of the diagonal neighbour, which stay small at any length.
///
/// Every site is first credited with `each`. That makes extending a gap free, and opening one cost
/// `first - each`.
#[derive(Clone, Copy)]
pub(super) struct Differences<T, const AFFINE: bool> {
    opening: T,
    each: T,
}

impl<T: Lane<Number = i64>, const AFFINE: bool> Differences<T, AFFINE> {
    /// `None` if the differences might not fit, or the gaps are affine and `AFFINE` is not set.
    pub(super) fn new(costs: Costs<i64>) -> Option<Self> {
        let opening = costs.first - costs.each;
        let range = (3 * opening).max(costs.highest + 2 * costs.first);
        (range <= T::HIGHEST.widen() && (AFFINE || opening == 0))
            .then(|| Self { opening: T::narrow(opening), each: T::narrow(costs.each) })
    }
}

impl<T: Lane<Number = i64>, const AFFINE: bool> Recurrence for Differences<T, AFFINE> {
    type Lane = T;

    const ABSOLUTE: bool = false;
    const AFFINE: bool = AFFINE;
    const FLAGS: usize = if AFFINE { GLOBAL_FLAGS } else { 2 };

    #[inline(always)]
    fn cell<S: Simd>(
        &self,
        score: Vector<S, T>,
        _terms: [GapTerms<Vector<S, T>>; 2],
        across: &mut Across<Vector<S, T>>,
        down: &mut Down<Vector<S, T>>,
    ) -> [Mask<S, Self>; FLAGS] {
        let (left, above) = (across.h, down.h);
        let (e, f) = if AFFINE { (across.gap, down.gap) } else { (left, above) };
        let h = score.max(f).max(e);
        let opened = h - self.opening;
        (across.h, down.h) = (h - above, h - left);
        if AFFINE {
            (across.gap, down.gap) = (opened.max(e) - above, opened.max(f) - left);
        }
        let unread = SimdMask::splat(h.token(), false);
        [h.simd_eq(score), h.simd_eq(f), opened.simd_ge(f), opened.simd_ge(e), unread, unread]
    }

    #[inline(always)]
    fn score(&self, score: i64) -> T {
        T::narrow(score + 2 * self.each.widen())
    }

    #[inline(always)]
    fn hold(&self, _h: i64) -> T {
        T::default()
    }

    #[inline(always)]
    fn opening(&self) -> T {
        self.opening
    }

    fn border(&self, _start: i64, border: Border) -> impl Iterator<Item = T> {
        let (head, tail) = match border {
            Border::Free => (self.each, self.each),
            Border::NewGap => (T::default() - self.opening, T::default()),
            Border::SameGap => (T::default(), T::default()),
        };
        std::iter::once(head).chain(std::iter::repeat(tail))
    }

    #[inline(always)]
    fn follow(&self, start: i64, line: &[T]) -> i64 {
        // Summing in 32 bits is twice as fast, and a piece of this size cannot overflow them.
        let piece_sum =
            |piece: &[T]| piece.iter().fold(0_i32, |sum, step| sum + step.widen() as i32);
        let steps: i64 = line.chunks(1 << 15).map(|piece| i64::from(piece_sum(piece))).sum();
        start + steps - self.each.widen() * line.len() as i64
    }
}
