//! Hurwitz class numbers.

use rayon::prelude::*;

use crate::error::Result;
use crate::progress::Meter;

/// The values of a between two reports of progress.
const BATCH: usize = 256;

pub(super) fn steps(norm: u64) -> usize {
    (4 * norm / 3).isqrt() as usize
}

/// Six times H(4 norm - s^2), for each s from 0 with s^2 < 4 norm, in O(norm) time.
///
/// It counts the reduced forms (a, b, c). For each a, the b are sorted once by their squares modulo
/// 4a, and each discriminant looks up its own.
pub(super) fn sixfold_class_numbers(norm: u64, meter: &mut Meter) -> Result<Vec<u64>> {
    let len = (4 * norm - 1).isqrt() as usize + 1;
    let add = |mut sums: Vec<u64>, more: Vec<u64>| {
        sums.iter_mut().zip(more).for_each(|(sum, count)| *sum += count);
        sums
    };
    let mut counts = vec![0; len];
    let leads: Vec<_> = (1..=steps(norm)).collect();
    for batch in leads.chunks(BATCH) {
        let parts =
            batch.par_iter().fold(|| vec![0; len], |counts, &a| count_forms(counts, norm, a));
        counts = add(counts, parts.reduce(|| vec![0; len], add));
        meter.advance(batch.len())?;
    }
    Ok(counts)
}

fn count_forms(mut counts: Vec<u64>, norm: u64, a: usize) -> Vec<u64> {
    const END: u32 = u32::MAX;
    let modulus = 4 * a;
    // Linked lists of the b in 0..=a with one square, largest first.
    let (mut first, mut next) = (vec![END; modulus], vec![END; a + 1]);
    for (b, square) in (0..=a).zip(squares(0, modulus)) {
        next[b] = std::mem::replace(&mut first[square], b as u32);
    }
    let (a, offset) = (a as u64, modulus - (4 * norm % modulus as u64) as usize);
    for ((count, s), class) in counts.iter_mut().zip(0_u64..).zip(squares(offset, modulus)) {
        // c >= a means b^2 >= this.
        let least = (4 * a * a + s * s).checked_sub(4 * norm);
        if least > Some(a * a) {
            break;
        }
        let roots = std::iter::successors(Some(first[class]), |&b| next.get(b as usize).copied());
        for b in roots.take_while(|&b| b != END).map(u64::from).take_while(|b| Some(b * b) >= least)
        {
            *count += match (least == Some(b * b), b) {
                (true, 0) => 3,
                (true, _) if b == a => 2,
                (false, 1..) if b < a => 12,
                _ => 6,
            };
        }
    }
    counts
}

/// offset + n^2 for n = 0, 1, ..., modulo a number of at least 4, with no division.
fn squares(offset: usize, modulus: usize) -> impl Iterator<Item = usize> {
    let trim = move |sum: usize| sum.min(sum.wrapping_sub(modulus));
    let next = move |&(square, odd): &(usize, usize)| Some((trim(square + odd), trim(odd + 2)));
    std::iter::successors(Some((trim(offset), 1)), next).map(|(square, _)| square)
}
