//! Global alignment with gap costs that vary by position.

#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::kernel::by_position;
use crate::{AlignError, Cigar, MAX_CELLS, SimdLevel};

/// What it costs to leave a site unpaired.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SiteGap {
    /// Paid if the site is the first opposite a gap.
    pub open: f32,
    /// Paid always.
    pub extend: f32,
    /// Paid if the site is the last opposite a gap.
    pub close: f32,
}

/// A place where a gap can go: between two sites, or at an end. It scales the costs of that gap.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Junction {
    /// The factor for [`SiteGap::open`] and [`SiteGap::close`].
    pub open: f32,
    /// The factor for [`SiteGap::extend`].
    pub extend: f32,
}

/// The gap costs along one sequence of n sites and n + 1 junctions.
///
/// A gap at junction `j` of one sequence, opposite the sites `i..=k` of the other, costs
/// `j.open * (i.open + k.close) + j.extend * (i.extend + … + k.extend)`.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Parts", try_from = "Parts")
)]
pub struct GapProfile {
    sites: Vec<SiteGap>,
    junctions: Vec<Junction>,
}

impl GapProfile {
    /// Every cost and factor must be from 0 to 10⁹.
    pub fn new(sites: Vec<SiteGap>, junctions: Vec<Junction>) -> Result<Self, AlignError> {
        if junctions.len() != sites.len() + 1 {
            return Err(AlignError::JunctionCount {
                sites: sites.len(),
                junctions: junctions.len(),
            });
        }
        let fits = |value: f32| (0.0..=1e9).contains(&value);
        let site = sites.iter().position(|s| !(fits(s.open) & fits(s.extend) & fits(s.close)));
        match site.or_else(|| junctions.iter().position(|j| !(fits(j.open) & fits(j.extend)))) {
            Some(position) => Err(AlignError::GapRange { position }),
            None => Ok(Self { sites, junctions }),
        }
    }

    /// No gap costs anything, as in an alignment of maximum expected accuracy.
    pub fn free(sites: usize) -> Result<Self, AlignError> {
        AlignError::check_size(sites, 0, MAX_CELLS)?;
        Self::new(vec![SiteGap::default(); sites], vec![Junction::default(); sites + 1])
    }

    /// The sites in order.
    pub fn sites(&self) -> &[SiteGap] {
        &self.sites
    }

    /// The junction before each site, and that after the last.
    pub fn junctions(&self) -> &[Junction] {
        &self.junctions
    }

    pub(crate) fn len(&self) -> usize {
        self.sites.len()
    }
}

#[cfg(feature = "serde")]
type Parts = (Vec<SiteGap>, Vec<Junction>);

#[cfg(feature = "serde")]
impl From<GapProfile> for Parts {
    fn from(gaps: GapProfile) -> Self {
        (gaps.sites, gaps.junctions)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Parts> for GapProfile {
    type Error = AlignError;

    fn try_from((sites, junctions): Parts) -> Result<Self, AlignError> {
        Self::new(sites, junctions)
    }
}

/// Aligns two runs of sites from end to end, under a [`GapProfile`] for each.
///
/// It is exact in `f32`, takes O(nm) time and bounded memory, and has the tie rule of
/// [`Aligner`](crate::Aligner). The result is the same on any CPU.
///
/// ```
/// use seqalign_core::{GapProfile, Junction, PositionalAligner, SiteGap};
///
/// let (a, b) = (b"CAAAG", b"CAAG");
/// let site = SiteGap { open: 2.0, extend: 1.0, close: 0.0 };
/// let [plain, cheap] = [1.0, 0.5].map(|open| Junction { open, extend: 1.0 });
/// let a_gaps = GapProfile::new(vec![site; 5], vec![plain; 6])?;
/// let b_gaps = GapProfile::new(vec![site; 4], vec![plain, plain, plain, cheap, plain])?;
///
/// let (score, cigar) = PositionalAligner::new().align(&a_gaps, &b_gaps, |j, rows, scores| {
///     for (score, &letter) in scores.iter_mut().zip(&a[rows]) {
///         *score = if letter == b[j] { 2.0 } else { -3.0 };
///     }
/// })?;
/// assert_eq!((score, cigar.to_string().as_str()), (6.0, "3M1I1M"));
/// # Ok::<(), seqalign_core::AlignError>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct PositionalAligner {
    level: SimdLevel,
}

impl PositionalAligner {
    /// An aligner that uses the best instruction set of this CPU.
    pub fn new() -> Self {
        Self { level: SimdLevel::best() }
    }

    /// The same aligner on another instruction set, to test or to time it.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level }
    }

    /// The best score and its columns, which are `Pair`, `Insertion` and `Deletion`.
    ///
    /// `scores(j, sites, out)` writes the score of site `j` of b with each of some `sites` of a.
    /// It may be asked again, and must give the same values. Negative infinity forbids a pair.
    /// It is fastest if b is the shorter.
    pub fn align(
        &self,
        a: &GapProfile,
        b: &GapProfile,
        scores: impl Fn(usize, Range<usize>, &mut [f32]) + Sync,
    ) -> Result<(f32, Cigar), AlignError> {
        AlignError::check_size(a.len(), b.len(), MAX_CELLS)?;
        let outcome =
            by_position::solve(a, b, &scores, self.level).ok_or(AlignError::NotANumber)?;
        Ok((outcome.score, Cigar(outcome.path.runs)))
    }
}

impl Default for PositionalAligner {
    fn default() -> Self {
        Self::new()
    }
}
