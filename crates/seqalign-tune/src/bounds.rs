//! How far accuracy on a sample can be from that on its source. `docs/tuning-bounds.md` derives
//! every formula here.

use std::f64::consts::{E, LN_2};

use crate::Objective;
use crate::error::{Result, TuneError};

/// How many ways a family of aligners can behave on a sample, and the guarantees that follow.
///
/// They hold for all values of the parameters at once, however those were chosen, if the instances
/// are drawn independently from one source. Pairs from one family are not: count families, and see
/// [`in_families_of`](Self::in_families_of).
///
/// ```
/// use seqalign_core::Alphabet;
/// use seqalign_tune::{Complexity, Objective};
///
/// let classic = Complexity::of(&Objective::classic(&Alphabet::protein()), 300);
/// assert!(classic.guarantee(100, 0.05)?.is_vacuous());
/// let needed = classic.sample_size(0.1, 0.05)?;
/// assert!(classic.guarantee(needed, 0.05)?.error <= 0.1);
/// # Ok::<(), seqalign_tune::TuneError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Complexity {
    parameters: usize,
    /// For each stage, ln k: the hyperplanes of one instance, given the stages before.
    stages: Vec<f64>,
    /// The logarithm of the number of settings, if that is known to be finite.
    ln_settings: f64,
}

/// A bound on the difference between mean accuracy on a sample and expected accuracy.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Guarantee {
    /// The bound, either way.
    pub error: f64,
    /// The chance of a sample for which it fails.
    pub delta: f64,
}

impl Guarantee {
    /// Whether it says nothing, since accuracy is from 0 to 1 anyway.
    pub fn is_vacuous(&self) -> bool {
        self.error >= 1.0
    }
}

impl Complexity {
    /// Any aligner whose result on an instance is fixed by the side that its parameters take of k
    /// hyperplanes, given ln k.
    pub fn from_hyperplanes(parameters: usize, ln_hyperplanes: f64) -> Self {
        Self::staged(
            parameters,
            vec![if ln_hyperplanes.is_nan() { f64::INFINITY } else { ln_hyperplanes }],
        )
    }

    /// Any linear objective, on sequences up to a length n, by the count of all their alignments:
    /// at most 2ⁿ n²ⁿ⁺¹, with a hyperplane for each two.
    pub fn of_all_alignments(parameters: usize, length: usize) -> Self {
        Self::from_hyperplanes(parameters, ln_alignment_pairs(length as f64))
    }

    /// An objective's free parameters, by the count of its feature vectors if that is smaller.
    ///
    /// For the classic objective k is at most (2n + 1)² (4n + 1).
    pub fn of(objective: &Objective, length: usize) -> Self {
        // The classic count of indels follows from those of matches and mismatches.
        let implied = objective.is_classic().then_some(2);
        let terms =
            objective.terms().iter().enumerate().filter(|(index, _)| Some(*index) != implied);
        let differences: f64 =
            terms.map(|(_, term)| (2.0 * term.total_count(length) - 1.0).ln()).sum();
        Self::from_hyperplanes(
            objective.free().len(),
            differences.min(ln_alignment_pairs(length as f64)),
        )
    }

    /// Progressive alignment up a fixed guide tree, of sequences up to a length, if each merge is
    /// optimal under a linear objective. The children of a node join from first to last.
    ///
    /// Needs the feature `phylo`.
    #[cfg(feature = "phylo")]
    pub fn progressive(parameters: usize, guide: &phylo::Tree, length: usize) -> Self {
        // The leaves below each node, and the most merges on the way up to it.
        let mut subtrees = vec![(1, 0); guide.node_count()];
        let mut stages: Vec<f64> = Vec::new();
        for node in guide.postorder() {
            let children = node.children().map(|child| subtrees[child.id().index()]);
            let joined = children.reduce(|(a, a_height): (usize, usize), (b, b_height)| {
                let (stage, own) =
                    (a_height.max(b_height), ln_alignment_pairs(a.max(b) as f64 * length as f64));
                match stages.get_mut(stage) {
                    Some(sum) => *sum = sum.max(own) + (-(*sum - own).abs()).exp().ln_1p(),
                    None => stages.push(own),
                }
                (a + b, stage + 1)
            });
            subtrees[node.id().index()] = joined.unwrap_or((1, 0));
        }
        Self::staged(parameters, stages)
    }

    /// Any aligner at all, with a list of settings that was fixed before the sample was seen.
    pub(crate) fn of_settings(ln_settings: f64) -> Self {
        Self { parameters: 0, stages: Vec::new(), ln_settings }
    }

    fn staged(parameters: usize, stages: Vec<f64>) -> Self {
        Self { parameters, stages, ln_settings: 0.0 }
    }

    /// The same, for instances that are each the mean of up to so many of these.
    #[must_use]
    pub fn in_families_of(mut self, members: usize) -> Self {
        self.stages.iter_mut().for_each(|stage| *stage += (members.max(1) as f64).ln());
        self
    }

    /// The logarithm of the most vectors of accuracies that so many instances can show.
    fn ln_behaviours(&self, instances: u64) -> f64 {
        let d = self.parameters as f64;
        let ln_faces =
            |ln_k: &f64| d * ((2.0 * E).ln() + ((instances as f64 / d).ln() + ln_k).max(0.0));
        self.ln_settings
            + if self.parameters == 0 { 0.0 } else { self.stages.iter().map(ln_faces).sum() }
    }

    /// A bound on the pseudo-dimension, O(d log k): more instances cannot be shattered.
    pub fn pseudo_dimension(&self) -> u64 {
        first_from_one(|n| n as f64 * LN_2 > self.ln_behaviours(n) + 1e-9) - 1
    }

    /// The guarantee for a sample of so many instances, which fails with a chance of `delta`.
    pub fn guarantee(&self, instances: u64, delta: f64) -> Result<Guarantee> {
        check_share(delta, "delta")?;
        Ok(Guarantee { error: self.error(instances, delta), delta })
    }

    /// The fewest instances for which the guarantee's error is at most `epsilon`.
    ///
    /// It is `u64::MAX` if no smaller number serves.
    pub fn sample_size(&self, epsilon: f64, delta: f64) -> Result<u64> {
        check_share(epsilon, "epsilon")?;
        check_share(delta, "delta")?;
        Ok(first_from_one(|n| self.error(n, delta) <= epsilon))
    }

    fn error(&self, instances: u64, delta: f64) -> f64 {
        let (n, ln_m, ln_risk) =
            (instances as f64, self.ln_behaviours(instances), LN_2 - delta.ln());
        if self.parameters == 0 || instances == 0 {
            ((ln_m + ln_risk) / (2.0 * n)).sqrt()
        } else {
            (2.0 * ln_m / n).sqrt() + (ln_risk / (2.0 * n)).sqrt()
        }
    }
}

/// The logarithm of the square of 2ⁿ n²ⁿ⁺¹, which bounds the alignments for n of 2 or more.
fn ln_alignment_pairs(length: f64) -> f64 {
    let n = length.max(2.0);
    2.0 * (n * LN_2 + (2.0 * n + 1.0) * n.ln())
}

fn check_share(share: f64, name: &'static str) -> Result<()> {
    (share > 0.0 && share < 1.0).then_some(()).ok_or(TuneError::NotAShare(name))
}

/// The least number from which a condition holds, or `u64::MAX`.
fn first_from_one(holds: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (1, u64::MAX);
    while low < high {
        let middle = u64::midpoint(low, high);
        (low, high) = if holds(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}
