//! Trees to simulate on.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{SimulationError, exponential};
use crate::Tree;

/// A rooted binary tree with the leaves `t1`, `t2`, ..., of which there may be ten million.
///
/// Its shape is that of joining random pairs until one cluster is left (Yule and Harding's law). Its
/// branch lengths are exponential, with the given mean.
pub fn random_tree(leaves: usize, mean_length: f64, seed: u64) -> Result<Tree, SimulationError> {
    SimulationError::check("number of leaves", leaves as f64, 1.0..=1e7)?;
    SimulationError::check("mean branch length", mean_length, 0.0..=1e3)?;
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    // Under that law every division of a cluster's size is equally likely.
    let mut tree = Tree::with_root((leaves == 1).then(|| "t1".into()));
    let mut numbers: Vec<_> = (1..=leaves).collect();
    let mut clusters = vec![(tree.root().id(), leaves)];
    while let Some((parent, size)) = clusters.pop().filter(|&(_, size)| size > 1) {
        let first = random.random_range(1..size);
        for size in [first, size - first] {
            let name = (size == 1).then(|| {
                format!("t{}", numbers.swap_remove(random.random_range(0..numbers.len())))
            });
            let child = tree.attach(
                parent,
                name.map(Into::into),
                Some(mean_length * exponential(&mut random)),
            );
            clusters.extend((size > 1).then_some((child, size)));
        }
    }
    Ok(tree)
}
