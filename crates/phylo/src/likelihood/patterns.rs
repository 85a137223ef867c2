//! An alignment's distinct columns, as the kernels read them.

use std::collections::HashMap;
use std::hash::Hash;

use seqalign_core::{Alphabet, Row};

use super::lanes::{LANES, Lanes};

/// The code of a gap, and of a letter that allows every state.
const UNKNOWN: u8 = 127;

#[derive(Debug, Clone)]
pub(crate) struct Patterns {
    pub(crate) alphabet: Alphabet,
    /// How many columns have each pattern. The spare lanes of the last vector have none.
    pub(crate) weights: Vec<Lanes>,
    pub(crate) of_column: Vec<u32>,
    /// For each row, vector and state, the lanes in which the row allows that state.
    allowed: Vec<u8>,
}

impl Patterns {
    /// There must be a row.
    pub(crate) fn new(alphabet: &Alphabet, rows: &[&Row]) -> Self {
        let mut sets = [u64::MAX; 128];
        alphabet.letters().for_each(|letter| sets[letter.index()] = alphabet.state_set(letter));
        let (states, columns) = (alphabet.states(), rows[0].cells().len());
        let says_nothing = |code: u8| sets[usize::from(code)].count_ones() as usize >= states;
        let codes: [u8; 128] =
            std::array::from_fn(|code| if says_nothing(code as u8) { UNKNOWN } else { code as u8 });

        let mut transposed = vec![0; columns * rows.len()];
        for (index, row) in rows.iter().enumerate() {
            for (column, cell) in transposed.chunks_exact_mut(rows.len()).zip(row.cells()) {
                column[index] = codes[usize::from(cell.code())];
            }
        }
        let (mut distinct, mut of_column) = number_distinct(transposed.chunks_exact(rows.len()));
        let mut order: Vec<_> = (0..distinct.len()).collect();
        order.sort_by_cached_key(|&pattern| kinship(distinct[pattern], states));
        let mut places = vec![0; order.len()];
        (0..).zip(&order).for_each(|(place, &pattern)| places[pattern] = place);
        of_column.iter_mut().for_each(|pattern| *pattern = places[*pattern as usize]);
        distinct = order.iter().map(|&pattern| distinct[pattern]).collect();
        let counts = tally(&of_column, distinct.len());
        let set = |row: usize, pattern: usize| sets[usize::from(distinct[pattern][row])];
        Self { of_column, ..Self::of_sets(alphabet.clone(), rows.len(), &counts, set) }
    }

    /// Patterns with these counts, and no list of columns. `set(row, pattern)` has a bit for each allowed state.
    pub(crate) fn of_sets(
        alphabet: Alphabet,
        rows: usize,
        counts: &[f64],
        set: impl Fn(usize, usize) -> u64,
    ) -> Self {
        let (states, vectors) = (alphabet.states(), counts.len().div_ceil(LANES).max(1));
        let mut weights = vec![Lanes::default(); vectors];
        for (weights, counts) in weights.iter_mut().zip(counts.chunks(LANES)) {
            weights.0[..counts.len()].copy_from_slice(counts);
        }
        let mut allowed = vec![0; rows * vectors * states];
        for (place, masks) in allowed.chunks_exact_mut(states).enumerate() {
            let (row, first) = (place / vectors, place % vectors * LANES);
            for (lane, pattern) in (first..first + LANES).enumerate() {
                let set = if pattern < counts.len() { set(row, pattern) } else { u64::MAX };
                match set.is_power_of_two() {
                    true => masks[set.trailing_zeros() as usize] |= 1 << lane,
                    false => (0..)
                        .zip(&mut *masks)
                        .for_each(|(state, mask)| *mask |= ((set >> state) as u8 & 1) << lane),
                }
            }
        }
        Self { alphabet, weights, of_column: Vec::new(), allowed }
    }

    pub(crate) fn vectors(&self) -> usize {
        self.weights.len()
    }

    pub(crate) fn columns(&self) -> usize {
        self.of_column.len()
    }

    /// A row, vector by vector.
    #[inline(always)]
    pub(crate) fn row<const N: usize>(&self, row: usize) -> &[[u8; N]] {
        &self.allowed.as_chunks().0[row * self.vectors()..][..self.vectors()]
    }

    /// For each vector, how many rows have a letter in it.
    pub(crate) fn lettered_rows<const N: usize>(&self) -> Vec<u32> {
        let mut counts = vec![0; self.vectors()];
        for row in self.allowed.as_chunks::<N>().0.chunks_exact(self.vectors()) {
            counts
                .iter_mut()
                .zip(row)
                .for_each(|(count, masks)| *count += u32::from(!is_blank(masks)));
        }
        counts
    }

    /// A value for each column, from one for each pattern.
    pub(crate) fn by_column(&self, values: &[Lanes]) -> Vec<f64> {
        self.of_column
            .iter()
            .map(|&pattern| values[pattern as usize / LANES].0[pattern as usize % LANES])
            .collect()
    }

    /// The sum over the columns.
    pub(crate) fn total(&self, values: &[Lanes]) -> f64 {
        self.weights
            .iter()
            .zip(values)
            .fold(0.0, |sum, (weights, values)| sum + weights.weigh(values))
    }
}

/// The distinct items in order of appearance, and the place among them of each item.
pub(crate) fn number_distinct<T: Copy + Eq + Hash>(
    items: impl Iterator<Item = T>,
) -> (Vec<T>, Vec<u32>) {
    let (mut numbers, mut distinct) = (HashMap::new(), Vec::new());
    let number = |item| {
        *numbers.entry(item).or_insert_with(|| {
            distinct.push(item);
            distinct.len() as u32 - 1
        })
    };
    let places = items.map(number).collect();
    (distinct, places)
}

/// How often each of so many places occurs.
pub(crate) fn tally(places: &[u32], distinct: usize) -> Vec<f64> {
    let mut counts = vec![0.0; distinct];
    places.iter().for_each(|&place| counts[place as usize] += 1.0);
    counts
}

/// Whether a row allows every state in every lane of a vector.
#[inline(always)]
pub(crate) fn is_blank<const N: usize>(masks: &[u8; N]) -> bool {
    *masks == [u8::MAX; N]
}

/// The key by which like columns come side by side.
///
/// Sparse columns go by their number of letters, and else stay in order, so that many rows are blank in a
/// whole vector. Full ones go by their commonest letter, which leaves a leaf few amino acids in each.
fn kinship(column: &[u8], states: usize) -> (u32, usize, usize) {
    let letters = column.iter().filter(|&&code| code != UNKNOWN).count();
    let sparseness = (column.len() / letters.max(1)).ilog2();
    if sparseness > 0 || states == 4 {
        return (sparseness, 0, 0);
    }
    let mut counts = [0; UNKNOWN as usize + 1];
    column.iter().for_each(|&code| counts[usize::from(code)] += 1);
    let known = (0..UNKNOWN.into()).zip(counts);
    let (commonest, count) = known.max_by_key(|&(_, count)| count).expect("there are codes");
    (0, commonest, count)
}
