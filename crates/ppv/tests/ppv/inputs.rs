//! Sequences and settings that the tests share.

use proptest::test_runner::{Config, RngSeed};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{Alphabet, Record, Sequence, io};

pub(crate) fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

pub(crate) fn dna(text: &str) -> Sequence {
    Alphabet::dna().encode(text).unwrap()
}

pub(crate) fn shared(path: &str) -> String {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
    std::fs::read_to_string(format!("{data}/{path}")).unwrap()
}

pub(crate) fn shared_pair(name: &str, alphabet: &Alphabet) -> [Sequence; 2] {
    let records = io::read_records(shared(&format!("ppv/{name}.fa")).as_bytes(), alphabet).unwrap();
    <[Record; 2]>::try_from(records).unwrap().map(|record| record.sequence)
}

pub(crate) fn in_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

pub(crate) fn ln_sum(terms: impl IntoIterator<Item = f64> + Clone) -> f64 {
    let largest = terms.clone().into_iter().fold(f64::NEG_INFINITY, f64::max);
    if largest == f64::NEG_INFINITY {
        return largest;
    }
    largest + terms.into_iter().map(|term| (term - largest).exp()).sum::<f64>().ln()
}

/// Random text over some symbols.
pub(crate) struct Writer {
    symbols: Vec<char>,
    random: ChaCha8Rng,
}

impl Writer {
    pub(crate) fn new(symbols: &str, seed: u64) -> Self {
        Self { symbols: symbols.chars().collect(), random: ChaCha8Rng::seed_from_u64(seed) }
    }

    pub(crate) fn of(alphabet: &Alphabet, seed: u64) -> Self {
        Self::new(&alphabet.symbols()[..alphabet.states()], seed)
    }

    pub(crate) fn text(&mut self, length: usize) -> String {
        (0..length).map(|_| self.symbols[self.random.random_range(..self.symbols.len())]).collect()
    }

    /// Each letter is drawn anew with one chance, and dropped or followed by another with the other.
    pub(crate) fn mutate(&mut self, text: &str, redrawn: f64, indels: f64) -> String {
        let mut copy = String::new();
        for symbol in text.chars() {
            match self.random.random::<f64>() {
                draw if draw < indels / 2.0 => {}
                draw if draw < indels => copy += &format!("{symbol}{}", self.text(1)),
                draw if draw < indels + redrawn => copy += &self.text(1),
                _ => copy.push(symbol),
            }
        }
        copy
    }
}
