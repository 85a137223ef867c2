//! What the kernels of a search share, and the one that carries a subtree along a branch.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::partials::{Closed, Message, Pool, Side, open_vectors};
use crate::likelihood::lanes::{Lanes, align, aligned_sum, dot, ln, splats, store};
use crate::likelihood::patterns::Patterns;
use crate::likelihood::process::Process;
use crate::likelihood::square::Square;

/// Long alignments are cut into parts of this many vectors, for threads.
const PART: usize = 256;

pub(super) struct Kernels<'k, const N: usize> {
    pub(super) patterns: &'k Patterns,
    pub(super) process: Process<N>,
    pub(super) pool: Pool<N>,
    /// For each vector, the rows that have a letter in it.
    lettered_rows: Vec<u32>,
}

/// Has `work` fill the items of each part of the vectors. Each has equally many.
pub(super) fn fill<T: Send>(
    vectors: &[usize],
    (items, each): (&mut [T], usize),
    work: impl Fn(&[usize], &mut [T]) + Sync,
) {
    if vectors.len() <= PART {
        return work(vectors, items);
    }
    let parts = vectors.par_chunks(PART).zip(items.par_chunks_mut(PART * each));
    parts.for_each(|(vectors, items)| work(vectors, items));
}

/// The sums of what `work` gives for each part of so many vectors.
pub(super) fn sum<const K: usize>(
    vectors: usize,
    work: impl Fn(Range<usize>) -> [f64; K] + Sync,
) -> [f64; K] {
    if vectors <= PART {
        return work(0..vectors);
    }
    let parts: Vec<_> = (0..vectors)
        .into_par_iter()
        .step_by(PART)
        .map(|first| work(first..vectors.min(first + PART)))
        .collect();
    std::array::from_fn(|index| parts.iter().map(|part| part[index]).sum())
}

impl<'k, const N: usize> Kernels<'k, N> {
    pub(super) fn new(patterns: &'k Patterns, process: Process<N>) -> Self {
        let pool = Pool::new(patterns.vectors() * process.classes.len());
        Self { patterns, process, pool, lettered_rows: patterns.lettered_rows::<N>() }
    }

    pub(super) fn classes(&self) -> usize {
        self.process.classes.len()
    }

    pub(super) fn tables(&self, length: f64) -> Vec<Square<N>> {
        let mut tables = vec![[[0.0; N]; N]; self.classes()];
        self.process.write_tables(length, &mut tables);
        tables
    }

    /// A side's leaves with a letter in each open vector, and its closed vectors.
    pub(super) fn coverage(&self, side: &Side<N>) -> (Vec<u32>, Vec<Closed>) {
        let (mut leaves, mut closed) = (side.leaves(), side.closed_below());
        for (vector, (leaves, &all)) in leaves.iter_mut().zip(&self.lettered_rows).enumerate() {
            if *leaves == all && all > 0 {
                *leaves = 0;
                closed.push((vector, self.close(side, vector)));
            }
        }
        (leaves, closed)
    }

    fn close(&self, side: &Side<N>, vector: usize) -> Lanes {
        dispatch!(self.process.level, simd => {
            let mut terms = Vec::with_capacity(self.classes());
            for (index, class) in self.process.classes.iter().enumerate() {
                let (states, exponent) = side.at(vector).unscaled(simd, index);
                terms.push((dot(states, splats(simd, &self.process.frequencies)) * class.weight, exponent));
            }
            let exponent = align(&mut terms);
            ln(aligned_sum(&terms), exponent).into()
        })
    }

    /// What a subtree says at the other end of a branch with these tables.
    pub(super) fn carry(&self, side: &Side<N>, tables: &[Square<N>]) -> Arc<Message<'_, N>> {
        let (leaves, closed) = self.coverage(side);
        let (open, mut starts) = (open_vectors(&leaves), vec![0; leaves.len()]);
        (0..).step_by(tables.len()).zip(&open).for_each(|(start, &vector)| starts[vector] = start);
        let mut units = self.pool.take(open.len() * tables.len());
        fill(&open, (&mut units.all, tables.len()), |vectors, units| {
            dispatch!(self.process.level, simd => {
                let mut scratch = [Lanes::default(); N];
                for (&vector, units) in vectors.iter().zip(units.chunks_exact_mut(tables.len())) {
                    let piece = side.at(vector);
                    for (class, (unit, table)) in units.iter_mut().zip(tables).enumerate() {
                        let (states, exponent) = piece.unit(simd, class, &mut scratch);
                        store(states.through_table(simd, table, &[1.0; N]), &mut unit.states);
                        unit.exponent = exponent.into();
                    }
                }
            });
        });
        Arc::new(Message { leaves, starts, units, closed })
    }
}
