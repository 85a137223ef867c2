//! One task of a sweep: some thousands of columns, from left to right.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use mutation_models::ContextTable;

use super::BLOCK;
use super::column::{LogTable, Neighbours, Solver, by_column};
use super::plane::{Packed, Plane, Shifted};
use super::{Layout, Roles, STRETCH};
use crate::context::family::Expectations;
use crate::likelihood::lanes::{LANES, Lanes, States, sums, zeros};
use crate::likelihood::operand::Operand;

pub(super) struct Tile<'a> {
    /// The number of its first stretch.
    pub(super) first: usize,
    /// The odd columns of the stretch before, of its own stretches, and of the one after.
    pub(super) before: Vec<Packed>,
    pub(super) odd: &'a mut [Packed],
    pub(super) after: Vec<Packed>,
    pub(super) posteriors: &'a mut [[f64; 4]],
    /// Whether there are no odd columns yet.
    pub(super) is_fresh: bool,
}

/// One node's counts, by the pair of parent and child in each column.
#[derive(Clone, Default)]
struct Counts {
    first: [Lanes; 16],
    next: [[Lanes; 2]; 16],
}

/// The memory of one thread. Each list has a plane for each node.
pub(super) struct Worker<'a> {
    layout: &'a Layout<'a>,
    solver: Solver<'a>,
    even: Vec<Plane>,
    next_even: Vec<Plane>,
    /// The old odd columns of the next stretch, and then the new ones of this.
    odd: Vec<Plane>,
    /// The last of the old odd columns.
    carried: Vec<[f64; 16]>,
}

impl<'a> Worker<'a> {
    /// Its three planes, the solver's weights and their logarithms, and the counts.
    pub(super) const BYTES_FOR_A_NODE: usize = 5 * size_of::<Plane>() + size_of::<Counts>();

    pub(super) fn new(layout: &'a Layout, tables: &'a [LogTable]) -> Self {
        let [even, next_even, odd] = [(); 3].map(|()| vec![Plane::ZERO; tables.len()]);
        Self {
            layout,
            solver: Solver::new(layout, tables),
            even,
            next_even,
            odd,
            carried: vec![[0.0; 16]; tables.len()],
        }
    }

    /// Odd columns need the even one that starts the next stretch, so the even run one stretch ahead.
    pub(super) fn sweep(&mut self, tile: Tile) -> Expectations {
        let (layout, nodes) = (self.layout, self.odd.len());
        let (mut counts, mut entropy) = (vec![Counts::default(); nodes], 0.0);
        let mut posteriors = tile.posteriors.chunks_mut(STRETCH * layout.grid.shape().inner_nodes);

        self.unpack(tile.first.saturating_sub(1), &tile.before);
        let mut even_entropy = self.solve_even(tile.first, &tile.odd[..nodes], tile.is_fresh);
        for (place, stretch) in (0..tile.odd.len()).step_by(nodes).zip(tile.first..) {
            let next = tile.odd.get(place + nodes..place + 2 * nodes).unwrap_or(&tile.after);
            let next_entropy = self.solve_even(stretch + 1, next, tile.is_fresh);
            entropy += std::mem::replace(&mut even_entropy, next_entropy);
            self.even
                .iter_mut()
                .zip(&self.next_even)
                .for_each(|(even, next)| even.look_ahead(next));

            let neighbours = Neighbours { planes: &self.even, left: 0 };
            entropy += self.solver.solve(2 * stretch + 1, Some(neighbours), &mut self.odd);
            let packed = &mut tile.odd[place..][..nodes];
            dispatch!(layout.level, simd => self.keep(simd, stretch, packed, &mut counts));
            self.write_posteriors(posteriors.next().unwrap_or_default());
        }
        Expectations { counts: counts.iter().map(Counts::to_table).collect(), entropy }
    }

    fn unpack(&mut self, stretch: usize, packed: &[Packed]) {
        let roles = self.layout.roles(2 * stretch + 1);
        dispatch!(self.layout.level, simd => {
            for (node, (plane, carried)) in self.odd.iter_mut().zip(&mut self.carried).enumerate() {
                for slot in (0..BLOCK).filter(|&slot| roles[node][slot].present() != 0) {
                    plane.unpack(simd, slot, &packed[node]);
                }
                plane.carry_on(carried);
            }
        });
    }

