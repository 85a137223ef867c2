//! An alignment as text.

use std::fmt;
use std::ops::Range;

use super::{Cigar, Op};
use crate::Sequence;

const LINE_COLUMNS: usize = 60;

/// The two rows of an alignment: the letters as they were given, with `-` for gaps.
///
/// It displays in blocks, with positions from 1, `|` for a match and `.` for a mismatch:
///
/// ```text
/// 5 AWGHE 9
///   || ||
/// 2 AW-HE 5
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AlignedRows {
    a: Row,
    b: Row,
    marks: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Row {
    text: String,
    range: Range<usize>,
    /// If positions count down: the length of the sequence.
    reversed: Option<usize>,
}

impl Row {
    fn new(cigar: &Cigar, gap: Op, (sequence, range): (&Sequence, Range<usize>)) -> Option<Self> {
        let mut letters = sequence.as_str().get(range.clone())?.chars();
        let text = cigar.ops().map(|op| if op == gap { Some('-') } else { letters.next() });
        Some(Self { text: text.collect::<Option<_>>()?, range, reversed: None })
    }

    /// Each line with the numbers of its first and last letter.
    fn lines(&self) -> impl Iterator<Item = (usize, &str, usize)> {
        let number = |count: usize| self.reversed.map_or(count, |length| length + 1 - count);
        let mut done = self.range.start;
        lines(&self.text).map(move |line| {
            let letters = line.bytes().filter(|&symbol| symbol != b'-').count();
            let first = done + letters.min(1);
            done += letters;
            (number(first), line, number(done))
        })
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    (0..text.len())
        .step_by(LINE_COLUMNS)
        .map(|start| &text[start..text.len().min(start + LINE_COLUMNS)])
}

impl AlignedRows {
    pub(super) fn new(
        cigar: &Cigar,
        a: (&Sequence, Range<usize>),
        b: (&Sequence, Range<usize>),
    ) -> Option<Self> {
        let (a, b) = (Row::new(cigar, Op::Deletion, a)?, Row::new(cigar, Op::Insertion, b)?);
        let mark = |op| match op {
            Op::Match => '|',
            Op::Mismatch | Op::Pair => '.',
            Op::Insertion | Op::Deletion => ' ',
        };
        Some(Self { a, b, marks: cigar.ops().map(mark).collect() })
    }

    /// Numbers the first row by the other strand, which has `length` letters.
    pub(crate) fn with_a_reversed(mut self, length: usize) -> Self {
        self.a.reversed = Some(length);
        self
    }

    /// The row of the first sequence.
    pub fn a(&self) -> &str {
        &self.a.text
    }

    /// The row of the second sequence.
    pub fn b(&self) -> &str {
        &self.b.text
    }
}

impl fmt::Display for AlignedRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest =
            self.a.reversed.map_or(self.a.range.end, |length| length + 1).max(self.b.range.end);
        let width = largest.to_string().len();
        let blocks = self.a.lines().zip(lines(&self.marks)).zip(self.b.lines());
        for (index, ((a, marks), b)) in blocks.enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            writeln!(f, "{:width$} {} {}", a.0, a.1, a.2)?;
            writeln!(f, "{}", format!("{:width$} {marks}", "").trim_end())?;
            writeln!(f, "{:width$} {} {}", b.0, b.1, b.2)?;
        }
        Ok(())
    }
}
