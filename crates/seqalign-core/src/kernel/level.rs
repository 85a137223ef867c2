//! Instruction sets.

use std::fmt;

use fearless_simd::Level;

/// An instruction set that this CPU supports.
///
/// Aligners use the best one. Results do not depend on it; choosing another serves to test or time.
#[derive(Clone, Copy)]
pub struct SimdLevel(pub(super) Level);

impl SimdLevel {
    /// The best level of this CPU.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// Every level of this CPU, best first.
    pub fn supported() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let lower = [
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let lower = [None];
        let mut levels: Vec<_> =
            [best].into_iter().chain(lower.into_iter().flatten()).map(Self).collect();
        levels.dedup();
        levels
    }

    fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "AVX-512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "AVX2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "SSE4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "SSE2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "NEON",
            _ => "portable",
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl PartialEq for SimdLevel {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// For vector kernels in other crates.
impl From<SimdLevel> for Level {
    fn from(level: SimdLevel) -> Self {
        level.0
    }
}
