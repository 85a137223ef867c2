//! The posteriors above a cutoff.

use std::sync::Mutex;

use seqalign_core::Progress;

use super::PathSum;
use crate::error::{Result, check_size};
use crate::sweep::{Grid, Tile};

/// The most entries in the sparse posterior of one pair.
pub const MAX_ENTRIES: u64 = 1 << 27;

/// A position of the second sequence, and the chance that it is paired with a row's.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Entry {
    /// The position, from 0.
    pub column: u32,
    /// The posterior probability.
    pub probability: f32,
}

/// The likely pairs of positions of two sequences. Rows belong to the first.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct SparsePosterior {
    columns: usize,
    /// Where each row starts among the entries, and where the last ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl SparsePosterior {
    pub(crate) fn new(columns: usize, starts: Vec<u32>, entries: Vec<Entry>) -> Self {
        Self { columns, starts, entries }
    }

    pub(crate) fn empty(rows: usize, columns: usize) -> Self {
        Self::new(columns, vec![0; rows + 1], Vec::new())
    }

    /// From entries that are in order within each row.
    fn grouped(
        rows: usize,
        columns: usize,
        entries: impl Iterator<Item = (usize, Entry)> + Clone,
    ) -> Self {
        let mut starts = vec![0; rows + 2];
        entries.clone().for_each(|(row, _)| starts[row + 2] += 1);
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        let mut sorted = vec![Entry::default(); starts.pop().unwrap_or(0) as usize];
        entries.for_each(|(row, entry)| {
            sorted[starts[row + 1] as usize] = entry;
            starts[row + 1] += 1;
        });
        Self::new(columns, starts, sorted)
    }

    pub(crate) fn of_grid<R: PathSum<N>, const N: usize>(
        grid: &Grid<R, N>,
        cutoff: f32,
        progress: &mut Progress,
    ) -> Result<Self> {
        let found = Mutex::new((0, Vec::new()));
        let take = |tile: &Tile, values: &[f32]| {
            let mut entries = Vec::new();
            for (row, values) in tile.rows.clone().zip(values.chunks(tile.columns.len())) {
                let cells = (tile.columns.start as u32..).zip(values);
                let likely = cells.filter(|&(_, &probability)| probability >= cutoff);
                entries.extend(
                    likely
                        .map(|(column, &probability)| (row as u32, Entry { column, probability })),
                );
            }
            let (count, tiles) = &mut *found.lock().expect("no sweep panics");
            *count += entries.len() as u64;
            if *count <= MAX_ENTRIES {
                tiles.push((tile.columns.start, entries));
            }
        };
        super::visit(grid, cutoff.into(), take, progress)?;
        let (count, mut tiles) = found.into_inner().expect("no sweep panics");
        check_size("likely pairs of positions", count, MAX_ENTRIES, "raise the cutoff")?;
        tiles.sort_by_key(|&(first_column, _)| first_column);
        let entries = tiles.iter().flat_map(|(_, entries)| entries);
        let (rows, columns) = (grid.whole.rows.len(), grid.whole.columns.len());
        Ok(Self::grouped(rows, columns, entries.map(|&(row, entry)| (row as usize, entry))))
    }

    /// The length of the first sequence.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of the second sequence.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The entries for a position of the first sequence, by rising column. None beyond its end.
    #[inline]
    pub fn row(&self, row: usize) -> &[Entry] {
        match self.starts.get(row..) {
            Some(&[start, end, ..]) => &self.entries[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Every entry with its row, in order.
    pub fn entries(&self) -> impl Iterator<Item = (usize, Entry)> + Clone {
        (0..self.rows()).flat_map(|row| self.row(row).iter().map(move |&entry| (row, entry)))
    }

    /// The chance that two positions are paired, or 0 if it is below the cutoff.
    pub fn get(&self, row: usize, column: usize) -> f32 {
        let entries = self.row(row);
        let found = entries.binary_search_by_key(&column, |entry| entry.column as usize);
        found.map_or(0.0, |index| entries[index].probability)
    }

    /// The same with the sequences swapped.
    #[must_use]
    pub fn transpose(&self) -> Self {
        let swap = |(row, entry): (usize, Entry)| {
            (entry.column as usize, Entry { column: row as u32, ..entry })
        };
        Self::grouped(self.columns, self.rows(), self.entries().map(swap))
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for SparsePosterior {
    fn deserialize<D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> std::result::Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        struct Unchecked {
            columns: usize,
            starts: Vec<u32>,
            entries: Vec<Entry>,
        }
        let Unchecked { columns, starts, entries } = Unchecked::deserialize(deserializer)?;
        let ends = (starts.first().copied(), starts.last().map(|&end| end as usize));
        let has_rows = starts.is_sorted() && ends == (Some(0), Some(entries.len()));
        let is_valid = |entry: &Entry| {
            (entry.column as usize) < columns && (0.0..=1.0).contains(&entry.probability)
        };
        let has_entries = columns <= crate::MAX_LENGTH && entries.iter().all(is_valid);
        let posterior = Self::new(columns, starts, entries);
        let is_in_order = |row| posterior.row(row).is_sorted_by(|a, b| a.column < b.column);
        let is_sound = has_rows && has_entries && (0..posterior.rows()).all(is_in_order);
        is_sound
            .then_some(posterior)
            .ok_or_else(|| serde::de::Error::custom("not a sparse posterior"))
    }
}
