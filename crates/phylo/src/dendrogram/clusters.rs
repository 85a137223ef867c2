//! Cutting a dendrogram at a threshold.

use seqalign_core::{Name, Score};

use super::{Dendrogram, DendrogramError, Subtree};

impl<T: Score> Dendrogram<T> {
    /// The clusters made by the merges with `score >= threshold`.
    ///
    /// Members ascend, and clusters come in the order of their first members.
    pub fn clusters(&self, threshold: T) -> Result<Vec<Vec<usize>>, DendrogramError> {
        if threshold.to_f64().is_nan() {
            return Err(DendrogramError::ThresholdIsNan);
        }
        let mut clusters = Vec::new();
        let mut stack = Vec::from_iter(self.root());
        while let Some(subtree) = stack.pop() {
            match subtree {
                Subtree::Merge(place) if self.merges[place].score < threshold => {
                    stack.extend([self.merges[place].left, self.merges[place].right]);
                }
                whole => clusters.push(self.members(whole)),
            }
        }
        clusters.iter_mut().for_each(|members| members.sort_unstable());
        clusters.sort_unstable();
        Ok(clusters)
    }

    /// The [`clusters`](Self::clusters) by name, in an order that does not depend on the input's.
    ///
    /// Members are in byte order. The largest cluster comes first, and those of one size are in
    /// the order of their names.
    pub fn named_clusters<'n>(
        &self,
        threshold: T,
        names: &'n [Name],
    ) -> Result<Vec<Vec<&'n Name>>, DendrogramError> {
        self.check_names(names)?;
        let by_name = |members: Vec<usize>| members.iter().map(|&item| &names[item]).collect();
        let mut clusters: Vec<Vec<_>> =
            self.clusters(threshold)?.into_iter().map(by_name).collect();
        clusters.iter_mut().for_each(|members| members.sort_unstable());
        clusters.sort_unstable_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        Ok(clusters)
    }
}
