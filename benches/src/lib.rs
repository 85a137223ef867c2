//! What the benchmarks share: seeded inputs, and the plain path that the kernels are set against.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use strandline::align::{Aligner, Alphabet, Decimal, Mode, Scoring, Sequence};

/// Makes random sequences and their relatives.
pub struct Simulator {
    alphabet: Alphabet,
    random: ChaCha8Rng,
}

impl Simulator {
    /// A simulator of the unambiguous letters of DNA or protein.
    pub fn new(alphabet: &Alphabet) -> Self {
        Self { alphabet: alphabet.clone(), random: ChaCha8Rng::seed_from_u64(1) }
    }

    fn symbol(&mut self) -> u8 {
        self.alphabet.symbols().as_bytes()[self.random.random_range(0..self.alphabet.states())]
    }

    fn encode(&self, text: Vec<u8>) -> Sequence {
        self.alphabet.encode(text).expect("the symbols are the alphabet's own")
    }

    /// A sequence whose length is drawn from `lengths`.
    pub fn sequence(&mut self, lengths: std::ops::RangeInclusive<usize>) -> Sequence {
        let text = (0..self.random.random_range(lengths)).map(|_| self.symbol()).collect();
        self.encode(text)
    }

    /// A copy in which a share `rate` of the sites changed, a fifth of them by insertion or deletion.
    pub fn relative(&mut self, original: &Sequence, rate: f64) -> Sequence {
        let mut text = Vec::new();
        for symbol in original.as_str().bytes() {
            match self.random.random_bool(rate).then(|| self.random.random_range(0..10)) {
                None => text.push(symbol),
                Some(0) => {}
                Some(1) => text.extend([self.symbol(), symbol]),
                Some(_) => text.push(self.symbol()),
            }
        }
        self.encode(text)
    }
}

/// Gotoh's global or local score, one cell at a time in two rows of 64-bit integers.
pub fn plain_score(aligner: &Aligner, a: &Sequence, b: &Sequence) -> Decimal {
    const UNREACHED: i64 = i64::MIN / 4;
    let (first, each) = (aligner.gaps().first().millionths(), aligner.gaps().each().millionths());
    let local = aligner.mode() == Mode::Local;
    let floor = if local { 0 } else { UNREACHED };
    let border = |k: usize| if k == 0 { 0 } else { floor.max(-first - each * (k as i64 - 1)) };
    let row =
        |x| a.alphabet().letters().map(|y| aligner.scoring().score(&x, &y).millionths()).collect();
    let table: Vec<Vec<i64>> = a.alphabet().letters().map(row).collect();

    let mut above: Vec<_> = (1..=b.len()).map(|j| (border(j), UNREACHED)).collect();
    let (mut best, mut left) = (0, border(b.len()));
    for (i, x) in a.letters().iter().enumerate() {
        let (scores, mut diagonal, mut e) = (&table[x.index()], border(i), UNREACHED);
        left = border(i + 1);
        for ((h, f), y) in above.iter_mut().zip(b.letters()) {
            (e, *f) = ((left - first).max(e - each), (*h - first).max(*f - each));
            left = (diagonal + scores[y.index()]).max(floor).max(*f).max(e);
            diagonal = std::mem::replace(h, left);
            best = best.max(left);
        }
    }
    Decimal::from_millionths(if local { best } else { left })
}
