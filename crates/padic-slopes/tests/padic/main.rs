//! The public interface, against laws and known results.

mod atkin;
mod basics;
mod corg;
mod formulas;
mod known;
mod reference;
#[cfg(feature = "serde")]
mod stored;

use padic_slopes::{AtkinU, Corg, Prime, Rational64, no_progress};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(7);
    ProptestConfig { rng_seed, failure_persistence: None, ..ProptestConfig::with_cases(cases) }
}

fn prime(p: u64) -> Prime {
    Prime::new(p).unwrap()
}

fn atkin(p: u64, weight: i64) -> AtkinU {
    AtkinU::new(prime(p), weight).unwrap()
}

fn slopes(p: u64, weight: i64, count: usize) -> Vec<Rational64> {
    atkin(p, weight).slopes(count, no_progress).unwrap().values().to_vec()
}

fn corg(p: u64, formula: &str) -> Corg {
    Corg::new(prime(p), formula.parse().unwrap()).unwrap()
}

fn joined(values: impl IntoIterator<Item: ToString>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(",")
}
