//! How much memory and work the kernels take on at a time. Results do not depend on it.

#[derive(Debug)]
pub(crate) struct Budget {
    /// What one round of checkpoints may take, unless that is less than the fewest of them.
    pub(crate) checkpoint_bytes: usize,
    pub(crate) fewest_checkpoints: usize,
    /// The most that one batch may take, for its letters and again for its traceback.
    pub(crate) batch_bytes: usize,
    /// Scores that go by both positions are kept up to this many, and otherwise computed again.
    pub(crate) kept_scores: usize,
    pub(crate) task_weight: u64,
}

impl Budget {
    /// A task takes some tens of milliseconds, and a few megabytes.
    pub(crate) const USUAL: &Self = &Self {
        checkpoint_bytes: 16 << 20,
        fewest_checkpoints: 6,
        batch_bytes: 32 << 20,
        kept_scores: 1 << 21,
        task_weight: 1 << 31,
    };

    /// Small pairs need rounds of checkpoints, scores on demand and many tasks, as large ones usually do.
    pub(crate) const TINY: &Self = &Self {
        checkpoint_bytes: 1 << 12,
        fewest_checkpoints: 2,
        batch_bytes: 1 << 18,
        kept_scores: 1 << 10,
        task_weight: 1 << 22,
    };
}
