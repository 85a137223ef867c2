//! The merges of a plan, on as many threads as its shape allows.

use rayon::prelude::*;
use seqalign_core::Progress;

use crate::MsaError;
use crate::block::Block;
use crate::guide::Plan;

/// Merges are taken so many at a time, depth first, which bounds the blocks that are alive.
const WINDOW: usize = 256;

/// `start` makes the block of one of the plan's parts, and `merge` joins two blocks.
pub(crate) fn run<C: Send>(
    plan: &Plan,
    start: impl Fn(usize) -> Block<C> + Sync,
    merge: impl Fn(Block<C>, Block<C>) -> Result<Block<C>, MsaError> + Sync,
    progress: &mut Progress,
) -> Result<Block<C>, MsaError> {
    let mut blocks: Vec<Option<Box<Block<C>>>> = plan.merges.iter().map(|_| None).collect();
    let mut done = 0;
    for first in (0..plan.merges.len()).step_by(WINDOW) {
        let mut waiting: Vec<_> = (first..plan.merges.len().min(first + WINDOW)).collect();
        while !waiting.is_empty() {
            let exists = |&node: &usize| node < plan.parts || blocks[node - plan.parts].is_some();
            let ready: Vec<_> =
                waiting.extract_if(.., |&mut step| plan.merges[step].iter().all(exists)).collect();
            let mut take = |node: usize| {
                (node, node.checked_sub(plan.parts).and_then(|step| blocks[step].take()))
            };
            let inputs: Vec<_> =
                ready.iter().map(|&step| plan.merges[step].map(&mut take)).collect();
            let join = |sides: [(usize, Option<Box<Block<C>>>); 2]| {
                let [a, b] =
                    sides.map(|(node, block)| block.map_or_else(|| start(node), |block| *block));
                merge(a, b)
            };
            // A lone merge, as along a ladder, is not worth a trip to the pool.
            let merged: Vec<_> = match inputs.len() {
                1 => inputs.into_iter().map(join).collect(),
                _ => inputs.into_par_iter().map(join).collect(),
            };
            for (&step, block) in ready.iter().zip(merged) {
                blocks[step] = Some(Box::new(block?));
            }
            done += ready.len();
            progress.report(done, plan.merges.len())?;
        }
    }
    Ok(blocks.pop().flatten().map_or_else(|| start(0), |block| *block))
}
