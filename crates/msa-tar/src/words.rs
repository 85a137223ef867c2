//! Words of a few letters, as numbers.

/// The shortest words of which there are at least `count` different ones.
pub(crate) fn length_for(states: usize, count: usize) -> usize {
    count.max(2).saturating_sub(1).ilog(states) as usize + 1
}

/// Each word without an ambiguous letter, and the position of its last letter.
pub(crate) fn of(
    letters: impl Iterator<Item = usize>,
    states: usize,
    length: usize,
) -> impl Iterator<Item = (u64, usize)> {
    let bits = states.next_power_of_two().ilog2() as usize;
    let (mask, mut word, mut run) = ((1 << (bits * length)) - 1, 0, 0);
    letters.enumerate().filter_map(move |(position, letter)| {
        word = (word << bits | letter as u64 & ((1 << bits) - 1)) & mask;
        run = if letter < states { run + 1 } else { 0 };
        (run >= length).then_some((word, position))
    })
}
