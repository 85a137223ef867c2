//! The weights of a pair, as a row for each letter that the first sequence uses.

use seqalign_core::Letter;

use super::Real;
use crate::odds::Odds;

/// Where the rows of a pair lie in a buffer.
pub(crate) struct Profile {
    starts: Vec<usize>,
}

impl Profile {
    /// Appends the rows to `buffer`, with `padding` values of `filler` on both sides of each.
    pub(crate) fn append<T: Real>(
        buffer: &mut Vec<T>,
        odds: &Odds,
        weight: impl Fn(f64) -> f64,
        (a, b): (&[Letter], &[Letter]),
        (padding, filler): (usize, T),
    ) -> Self {
        let mut is_used = [false; 256];
        a.iter().for_each(|letter| is_used[letter.index()] = true);
        let mut weights = [filler; 256];
        let mut append_row = |letter: Letter| {
            for (slot, &odds) in weights.iter_mut().zip(odds.row(letter)) {
                *slot = T::from_f64(weight(odds));
            }
            let start = buffer.len() + padding;
            buffer.resize(start, filler);
            buffer.extend(b.iter().map(|letter| weights[letter.index()]));
            start
        };
        let start = |letter: Letter| if is_used[letter.index()] { append_row(letter) } else { 0 };
        let starts = odds.alphabet().letters().map(start).collect();
        buffer.resize(buffer.len() + padding, filler);
        Self { starts }
    }

    /// The place of a letter's weight against the first letter of the second sequence.
    #[inline(always)]
    pub(crate) fn start(&self, letter: Letter) -> usize {
        self.starts[letter.index()]
    }
}
