//! A list in pieces, so that an edit of a long one moves few items.

use std::ops::Range;

pub(super) struct Rope<T> {
    /// Never empty, though a piece may be.
    pieces: Vec<Vec<T>>,
    piece_length: usize,
    len: usize,
}

impl<T: Copy> Rope<T> {
    pub(super) fn new(items: &[T]) -> Self {
        let piece_length = 4 * items.len().isqrt().max(4);
        let pieces = items.chunks(piece_length).map(<[T]>::to_vec).chain([Vec::new()]).collect();
        Self { pieces, piece_length, len: items.len() }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The piece that holds the item before `at` (or the first piece), and `at` within it.
    fn locate(&self, mut at: usize) -> (usize, usize) {
        let mut piece = 0;
        while at > self.pieces[piece].len() {
            at -= self.pieces[piece].len();
            piece += 1;
        }
        (piece, at)
    }

    /// Inserts what `items` makes of the item on their left.
    pub(super) fn insert(&mut self, at: usize, items: impl FnOnce(Option<T>) -> Vec<T>) {
        let (index, at) = self.locate(at);
        let piece = &mut self.pieces[index];
        let items = items(at.checked_sub(1).map(|left| piece[left]));
        self.len += items.len();
        piece.splice(at..at, items);
        if piece.len() > 2 * self.piece_length {
            let second = piece.split_off(piece.len() / 2);
            self.pieces.insert(index + 1, second);
            self.piece_length = self.piece_length.max(4 * self.len.isqrt());
        }
    }

    pub(super) fn remove(&mut self, range: Range<usize>) {
        let ((mut index, mut at), mut left) = (self.locate(range.start), range.len());
        self.len -= left;
        while left > 0 {
            let piece = &mut self.pieces[index];
            left -= piece.drain(at..piece.len().min(at + left)).len();
            (index, at) = (index + 1, 0);
        }
    }

    pub(super) fn into_vec(self) -> Vec<T> {
        self.pieces.concat()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn acts_as_a_vector(length in 0_usize..200, edits in prop::collection::vec(any::<(bool, u16, u8)>(), 0..40)) {
            let mut plain: Vec<_> = (0..length).collect();
            let mut rope = Rope::new(&plain);
            for (inserts, place, count) in edits {
                let (at, count) = (usize::from(place) % (plain.len() + 1), usize::from(count) / 2);
                if inserts {
                    let items = |left: Option<usize>| (0..count).map(|k| left.map_or(k, |left| left + 1000 + k)).collect::<Vec<_>>();
                    plain.splice(at..at, items(plain[..at].last().copied()));
                    rope.insert(at, items);
                } else {
                    let range = at..plain.len().min(at + count);
                    plain.drain(range.clone());
                    rope.remove(range);
                }
                prop_assert_eq!(rope.len(), plain.len());
            }
            prop_assert_eq!(rope.into_vec(), plain);
        }
    }
}
