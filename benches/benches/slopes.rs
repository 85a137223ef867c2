//! Certified slopes by each method and basis, and the exact routes to a series.

use criterion::{Criterion, criterion_group, criterion_main};
use strandline::padic::{AtkinU, Character, Koike, Method, PadicError, Prime, Space, no_progress};

fn operator(prime: u64, weight: i64) -> AtkinU {
    Prime::new(prime)
        .and_then(|prime| AtkinU::new(prime, weight))
        .expect("a prime and an even weight")
}

fn slopes(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("slopes");
    group.sample_size(10);
    for (prime, weight, count, method) in [
        (3, 0, 200, Method::Fast),
        (3, 0, 1000, Method::Fast),
        (3, 0, 100, Method::Simple),
        (13, 0, 100, Method::Fast),
        (5, 1 << 40, 200, Method::Fast),
        (59, 3438, 50, Method::Auto),
    ] {
        let u = operator(prime, weight).with_method(method);
        group.bench_function(format!("p = {prime}, k = {weight}, n = {count}, {method:?}"), |b| {
            b.iter(|| u.slopes(count, no_progress))
        });
    }
}

fn series(criterion: &mut Criterion) {
    let run = |criterion: &mut Criterion| -> Result<(), PadicError> {
        let (u, mut group) = (operator(3, 0), criterion.benchmark_group("series"));
        let koike = Koike::new(u.prime(), 0, Character::Trivial, Space::Cuspidal)?;
        let corg = u.to_corg(no_progress)?;
        let matrix = corg.truncation(30, no_progress)?;
        group.sample_size(10);
        group.bench_function("modulo 3^200", |b| b.iter(|| u.series(12, 200, no_progress)));
        group.bench_function("by Koike's formula", |b| {
            b.iter(|| koike.series(12, 200, no_progress))
        });
        group.bench_function("of 30 exact rows", |b| {
            b.iter(|| matrix.characteristic_series(no_progress))
        });
        group.bench_function("U times U", |b| b.iter(|| corg.product(&corg, no_progress)));
        Ok(())
    };
    run(criterion).expect("U is a CORG for p = 3");
}

criterion_group!(benches, slopes, series);
criterion_main!(benches);
