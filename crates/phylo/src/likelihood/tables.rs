//! Potentials that are the same for every column, and the passes over a whole alignment.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use rayon::prelude::*;

use super::error::{Result, check_memory};
use super::lanes::{Lanes, States, splats};
use super::patterns::Patterns;
use super::process::Process;
use super::shape::Shape;
use super::square::Square;
use super::up_down::{Blanks, Field, Observer, Pass, Potentials};

/// Each share of the patterns has sums of its own. They are cut alike for any number of threads.
const MOST_SHARES: usize = 64;
const LEAST_SHARE: usize = 32;

pub(crate) struct Tables<const N: usize> {
    /// For each class, its weight times the chance of each state.
    pub(crate) roots: Vec<[f64; N]>,
    /// For each branch and class.
    pub(crate) branches: Vec<Square<N>>,
}

impl<const N: usize> Tables<N> {
    pub(crate) fn of(process: &Process<N>, lengths: &[f64]) -> Self {
        let roots: Vec<_> = process
            .classes
            .iter()
            .map(|class| process.frequencies.map(|share| share * class.weight))
            .collect();
        let mut branches = vec![[[0.0; N]; N]; lengths.len() * roots.len()];
        let tables = branches.par_chunks_mut(roots.len()).zip(lengths).with_min_len(4096 / (N * N));
        tables.for_each(|(tables, &length)| process.write_tables(length, tables));
        Self { roots, branches }
    }
}

impl<const N: usize> Potentials<N> for Tables<N> {
    #[inline(always)]
    fn root<S: Simd>(&self, simd: S, class: usize, _: usize) -> States<S, N> {
        splats(simd, &self.roots[class])
    }

    #[inline(always)]
    fn branch<S: Simd>(
        &self,
        simd: S,
        node: usize,
        class: usize,
        _: usize,
    ) -> impl Fn(usize, usize) -> f64x8<S> {
        let table = &self.branches[node * self.roots.len() + class];
        #[inline(always)]
        move |from, to| f64x8::splat(simd, table[from][to])
    }
}

/// A tree and its alignment, with the memory to pass over them again and again.
pub(crate) struct Walker<'a, const N: usize> {
    pub(crate) shape: &'a Shape,
    pub(crate) patterns: &'a Patterns,
    pub(super) blanks: Blanks,
    level: Level,
    /// One for each thread.
    passes: Vec<Pass<N>>,
    /// In vectors: how many have one observer, and how many go through the tree together.
    share: usize,
    pub(super) block: usize,
}

impl<'a, const N: usize> Walker<'a, N> {
    pub(crate) fn new(
        shape: &'a Shape,
        patterns: &'a Patterns,
        classes: usize,
        blanks: Blanks,
        level: Level,
    ) -> Result<Self> {
        // Tables that outgrow the cache must serve many vectors to be worth fetching.
        let most = if N == 4 { 8 } else { (shape.nodes.len() * classes / 40).clamp(8, 24) };
        let vectors = patterns.vectors();
        let block = vectors.div_ceil(vectors.div_ceil(most));
        let memory = |threads: usize| {
            check_memory(&[shape.nodes.len(), classes, N, 4 * block * threads + N * (threads + 2)])
        };
        memory(1)?;
        let share = vectors.div_ceil(MOST_SHARES).max(LEAST_SHARE).next_multiple_of(block);
        let threads = 1..=rayon::current_num_threads().min(patterns.vectors().div_ceil(share));
        let passes = threads
            .take_while(|&threads| memory(threads).is_ok())
            .map(|_| Pass::new(shape, classes, block))
            .collect();
        Ok(Self { shape, patterns, blanks, level, passes, share, block })
    }

    /// The log-likelihood of each pattern.
    pub(crate) fn ln_likelihoods(&mut self, potentials: &impl Potentials<N>) -> Vec<Lanes> {
        self.walk(potentials, |_| None::<Blind>, drop)
    }

    /// The same, with an observer for each share of the vectors. `collect` gets them in order.
    pub(crate) fn walk<O: Observer<N> + Send>(
        &mut self,
        potentials: &impl Potentials<N>,
        observer: impl Fn(Range<usize>) -> Option<O> + Sync,
        mut collect: impl FnMut(O),
    ) -> Vec<Lanes> {
        let (field, level, share, block) = (
            &Field { shape: self.shape, patterns: self.patterns, potentials, blanks: self.blanks },
            self.level,
            self.share,
            self.block,
        );
        let mut ln_likelihoods = vec![Lanes::default(); self.patterns.vectors()];
        let mut shares: Vec<_> =
            (0..).step_by(share).zip(ln_likelihoods.chunks_mut(share)).collect();
        for round in shares.chunks_mut(self.passes.len()) {
            let observers =
                round.par_iter_mut().zip(&mut self.passes).map(|((first, results), pass)| {
                    let mut observer = observer(*first..*first + results.len());
                    for (first, results) in (*first..).step_by(block).zip(results.chunks_mut(block))
                    {
                        let vectors = first..first + results.len();
                        go_up(level, pass, field, vectors.clone(), results);
                        if let Some(observer) = &mut observer {
                            dispatch!(level, simd => pass.go_down(simd, field, vectors, observer));
                        }
                    }
                    observer
                });
            observers.collect::<Vec<_>>().into_iter().flatten().for_each(&mut collect);
        }
        ln_likelihoods
    }
}

/// Apart, so that it is compiled once for all observers.
fn go_up<const N: usize>(
    level: Level,
    pass: &mut Pass<N>,
    field: &Field<impl Potentials<N>>,
    vectors: Range<usize>,
    results: &mut [Lanes],
) {
    dispatch!(level, simd => pass.go_up(simd, field, vectors, results));
}

/// For a walk that does not go down.
enum Blind {}

impl<const N: usize> Observer<N> for Blind {
    fn node<S: Simd>(&mut self, _: S, _: usize, _: usize, _: usize, _: &[[Lanes; N]]) {}
}
