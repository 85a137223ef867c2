//! The columns that gaps float along, and the gaps on them.

use crate::family::{Placed, ranks};

/// A column is on the track if at least one row in so many has a letter there.
const RARE: usize = 10;

/// A gap in one row, between two of its letters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Gap {
    /// Its first place on the track, and the one after its last.
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) row: u32,
    /// The position of the letter that follows it.
    pub(super) next: u32,
}

/// For each side of a merge, the weight of the rows that have a gap edge before some place.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Edges {
    /// A row's last letter is followed by such an edge too.
    pub(super) starts: [f32; 2],
    /// And its first letter comes after such a one.
    pub(super) ends: [f32; 2],
}

/// A large alignment is mostly columns where a few rows have an insertion. They are left off the
/// track: the other rows' letters pass over them, and their gaps there do not count.
pub(super) struct Track {
    pub(super) columns: Vec<u32>,
    /// For each column of the alignment, and its end, how many before it are on the track.
    ranks: Vec<u32>,
}

impl Track {
    pub(super) fn new(rows: &[Placed], width: usize) -> Self {
        let mut letters = vec![0_u32; width];
        rows.iter().flat_map(|row| &row.columns).for_each(|&column| letters[column as usize] += 1);
        let fewest = rows.len().div_ceil(RARE) as u32;
        let on_track = letters.iter().map(|&count| count >= fewest);
        let columns = (0..).zip(on_track.clone()).filter_map(|(column, on)| on.then_some(column));
        Self { columns: columns.collect(), ranks: ranks(on_track) }
    }

    /// The places between two columns.
    #[inline]
    pub(super) fn between(&self, before: u32, after: u32) -> (u32, u32) {
        (self.ranks[before as usize + 1], self.ranks[after as usize])
    }

    /// The gaps of all rows, with those together that are shared, and the edges at each place.
    ///
    /// The rows from `split` on are the second side.
    pub(super) fn survey(
        &self,
        rows: &[Placed],
        split: usize,
        weights: &[f32],
    ) -> (Vec<Gap>, Vec<Edges>) {
        let (mut gaps, mut edges) = (Vec::new(), vec![Edges::default(); self.columns.len() + 1]);
        for ((row, placed), weight) in (0..).zip(rows).zip(weights) {
            let side = usize::from(row as usize >= split);
            let mut count = |(start, end): (u32, u32)| {
                edges[start as usize].starts[side] += weight;
                edges[end as usize].ends[side] += weight;
            };
            if let Some((&last, &first)) = placed.columns.last().zip(placed.columns.first()) {
                count(self.between(last, first));
            }
            for (next, pair) in (1..).zip(placed.columns.windows(2)) {
                let (start, end) = self.between(pair[0], pair[1]);
                if start < end {
                    count((start, end));
                    gaps.push(Gap { start, end, row, next });
                }
            }
        }
        gaps.sort_by_key(|gap| u64::from(gap.start) << 32 | u64::from(gap.end));
        (gaps, edges)
    }
}
