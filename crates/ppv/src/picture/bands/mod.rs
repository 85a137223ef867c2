//! Finding the diagonal bands of an array: from lit runs, by way of pieces, to chains.

mod braids;
mod chains;
mod neighbours;
mod period;
mod pieces;
mod runs;

use std::ops::Range;

use chains::Chain;
use period::Votes;
pub(super) use runs::Runs;
use seqalign_core::Strand;

use crate::error::Result;
use crate::mask::on_strand;

/// In nats above the best score that chance is expected to give: about one false band in a thousand pairs.
const MARGIN: f64 = 7.0;

/// A line of the array: two stretches that are related. It may have short indels and weak spots.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Band {
    /// The stretch of the first sequence.
    pub a: Range<usize>,
    /// The stretch of the second sequence.
    pub b: Range<usize>,
    /// On the reverse strand, the end of `a` goes with the start of `b`.
    pub strand: Strand,
    /// The mean of the array along the line, where it is at least a half.
    pub mean: f64,
    /// The evidence of the letters, in nats. Chance gives about the log of the number of cells.
    pub score: f64,
}

/// What one strand shows.
pub(crate) struct Found {
    bands: Vec<Band>,
    votes: Votes,
}

pub(super) fn find(runs: Runs, strand: Strand) -> Result<Found> {
    let (pieces, scores) = runs.into_pieces()?;
    let (length, width) = (scores.a.len(), scores.b.len());
    let mut chains = chains::chains(&pieces);
    chains.retain(|chain| chain.score >= (length as f64 * width as f64).ln() + MARGIN);
    let chains = braids::unbraid(chains, &scores);
    let band = |Chain { pieces, score }: &Chain| {
        let first =
            pieces.iter().min_by_key(|piece| piece.rows.start).expect("a chain has a piece");
        let last = pieces.iter().max_by_key(|piece| piece.rows.end).unwrap_or(first);
        let (start, end) = (first.lit_rows.start, last.lit_rows.end);
        let sum: f64 = pieces.iter().map(|piece| piece.mean * piece.rows.len() as f64).sum();
        Band {
            a: on_strand(start..end, length, strand),
            b: first.column(start)..last.column(end),
            strand,
            mean: sum / pieces.iter().map(|piece| piece.rows.len()).sum::<usize>() as f64,
            score: *score,
        }
    };
    Ok(Found { bands: chains.iter().map(band).collect(), votes: period::vote(&chains) })
}

/// The bands of all strands, and their period.
pub(super) fn merge(strands: Vec<Found>) -> (Vec<Band>, Option<usize>) {
    let (mut bands, mut votes) = (Vec::new(), Votes::new());
    for found in strands {
        bands.extend(found.bands);
        found
            .votes
            .into_iter()
            .for_each(|(distance, count)| *votes.entry(distance).or_default() += count);
    }
    bands.sort_by_key(|band| (band.a.start, band.b.start));
    (bands, period::winner(&votes))
}
