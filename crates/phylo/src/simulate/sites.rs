//! Sites: how they are born and how they change.

use mutation_models::{Model, RateError};
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha8Rng;

#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The column of the true alignment, numbered in order of birth.
    pub(super) column: u32,
    pub(super) state: u8,
    /// The rate class, kept for life. One past the last class is that of the invariant sites.
    class: u16,
}

/// Makes the sites, and remembers the order of their columns.
pub(super) struct Nursery {
    states: WeightedIndex<f64>,
    classes: WeightedIndex<f64>,
    /// For each column, the next one, or 0 at the end. Column 0 itself stands before the first.
    next: Vec<u32>,
}

impl Nursery {
    pub(super) fn new(model: &Model) -> Self {
        let weights =
            model.rate_classes().iter().map(|class| class.weight).chain([model.invariant_share()]);
        Self {
            states: WeightedIndex::new(model.frequencies()).expect("frequencies are positive"),
            classes: WeightedIndex::new(weights).expect("the weights sum to 1"),
            next: vec![0],
        }
    }

    pub(super) fn born(&self) -> usize {
        self.next.len() - 1
    }

    /// New sites from the stationary frequencies, in columns directly after that of `left`.
    pub(super) fn bear(
        &mut self,
        left: Option<Site>,
        count: usize,
        random: &mut ChaCha8Rng,
    ) -> Vec<Site> {
        let mut before = left.map_or(0, |site| site.column as usize);
        let bear = |_| {
            let column = self.next.len();
            let after = std::mem::replace(&mut self.next[before], column as u32);
            self.next.push(after);
            before = column;
            Site {
                column: column as u32,
                state: random.sample(&self.states) as u8,
                class: random.sample(&self.classes) as u16,
            }
        };
        (0..count).map(bear).collect()
    }

    /// The place in the alignment of each column that one of `rows` has, and their number.
    pub(super) fn places<'a>(&self, rows: impl Iterator<Item = &'a [Site]>) -> (Vec<u32>, usize) {
        let mut places = vec![0; self.next.len()];
        rows.flatten().for_each(|site| places[site.column as usize] = 1);
        let (mut column, mut count) = (self.next[0] as usize, 0);
        while column != 0 {
            count += std::mem::replace(&mut places[column], count);
            column = self.next[column] as usize;
        }
        (places, count as usize)
    }
}

/// Gives each site the substitutions of a branch.
pub(super) fn substitute(
    model: &Model,
    length: f64,
    sites: &mut [Site],
    random: &mut ChaCha8Rng,
) -> Result<(), RateError> {
    let at_rate = |rate: f64| model.rate_matrix().at(length * rate);
    let matrices: Vec<_> =
        model.rate_classes().iter().map(|class| at_rate(class.rate)).collect::<Result<_, _>>()?;
    for site in sites {
        let Some(matrix) = matrices.get(usize::from(site.class)) else { continue };
        let (chances, from) = (matrix.probabilities(), usize::from(site.state));
        // Staying is by far the likeliest, so it is tried first.
        let mut left = random.random::<f64>() - chances[(from, from)];
        for to in (0..chances.ncols()).filter(|&to| to != from) {
            if left < 0.0 {
                break;
            }
            (site.state, left) = (to as u8, left - chances[(from, to)]);
        }
    }
    Ok(())
}