    fn solve_even(&mut self, stretch: usize, odd: &[Packed], is_fresh: bool) -> f64 {
        self.unpack(stretch, odd);
        std::mem::swap(&mut self.even, &mut self.next_even);
        let neighbours = (!is_fresh).then_some(Neighbours { planes: &self.odd, left: -1 });
        self.solver.solve(2 * stretch, neighbours, &mut self.next_even)
    }

    /// Packs the odd columns, and counts. Every pair of neighbours has one of them.
    #[inline(always)]
    fn keep<S: Simd>(&self, simd: S, stretch: usize, packed: &mut [Packed], counts: &mut [Counts]) {
        let [even_roles, odd_roles] = [0, 1].map(|parity| self.layout.roles(2 * stretch + parity));
        for (node, (packed, counts)) in packed.iter_mut().zip(counts).enumerate() {
            let (odd, even) = (&self.odd[node], &self.even[node]);
            counts.add_firsts(simd, even, &even_roles[node]);
            counts.add_firsts(simd, odd, &odd_roles[node]);
            if odd_roles[node].iter().any(|roles| roles.present() != 0) {
                counts.add_pairs(simd, even, odd, &odd_roles[node]);
            }
            for slot in (0..BLOCK).filter(|&slot| odd_roles[node][slot].present() != 0) {
                odd.pack(simd, slot, packed);
            }
        }
    }

    fn write_posteriors(&self, posteriors: &mut [[f64; 4]]) {
        let grid = self.layout.grid;
        for (column, posteriors) in posteriors.chunks_mut(grid.shape().inner_nodes).enumerate() {
            let planes = [&self.even, &self.odd][column % 2];
            for (node, number) in grid.inner_nodes() {
                posteriors[number] = planes[node].child(column / 2);
            }
        }
    }
}

impl Counts {
    #[inline(always)]
    fn add_firsts<S: Simd>(&mut self, simd: S, plane: &Plane, roles: &[Roles; BLOCK]) {
        for (slot, roles) in roles.iter().enumerate().filter(|(_, roles)| roles.first != 0) {
            let [first] = Operand::Leaf(&[roles.first]).load(simd);
            for (bd, sum) in self.first.iter_mut().enumerate() {
                *sum = Shifted(plane, 0).load(simd, bd, slot).mul_add(first, sum.load(simd)).into();
            }
        }
    }

    /// `roles` are those of the odd columns.
    #[inline(always)]
    fn add_pairs<S: Simd>(&mut self, simd: S, even: &Plane, odd: &Plane, roles: &[Roles; BLOCK]) {
        let (before, own, after) = (Shifted(even, 0), Shifted(odd, 0), Shifted(even, 1));
        for (pair_of_rows, totals) in self.next.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            for half in 0..2 {
                let mut products: [States<S, LANES>; 2] = [zeros(simd); 2];
                for (slot, roles) in roles.iter().enumerate() {
                    for (left, right, linked) in
                        [(before, own, roles.next), (own, after, roles.followed)]
                    {
                        let [linked] = Operand::Leaf(&[linked]).load(simd);
                        for (ac, products) in (2 * pair_of_rows..).zip(&mut products) {
                            let chance = left.load(simd, ac, slot) * linked;
                            for (bd, product) in (half * LANES..).zip(products) {
                                *product = right.load(simd, bd, slot).mul_add(chance, *product);
                            }
                        }
                    }
                }
                for (totals, products) in totals.iter_mut().zip(products) {
                    totals[half] = (totals[half].load(simd) + sums(products)).into();
                }
            }
        }
    }

    fn to_table(&self) -> ContextTable {
        use std::array::from_fn;
        let next = |(ac, bd): (usize, usize)| self.next[ac][bd / LANES].0[bd % LANES];
        ContextTable {
            first: from_fn(|b| from_fn(|d| self.first[4 * b + d].0.iter().sum())),
            next: from_fn(|ab| from_fn(|cd| next(by_column(ab, cd)))),
        }
    }
}
