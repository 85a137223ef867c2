//! Single linkage, without comparing all pairs if there are many.
//!
//! It needs only a spanning tree of the closest pairs. Each sequence is compared with some hubs,
//! then with all that share one of its nearest hubs. Those at the weakest links, where the hubs
//! tell least, are at last compared with everyone.

use std::collections::HashMap;

use phylo::{
    Dendrogram, Link, LinkageMethod, ScoreMatrix, Subtree, single_linkage, single_linkage_of_links,
};
use rayon::prelude::*;
use seqalign_core::Progress;

use super::fragments;
use super::similarity::{LANES, Similarity};
use crate::MsaError;
use crate::family::Family;

/// Up to so many different sequences, all pairs are compared.
const MOST_FOR_ALL_PAIRS: usize = 2000;
/// How many hubs each sequence goes to.
const NEAREST: usize = 4;
/// Only copies are as close as 1, so that they are joined first.
const NOT_A_COPY: f32 = 1.0_f32.next_down();

type Links = Vec<Link<f32>>;

pub(super) fn dendrogram(
    family: &Family,
    similarity: &Similarity,
    mut progress: Progress,
) -> Result<Dendrogram<f32>, MsaError> {
    let (mut links, mut members, mut firsts) = (Links::new(), Vec::new(), HashMap::new());
    for (b, sequence) in family.sequences().into_iter().enumerate() {
        match *firsts.entry(sequence.letters()).or_insert(b) {
            a if a == b => members.push(b),
            a => links.push(Link { a, b, score: 1.0 }),
        }
    }
    similarity.sort_by_length(&mut members);
    let to_hosts = fragments::links(family, &members, progress.part(0.05))?;
    links.extend(&to_hosts);
    let join = |mut links: Links| {
        fragments::hosts_first(family.len(), &to_hosts, &mut links);
        single_linkage_of_links(family.len(), links).expect("the links span the family")
    };
    if members.len() <= MOST_FOR_ALL_PAIRS {
        links.extend(span(similarity, &members, progress)?);
        return Ok(join(links));
    }

    let hubs: Vec<_> = members.iter().copied().step_by(members.len().isqrt() / 3).collect();
    links.extend(span(similarity, &hubs, progress.part(0.0))?);
    let districts = districts(similarity, &members, &hubs, progress.part(0.3))?;
    let span = |district: &Vec<usize>| span(similarity, district, Progress::default());
    for found in progress.part(0.5).map(&districts, span)? {
        links.extend(found?);
    }

    let mut weak: Vec<_> =
        leaders(&join(links.clone())).rev().take(hubs.len()).map(|link| link.b).collect();
    similarity.sort_by_length(&mut weak);
    let groups: Vec<_> = members.chunks(16 * LANES).collect();
    let found = progress.map(&groups, |members| best_links(similarity, members, &weak))?;
    links.extend(found.into_iter().flatten());
    Ok(join(links))
}

/// Links that give the single linkage of some members.
fn span(similarity: &Similarity, members: &[usize], progress: Progress) -> Result<Links, MsaError> {
    let scores = similarity.all_pairs(members, |score| score.min(NOT_A_COPY), progress)?;
    let matrix = ScoreMatrix::new(members.len(), scores).expect("each pair has a finite score");
    let dendrogram = single_linkage(&matrix, LinkageMethod::Slink);
    Ok(leaders(&dendrogram)
        .map(|link| Link { a: members[link.a], b: members[link.b], ..link })
        .collect())
}

/// For each merge, a link from an item of its larger side to one of its smaller.
fn leaders(dendrogram: &Dendrogram<f32>) -> impl DoubleEndedIterator<Item = Link<f32>> + use<> {
    let (mut links, mut sizes) = (Links::new(), Vec::new());
    for merge in dendrogram.merges() {
        let [left, right] = [merge.left, merge.right].map(|side| match side {
            Subtree::Item(item) => (1, item),
            Subtree::Merge(earlier) => (sizes[earlier], links[earlier].a),
        });
        links.push(Link { a: left.max(right).1, b: left.min(right).1, score: merge.score });
        sizes.push(left.0 + right.0);
    }
    links.into_iter()
}

/// Each hub with those that have it among their nearest, in pieces of bounded size.
fn districts(
    similarity: &Similarity,
    members: &[usize],
    hubs: &[usize],
    mut progress: Progress,
) -> Result<Vec<Vec<usize>>, MsaError> {
    let groups: Vec<_> = members.chunks(LANES).collect();
    let nearest = progress.map(&groups, |group| {
        let found = similarity.compare(group, hubs);
        (0..group.len()).map(|lane| best(found.iter().map(|lanes| lanes[lane]))).collect::<Vec<_>>()
    })?;
    let mut visitors = vec![Vec::new(); hubs.len()];
    for (&member, nearest) in members.iter().zip(nearest.into_iter().flatten()) {
        let address = nearest.map(|(hub, _)| hub);
        address
            .iter()
            .filter(|&&hub| hubs[hub] != member)
            .for_each(|&hub| visitors[hub].push((address, member)));
    }

    // Four times the mean.
    let most = 4 * NEAREST * members.len() / hubs.len();
    let district = |(visitors, &hub): (&mut Vec<([usize; NEAREST], usize)>, _)| {
        // Those with the same hubs stay in the same piece.
        visitors.sort_unstable();
        let piece = |visitors: &[(_, usize)]| {
            let mut piece: Vec<_> =
                visitors.iter().map(|&(_, member)| member).chain([hub]).collect();
            similarity.sort_by_length(&mut piece);
            piece
        };
        visitors.chunks(most).map(piece).collect::<Vec<_>>()
    };
    Ok(visitors.par_iter_mut().zip(hubs).flat_map_iter(district).collect())
}

/// The best links of each member with the `weak`, and of each of those with the members.
fn best_links(similarity: &Similarity, members: &[usize], weak: &[usize]) -> Links {
    let found: Vec<_> =
        members.chunks(LANES).map(|group| similarity.compare(group, weak)).collect();
    let score =
        |member: usize, other: usize| found[member / LANES][other][member % LANES].min(NOT_A_COPY);
    let link =
        |member: usize, other: usize, score| Link { a: members[member], b: weak[other], score };
    let mut links = Links::new();
    for member in 0..members.len() {
        let nearest = best((0..weak.len()).map(|other| score(member, other)));
        links.extend(nearest[..2].iter().map(|&(other, score)| link(member, other, score)));
    }
    for other in 0..weak.len() {
        let nearest = best((0..members.len()).map(|member| score(member, other)));
        links.extend(
            nearest[..members.len().min(2)]
                .iter()
                .map(|&(member, score)| link(member, other, score)),
        );
    }
    links
}

/// The places and values of the highest scores, best first.
fn best(scores: impl Iterator<Item = f32>) -> [(usize, f32); NEAREST] {
    let mut best = [(0, f32::MIN); NEAREST];
    for (place, score) in scores.enumerate() {
        if score > best[NEAREST - 1].1 {
            let rank = best.partition_point(|&(_, better)| better >= score);
            best[rank..].rotate_right(1);
            best[rank] = (place, score);
        }
    }
    best
}
