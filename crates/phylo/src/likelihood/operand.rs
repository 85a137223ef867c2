//! What a branch's table is applied to: a leaf's letters, or the stored states of a subtree.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u8x16};

use super::lanes::{LANES, Lanes, States, zeros};
use super::square::Square;

/// For each byte, a 1 in the lanes of its bits.
static INDICATORS: [Lanes; 256] = {
    let (mut table, mut cell) = ([Lanes([0.0; LANES]); 256], 0);
    while cell < 256 * LANES {
        table[cell / LANES].0[cell % LANES] = ((cell / LANES) >> (cell % LANES) & 1) as f64;
        cell += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn indicator<S: Simd>(simd: S, lanes: u8) -> f64x8<S> {
    INDICATORS[usize::from(lanes)].load(simd)
}

/// The lanes in which a leaf allows every state.
#[inline(always)]
pub(crate) fn gaps<const N: usize>(masks: &[u8; N]) -> u8 {
    let words =
        masks.as_chunks().0.iter().fold(u32::MAX, |all, &word| all & u32::from_ne_bytes(word));
    words.to_ne_bytes().into_iter().fold(u8::MAX, |all, byte| all & byte)
}

/// A vector for each state, left in memory: twenty of them fill the registers.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a, const N: usize> {
    /// For each state, the lanes that allow it.
    Leaf(&'a [u8; N]),
    Stored(&'a [Lanes; N]),
}

/// The same for a block of vectors.
#[derive(Clone, Copy)]
pub(crate) enum Operands<'a, const N: usize> {
    Leaf(&'a [[u8; N]]),
    Stored(&'a [[Lanes; N]]),
}

impl<'a, const N: usize> Operands<'a, N> {
    #[inline(always)]
    pub(crate) fn at(self, slot: usize) -> Operand<'a, N> {
        match self {
            Self::Leaf(masks) => Operand::Leaf(&masks[slot]),
            Self::Stored(states) => Operand::Stored(&states[slot]),
        }
    }
}

impl<const N: usize> Operand<'_, N> {
    #[inline(always)]
    pub(crate) fn state<S: Simd>(self, simd: S, state: usize) -> f64x8<S> {
        match self {
            Self::Leaf(masks) => indicator(simd, masks[state]),
            Self::Stored(states) => states[state].load(simd),
        }
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(self, simd: S) -> States<S, N> {
        let mut states = zeros(simd);
        for (state, lanes) in states.iter_mut().enumerate() {
            *lanes = self.state(simd, state);
        }
        states
    }

    /// The matrix with these entries, times the states.
    #[inline(always)]
    pub(crate) fn through<S: Simd>(
        self,
        simd: S,
        entry: impl Fn(usize, usize) -> f64x8<S>,
    ) -> States<S, N> {
        self.through_lanes(simd, entry, u8::MAX)
    }

    /// The same for a table whose rows have these sums.
    #[inline(always)]
    pub(crate) fn through_table<S: Simd>(
        self,
        simd: S,
        table: &Square<N>,
        row_sums: &[f64; N],
    ) -> States<S, N> {
        self.through_summing(
            simd,
            #[inline(always)]
            |row, column| f64x8::splat(simd, table[row][column]),
            Some(row_sums),
        )
    }

    /// Where the rows' sums are known, a leaf's gap takes them, and not all twenty columns.
    #[inline(always)]
    pub(crate) fn through_summing<S: Simd>(
        self,
        simd: S,
        entry: impl Fn(usize, usize) -> f64x8<S>,
        row_sums: Option<&[f64; N]>,
    ) -> States<S, N> {
        let gaps = match self {
            Self::Leaf(masks) if N > 4 && row_sums.is_some() => gaps(masks),
            _ => 0,
        };
        let mut states = self.through_lanes(simd, entry, !gaps);
        if let Some(row_sums) = row_sums.filter(|_| gaps != 0) {
            for (state, &sum) in states.iter_mut().zip(row_sums) {
                *state = indicator(simd, gaps).mul_add(sum, *state);
            }
        }
        states
    }

    /// Of a leaf of protein, only these lanes count.
    #[inline(always)]
    fn through_lanes<S: Simd>(
        self,
        simd: S,
        entry: impl Fn(usize, usize) -> f64x8<S>,
        lanes: u8,
    ) -> States<S, N> {
        // As many sums at a time as the registers hold. There are 4 or 20 states.
        match (N, S::f64s::LEN) {
            (4, _) => self.through_all(simd, entry),
            (_, LANES) => self.through_present::<S, 20>(simd, entry, lanes),
            _ => self.through_present::<S, 5>(simd, entry, lanes),
        }
    }

    #[inline(always)]
    fn through_all<S: Simd>(
        self,
        simd: S,
        entry: impl Fn(usize, usize) -> f64x8<S>,
    ) -> States<S, N> {
        let mut sums = zeros(simd);
        for (column, &state) in self.load(simd).iter().enumerate() {
            for (row, sum) in sums.iter_mut().enumerate() {
                *sum = entry(row, column).mul_add(state, *sum);
            }
        }
        sums
    }

    /// Eight columns of a leaf have about four of the twenty amino acids.
    #[inline(always)]
    fn through_present<S: Simd, const ROWS: usize>(
        self,
        simd: S,
        entry: impl Fn(usize, usize) -> f64x8<S>,
        lanes: u8,
    ) -> States<S, N> {
        let mut result = zeros(simd);
        for (group, results) in result.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
            let (mut sums, mut left) = (zeros::<S, ROWS>(simd), self.present(simd, lanes));
            while let column = left.trailing_zeros() as usize
                && column < N
            {
                let state = match self {
                    Self::Leaf(masks) => indicator(simd, masks[column] & lanes),
                    Self::Stored(states) => {
                        states[column].fetch_ahead(simd);
                        states[column].load(simd)
                    }
                };
                for (row, sum) in sums.iter_mut().enumerate() {
                    *sum = entry(group * ROWS + row, column).mul_add(state, *sum);
                }
                left &= left - 1;
            }
            *results = sums;
        }
        result
    }

    /// A bit for each state that can be more than zero in one of these lanes.
    #[inline(always)]
    fn present<S: Simd>(self, simd: S, lanes: u8) -> u32 {
        let halves = match self {
            Self::Leaf(masks) => masks.first_chunk().zip(masks.last_chunk()),
            Self::Stored(_) => None,
        };
        let Some((first, last)) = halves else { return (1 << N) - 1 };
        let (first, last) =
            (u8x16::load_array_ref(simd, first) & lanes, u8x16::load_array_ref(simd, last) & lanes);
        (first.simd_gt(0).to_bitmask() | last.simd_gt(0).to_bitmask() << N.saturating_sub(16))
            as u32
    }
}
