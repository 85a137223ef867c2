//! A threshold on a dendrogram, and the colours of its clusters.

use phylo::{Dendrogram, DendrogramError};
use seqalign_core::Score;

use crate::palette::{self, Colour};

#[derive(Debug, Clone)]
pub(super) struct Cut<T> {
    pub(super) threshold: T,
    cluster_count: usize,
    /// The clusters of two or more items, from the top of the picture down.
    pub(super) bands: Vec<Band>,
    /// For each item, the colour of its band.
    pub(super) colours: Vec<Option<Colour>>,
}

#[derive(Debug, Clone)]
pub(super) struct Band {
    pub(super) first_row: usize,
    pub(super) last_row: usize,
    pub(super) colour: Colour,
}

impl<T: Score> Cut<T> {
    pub(super) fn new(dendrogram: &Dendrogram<T>, threshold: T) -> Result<Self, DendrogramError> {
        let clusters = dendrogram.clusters(threshold)?;
        let mut cluster_of = vec![0; dendrogram.item_count()];
        for (cluster, members) in clusters.iter().enumerate() {
            members.iter().for_each(|&item| cluster_of[item] = cluster);
        }

        let rows: Vec<_> = dendrogram.leaf_order().into_iter().enumerate().collect();
        let runs = rows.chunk_by(|&(_, a), &(_, b)| cluster_of[a] == cluster_of[b]);
        let (mut bands, mut colours) = (Vec::new(), vec![None; rows.len()]);
        for (run, colour) in runs.filter(|run| run.len() > 1).zip(palette::group_colours()) {
            run.iter().for_each(|&(_, item)| colours[item] = Some(colour));
            bands.push(Band { first_row: run[0].0, last_row: run[run.len() - 1].0, colour });
        }
        Ok(Self { threshold, cluster_count: clusters.len(), bands, colours })
    }

    pub(super) fn caption(&self, is_on_scale: bool) -> String {
        // `Debug` gives an extreme float an exponent, but a whole one a needless ".0".
        let threshold = format!("{:?}", self.threshold);
        let threshold = threshold.trim_end_matches(".0");
        let remark = if is_on_scale { "" } else { " (off the scale)" };
        let plural = if self.cluster_count == 1 { "" } else { "s" };
        format!("cut at {threshold}{remark}: {} cluster{plural}", self.cluster_count)
    }
}
