//! A model in arrays of fixed size.

use fearless_simd::{Level, Simd, dispatch};
use mutation_models::{Model, RateClass};

use super::square::{Square, square, write_product};

/// Far past saturation. Longer branches count as this long.
const LONGEST: f64 = 1e9;

/// The rate matrix as `vectors * diag(values) * inverse`.
pub(crate) struct Eigen<const N: usize> {
    pub(crate) values: [f64; N],
    pub(crate) vectors: Square<N>,
    pub(crate) inverse: Square<N>,
}

pub(crate) struct Process<const N: usize> {
    model: Model,
    /// Invariant sites are a class of rate zero, which comes last.
    pub(crate) classes: Vec<RateClass>,
    pub(crate) frequencies: [f64; N],
    pub(crate) rates: Square<N>,
    /// `None` unless the model is reversible.
    pub(crate) eigen: Option<Eigen<N>>,
    pub(crate) level: Level,
}

impl<const N: usize> Process<N> {
    pub(crate) fn new(model: &Model, level: Level) -> Self {
        let invariant = Some(RateClass { rate: 0.0, weight: model.invariant_share() })
            .filter(|class| class.weight > 0.0);
        let eigen = model.rate_matrix().spectrum().map(|spectrum| Eigen {
            values: std::array::from_fn(|index| spectrum.values()[index]),
            vectors: square(spectrum.vectors()),
            inverse: square(spectrum.inverse()),
        });
        Self {
            model: model.clone(),
            classes: model.rate_classes().iter().copied().chain(invariant).collect(),
            frequencies: std::array::from_fn(|state| model.frequencies()[state]),
            rates: square(model.rate_matrix().rates()),
            eigen,
            level,
        }
    }

    /// The chances of change along a branch, for each class. The length must not be negative.
    pub(crate) fn write_tables(&self, length: f64, tables: &mut [Square<N>]) {
        dispatch!(self.level, simd => {
            for (table, class) in tables.iter_mut().zip(&self.classes) {
                self.write_table(simd, length.min(LONGEST) * class.rate, table);
            }
        });
    }

    #[inline(always)]
    fn write_table<S: Simd>(&self, simd: S, distance: f64, table: &mut Square<N>) {
        let Some(Eigen { values, vectors, inverse }) = &self.eigen else {
            let chances = self.model.rate_matrix().at(distance).expect("the distance is moderate");
            *table = square(chances.probabilities());
            return;
        };
        // Leaving out the identity keeps the precision at short distances.
        let mut scaled = *inverse;
        for (row, value) in scaled.iter_mut().zip(values) {
            let change = (value * distance).exp_m1();
            row.iter_mut().for_each(|entry| *entry *= change);
        }
        write_product(simd, vectors, &scaled, table);
        (0..N).for_each(|state| table[state][state] += 1.0);
        table.as_flattened_mut().iter_mut().for_each(|chance| *chance = chance.max(0.0));
    }
}

/// Evaluates an expression with `$n` as the constant number of states of DNA or protein.
macro_rules! with_states {
    ($alphabet:expr, $n:ident => $body:expr) => {
        if $alphabet.states() == 4 {
            const $n: usize = 4;
            $body
        } else {
            const $n: usize = 20;
            $body
        }
    };
}
pub(crate) use with_states;
