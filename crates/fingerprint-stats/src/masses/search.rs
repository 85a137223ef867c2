//! Ranking the proteins of an index against a peak list.

use std::ops::{ControlFlow, Range};

use rayon::prelude::*;
use seqalign_core::Progress;

use super::index::{Key, ROUND, key};
use super::tally::{Tally, tally};
use super::{Index, Ion, MassError, Peaks, Peptide, Tolerance, Windows};

/// A search of an index. By default peaks are MH+ within 100 ppm, and the best ten proteins are kept.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    index: &'a Index<'a>,
    tolerance: Tolerance,
    ion: Ion,
    top: usize,
}

/// A protein that matches some peaks.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hit {
    /// Its place in the database.
    pub protein: usize,
    /// The peaks that it matches. Peaks whose windows overlap count as one.
    pub matched: usize,
    /// Its distinct peptide masses in the bands of 100 Da where there are peaks.
    pub peptides: usize,
    /// The log of the chance that as many random peptides match as many peaks.
    pub ln_chance: f64,
    /// The log of that chance times the number of proteins: of how many would do as well by chance.
    pub ln_expect: f64,
    /// The share of its residues that are in a matching peptide.
    pub coverage: f64,
    /// Every peptide that matches, in order of position.
    pub matches: Vec<Match>,
}

/// A peptide, and the nearest peak.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Match {
    /// The peptide.
    pub peptide: Peptide,
    /// The peak's mass, as given.
    pub peak: f64,
    /// The peak's mass less the ion's, in Da.
    pub error: f64,
}

impl Hit {
    /// Whether at most a share `level` of unrelated peak lists would give any hit this good.
    pub fn is_significant(&self, level: f64) -> bool {
        self.ln_expect <= level.ln()
    }
}

impl<'a> Search<'a> {
    /// The default search.
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, tolerance: Tolerance::default(), ion: Ion::default(), top: 10 }
    }

    /// Sets how far a peak may be from a peptide.
    pub fn with_tolerance(self, tolerance: Tolerance) -> Self {
        Self { tolerance, ..self }
    }

    /// Says what the peaks are the masses of.
    pub fn with_ion(self, ion: Ion) -> Self {
        Self { ion, ..self }
    }

    /// Keeps at most `top` proteins.
    pub fn with_top(self, top: usize) -> Self {
        Self { top, ..self }
    }

    /// The proteins that match any peak, least likely by chance first, and then in database order.
    /// Progress counts proteins.
    pub fn run(
        &self,
        peaks: &Peaks,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Hit>, MassError> {
        self.rank(peaks, Progress::new(self.index.proteins().len() as u64, &mut progress))
    }

    fn rank(&self, peaks: &Peaks, mut progress: Progress) -> Result<Vec<Hit>, MassError> {
        self.tolerance.checked()?;
        let (count, tallies) = tally(self.index, &self.disjoint_windows(peaks));
        let chance = |protein: usize| {
            let Tally { matched, peptides, expected } = tallies[protein];
            // Windows of the mean width are easier to hit than unequal ones, so this errs on the safe side.
            let windows = Windows { count, width: expected / (peptides * count) as f64 };
            (matched > 0).then(|| (windows.ln_tail(matched, peptides), protein))
        };
        let mut ranked = Vec::new();
        for first in (0..tallies.len()).step_by(ROUND) {
            let end = tallies.len().min(first + ROUND);
            ranked.par_extend((first..end).into_par_iter().filter_map(chance));
            progress.advance((end - first) as u64)?;
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.truncate(self.top);
        let hit = |(ln_chance, protein): (f64, usize)| {
            let Tally { matched, peptides, .. } = tallies[protein];
            let residues = self.index.proteins()[protein].sequence.as_str().as_bytes();
            let matches = self.matches(residues, peaks);
            let coverage = covered(&matches) as f64 / residues.len() as f64;
            let ln_expect = ln_chance + (tallies.len() as f64).ln();
            Hit { protein, matched, peptides, ln_chance, ln_expect, coverage, matches }
        };
        Ok(ranked.into_par_iter().map(hit).collect())
    }

    /// The neutral masses that match a peak.
    fn window(&self, peak: f64) -> Range<Key> {
        let (centre, error) = (peak - self.ion.shift(), self.tolerance.daltons_at(peak));
        key(centre - error)..key(centre + error) + 1
    }

    /// Windows that overlap are joined, or one peptide would count twice.
    fn disjoint_windows(&self, peaks: &Peaks) -> Vec<Range<Key>> {
        let mut windows: Vec<Range<Key>> = Vec::new();
        for window in peaks.masses().iter().map(|&peak| self.window(peak)) {
            match windows.last_mut() {
                Some(last) if window.start < last.end => last.end = window.end,
                _ => windows.push(window),
            }
        }
        windows
    }

    fn matches(&self, residues: &[u8], peaks: &Peaks) -> Vec<Match> {
        let nearest = |peptide: Peptide| {
            let (peaks, mass) = (peaks.masses(), peptide.mass + self.ion.shift());
            let above = peaks.partition_point(|&peak| peak < mass);
            let neighbours = peaks[above.saturating_sub(1)..].iter().take(2).copied();
            let peak = neighbours
                .filter(|&peak| self.window(peak).contains(&key(peptide.mass)))
                .min_by(|a, b| (a - mass).abs().total_cmp(&(b - mass).abs()))?;
            Some(Match { peptide, peak, error: peak - mass })
        };
        let peptides = self.index.cutter.peptides(residues);
        let mut matches: Vec<_> = peptides.into_iter().filter_map(nearest).collect();
        matches.sort_by_key(|found| (found.peptide.range.start, found.peptide.range.end));
        matches
    }
}

/// The residues in any of the matches, which are in order of their starts.
fn covered(matches: &[Match]) -> usize {
    let (mut covered, mut reached) = (0, 0);
    for Range { start, end } in matches.iter().map(|found| found.peptide.range.clone()) {
        covered += end.saturating_sub(start.max(reached));
        reached = reached.max(end);
    }
    covered
}
