//! The columns of an alignment, run-length encoded.

use std::fmt;

/// What one column of an alignment holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Op {
    /// `=`: the same letter in both sequences.
    Match,
    /// `X`: two different letters.
    Mismatch,
    /// `M`: two sites that are not both letters, and so neither same nor different.
    Pair,
    /// `I`: a site of the first sequence alone.
    Insertion,
    /// `D`: a site of the second sequence alone.
    Deletion,
}

impl Op {
    /// The letter that stands for it in a CIGAR string.
    pub fn symbol(self) -> char {
        match self {
            Self::Match => '=',
            Self::Mismatch => 'X',
            Self::Pair => 'M',
            Self::Insertion => 'I',
            Self::Deletion => 'D',
        }
    }
}

/// Consecutive columns of one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Run {
    /// The kind of the columns.
    pub op: Op,
    /// How many there are.
    pub length: u32,
}

impl Run {
    /// Adds columns to `runs`, joined to the last run if that is of their kind.
    #[inline]
    pub(crate) fn append(runs: &mut Vec<Self>, op: Op, length: usize) {
        let length = length as u32;
        match runs.last_mut() {
            _ if length == 0 => {}
            Some(last) if last.op == op => last.length += length,
            _ => runs.push(Self { op, length }),
        }
    }
}

/// The columns of an alignment. Displays as a CIGAR string such as `12=1X3I20=`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cigar(pub(crate) Vec<Run>);

impl Cigar {
    /// The runs from first to last. Neighbours differ in kind.
    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    /// The kind of each column.
    pub fn ops(&self) -> impl Iterator<Item = Op> {
        self.0.iter().flat_map(|run| std::iter::repeat_n(run.op, run.length as usize))
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.0.iter().map(|run| run.length as usize).sum()
    }

    /// The number of columns of one kind.
    pub fn count(&self, op: Op) -> usize {
        self.0.iter().map(|run| usize::from(run.op == op) * run.length as usize).sum()
    }
}

impl fmt::Display for Cigar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Most runs are one digit long, and the formatting machinery would cost more than aligning.
        let mut text = String::with_capacity(3 * self.0.len());
        for run in &self.0 {
            match char::from_digit(run.length, 10) {
                Some(digit) => text.push(digit),
                None => fmt::write(&mut text, format_args!("{}", run.length))?,
            }
            text.push(run.op.symbol());
        }
        f.pad(&text)
    }
}

impl fmt::Debug for Cigar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
