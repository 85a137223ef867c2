//! The alignment of a pair.

mod cigar;
mod rows;

use std::ops::Range;

pub use cigar::{Cigar, Op, Run};
pub use rows::AlignedRows;

use crate::kernel::{Path, Side};
use crate::{Decimal, Letter, Sequence};

/// An optimal alignment of a first sequence, `a`, with a second, `b`.
///
/// Positions count from 0, and ranges are half-open. Free end gaps are left out.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Alignment<T = Decimal> {
    score: T,
    a_range: Range<usize>,
    b_range: Range<usize>,
    cigar: Cigar,
}

impl<T: Copy> Alignment<T> {
    pub(crate) fn new(score: T, path: Path, a: Side, b: Side) -> Self {
        let (a_start, b_start) = path.start;
        let cigar = Cigar(path.runs);
        let a_range = a_start..a_start + cigar.columns() - cigar.count(Op::Deletion);
        let b_range = b_start..b_start + cigar.columns() - cigar.count(Op::Insertion);
        let cigar = match (a, b) {
            (Side::Letters(a), Side::Letters(b)) => compare(&cigar, &a[a_start..], &b[b_start..]),
            _ => cigar,
        };
        Self { score, a_range, b_range, cigar }
    }

    /// The sum of the scores of the paired sites, less the costs of the gaps.
    pub fn score(&self) -> T {
        self.score
    }

    /// The positions of `a` that take part.
    pub fn a_range(&self) -> Range<usize> {
        self.a_range.clone()
    }

    /// The positions of `b` that take part.
    pub fn b_range(&self) -> Range<usize> {
        self.b_range.clone()
    }

    /// The columns.
    pub fn cigar(&self) -> &Cigar {
        &self.cigar
    }

    /// The share of the columns, gaps included, that hold the same letter twice; 0 if there are none.
    pub fn identity(&self) -> f64 {
        self.cigar.count(Op::Match) as f64 / self.cigar.columns().max(1) as f64
    }

    /// The positions of `a` and `b` in each column, with `None` for a gap.
    pub fn columns(&self) -> impl Iterator<Item = (Option<usize>, Option<usize>)> {
        let (mut a, mut b) = (self.a_range(), self.b_range());
        self.cigar.ops().map(move |op| match op {
            Op::Insertion => (a.next(), None),
            Op::Deletion => (None, b.next()),
            Op::Match | Op::Mismatch | Op::Pair => (a.next(), b.next()),
        })
    }

    /// The two rows as text, which display one above the other.
    ///
    /// `None` if a sequence is too short to be the one that was aligned.
    pub fn rows(&self, a: &Sequence, b: &Sequence) -> Option<AlignedRows> {
        AlignedRows::new(&self.cigar, (a, self.a_range()), (b, self.b_range()))
    }
}

/// Splits the runs of pairs into matches and mismatches.
fn compare(path: &Cigar, mut a: &[Letter], mut b: &[Letter]) -> Cigar {
    let mut runs = Vec::with_capacity(2 * path.0.len() + path.columns().min(1024) / 4);
    for &Run { op, length } in &path.0 {
        let length = length as usize;
        if op == Op::Pair {
            for (a, b) in a[..length].chunks(64).zip(b.chunks(64)) {
                // A mask of the matches gives each run's length without a branch for each letter.
                let (mut same, mut left) = (matches(a, b), a.len() as u32);
                while left > 0 {
                    let (op, others) =
                        if same & 1 == 1 { (Op::Match, !same) } else { (Op::Mismatch, same) };
                    let length = others.trailing_zeros().min(left);
                    Run::append(&mut runs, op, length as usize);
                    (same, left) = (same.unbounded_shr(length), left - length);
                }
            }
        } else {
            Run::append(&mut runs, op, length);
        }
        a = if op == Op::Deletion { a } else { &a[length..] };
        b = if op == Op::Insertion { b } else { &b[length..] };
    }
    Cigar(runs)
}

/// A bit for each place, up to 64, where the letters are equal.
fn matches(a: &[Letter], b: &[Letter]) -> u64 {
    let mut same = [0; 64];
    for (same, (a, b)) in same.iter_mut().zip(a.iter().zip(b)) {
        *same = u8::from(a == b);
    }
    // The product gathers the low bit of each byte in the top byte.
    let gather =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    same.as_chunks().0.iter().rev().fold(0, |mask, bytes| mask << 8 | gather(bytes))
}
