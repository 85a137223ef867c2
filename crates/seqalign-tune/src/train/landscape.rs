//! The mean accuracy over a plane of parameters, to be drawn.

use std::ops::ControlFlow;

use super::cell::{Cell, Queue};
use super::map::{Map, WHOLE};
use crate::error::{Result, TuneError, check_alphabet};
use crate::geometry::{Slice, Vector, position, sort_around};
use crate::{Objective, Parameter, References};

/// The regions of many pairs cross in millions of pieces, of which a picture can show so many.
const MOST_TILES: usize = 8000;

/// The plane of an objective's two free parameters, in convex tiles.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Landscape {
    /// The two parameters.
    pub axes: [Parameter; 2],
    /// They cover the values whose gap costs an aligner takes. For one pair they are its regions.
    pub tiles: Vec<Tile>,
    /// Whether each tile has one accuracy throughout. Past 8,000 tiles, each has that of its middle.
    pub is_exact: bool,
}

/// A polygon of a [`Landscape`].
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tile {
    /// The values of the two parameters at each corner, anticlockwise.
    pub corners: Vec<[f64; 2]>,
    /// The mean accuracy of the pairs.
    pub accuracy: f64,
}

impl Landscape {
    /// Decomposes every pair over the whole of both ranges. `progress` counts pairs.
    pub fn new(
        objective: &Objective,
        references: &References,
        progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Self> {
        check_alphabet(objective.alphabet(), references.alphabet())?;
        references.check_divisible()?;
        let free = objective.free();
        let &[x, y] = &free[..] else {
            return Err(TuneError::FreeCount { expected: "2", found: free.len() });
        };
        let slice = Slice::of_free(objective)?;
        let pairs = Vec::from_iter(references.pairs());
        let maps = Map::of_each(&slice, &slice.domain, &pairs, progress)?;

        let scales = slice.scales();
        let tile = |mut corners: Vec<Vector>, total: u64| {
            sort_around(&mut corners);
            let values = corners.iter().map(position).map(|[x, y]| [x / scales[0], y / scales[1]]);
            Tile {
                corners: values.collect(),
                accuracy: total as f64 / WHOLE as f64 / maps.len() as f64,
            }
        };
        let (tiles, is_exact) = if let [map] = &maps[..] {
            (map.0.iter().map(|patch| tile(patch.corners().collect(), patch.share)).collect(), true)
        } else {
            let cells = divide(Cell::whole(&slice.domain, &maps))?;
            let of_cell = |cell: &Cell| {
                tile(cell.shape.points().copied().collect(), cell.total_at(middle(cell)))
            };
            (cells.iter().map(of_cell).collect(), cells.iter().all(Cell::is_even))
        };
        Ok(Self {
            axes: [x, y].map(|index| objective.parameters()[index].clone()),
            tiles,
            is_exact,
        })
    }
}

/// Splits first the cells that are large and uneven.
fn divide(whole: Cell) -> Result<Vec<Cell>> {
    let urgency = |cell: &Cell| {
        let [x, y] = middle(cell);
        let distances = cell.shape.points().map(position).map(|[a, b]| (a - x).hypot(b - y));
        // The bits of floats that are not negative are in their order.
        (distances.fold(0.0, f64::max).powi(2) * (cell.upper - cell.lower) as f64).to_bits()
    };
    let (mut queue, mut count, mut cells) = (Queue::new(), 1, Vec::new());
    queue.push(0, whole);
    while let Some(cell) = queue.pop() {
        if cell.is_even() || count == MOST_TILES {
            cells.push(cell);
        } else {
            cell.split()?.into_iter().for_each(|side| queue.push(urgency(&side), side));
            count += 1;
        }
    }
    Ok(cells)
}

fn middle(cell: &Cell) -> [f64; 2] {
    let count = cell.shape.corners().len() as f64;
    [0, 1].map(|axis| cell.shape.points().map(|point| position(point)[axis]).sum::<f64>() / count)
}
