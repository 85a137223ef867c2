//! The best trees of a block of columns, given those beside them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use mutation_models::{ContextTable, PairMatrix};

use super::plane::{Plane, Shifted};
use super::{BLOCK, Layout, Roles};
use crate::likelihood::lanes::{Lanes, States, exp, zeros};
use crate::likelihood::operand::{Operand, Operands};
use crate::likelihood::up_down::{Blanks, Field, Observer, Pass, Potentials, Slots};

/// Swaps the middle two of four bases, and so turns `[ab][cd]` into `[ac][bd]` and back.
pub(super) fn by_column(one: usize, other: usize) -> (usize, usize) {
    (one / 4 * 4 + other / 4, one % 4 * 4 + other % 4)
}

/// The logarithms of a table, by the pair of parent and child in each column.
pub(super) struct LogTable {
    first: [f64; 16],
    from_left: PairMatrix,
    from_right: PairMatrix,
}

impl LogTable {
    pub(super) fn new(table: &ContextTable) -> Self {
        use std::array::from_fn;
        let from_left: PairMatrix =
            from_fn(|ac| from_fn(|bd| by_column(ac, bd)).map(|(ab, cd)| table.next[ab][cd].ln()));
        Self {
            first: from_fn(|bd| table.first[bd / 4][bd % 4].ln()),
            from_right: from_fn(|bd| from_fn(|ac| from_left[ac][bd])),
            from_left,
        }
    }
}

/// The planes of the other parity, and how far they are shifted to give each column's left neighbour.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    pub(super) planes: &'a [Plane],
    pub(super) left: isize,
}

impl<'a> Neighbours<'a> {
    pub(super) fn of(self, node: usize) -> [Shifted<'a>; 2] {
        [self.left, self.left + 1].map(|shift| Shifted(&self.planes[node], shift))
    }
}

/// For each node and vector of a block, a number for each base of the parent and of the child.
type ByBranch = Vec<[[Lanes; 16]; BLOCK]>;

struct Weights {
    weights: ByBranch,
    logs: ByBranch,
}

impl Potentials<4> for Weights {
    #[inline(always)]
    fn root<S: Simd>(&self, simd: S, _: usize, vector: usize) -> States<S, 4> {
        Operand::Stored(&self.weights[self.weights.len() - 1][vector % BLOCK].as_chunks().0[0])
            .load(simd)
    }

    #[inline(always)]
    fn branch<S: Simd>(
        &self,
        simd: S,
        node: usize,
        _: usize,
        vector: usize,
    ) -> impl Fn(usize, usize) -> f64x8<S> {
        let weights = &self.weights[node][vector % BLOCK];
        #[inline(always)]
        move |from, to| weights[4 * from + to].load(simd)
    }
}

/// The memory for solving one block after another.
pub(super) struct Solver<'a> {
    layout: &'a Layout<'a>,
    tables: &'a [LogTable],
    weights: Weights,
    pass: Pass<4>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(layout: &'a Layout, tables: &'a [LogTable]) -> Self {
        let logs = vec![[[Lanes::default(); 16]; BLOCK]; tables.len()];
        let weights = Weights { weights: logs.clone(), logs };
        Self { layout, tables, weights, pass: Pass::new(layout.grid.shape(), 1, BLOCK) }
    }

    /// Writes the posterior of each branch that is present, and returns the entropy.
    ///
    /// Without neighbours, every column is solved as a first one.
    pub(super) fn solve(
        &mut self,
        block: usize,
        neighbours: Option<Neighbours>,
        planes: &mut [Plane],
    ) -> f64 {
        let (layout, roles) = (self.layout, self.layout.roles(block));
        dispatch!(layout.level, simd => self.weigh(simd, roles, neighbours));

        let (weights, vectors) = (&self.weights, block * BLOCK..(block + 1) * BLOCK);
        let field = Field {
            shape: layout.grid.shape(),
            patterns: &layout.patterns,
            potentials: weights,
            blanks: Blanks::Visited,
        };
        let mut ln_sums = [Lanes::default(); BLOCK];
        let mut recorder = Recorder { weights, roles, planes, mean_log: Lanes::default() };
        dispatch!(layout.level, simd => {
            self.pass.go_up(simd, &field, vectors.clone(), &mut ln_sums);
            self.pass.go_down(simd, &field, vectors, &mut recorder);
        });
        ln_sums.iter().flat_map(|lanes| lanes.0).sum::<f64>()
            - recorder.mean_log.0.iter().sum::<f64>()
    }

    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        roles: &[[Roles; BLOCK]],
        neighbours: Option<Neighbours>,
    ) {
        for (node, table) in self.tables.iter().enumerate() {
            let sides = neighbours.map(|neighbours| neighbours.of(node));
            for (slot, &roles) in roles[node].iter().enumerate() {
                let (weights, logs) =
                    (&mut self.weights.weights[node][slot], &mut self.weights.logs[node][slot]);
                if roles.present() == 0 {
                    *weights = std::array::from_fn(|bd| Lanes([f64::from(bd % 4 == 0); 8]));
                    continue;
                }
                let first = if sides.is_some() { roles.first } else { roles.present() };
                let [first, next, followed, present] =
                    Operand::Leaf(&[first, roles.next, roles.followed, roles.present()]).load(simd);
                // Half of the sums at a time, so that they stay in registers.
                for start in [0, 8] {
                    let mut sums: States<S, 8> = zeros(simd);
                    for (sum, &log) in sums.iter_mut().zip(&table.first[start..]) {
                        *sum = first * log;
                    }
                    if let Some([left, right]) = sides {
                        add_mean(&mut sums, (&table.from_left, start), (left, slot), next);
                        add_mean(&mut sums, (&table.from_right, start), (right, slot), followed);
                    }
                    for (bd, sum) in (start..).zip(sums) {
                        let weight = if bd % 4 == 0 { exp(sum) } else { exp(sum) * present };
                        (logs[bd], weights[bd]) = (sum.into(), weight.into());
                    }
                }
            }
        }
    }
}

