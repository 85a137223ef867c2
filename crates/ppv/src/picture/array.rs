//! Probabilities for pairs of positions, one by one or in pixels.

use std::io::{self, Write};

use super::values::Values;
use crate::error::{PpvError, Result, check_size};

/// The most values in an [`Array`]: two sequences of 23,000 cell by cell, in 2 GB.
pub const MAX_VALUES: u64 = 1 << 29;

/// How fine an [`Array`] is to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Resolution {
    /// A value for every pair of positions.
    Cells,
    /// At most this many values along each axis. Long sequences are reduced as they are swept.
    ///
    /// A pixel has its highest value, dimmed unless the high cells are enough to cross it. So a
    /// thin line survives, and the specks that chance puts in every large pixel do not.
    Pixels(usize),
}

/// Values from 0 to 1, with the first sequence down the rows.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Unchecked")
)]
pub struct Array {
    lengths: (usize, usize),
    steps: (usize, usize),
    pub(super) values: Values,
}

impl Array {
    pub(super) fn zeros(lengths: (usize, usize), resolution: Resolution) -> Result<Self> {
        if lengths.0 == 0 || lengths.1 == 0 {
            return Err(PpvError::EmptySequence);
        }
        let step = |length: usize| match resolution {
            Resolution::Cells => 1,
            Resolution::Pixels(most) => length.div_ceil(most.max(1)),
        };
        let mut array = Self {
            lengths,
            steps: (step(lengths.0), step(lengths.1)),
            values: Values::Small(Vec::new()),
        };
        let count = array.rows() as u64 * array.columns() as u64;
        check_size("values in an array", count, MAX_VALUES, "reduce it to fewer pixels")?;
        array.values = Values::zeros(count as usize);
        Ok(array)
    }

    /// The lengths of the two sequences.
    pub fn lengths(&self) -> (usize, usize) {
        self.lengths
    }

    /// How many positions of each sequence a value stands for. The last row and column may have fewer.
    pub fn steps(&self) -> (usize, usize) {
        self.steps
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lengths.0.div_ceil(self.steps.0)
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.lengths.1.div_ceil(self.steps.1)
    }

    /// All values, row by row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// One value, or `None` outside the array.
    pub fn get(&self, row: usize, column: usize) -> Option<f32> {
        (row < self.rows() && column < self.columns())
            .then(|| self.values[row * self.columns() + column])
    }

    /// Writes the file that `numpy.load` reads, as 32-bit floats.
    pub fn write_npy(&self, mut sink: impl Write) -> io::Result<()> {
        const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
        /// With the magic and its own length, the header fills 128 bytes.
        const HEADER_LENGTH: u16 = 118;
        let header = format!(
            "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
            self.rows(),
            self.columns()
        );
        let header = format!("{header:width$}\n", width = usize::from(HEADER_LENGTH) - 1);
        sink.write_all(&[MAGIC, &HEADER_LENGTH.to_le_bytes(), header.as_bytes()].concat())?;
        self.values.chunks(1 << 16).try_for_each(|values| {
            let bytes: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
            sink.write_all(bytes.as_flattened())
        })
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    lengths: (usize, usize),
    steps: (usize, usize),
    values: Vec<f32>,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for Array {
    type Error = &'static str;

    fn try_from(
        Unchecked { lengths, steps, values }: Unchecked,
    ) -> std::result::Result<Self, Self::Error> {
        let array = Self { lengths, steps, values: Values::Small(values) };
        let sizes = [lengths.0, lengths.1, steps.0, steps.1];
        let is_sound = sizes.iter().all(|size| (1..=crate::MAX_LENGTH).contains(size))
            && array.rows().checked_mul(array.columns()) == Some(array.values.len());
        is_sound.then_some(array).ok_or("the values do not fill the array")
    }
}
