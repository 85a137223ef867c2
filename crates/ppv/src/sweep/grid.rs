//! A recurrence on a pair of sequences, and the sweep of its smallest tiles.

use std::sync::Mutex;

use fearless_simd::{Level, dispatch};
use seqalign_core::{Letter, SimdLevel};

use super::strip::{self, OVERHANG, Table, Weights};
use super::{Cell, Direction, Edge, Edges, Profile, Real, Recurrence, Tile, Tiling};
use crate::mask::{Cover, Stencil};
use crate::odds::Odds;

pub(crate) struct Grid<'a, R: Recurrence<N>, const N: usize> {
    pub(crate) recurrence: R,
    pub(crate) level: Level,
    pub(crate) whole: Tile,
    pub(super) tiling: Tiling,
    a: &'a [Letter],
    profile: Profile,
    weights: Vec<R::Real>,
    has_negative_weight: bool,
    stencil: Option<&'a Stencil>,
    /// What a masked cell holds.
    pub(super) masked: Cell<R::Real, N>,
    spare: Mutex<Vec<Buffers<R::Real>>>,
}

#[derive(Default)]
struct Buffers<T: Real> {
    starts: Vec<usize>,
    masked_weights: Vec<T>,
    tables: [Table<T>; 2],
    values: Vec<f32>,
}

/// A tile that has been swept both ways. The weight of a masked cell is NaN.
pub(crate) struct Leaf<'a, T: Real> {
    pub(crate) tile: &'a Tile,
    pub(crate) weights: Weights<'a, T>,
    pub(crate) forward: &'a Table<T>,
    pub(crate) backward: &'a Table<T>,
    /// Room for a value for each cell, row by row.
    pub(crate) values: &'a mut [f32],
}

impl<'a, T: Real, R: Recurrence<N, Real = T>, const N: usize> Grid<'a, R, N> {
    /// Neither sequence may be empty.
    pub(crate) fn new(
        recurrence: R,
        odds: &Odds,
        (a, b): (&'a [Letter], &[Letter]),
        tiling: Tiling,
        level: SimdLevel,
    ) -> Self {
        let (mut weights, weight) = (Vec::new(), |odds| recurrence.weight(odds));
        let profile = Profile::append(&mut weights, odds, weight, (a, b), (OVERHANG, T::default()));
        Self {
            recurrence,
            level: level.into(),
            whole: Tile { rows: 0..a.len(), columns: 0..b.len() },
            tiling,
            a,
            profile,
            weights,
            has_negative_weight: recurrence.weight(odds.smallest()) < 0.0,
            stencil: None,
            masked: Cell { state: [T::default(); N], exponent: T::Exponent::default() },
            spare: Mutex::default(),
        }
    }

    pub(crate) fn with_stencil(self, stencil: &'a Stencil, masked: Cell<T, N>) -> Self {
        Self { stencil: Some(stencil), masked, ..self }
    }

    pub(super) fn cover(&self, tile: &Tile) -> Cover {
        self.stencil.map_or(Cover::None, |stencil| stencil.cover(tile))
    }

    /// Carries the edges across a tile if it is wholly masked, and says whether it is.
    pub(super) fn skip(&self, tile: &Tile, edges: &mut Edges<T, N>) -> bool {
        let is_masked = self.cover(tile) == Cover::All;
        if is_masked {
            let end = |edge: &Edge<T, N>| Edge::masked(*edge.cells.last().unwrap_or(&self.masked));
            *edges = Edges { row: end(&edges.column), column: end(&edges.row) };
        }
        is_masked
    }

    pub(super) fn sweep_leaf(&self, tile: &Tile, direction: Direction, edges: &mut Edges<T, N>) {
        self.with_buffers(|buffers| {
            let weights = self.weights(tile, &mut buffers.starts, &mut buffers.masked_weights);
            self.run(weights, direction, edges, None);
        });
    }

    pub(super) fn visit_leaf(
        &self,
        tile: &Tile,
        [forward_edges, backward_edges]: [&mut Edges<T, N>; 2],
        visit: impl FnOnce(Leaf<T>),
    ) {
        self.with_buffers(
            |Buffers { starts, masked_weights, tables: [forward, backward], values }| {
                let weights = self.weights(tile, starts, masked_weights);
                self.run(weights, Direction::Forward, forward_edges, Some(forward));
                self.run(weights, Direction::Backward, backward_edges, Some(backward));
                let cells = tile.cells() as usize;
                values.resize(cells.max(values.len()), 0.0);
                visit(Leaf { tile, weights, forward, backward, values: &mut values[..cells] });
            },
        );
    }

    fn run(
        &self,
        weights: Weights<T>,
        direction: Direction,
        edges: &mut Edges<T, N>,
        table: Option<&mut Table<T>>,
    ) {
        edges.row.cells.resize(weights.width, self.masked);
        edges.column.cells.resize(weights.starts.len(), self.masked);
        let recurrence = self.recurrence;
        if R::CAN_NEED_CARE && weights.needs_care {
            dispatch!(self.level, simd => strip::sweep::<_, R, N, true>(simd, recurrence, weights, direction, edges, table));
        } else {
            dispatch!(self.level, simd => strip::sweep::<_, R, N, false>(simd, recurrence, weights, direction, edges, table));
        }
    }

    /// The profile's own rows, or a copy of them in which masked cells are marked.
    fn weights<'w>(
        &'w self,
        tile: &Tile,
        starts: &'w mut Vec<usize>,
        copy: &'w mut Vec<T>,
    ) -> Weights<'w, T> {
        let width = tile.columns.len();
        let letters = self.a[tile.rows.clone()].iter();
        starts.clear();
        starts.extend(letters.map(|&letter| self.profile.start(letter) + tile.columns.start));
        let Some(stencil) = self.stencil.filter(|_| self.cover(tile) != Cover::None) else {
            return Weights {
                values: &self.weights,
                starts,
                width,
                needs_care: self.has_negative_weight,
            };
        };
        copy.resize(OVERHANG, T::default());
        for (row, start) in tile.rows.clone().zip(starts.iter_mut()) {
            let original = std::mem::replace(start, copy.len());
            copy.extend_from_slice(&self.weights[original..][..width]);
            stencil.fill(row, tile.columns.clone(), &mut copy[*start..], T::from_f64(f64::NAN));
        }
        copy.resize(copy.len() + OVERHANG, T::default());
        Weights { values: copy, starts, width, needs_care: true }
    }

    fn with_buffers(&self, work: impl FnOnce(&mut Buffers<T>)) {
        let spare = || self.spare.lock().expect("no sweep panics");
        let mut buffers = spare().pop().unwrap_or_default();
        work(&mut buffers);
        spare().push(buffers);
    }
}
