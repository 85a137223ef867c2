//! How often each letter of one row stands against each letter of another.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use seqalign_core::{Alphabet, Row};

use crate::scores::state_sets;

/// Above the index of every letter of DNA and protein.
const CODES: usize = 32;
/// The code of a cell that may be any state, and so says nothing about distance.
const UNKNOWN: u8 = CODES as u8 - 1;
const BASES: usize = 4;
const WORDS: usize = 8;
const BLOCK_COLUMNS: usize = 64 * WORDS;

/// The number of sites with one pair of letters.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Count {
    /// The first letter's index times the number of letters, plus the second's.
    pub(crate) letters: u32,
    pub(crate) sites: u32,
}

/// Rows in the form that is quickest to count.
pub(super) struct Counter {
    letters: usize,
    codes: Vec<Vec<u8>>,
    index: Index,
}

enum Index {
    Dna(Vec<Planes>),
    /// For each row, the columns with a letter, if they are under half. Large alignments are mostly gaps.
    Protein(Vec<Option<Vec<u32>>>),
}

/// A row of DNA with a bit for each base and column.
struct Planes {
    blocks: Vec<[[u64; WORDS]; BASES]>,
    /// The columns with a code such as R, which have no bit.
    ambiguous: Vec<usize>,
}

impl Planes {
    fn new(codes: &[u8]) -> Self {
        let mut blocks = vec![[[0; WORDS]; BASES]; codes.len().div_ceil(BLOCK_COLUMNS)];
        for (word, codes) in codes.chunks(64).enumerate() {
            for (base, plane) in (0..).zip(&mut blocks[word / WORDS]) {
                let shift_in = |bits, &code| bits << 1 | u64::from(code == base);
                plane[word % WORDS] = codes.iter().fold(0, shift_in);
            }
        }
        let is_ambiguous = |&column: &usize| (BASES as u8..UNKNOWN).contains(&codes[column]);
        Self { blocks, ambiguous: (0..codes.len()).filter(is_ambiguous).collect() }
    }
}

fn known_columns(codes: &[u8]) -> Option<Vec<u32>> {
    let known = (0..).zip(codes).filter(|&(_, &code)| code != UNKNOWN).map(|(column, _)| column);
    (2 * known.clone().count() < codes.len()).then(|| known.collect())
}

impl Counter {
    /// The alphabet is DNA or protein, and the rows are of one alignment.
    pub(super) fn new<'a>(alphabet: &Alphabet, rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut code_of = [UNKNOWN; 256];
        for (code, set) in (0..).zip(state_sets(alphabet)) {
            if (set.count_ones() as usize) < alphabet.states() {
                code_of[usize::from(code)] = code;
            }
        }
        let encode = |row: &Row| -> Vec<u8> {
            row.cells().iter().map(|cell| code_of[usize::from(cell.code())]).collect()
        };
        let codes: Vec<_> = rows.into_iter().map(encode).collect();
        let index = match alphabet.states() {
            BASES => Index::Dna(codes.iter().map(|codes| Planes::new(codes)).collect()),
            _ => Index::Protein(codes.iter().map(|codes| known_columns(codes)).collect()),
        };
        Self { letters: alphabet.letters().len(), codes, index }
    }

    /// Replaces `counts` by those of two rows. A pair of letters may be listed more than once.
    #[inline(always)]
    pub(super) fn count<S: Simd>(&self, simd: S, (a, b): (usize, usize), counts: &mut Vec<Count>) {
        counts.clear();
        let (a_codes, b_codes) = (&self.codes[a], &self.codes[b]);
        let planes = match &self.index {
            Index::Dna(planes) => planes,
            Index::Protein(known) => {
                let pair = |&column: &u32| (&a_codes[column as usize], &b_codes[column as usize]);
                return match known[a].as_ref().or(known[b].as_ref()) {
                    Some(columns) => self.count_codes(columns.iter().map(pair), counts),
                    None => self.count_codes(a_codes.iter().zip(b_codes), counts),
                };
            }
        };
        self.count_bases(simd, &planes[a], &planes[b], counts);
        // A column that is ambiguous in both rows is on both lists.
        let of_a = planes[a].ambiguous.iter().filter(|&&column| b_codes[column] != UNKNOWN);
        let of_b = planes[b].ambiguous.iter().filter(|&&column| a_codes[column] < BASES as u8);
        for &column in of_a.chain(of_b) {
            counts.push(self.entry(a_codes[column].into(), b_codes[column].into(), 1));
        }
    }

    #[inline(always)]
    fn count_bases<S: Simd>(&self, simd: S, a: &Planes, b: &Planes, counts: &mut Vec<Count>) {
        for from in 0..BASES {
            let mut sums = [u64x8::splat(simd, 0); BASES];
            for (a, b) in a.blocks.iter().zip(&b.blocks) {
                let bits = u64x8::from_slice(simd, &a[from]);
                for to in 0..BASES {
                    sums[to] += (bits & u64x8::from_slice(simd, &b[to])).count_ones();
                }
            }
            for (to, sum) in sums.into_iter().enumerate() {
                counts.push(self.entry(from, to, sum.reduce_sum() as u32));
            }
        }
    }

    fn count_codes<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a u8, &'a u8)>,
        counts: &mut Vec<Count>,
    ) {
        let mut table = [[0; CODES]; CODES];
        for (&from, &to) in pairs {
            table[usize::from(from) % CODES][usize::from(to) % CODES] += 1;
        }
        // Whether an entry is empty is unpredictable, so each is written and only some are kept.
        counts.resize(self.letters * self.letters, Count::default());
        let mut kept = 0;
        for (from, row) in table[..self.letters].iter().enumerate() {
            for (to, &sites) in row[..self.letters].iter().enumerate() {
                counts[kept] = self.entry(from, to, sites);
                kept += usize::from(sites > 0);
            }
        }
        counts.truncate(kept);
    }

    #[inline(always)]
    fn entry(&self, from: usize, to: usize, sites: u32) -> Count {
        Count { letters: (from * self.letters + to) as u32, sites }
    }
}
