//! What the unit tests share.

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

/// `PROPTEST_CASES` overrides the number of cases.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        cases,
        ..Default::default()
    }
}

/// A linear congruential generator, to fill matrices from one seed.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    /// For a bound of at most 2^32.
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.0 >> 32) * bound) >> 32
    }
}
