//! The array in which every repeat shows.

mod jumps;

use std::borrow::Cow;
use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch};
use jumps::Jumps;
use mutation_models::Model;
use seqalign_core::{
    Alphabet, Letter, Matrix, Progress, Scoring, Sequence, SimdLevel, StandardMatrix, Strand,
};

use crate::error::{MAX_CELLS, PpvError, Result, check_range, check_sequence, check_size};
use crate::mask::{Mask, Stencil, near_words};
use crate::odds::Odds;
use crate::picture::{Layer, Painter, Picture, Resolution};
use crate::sweep::{Edge, Edges, Grid, Leaf, Tile, Tiling, Visitor};

/// The nats in a unit of BLOSUM62: at this scale its odds have mean 1.
const BLOSUM62_UNIT: f64 = 0.32403;
const DNA_DISTANCE: f64 = 0.3;

const DENSE: Tiling = Tiling { leaf: (64, 1024), edge_cells: 1 << 23 };
/// Few cuts at a time, so that large masked tiles are passed over whole.
const SPARSE: Tiling = Tiling { leaf: (128, 256), edge_cells: 1 };

/// How related stretches start, end and shift. The default serves proteins and mRNAs.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RepeatParameters {
    /// Deletions, and as many insertions, for each position: 0.01.
    pub delta: f64,
    /// The chance that a stretch breaks off at a step: 0.05.
    pub rho: f64,
    /// The equilibrium, which is the array's value where the letters say nothing: 0.001.
    pub nu: f64,
}

impl Default for RepeatParameters {
    fn default() -> Self {
        Self { delta: 0.01, rho: 0.05, nu: 0.001 }
    }
}

/// Makes the repeat array: for each pair of positions, the chance that a related stretch passes there.
///
/// The odds in a cell have a ceiling, so a strong diagonal cannot drown a weaker one, and the values
/// do not depend on the lengths, so arrays of different pairs share one scale. The idea is Lawren
/// Smithline's; the formulas are this crate's own, and with indels they are an approximation that
/// draws lines about three cells wide. [`Tkf91::picture`](crate::Tkf91::picture) is the exact array.
///
/// It takes O(nm) time and bounded memory, beside the result.
///
/// ```
/// use ppv::{Repeats, Resolution};
/// use seqalign_core::{Alphabet, no_progress};
///
/// let fingers = Alphabet::protein().encode("YKCEECGKAFNQSSTLTKHKIIHTGEKP".repeat(4))?;
/// let repeats = Repeats::for_alphabet(&Alphabet::protein())?;
/// let picture = repeats.picture(&fingers, &fingers, Resolution::Cells, no_progress)?;
/// assert_eq!((picture.bands.len(), picture.period), (7, Some(28)));
/// assert!(picture.array.get(10, 38).unwrap() > 0.99);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Repeats {
    odds: Odds,
    parameters: RepeatParameters,
    strands: Vec<Strand>,
    mask: Mask,
    level: SimdLevel,
}

impl Repeats {
    /// With the default odds: Jukes and Cantor's at distance 0.3 for DNA, and BLOSUM62's for protein.
    pub fn for_alphabet(alphabet: &Alphabet) -> Result<Self> {
        if *alphabet == Alphabet::dna() {
            return Self::new(&"JC".parse::<Model>()?.log_odds(DNA_DISTANCE)?);
        }
        if *alphabet != Alphabet::protein() {
            return Err(PpvError::NoDefault(alphabet.clone()));
        }
        let blosum = StandardMatrix::Blosum62.matrix();
        let says_nothing =
            |letter: Letter| alphabet.state_set(letter).count_ones() as usize == alphabet.states();
        Self::new(&Matrix::from_fn(alphabet, |a, b| match says_nothing(a) || says_nothing(b) {
            true => 0.0,
            false => BLOSUM62_UNIT * f64::from(blosum.score(&a, &b)),
        }))
    }

