//! What can be aligned: runs of sites.

use crate::{Alphabet, Letter, Record, Sequence};

/// What one position of a sequence holds. For a type of your own, `impl Site for Column {}`.
pub trait Site: Sync + Sized {
    #[doc(hidden)]
    fn as_letters(_sites: &[Self]) -> Option<&[Letter]> {
        None
    }

    #[doc(hidden)]
    fn from_letter(_letter: Letter) -> Option<Self> {
        None
    }
}

impl Site for Letter {
    fn as_letters(sites: &[Self]) -> Option<&[Letter]> {
        Some(sites)
    }

    fn from_letter(letter: Letter) -> Option<Self> {
        Some(letter)
    }
}

impl Site for usize {}
impl Site for char {}
impl<T: Sync, const N: usize> Site for [T; N] {}
impl<T: Sync> Site for Vec<T> {}
impl<T: Sync, U: Sync> Site for (T, U) {}

/// A run of sites: a [`Sequence`], a [`Record`], or a slice such as `&sequence.letters()[10..50]`.
pub trait Sites<T>: Sync {
    /// The sites in order.
    fn sites(&self) -> &[T];

    /// The alphabet, if known, so that an aligner can refuse sequences of another.
    fn alphabet(&self) -> Option<&Alphabet> {
        None
    }
}

impl Sites<Letter> for Sequence {
    fn sites(&self) -> &[Letter] {
        self.letters()
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        Some(self.alphabet())
    }
}

impl Sites<Letter> for Record {
    fn sites(&self) -> &[Letter] {
        self.sequence.letters()
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        Some(self.sequence.alphabet())
    }
}

impl<T: Site> Sites<T> for [T] {
    fn sites(&self) -> &[T] {
        self
    }
}

impl<T: Site, const N: usize> Sites<T> for [T; N] {
    fn sites(&self) -> &[T] {
        self
    }
}

impl<T: Site> Sites<T> for Vec<T> {
    fn sites(&self) -> &[T] {
        self
    }
}

impl<T, R: Sites<T> + ?Sized> Sites<T> for &R {
    fn sites(&self) -> &[T] {
        R::sites(self)
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        R::alphabet(self)
    }
}
