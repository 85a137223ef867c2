//! One row, gathered from its lines.

use seqalign_core::Name;

use super::error::excerpt;
use super::names::{self, STRICT_WIDTH};
use super::numbers;

/// A name and its values. Only their count shows whether the 1 of `Sample 1` is one of the values.
#[derive(Default)]
pub(super) struct Row {
    pub(super) line: u64,
    pub(super) values: Vec<f64>,
    /// The first word among the values that is no number, with its place. It stands there as NaN.
    pub(super) bad_word: Option<(usize, String)>,
    /// The longest text that could be the name.
    head: Vec<u8>,
    /// Where in `head` the name ends if it takes in none, one, two, … of the values.
    ends: Vec<usize>,
    is_quoted: bool,
}

impl Row {
    pub(super) fn start(&mut self, line: u64, text: &[u8]) {
        (self.line, self.bad_word) = (line, None);
        self.values.clear();
        self.ends.clear();
        let quoted = names::unquote(text);
        self.is_quoted = quoted.is_some();
        if let Some((name, rest)) = quoted {
            self.ends.push(name.len());
            self.head = name;
            return self.extend(rest);
        }
        // The cap keeps a row of whole numbers from being parsed twice.
        const MOST_WORDS: usize = 64;
        for (end, word) in names::possible_ends(text).take(MOST_WORDS) {
            if numbers::parse(word).is_none() {
                self.ends.clear();
            }
            self.ends.push(end);
        }
        self.head = text[..self.ends[self.ends.len() - 1]].to_vec();
        self.extend(&text[self.ends[0]..]);
    }

    pub(super) fn extend(&mut self, mut text: &[u8]) {
        loop {
            let (word, rest) = numbers::split_word(numbers::read_all(text, &mut self.values));
            if word.is_empty() {
                return;
            }
            self.bad_word.get_or_insert_with(|| (self.values.len(), excerpt(word)));
            self.values.push(f64::NAN);
            text = rest;
        }
    }

    /// Takes in a line if it holds nothing but numbers, and no more than make `expected` values.
    pub(super) fn continue_with(&mut self, text: &[u8], expected: usize) -> bool {
        let before = self.values.len();
        let fits = before < expected + self.spare()
            && numbers::read_all(text, &mut self.values).is_empty()
            && self.values.len() <= expected + self.spare()
            && (before < expected || self.values.len() == before + 1);
        if !fits {
            self.values.truncate(before);
        }
        fits
    }

    /// How many of the first values could be words of the name.
    pub(super) fn spare(&self) -> usize {
        self.ends.len() - 1
    }

    /// Takes none of the values for a word of the name.
    pub(super) fn keep_name_short(&mut self) {
        self.ends.truncate(1);
    }

    /// The value that would follow a strict name with no blank between them.
    pub(super) fn value_in_name(&self) -> Option<f64> {
        let word = self.head[..self.ends[0]].get(STRICT_WIDTH..)?;
        numbers::parse(word).filter(|_| !self.is_quoted && names::is_fraction(word))
    }

    /// The name that leaves `expected` values, if there is one, and otherwise the shortest.
    pub(super) fn settle_name(&mut self, expected: usize, may_be_strict: bool) -> Name {
        let mut end = self.ends[0];
        match self.values.len().checked_sub(expected) {
            Some(surplus) if surplus <= self.spare() => {
                self.values.drain(..surplus);
                self.bad_word.iter_mut().for_each(|(place, _)| *place -= surplus);
                end = self.ends[surplus];
            }
            None if may_be_strict && self.values.len() + 1 == expected => {
                if let Some(value) = self.value_in_name() {
                    self.values.insert(0, value);
                    self.bad_word.iter_mut().for_each(|(place, _)| *place += 1);
                    end = STRICT_WIDTH;
                }
            }
            _ => {}
        }
        self.head[..end].into()
    }
}
