//! The product of trees.
//!
//! A column's best tree depends only on the two columns beside it. So all even columns are solved at
//! once from the odd ones, and then all odd ones from the even. Only the odd are kept between sweeps.

mod column;
mod plane;
mod tile;

use fearless_simd::Level;
use mutation_models::ContextTable;
use rayon::prelude::*;
use seqalign_core::Alphabet;

use self::column::LogTable;
use self::plane::Packed;
use self::tile::{Tile, Worker};
use super::error::Result;
use super::family::{Expectations, Family};
use super::grid::Grid;
use super::site::Role;
use crate::likelihood::error::check_memory;
use crate::likelihood::lanes::LANES;
use crate::likelihood::patterns::Patterns;

/// The vectors that go through the tree together. With more, a large tree outgrows the cache sooner.
const BLOCK: usize = 4;
/// The columns of a stretch: a block of vectors for the even ones, and then one for the odd.
const STRETCH: usize = 2 * BLOCK * LANES;
/// The stretches of one task. They are cut alike for any number of threads.
const TILE: usize = 64;
/// The tables that a fit holds for each node: estimates, their logarithms, and counts.
const TABLES_HELD: usize = 16;

/// The column in a lane of a vector.
fn column_at(vector: usize, lane: usize) -> usize {
    let (stretch, parity, slot) = (vector / (2 * BLOCK), vector / BLOCK % 2, vector % BLOCK);
    stretch * STRETCH + 2 * (slot * LANES + lane) + parity
}

/// The roles of one node in one vector, with a bit for each lane.
#[derive(Clone, Copy, Default)]
struct Roles {
    first: u8,
    next: u8,
    /// Whether the column to the right has the role [`Role::Next`].
    followed: u8,
}

impl Roles {
    fn present(self) -> u8 {
        self.first | self.next
    }
}

/// A grid in the order of the vectors, with one more stretch in which all is absent.
struct Layout<'a> {
    grid: &'a Grid,
    patterns: Patterns,
    /// For each block and node.
    roles: Vec<[Roles; BLOCK]>,
    level: Level,
}

impl<'a> Layout<'a> {
    fn new(grid: &'a Grid, stretches: usize, level: Level) -> Self {
        let roles_at = |place: usize| {
            let (block, node) = (place / grid.nodes(), place % grid.nodes());
            std::array::from_fn(|slot| {
                let mut roles = Roles::default();
                for lane in 0..LANES {
                    let column = column_at(block * BLOCK + slot, lane);
                    let has = |column, role| u8::from(grid.site(node, column).role() == role);
                    roles.first |= has(column, Role::First) << lane;
                    roles.next |= has(column, Role::Next) << lane;
                    roles.followed |= has(column + 1, Role::Next) << lane;
                }
                roles
            })
        };
        let roles = (0..2 * stretches * grid.nodes()).into_par_iter().map(roles_at).collect();

        let (leaves, ones) = (grid.leaves(), vec![1.0; stretches * STRETCH]);
        let patterns = Patterns::of_sets(Alphabet::dna(), leaves.len(), &ones, |row, place| {
            grid.site(leaves[row], column_at(place / LANES, place % LANES)).allowed().into()
        });
        Self { grid, patterns, roles, level }
    }

    /// For each node.
    fn roles(&self, block: usize) -> &[[Roles; BLOCK]] {
        &self.roles[block * self.grid.nodes()..][..self.grid.nodes()]
    }
}

pub(super) struct Trees<'a> {
    layout: Layout<'a>,
    /// For each stretch and node, the posterior of its branch in the odd columns.
    odd: Vec<Packed>,
    is_fresh: bool,
}

impl<'a> Trees<'a> {
    pub(super) fn new(grid: &'a Grid, level: Level) -> Result<Self> {
        let stretches = grid.columns.div_ceil(STRETCH) + 1;
        let tiles = stretches.div_ceil(TILE);
        let bytes = (stretches + 2 * tiles) * size_of::<Packed>()
            + (TABLES_HELD + tiles) * size_of::<ContextTable>()
            + tiles.min(rayon::current_num_threads()) * Worker::BYTES_FOR_A_NODE;
        check_memory(&[grid.nodes(), bytes / 8])?;
        let odd = vec![Packed::default(); stretches * grid.nodes()];
        Ok(Self { layout: Layout::new(grid, stretches, level), odd, is_fresh: true })
    }
}

impl Family for Trees<'_> {
    fn sweep(&mut self, tables: &[ContextTable], posteriors: &mut [[f64; 4]]) -> Expectations {
        let (layout, nodes) = (&self.layout, self.layout.grid.nodes());
        let tables: Vec<_> = tables.iter().map(LogTable::new).collect();
        let is_fresh = std::mem::take(&mut self.is_fresh);

        // Tiles write their own stretches, so each reads those beside it from a copy.
        let stretches = self.odd.len() / nodes - 1;
        let copy = |stretch: usize| self.odd[stretch * nodes..][..nodes].to_vec();
        let borders =
            |first: usize| (copy(first.saturating_sub(1)), copy(stretches.min(first + TILE)));
        let borders: Vec<_> = (0..stretches).into_par_iter().step_by(TILE).map(borders).collect();

        let mut posteriors =
            posteriors.chunks_mut(TILE * STRETCH * layout.grid.shape().inner_nodes);
        let owned = self.odd[..stretches * nodes].chunks_mut(TILE * nodes);
        let tiles: Vec<_> = (0..)
            .step_by(TILE)
            .zip(owned.zip(borders))
            .map(|(first, (odd, (before, after)))| {
                let posteriors = posteriors.next().unwrap_or_default();
                Tile { first, before, odd, after, posteriors, is_fresh }
            })
            .collect();
        let sums: Vec<_> = tiles
            .into_par_iter()
            .map_init(|| Worker::new(layout, &tables), Worker::sweep)
            .collect();
        sums.into_iter().fold(Expectations::zero(nodes), Expectations::plus)
    }
}
