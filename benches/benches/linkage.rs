//! The methods of single linkage, on matrices of random scores.

use criterion::{Criterion, criterion_group, criterion_main};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use strandline::phylo::{Method, ScoreMatrix, single_linkage};

fn methods(criterion: &mut Criterion) {
    for items in [1000, 10_000] {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let scores = (0..items * (items - 1) / 2).map(|_| random.random::<f64>()).collect();
        let matrix = ScoreMatrix::new(items, scores).expect("a whole triangle of finite scores");
        let mut group = criterion.benchmark_group(format!("single linkage of {items}"));
        group.sample_size(10);
        for method in [Method::Prim, Method::Kruskal, Method::Slink] {
            group.bench_function(format!("{method:?}"), |b| {
                b.iter(|| single_linkage(&matrix, method))
            });
        }
    }
}

criterion_group!(benches, methods);
criterion_main!(benches);
