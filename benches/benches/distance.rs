//! All maximum-likelihood distances of an alignment, and the fit of a model to it.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use strandline::align::{Alphabet, MultipleAlignment, no_progress};
use strandline::models::{AllPairs, ModelSpec};

/// Rows of a binary tree. The chance that a branch redraws a site differs among the columns.
fn family(alphabet: &Alphabet, rows: usize, columns: usize) -> MultipleAlignment {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let symbols = &alphabet.symbols().as_bytes()[..alphabet.states()];
    let mut texts = vec![Vec::from_iter(symbols.iter().copied().cycle().take(columns))];
    for row in 1..rows {
        let mut text = texts[row / 2].clone();
        for (column, symbol) in text.iter_mut().enumerate() {
            if random.random_bool(0.15 * (column as f64 / columns as f64).powi(2)) {
                *symbol = symbols[random.random_range(0..symbols.len())];
            }
        }
        texts.push(text);
    }
    let named = texts.iter().enumerate().map(|(row, text)| (row.to_string(), text));
    MultipleAlignment::new(alphabet, named).expect("rows of the alphabet's own symbols")
}

fn distances(criterion: &mut Criterion) {
    for (text, rows, columns) in [("GTR+G4", 1288, 1200), ("LG+G4", 140, 1104)] {
        let spec: ModelSpec = text.parse().expect("a known model");
        let alignment = family(&spec.alphabet(), rows, columns);
        let fitted = spec.fit(&alignment, no_progress).expect("the model's own alphabet");
        let mut group = criterion.benchmark_group(format!("{text}, {rows} x {columns}"));
        group.sample_size(10);
        group.bench_function("fit", |b| b.iter(|| spec.fit(&alignment, no_progress)));
        group.throughput(Throughput::Elements((rows * (rows - 1) / 2) as u64));
        group.bench_function("all distances", |b| {
            // A new model each time, so that filling its tables is counted.
            b.iter_batched(
                || fitted.spec().to_model().expect("every value is filled in"),
                |model| AllPairs::new(&model, &alignment).run(no_progress),
                BatchSize::PerIteration,
            )
        });
    }
}

criterion_group!(benches, distances);
criterion_main!(benches);
