//! Union-find.

/// A partition of items into sets, each led by its earliest item.
pub(super) struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    pub(super) fn singletons(items: usize) -> Self {
        Self { parents: (0..items).collect() }
    }

    pub(super) fn leader(&mut self, mut item: usize) -> usize {
        while self.parents[item] != item {
            // Halving the path keeps a search to O(log n), amortised.
            self.parents[item] = self.parents[self.parents[item]];
            item = self.parents[item];
        }
        item
    }

    /// Joins the sets of two items. If they were apart, returns the item that no longer leads.
    pub(super) fn join(&mut self, a: usize, b: usize) -> Option<usize> {
        let (a, b) = (self.leader(a), self.leader(b));
        self.parents[a.max(b)] = a.min(b);
        (a != b).then_some(a.max(b))
    }
}
