//! Each shape of work at each SIMD level, beside the plain path, in cells of the full grid a second.
//!
//! A level that is not several times faster than `plain` has lost its inlining.

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use strandline::align::{
    Aligner, Alphabet, ConcaveAligner, GapCost, LogAffine, Mode, Sequence, SimdLevel,
    StandardMatrix,
};
use strandline_benches::{Simulator, plain_score};

/// Times `query` against `targets`; the plain path only if it would not take too long.
fn levels(
    criterion: &mut Criterion,
    name: &str,
    aligner: &Aligner,
    query: &Sequence,
    targets: &[Sequence],
) {
    let cells = (query.len() * targets.iter().map(Sequence::len).sum::<usize>()) as u64;
    let mut group = criterion.benchmark_group(format!("{name}, {}", aligner.mode()));
    group.throughput(Throughput::Elements(cells));
    if cells < 200_000_000 {
        let plain =
            || targets.iter().map(|target| plain_score(aligner, query, target)).collect::<Vec<_>>();
        assert_eq!(Ok(plain()), aligner.score_many(query, targets));
        group.bench_function("score/plain", |bencher| bencher.iter(plain));
    }
    for level in SimdLevel::supported() {
        let aligner = aligner.clone().with_simd_level(level);
        group.bench_function(format!("score/{level}"), |b| {
            b.iter(|| aligner.score_many(query, targets))
        });
        group.bench_function(format!("align/{level}"), |b| {
            b.iter(|| aligner.align_many(query, targets))
        });
    }
}

fn shapes(criterion: &mut Criterion) {
    let (mut dna, mut protein) =
        (Simulator::new(&Alphabet::dna()), Simulator::new(&Alphabet::protein()));
    let query = protein.sequence(300..=300);
    let database: Vec<_> = (0..1000).map(|_| protein.sequence(100..=500)).collect();
    let long_protein = protein.sequence(2000..=2000);
    let distant = [protein.relative(&long_protein, 0.6)];
    let genome = dna.sequence(10_000..=10_000);
    let other_species = [dna.relative(&genome, 0.2)];
    let contig = dna.sequence(200_000..=200_000);
    let resequenced = [dna.relative(&contig, 0.001)];

    for mode in [Mode::Global, Mode::Local] {
        let aligner = |matrix: StandardMatrix, first, each| {
            Aligner::new(
                matrix.matrix(),
                GapCost::first_then_each(first, each).expect("valid costs"),
                mode,
            )
        };
        let (blosum, ednafull) =
            (aligner(StandardMatrix::Blosum62, 11, 1), aligner(StandardMatrix::Ednafull, 16, 4));
        levels(criterion, "protein against 1000", &blosum, &query, &database);
        levels(criterion, "protein pair of 2000", &blosum, &long_protein, &distant);
        levels(criterion, "DNA pair of 10 kb", &ednafull, &genome, &other_species);
        levels(criterion, "similar pair of 200 kb", &ednafull, &contig, &resequenced);
    }
}

fn concave(criterion: &mut Criterion) {
    let mut protein = Simulator::new(&Alphabet::protein());
    let gaps = LogAffine { first: 11.0, each: 0.0, log: 3.0 };
    let aligner =
        ConcaveAligner::new(StandardMatrix::Blosum62.matrix().map(f64::from), gaps, Mode::Global);
    for length in [300, 3000] {
        let a = protein.sequence(length..=length);
        let b = protein.relative(&a, 0.6);
        let mut group = criterion.benchmark_group(format!("logarithmic gaps, pair of {length}"));
        group.throughput(Throughput::Elements((a.len() * b.len()) as u64));
        group.bench_function("score", |bencher| bencher.iter(|| aligner.score(&a, &b)));
        group.bench_function("align", |bencher| bencher.iter(|| aligner.align(&a, &b)));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = shapes, concave
}
criterion_main!(benches);
