//! The log-probability of the branches' counts, with its slope by every rate and length.
//!
//! Changes are proposed at the fastest rate, so a branch's chances are a Poisson mixture of the powers of
//! one matrix. All branches share those powers, and one pass back through them gives the slope by the rates.
//! A branch with many proposals is halved until it has few, and its chances are squared as often.

use std::array::from_fn;

use mutation_models::{ContextRates, ContextTable, PairMatrix};

use super::reading::Reading;
use crate::likelihood::square::transposed;

/// A branch that expects more is halved.
const MOST_PROPOSALS: f64 = 32.0;
const ZERO: PairMatrix = [[0.0; 16]; 16];

pub(super) struct Slopes {
    pub(super) value: f64,
    /// By each rate, with the diagonal following it.
    pub(super) by_rate: PairMatrix,
    pub(super) by_length: Vec<f64>,
}

impl Slopes {
    pub(super) fn new(
        reading: Reading,
        rates: &ContextRates,
        lengths: &[f64],
        counts: &[ContextTable],
    ) -> Self {
        let matrix = rates.matrix();
        let fastest = (0..16).map(|pair| -matrix[pair][pair]).fold(0.0, f64::max);
        let most_proposals = fastest * lengths.iter().copied().fold(0.0, f64::max);
        let identity: PairMatrix = from_fn(|from| from_fn(|to| f64::from(from == to)));
        let step = from_fn(|from| from_fn(|to| identity[from][to] + matrix[from][to] / fastest));
        let powers = std::iter::successors(Some(identity), |power| Some(product(&step, power)));
        let powers: Vec<_> =
            powers.take(poisson(most_proposals.min(MOST_PROPOSALS)).count()).collect();

        let (mut value, mut by_length, mut by_power) = (0.0, Vec::new(), vec![ZERO; powers.len()]);
        for (&length, counts) in lengths.iter().zip(counts) {
            let halvings = (fastest * length / MOST_PROPOSALS).log2().ceil().max(0.0) as i32;
            let proposals = fastest * length * 0.5_f64.powi(halvings);
            let (weights, mut chances) = (poisson(proposals), ZERO);
            weights
                .clone()
                .zip(&powers)
                .for_each(|(w, power)| add_multiple(&mut chances, w, power));
            let mut halves = Vec::new();
            for _ in 0..halvings {
                halves.push(transposed(&chances));
                chances = product(&chances, &chances);
            }
            let table = reading.table(&chances, rates.frequencies());
            value += counts.ln_probability(&table);

            let mut by_chance = reading.slopes((&chances, rates.frequencies()), &table, counts);
            for half in halves.iter().rev() {
                let by_second_half = product(half, &by_chance);
                by_chance = product(&by_chance, half);
                add_multiple(&mut by_chance, 1.0, &by_second_half);
            }
            let mut slope = 0.0;
            for (count, weight) in weights.enumerate() {
                add_multiple(&mut by_power[count], weight, &by_chance);
                slope += weight * (count as f64 - proposals) * dot(&by_chance, &powers[count]);
            }
            by_length.push(slope / length);
        }

        let (mut by_step, mut carried, back) = (ZERO, ZERO, transposed(&step));
        for (by_power, lower) in by_power[1..].iter().zip(&powers).rev() {
            add_multiple(&mut carried, 1.0, by_power);
            add_multiple(&mut by_step, 1.0 / fastest, &product(&carried, &transposed(lower)));
            carried = product(&back, &carried);
        }
        let by_rate = from_fn(|from| from_fn(|to| by_step[from][to] - by_step[from][from]));
        Self { value, by_rate, by_length }
    }
}

/// The chances of 0, 1, 2 and so on, as far as they matter.
fn poisson(mean: f64) -> impl Iterator<Item = f64> + Clone {
    let terms = (mean + 8.0 * mean.sqrt()) as u32 + 10;
    (1..=terms).scan((-mean).exp(), move |chance, count| {
        Some(std::mem::replace(chance, *chance * mean / f64::from(count)))
    })
}

fn product(left: &PairMatrix, right: &PairMatrix) -> PairMatrix {
    left.map(|weights| {
        let terms = weights.iter().zip(right).filter(|(weight, _)| **weight != 0.0);
        terms.fold([0.0; 16], |sums, (weight, row)| from_fn(|to| sums[to] + weight * row[to]))
    })
}

fn add_multiple(sums: &mut PairMatrix, factor: f64, terms: &PairMatrix) {
    let pairs = sums.as_flattened_mut().iter_mut().zip(terms.as_flattened());
    pairs.for_each(|(sum, term)| *sum += factor * term);
}

fn dot(left: &PairMatrix, right: &PairMatrix) -> f64 {
    let add = |sums: [f64; 16], row: usize| from_fn(|to| sums[to] + left[row][to] * right[row][to]);
    (0..16).fold([0.0; 16], add).iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slopes_are_those_of_the_tables_themselves() {
        for cpg_rate in [0.0, 2000.0] {
            check_slopes(Reading::Pairs, cpg_rate);
            check_slopes(Reading::Chain, cpg_rate);
        }
    }

    fn check_slopes(reading: Reading, cpg_rate: f64) {
        let uneven = |left, from, to| {
            let extra = if (left, from, to) == (1, 2, 0) { cpg_rate } else { 0.0 };
            extra + 0.1 + ((7 * left + 3 * from + to) % 11) as f64 / 5.0
        };
        let (rates, lengths) = (ContextRates::strand_symmetric(uneven).unwrap(), [1e-3, 0.8]);
        let counts =
            [0.1, 0.5].map(|length| ContextRates::cpg(3.0, 5.0).unwrap().table(length).unwrap());
        let value = |matrix: &PairMatrix, lengths: [f64; 2]| {
            let moved = ContextRates::new(matrix).unwrap();
            let tables = lengths.map(|length| {
                reading.table(&moved.pair_chances(length).unwrap(), rates.frequencies())
            });
            counts[0].ln_probability(&tables[0]) + counts[1].ln_probability(&tables[1])
        };
        let slopes = Slopes::new(reading, &rates, &lengths, &counts);
        assert!((slopes.value - value(rates.matrix(), lengths)).abs() < 1e-9);

        let check = |slope: f64, at: &dyn Fn(f64) -> f64| {
            let expected = (at(1e-6) - at(-1e-6)) / 2e-6;
            assert!(
                (slope - expected).abs() < 1e-5 * expected.abs().max(1.0),
                "{slope} {expected}"
            );
        };
        check(slopes.by_length[0], &|step| value(rates.matrix(), [1e-3 + step, 0.8]));
        check(slopes.by_length[1], &|step| value(rates.matrix(), [1e-3, 0.8 + step]));
        for (from, to) in [(6, 4), (6, 14), (0, 3), (9, 1)] {
            check(slopes.by_rate[from][to], &|step| {
                let mut matrix = *rates.matrix();
                matrix[from][to] += step;
                value(&matrix, lengths)
            });
        }
    }
}
