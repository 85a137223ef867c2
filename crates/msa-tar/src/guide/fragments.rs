//! Links from fragments to the sequences that they are part of.
//!
//! A short sequence is a subsequence of any long one, related or not, so it would join other
//! fragments by chance before it met its place. A local alignment can tell.

use phylo::Link;
use seqalign_core::{Aligner, Letter, Mode, Pairs, Progress, Scoring};

use crate::MsaError;
use crate::family::Family;

/// How many of the long sequences are searched.
const HOSTS: usize = 8;
/// How much of a fragment's middle is searched for.
const PROBE: usize = 200;
/// The similarity of a fragment that is found exactly. It is low, so that hosts are merged first.
const FOUND: f32 = 0.5;

/// A fragment with a link of this strength is sure of its place.
const SURE: f32 = 0.8 * FOUND;
/// Two fragments this alike overlap too well to be misaligned.
const ALIKE: f32 = 0.9;

/// Makes fragments that are sure of their places meet their hosts before each other, since a short
/// overlap is easily misaligned.
pub(super) fn hosts_first(members: usize, to_hosts: &[Link<f32>], links: &mut [Link<f32>]) {
    let mut is_sure = vec![false; members];
    to_hosts.iter().for_each(|link| is_sure[link.b] |= link.score > SURE);
    for link in
        links.iter_mut().filter(|link| is_sure[link.a] && is_sure[link.b] && link.score < ALIKE)
    {
        link.score = link.score.min(SURE);
    }
}

/// `members` are in order of falling length.
pub(super) fn links(
    family: &Family,
    members: &[usize],
    mut progress: Progress,
) -> Result<Vec<Link<f32>>, MsaError> {
    let (sequences, shortest_host) = (family.sequences(), family.longest() / 2);
    let (hosts, fragments) = members
        .split_at(members.partition_point(|&member| sequences[member].len() >= shortest_host));
    if fragments.is_empty() {
        return Ok(Vec::new());
    }
    let hosts: Vec<_> = hosts.iter().copied().step_by(hosts.len().div_ceil(HOSTS)).collect();
    let targets: Vec<_> = hosts.iter().map(|&host| sequences[host].letters()).collect();
    let probes: Vec<_> =
        fragments.iter().map(|&fragment| middle(sequences[fragment].letters())).collect();

    let aligner = Aligner::standard(&family.alphabet, Mode::Local);
    let whole = |probe: &&[Letter]| {
        probe
            .iter()
            .map(|letter| f64::from(aligner.scoring().score(letter, letter)).max(1.0))
            .sum::<f64>()
    };
    let wholes: Vec<_> = probes.iter().map(whole).collect();

    let mut links = Vec::new();
    for pair in aligner.score_pairs(Pairs::between(&probes, &targets), progress.callback())? {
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
