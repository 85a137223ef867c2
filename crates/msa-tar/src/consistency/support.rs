//! Sparse vectors over the letters of the witnesses.

use std::cell::Cell;

/// A letter of a witness, and how strongly some letters are paired with it.
pub(super) type Entry = (u32, f32);

/// Entries in the order of their letters.
#[derive(Debug, Clone, Default)]
pub(super) struct Support(pub(super) Vec<Entry>);

impl Support {
    pub(super) fn add(&mut self, other: &[Entry], times: f32) {
        let ours = &self.0;
        if other.is_empty() {
            return;
        }
        let mut sum = Vec::with_capacity(ours.len() + other.len());
        let (mut i, mut j) = (0, 0);
        while let (Some(x), Some(y)) = (ours.get(i), other.get(j)) {
            let (takes_x, takes_y) = (x.0 <= y.0, y.0 <= x.0);
            sum.push((x.0.min(y.0), f32::from(takes_x) * x.1 + f32::from(takes_y) * times * y.1));
            (i, j) = (i + usize::from(takes_x), j + usize::from(takes_y));
        }
        sum.extend_from_slice(&ours[i..]);
        sum.extend(other[j..].iter().map(|&(letter, value)| (letter, times * value)));
        self.0 = sum;
    }
}

thread_local! {
    /// All zero, and kept between uses because few of its many entries are touched.
    static BLANK: Cell<Vec<f32>> = const { Cell::new(Vec::new()) };
}

/// A sparse vector that is written out in full, to be multiplied with several others.
pub(super) struct Spread<'a> {
    entries: &'a [Entry],
    values: Vec<f32>,
}

impl<'a> Spread<'a> {
    pub(super) fn new(entries: &'a [Entry], letters: usize) -> Self {
        let mut values = BLANK.take();
        values.resize(letters, 0.0);
        entries.iter().for_each(|&(letter, value)| values[letter as usize] = value);
        Self { entries, values }
    }

    pub(super) fn dot(&self, other: &[Entry]) -> f32 {
        other.iter().map(|&(letter, value)| self.values[letter as usize] * value).sum()
    }
}

impl Drop for Spread<'_> {
    fn drop(&mut self) {
        self.entries.iter().for_each(|&(letter, _)| self.values[letter as usize] = 0.0);
        BLANK.set(std::mem::take(&mut self.values));
    }
}

/// A list of entries for each of some items, in one allocation.
#[derive(Debug, Clone)]
pub(super) struct Lists {
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl Lists {
    pub(super) fn new() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }

    /// Adds entries to the list that is being made.
    pub(super) fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.entries.extend(entries);
    }

    pub(super) fn end_list(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn get(&self, item: usize) -> &[Entry] {
        &self.entries[self.starts[item]..self.starts[item + 1]]
    }

    /// For each of `keys` keys, the items whose lists have it.
    pub(super) fn transpose(&self, keys: usize) -> Self {
        let mut starts = vec![0; keys + 2];
        self.entries.iter().for_each(|&(key, _)| starts[key as usize + 2] += 1);
        (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
        let mut entries = vec![(0, 0.0); self.entries.len()];
        for item in 0..self.len() {
            for &(key, value) in self.get(item) {
                entries[starts[key as usize + 1]] = (item as u32, value);
                starts[key as usize + 1] += 1;
            }
        }
        starts.pop();
        Self { starts, entries }
    }

    /// The product of two sparse matrices, of which `other` has `keys` columns.
    pub(super) fn times(&self, other: &Self, keys: usize) -> Self {
        const CHUNK: usize = 16;
        let (mut product, mut sums) = (Self::new(), vec![0.0; keys.next_multiple_of(CHUNK)]);
        for item in 0..self.len() {
            for &(middle, value) in self.get(item) {
                other
                    .get(middle as usize)
                    .iter()
                    .for_each(|&(key, factor)| sums[key as usize] += value * factor);
            }
            for (first, chunk) in (0..).step_by(CHUNK).zip(sums.as_chunks_mut::<CHUNK>().0) {
                if chunk.iter().fold(false, |any, &sum| any | (sum > 0.0)) {
                    product.extend((first..).zip(*chunk).filter(|&(_, sum)| sum > 0.0));
                }
                *chunk = [0.0; CHUNK];
            }
            product.end_list();
        }
        product
    }
}
