//! The cells near shared words.

use std::ops::Range;

use rayon::prelude::*;
use seqalign_core::Sequence;

use super::{Mask, WordLength};
use crate::error::{Result, check_range, check_size};
use crate::sweep::{Patches, STRIP};

/// How far a word opens its diagonal beyond each of its ends, and how many diagonals on each side.
const REACH: usize = 64;
const SPREAD: usize = 8;
/// An automatic word turns up by chance in at most one of so many cells, for DNA and for protein,
/// and at most `CHANCE_WORDS` times.
const RARITY: [f64; 2] = [1e7, 3e6];
const CHANCE_WORDS: f64 = 1e3;
const MOST_MEETINGS: u64 = 1 << 30;

/// The cells to sweep, or `None` if the mask does not go by words.
pub(crate) fn near_words(mask: &Mask, a: &Sequence, b: &Sequence) -> Result<Option<Patches>> {
    let Some(length) = mask.words else { return Ok(None) };
    let states = a.alphabet().states().max(2);
    let longest = 64 / states.next_power_of_two().ilog2() as usize;
    let length = match length {
        WordLength::Letters(length) => length,
        WordLength::Automatic => {
            let rarity =
                RARITY[usize::from(states > 4)].max(a.len() as f64 * b.len() as f64 / CHANCE_WORDS);
            (rarity.log(states as f64).ceil() as usize).min(longest)
        }
    };
    check_range("the word length", length as f64, 1.0..=longest as f64)?;

    let (in_a, in_b) = rayon::join(|| words(mask, a, length), || words(mask, b, length));
    let mut partners = vec![&in_b[..0]; a.len()];
    let mut b_groups = in_b.chunk_by(|x, y| x.0 == y.0).peekable();
    for &(word, start) in &in_a {
        while b_groups.next_if(|group| group[0].0 < word).is_some() {}
        partners[start] =
            b_groups.peek().filter(|group| group[0].0 == word).map_or(&[], |group| group);
    }
    let meetings = partners.iter().map(|group| group.len() as u64).sum();
    check_size(
        "shared words",
        meetings,
        MOST_MEETINGS,
        "use longer words, or mask low complexity",
    )?;

    let open_columns = |first: usize| {
        let (rows, mut open) = (first..a.len().min(first + STRIP), Vec::new());
        for i in (first + 1).saturating_sub(length + REACH)..a.len().min(rows.end + REACH) {
            let near = i.saturating_sub(REACH).max(rows.start)..(i + length + REACH).min(rows.end);
            // Of the words along one match, the first and then every few are enough.
            let is_needed =
                |&j: &usize| i % (REACH / 2) == 0 || j == 0 || !follows(partners[i - 1], j);
            for j in partners[i].iter().map(|word| word.1).filter(is_needed) {
                let column = |row: usize| (row + j).saturating_sub(i + SPREAD);
                open.push(column(near.start)..(column(near.end) + 2 * SPREAD).min(b.len()));
            }
        }
        merged(open)
    };
    Ok(Some(Patches::new(
        a.len(),
        (0..a.len()).into_par_iter().step_by(STRIP).map(open_columns).collect(),
    )))
}

fn follows(earlier: &[(u64, usize)], start: usize) -> bool {
    earlier.binary_search_by_key(&(start - 1), |word| word.1).is_ok()
}

/// The words that have no ambiguous or masked letter, with their starts, in order.
fn words(mask: &Mask, sequence: &Sequence, length: usize) -> Vec<(u64, usize)> {
    let states = sequence.alphabet().states();
    let bits = states.max(2).next_power_of_two().ilog2() as usize;
    let (mut code, mut clear, mut found) = (0, 0, Vec::with_capacity(sequence.len()));
    for (end, (letter, is_masked)) in
        (1..).zip(sequence.letters().iter().zip(mask.letters(sequence)))
    {
        clear = if letter.index() < states && !is_masked { clear + 1 } else { 0 };
        code = (code << bits | letter.index().min(states - 1) as u64)
            & (u64::MAX >> (64 - length * bits));
        if clear >= length {
            found.push((code, end - length));
        }
    }
    found.sort_unstable();
    found
}

/// The union of ranges, as ranges in order that do not touch.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    ranges.shrink_to_fit();
    ranges
}
