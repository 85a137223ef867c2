//! Links from fragments to the sequences that they are part of.
//!
//! A short sequence is a subsequence of any long one, related or not, so it would join other
//! fragments by chance before it met its place. A local alignment can tell.

use phylo::Link;
use seqalign_core::{Aligner, Alphabet, GapCost, Letter, Mode, Pairs, Scoring, StandardMatrix};

use crate::MsaError;
use crate::family::Family;
use crate::progress::Stage;

/// How many of the long sequences are searched.
const HOSTS: usize = 8;
/// How much of a fragment's middle is searched for.
const PROBE: usize = 200;
/// The similarity of a fragment that is found exactly. It is low, so that hosts are merged first.
const FOUND: f32 = 0.5;

/// `members` are in order of falling length.
pub(super) fn links(
    family: &Family,
    members: &[usize],
    mut progress: Stage,
) -> Result<Vec<Link<f32>>, MsaError> {
    let (sequences, shortest_whole) = (family.sequences(), family.shortest_whole());
    let (hosts, fragments) = members
        .split_at(members.partition_point(|&member| sequences[member].len() >= shortest_whole));
    if fragments.is_empty() {
        return Ok(Vec::new());
    }
    let hosts: Vec<_> = hosts.iter().copied().step_by(hosts.len().div_ceil(HOSTS)).collect();
    let targets: Vec<_> = hosts.iter().map(|&host| sequences[host].letters()).collect();
    let probes: Vec<_> =
        fragments.iter().map(|&fragment| middle(sequences[fragment].letters())).collect();

    let (matrix, first, each) = match family.alphabet == Alphabet::protein() {
        true => (StandardMatrix::Blosum62.matrix(), 11, 1),
        false => (StandardMatrix::Ednafull.matrix(), 16, 4),
    };
    let gaps = GapCost::first_then_each(first, each).expect("the costs are valid");
    let aligner = Aligner::new(&matrix, gaps, Mode::Local);
    let whole = |probe: &&[Letter]| {
        probe.iter().map(|letter| f64::from(matrix.score(letter, letter)).max(1.0)).sum::<f64>()
    };
    let wholes: Vec<_> = probes.iter().map(whole).collect();

    let mut links = Vec::new();
    for pair in aligner
        .score_pairs(Pairs::between(&probes, &targets), |done, total| progress.call(done, total))?
    {
        let (probe, target, score) = pair?;
        let score = FOUND * (f64::from(score) / wholes[probe].max(1.0)) as f32;
        links.push(Link { a: hosts[target], b: fragments[probe], score });
    }
    Ok(links)
}

fn middle(letters: &[Letter]) -> &[Letter] {
    let margin = letters.len().saturating_sub(PROBE) / 2;
    &letters[margin..letters.len() - margin]
}