/// Adds eight columns of a matrix, averaged over a neighbour's posterior, in the lanes that are linked to it.
#[inline(always)]
fn add_mean<S: Simd>(
    sums: &mut States<S, 8>,
    (matrix, start): (&PairMatrix, usize),
    (neighbour, slot): (Shifted, usize),
    linked: f64x8<S>,
) {
    for (pair, row) in matrix.iter().enumerate() {
        let chance = neighbour.load(linked.simd, pair, slot) * linked;
        for (sum, &log) in sums.iter_mut().zip(&row[start..start + 8]) {
            *sum = chance.mul_add(log, *sum);
        }
    }
}

/// Writes the posteriors, and sums the expected logarithms of the weights.
struct Recorder<'a> {
    weights: &'a Weights,
    roles: &'a [[Roles; BLOCK]],
    planes: &'a mut [Plane],
    mean_log: Lanes,
}

impl Recorder<'_> {
    #[inline(always)]
    fn record<S: Simd>(
        &mut self,
        simd: S,
        (node, slot): (usize, usize),
        chance: impl Fn(usize, usize) -> f64x8<S>,
        parent_bases: usize,
    ) {
        if self.roles[node][slot].present() == 0 {
            return;
        }
        let (plane, logs) = (&mut self.planes[node], &self.weights.logs[node][slot]);
        let mut sums: States<S, 4> = zeros(simd);
        for b in 0..parent_bases {
            for (d, sum) in sums.iter_mut().enumerate() {
                let chance = chance(b, d);
                plane.store(4 * b + d, slot, chance);
                *sum = chance.mul_add(logs[4 * b + d].load(simd), *sum);
            }
        }
        self.mean_log = (self.mean_log.load(simd) + sums[0] + sums[1] + sums[2] + sums[3]).into();
    }
}

impl Observer<4> for Recorder<'_> {
    #[inline(always)]
    fn node<S: Simd>(&mut self, simd: S, node: usize, _: usize, _: usize, own: &[[Lanes; 4]]) {
        if node == self.planes.len() - 1 {
            for (slot, own) in own.iter().enumerate() {
                let own = Operand::Stored(own).load(simd);
                self.record(simd, (node, slot), |_, d| own[d], 1);
            }
        }
    }

    #[inline(always)]
    fn branch<S: Simd>(
        &mut self,
        simd: S,
        node: usize,
        _: usize,
        (above, _): (&[[Lanes; 4]], Slots),
        below: Operands<4>,
    ) {
        for (slot, above) in above.iter().enumerate() {
            let (above, below) = (Operand::Stored(above).load(simd), below.at(slot).load(simd));
            let weight = self.weights.branch(simd, node, 0, slot);
            self.record(
                simd,
                (node, slot),
                #[inline(always)]
                |b, d| above[b] * weight(b, d) * below[d],
                4,
            );
        }
    }
}
