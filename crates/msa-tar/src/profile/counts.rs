//! The weighted letters of one column.

use seqalign_core::{Alphabet, Letter};

/// Room for the twenty amino acids, the unknown letter and three sums, in whole vectors.
pub(super) const SLOTS: usize = 24;
/// The sum of all weights.
pub(super) const FILLED: usize = SLOTS - 1;
/// The weight of the hydrophobic amino acids.
const BURIED: usize = SLOTS - 2;
/// The weight of the fragments that begin in the column, less that of those that end there.
pub(super) const ENTERING: usize = SLOTS - 3;

/// A number for each kind of letter: the unambiguous ones, then the unknown one.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Counts(pub(super) [f32; SLOTS]);

impl Counts {
    /// One letter, of weight 1.
    pub(super) fn of(letter: Letter, alphabet: &Alphabet) -> Self {
        let (set, states, mut counts) =
            (alphabet.state_set(letter) as u32, alphabet.states(), Self::default());
        match set.count_ones() as usize {
            choices if choices == states => counts.0[states] = 1.0,
            choices => bits(set).for_each(|state| counts.0[state] = 1.0 / choices as f32),
        }
        if *alphabet == Alphabet::protein() {
            let buried = b"ACFILMVWY".iter().filter_map(|&symbol| alphabet.letter(symbol));
            counts.0[BURIED] = buried.map(|letter| counts.0[letter.index()]).sum();
        }
        counts.0[FILLED] = 1.0;
        counts
    }

    pub(crate) fn filled(&self) -> f32 {
        self.0[FILLED]
    }

    pub(super) fn buried(&self) -> f32 {
        self.0[BURIED]
    }

    /// The heaviest kind, which is `states` for the unknown letter.
    pub(super) fn commonest(&self, states: usize) -> usize {
        (0..states).fold(states, |best, kind| if self.0[kind] > self.0[best] { kind } else { best })
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self, times: f32) {
        self.0.iter_mut().zip(other.0).for_each(|(count, other)| *count += times * other);
    }

    /// Summed in a fixed order that suits vectors.
    #[inline]
    pub(super) fn dot(&self, other: &Self) -> f32 {
        let products: [f32; SLOTS] = std::array::from_fn(|slot| self.0[slot] * other.0[slot]);
        let eight: [f32; 8] =
            std::array::from_fn(|lane| products[lane] + products[lane + 8] + products[lane + 16]);
        let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }

    /// Those of the first `kinds` that have more weight than rounding leaves behind, with it.
    #[inline]
    pub(super) fn present(&self, kinds: usize) -> impl Iterator<Item = (usize, f32)> {
        let least = self.filled() * 1e-5;
        let set = (0..SLOTS).fold(0, |set, kind| set | u32::from(self.0[kind] > least) << kind);
        bits(set & ((1 << kinds) - 1)).map(|kind| (kind, self.0[kind]))
    }
}

#[inline]
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}
