//! Which triplets of rows to fit on: spread evenly, without copies, and with columns in common.

use std::collections::HashSet;

use seqalign_core::{Cell, MultipleAlignment, Row};

const MAX_TRIPLETS: usize = 128;
/// How many rows are tried in the search for one that overlaps well.
const CANDIDATES: usize = 512;

/// A bit for each column in which some rows all have an unambiguous letter.
struct Coverage(Vec<u64>);

impl Coverage {
    fn of(row: &Row, states: usize) -> Self {
        let word = |cells: &[Cell]| {
            cells
                .iter()
                .fold(0, |word, cell| word << 1 | u64::from(usize::from(cell.code()) < states))
        };
        Self(row.cells().chunks(64).map(word).collect())
    }

    fn shared(&self, other: &Self) -> u64 {
        self.0.iter().zip(&other.0).map(|(x, y)| u64::from((x & y).count_ones())).sum()
    }

    fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(x, y)| x & y).collect())
    }
}

/// The triplets, and the number of different rows that they were chosen from.
///
/// A row taken twice is at distance zero from itself, which leaves a pair's likelihood.
pub(super) fn choose(alignment: &MultipleAlignment) -> (Vec<[usize; 3]>, usize) {
    let (rows, mut seen) = (alignment.rows(), HashSet::new());
    let distinct: Vec<_> = (0..rows.len()).filter(|&row| seen.insert(rows[row].cells())).collect();
    let coverage: Vec<_> = distinct
        .iter()
        .map(|&row| Coverage::of(&rows[row], alignment.alphabet().states()))
        .collect();
    let complete = |[a, b, c]: [usize; 3]| {
        let b = partner(&coverage, &coverage[a], b, [a, a]).unwrap_or(a);
        let c = partner(&coverage, &coverage[a].and(&coverage[b]), c, [a, b]).unwrap_or(b);
        [a, b, c].map(|index| distinct[index])
    };
    (spread(distinct.len()).into_iter().map(complete).collect(), distinct.len())
}

/// From `first` on, the first row that covers half of `columns`, or else the one that covers most.
fn partner(
    coverage: &[Coverage],
    columns: &Coverage,
    first: usize,
    taken: [usize; 2],
) -> Option<usize> {
    let (enough, mut best) = (columns.shared(columns).div_ceil(2), (0, None));
    let candidates = (first..coverage.len()).chain(0..first).filter(|row| !taken.contains(row));
    for row in candidates.take(CANDIDATES) {
        let shared = columns.shared(&coverage[row]);
        best = if shared > best.0 { (shared, Some(row)) } else { best };
        if shared >= enough {
            break;
        }
    }
    best.1
}

/// All triplets if they are few, and else an even spread.
fn spread(rows: usize) -> Vec<[usize; 3]> {
    if rows < 3 {
        return vec![[0, rows - 1, rows - 1]];
    }
    let ending_in = |c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c]));
    let all: Vec<_> = (0..rows).flat_map(ending_in).take(MAX_TRIPLETS + 1).collect();
    if all.len() <= MAX_TRIPLETS {
        return all;
    }
    // The multiples of unrelated irrationals fill a cube evenly.
    let point = |n: u32| [2.0, 3.0, 5.0].map(|x: f64| (f64::from(n) * x.sqrt()).fract());
    let spread = (1..).map(|n| point(n).map(|share| (share * rows as f64) as usize));
    spread.filter(|[a, b, c]| a != b && a != c && b != c).take(MAX_TRIPLETS).collect()
}