    /// From scores in nats, from -20 to 20, such as [`Model::log_odds`]. DNA is compared on both strands.
    pub fn new(log_odds: &Matrix<f64>) -> Result<Self> {
        let reverse = (*log_odds.alphabet() == Alphabet::dna()).then_some(Strand::Reverse);
        Ok(Self {
            odds: Odds::checked(log_odds)?,
            parameters: RepeatParameters::default(),
            strands: [Strand::Forward].into_iter().chain(reverse).collect(),
            mask: Mask::new(),
            level: SimdLevel::best(),
        })
    }

    /// With other than the default parameters.
    pub fn with_parameters(self, parameters: RepeatParameters) -> Result<Self> {
        check_range("delta", parameters.delta, 0.0..=1.0)?;
        check_range("rho", parameters.rho, 1e-6..=0.5)?;
        check_range("nu", parameters.nu, 1e-9..=0.1)?;
        Ok(Self { parameters, ..self })
    }

    /// Compares only one strand of the first sequence. With both, a cell has the higher of their values.
    #[must_use]
    pub fn with_strand(self, strand: Strand) -> Self {
        Self { strands: vec![strand], ..self }
    }

    /// Sets the masked cells to nu, and skips their work.
    #[must_use]
    pub fn with_mask(self, mask: Mask) -> Self {
        Self { mask, ..self }
    }

    /// Runs on a given instruction set, to test or time it. Results do not depend on it.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// The array of a pair, with the bands in it. Progress counts cells.
    pub fn picture(
        &self,
        a: &Sequence,
        b: &Sequence,
        resolution: Resolution,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Picture> {
        check_sequence(self.odds.alphabet(), a)?;
        check_sequence(self.odds.alphabet(), b)?;
        let jumps = Jumps::new(self.parameters);
        let sweeps = 2 * self.strands.len() as u64;
        let progress = &mut Progress::new(sweeps * a.len() as u64 * b.len() as u64, &mut progress);
        let border = Edge::masked(jumps.resting_cell());
        let borders = Edges { row: border.clone(), column: border };

        Picture::paint((a.len(), b.len()), resolution, self.level, |painter: &mut Painter| {
            let paint = |&strand: &Strand| {
                let a = match strand {
                    Strand::Forward => Cow::Borrowed(a),
                    Strand::Reverse => Cow::Owned(
                        a.reverse_complement()
                            .ok_or_else(|| PpvError::NotDna(a.alphabet().clone()))?,
                    ),
                };
                let stencil = Stencil::new(&self.mask, &a, b, strand);
                let tiling = if stencil.is_sparse() { SPARSE } else { DENSE };
                let grid =
                    Grid::new(jumps, &self.odds, (a.letters(), b.letters()), tiling, self.level)
                        .with_stencil(&stencil, jumps.resting_cell());
                let combine = Combine {
                    jumps,
                    level: grid.level,
                    layer: painter.layer(&self.odds, &a, b, strand),
                };
                if let Some(patches) = near_words(&self.mask, &a, b)? {
                    grid.visit_patches(&patches, &combine, progress)?;
                } else {
                    let advice = "mask the cells away from shared words, or outside a band";
                    check_size(
                        "pairs of positions",
                        grid.open_cells(&grid.whole, MAX_CELLS),
                        MAX_CELLS,
                        advice,
                    )?;
                    grid.visit(&grid.whole, &borders, &mut borders.clone(), &combine, progress)?;
                }
                combine.layer.finish()
            };
            self.strands.iter().map(paint).collect()
        })
    }
}

struct Combine<'a, 'p> {
    jumps: Jumps,
    level: Level,
    layer: Layer<'a, 'p>,
}

impl Visitor<f32, 1> for Combine<'_, '_> {
    fn leaf(&self, mut leaf: Leaf<f32>) {
        dispatch!(self.level, _ => self.jumps.combine(&mut leaf));
        self.layer.take(leaf.tile, leaf.values);
    }

    fn masked(&self, tile: &Tile) {
        self.layer.take_uniform(tile, self.jumps.nu);
    }
}
