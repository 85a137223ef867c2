//! An array, and what can be seen in it.

mod array;
mod bands;
mod pixels;
mod values;

use std::ops::ControlFlow;

pub use array::{Array, MAX_VALUES, Resolution};
pub use bands::Band;
use bands::{Found, Runs};
use fearless_simd::{Level, dispatch};
use pixels::Pixels;
use rayon::prelude::*;
use seqalign_core::{Progress, Sequence, SimdLevel, Strand};

use crate::error::{Result, pick};
use crate::odds::Odds;
use crate::sweep::Tile;

/// The array of a pair, and its diagonal bands. The bands do not depend on the resolution.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Picture {
    /// The probabilities.
    pub array: Array,
    /// The lines that are too strong for chance, in the order of their starts.
    pub bands: Vec<Band>,
    /// The commonest distance between neighbouring bands, if any lie side by side.
    pub period: Option<usize>,
}

/// The picture of two among several sequences.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Panel {
    /// The index of the sequence down the rows.
    pub a: usize,
    /// The index of the sequence across the columns.
    pub b: usize,
    /// Their picture.
    pub picture: Picture,
}

impl Panel {
    /// Has `draw` make the picture of each pair of indices, in parallel. Progress counts pairs.
    pub fn of_pairs<A: AsRef<Sequence> + Sync>(
        sequences: &[A],
        pairs: &[(usize, usize)],
        draw: impl Fn(&Sequence, &Sequence) -> Result<Picture> + Sync,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Self>> {
        let panel = |&(a, b): &(usize, usize)| {
            Ok(Self { a, b, picture: draw(pick(sequences, a)?, pick(sequences, b)?)? })
        };
        let (mut panels, mut progress) =
            (Vec::new(), Progress::new(pairs.len() as u64, &mut progress));
        for round in pairs.chunks(4 * rayon::current_num_threads()) {
            for panel in round.par_iter().map(panel).collect::<Vec<Result<_>>>() {
                panels.push(panel?);
            }
            progress.advance(round.len() as u64)?;
        }
        Ok(panels)
    }
}

impl Picture {
    /// Has `paint` add a layer for each strand.
    pub(crate) fn paint(
        lengths: (usize, usize),
        resolution: Resolution,
        level: SimdLevel,
        paint: impl FnOnce(&mut Painter) -> Result<Vec<Found>>,
    ) -> Result<Self> {
        let mut array = Array::zeros(lengths, resolution)?;
        let mut painter =
            Painter { pixels: Pixels::new(&mut array), level: level.into(), is_blank: true };
        let (bands, period) = bands::merge(paint(&mut painter)?);
        painter.pixels.finish(lengths);
        Ok(Self { array, bands, period })
    }
}

pub(crate) struct Painter<'a> {
    pixels: Pixels<'a>,
    level: Level,
    is_blank: bool,
}

impl<'p> Painter<'p> {
    /// `a` is as it is swept: reverse-complemented on the reverse strand.
    pub(crate) fn layer<'a>(
        &'a mut self,
        odds: &Odds,
        a: &'a Sequence,
        b: &'a Sequence,
        strand: Strand,
    ) -> Layer<'a, 'p> {
        let is_blank = std::mem::take(&mut self.is_blank);
        Layer {
            pixels: &self.pixels,
            level: self.level,
            is_blank,
            strand,
            runs: Runs::new(odds, a, b),
        }
    }
}

/// Takes the tiles of one strand.
pub(crate) struct Layer<'a, 'p> {
    pixels: &'a Pixels<'p>,
    level: Level,
    is_blank: bool,
    strand: Strand,
    runs: Runs<'a>,
}

impl Layer<'_, '_> {
    pub(crate) fn take(&self, tile: &Tile, values: &[f32]) {
        dispatch!(self.level, simd => {
            self.pixels.add(tile, self.strand, self.is_blank, values);
            self.runs.add(simd, tile, values);
        });
    }

    pub(crate) fn take_uniform(&self, tile: &Tile, value: f32) {
        dispatch!(self.level, _ => self.pixels.add_uniform(tile, self.strand, value));
    }

    pub(crate) fn finish(self) -> Result<Found> {
        bands::find(self.runs, self.strand)
    }
}
