//! Multiple alignment of simulated families, and the kernel under it at each level.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use strandline::align::{
    Alphabet, GapProfile, Junction, PositionalAligner, Record, SimdLevel, SiteGap, no_progress,
};
use strandline::msa::{MsaAligner, MsaMode, Tar};
use strandline_benches::Simulator;

/// Each new member is a relative of an earlier one.
fn family(alphabet: &Alphabet, count: usize, length: usize, rate: f64) -> Vec<Record> {
    let mut simulator = Simulator::new(alphabet);
    let mut records = vec![Record::new("0", simulator.sequence(length..=length))];
    for number in 1..count {
        let relative = simulator.relative(&records[number / 2].sequence, rate);
        records.push(Record::new(number.to_string(), relative));
    }
    records
}

fn families(criterion: &mut Criterion) {
    use MsaMode::{Accurate, Fast};
    let (dna, protein) = (Alphabet::dna(), Alphabet::protein());
    let inputs = [
        ("30 proteins of 400", family(&protein, 30, 400, 0.1), &[Fast, Accurate][..]),
        ("3000 proteins of 100", family(&protein, 3000, 100, 0.05), &[Fast]),
        ("30 genomes of 30 kb", family(&dna, 30, 30_000, 0.01), &[Fast]),
    ];
    for (name, records, modes) in inputs {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for &mode in modes {
            for (label, tar) in [("with TAR", Some(Tar::default())), ("without", None)] {
                let aligner = MsaAligner::default().with_mode(mode).with_tar(tar);
                group.bench_function(format!("{mode} {label}"), |b| {
                    b.iter(|| aligner.align(&records, no_progress))
                });
            }
        }
    }
}

fn kernel(criterion: &mut Criterion) {
    const SITES: usize = 500;
    let (site, junction) =
        (SiteGap { open: 2.0, extend: 0.5, close: 2.0 }, Junction { open: 1.0, extend: 1.0 });
    let gaps = GapProfile::new(vec![site; SITES], vec![junction; SITES + 1])
        .expect("the costs are in range");
    let scores: Vec<_> = (0..2 * SITES).map(|place| (place % 7) as f32 - 3.5).collect();
    let mut group = criterion.benchmark_group("gap costs by position");
    group.throughput(Throughput::Elements((SITES * SITES) as u64));
    for level in SimdLevel::supported() {
        let aligner = PositionalAligner::new().with_simd_level(level);
        group.bench_function(level.to_string(), |b| {
            b.iter(|| {
                aligner
                    .align(&gaps, &gaps, |j, sites, out| out.copy_from_slice(&scores[j..][sites]))
            })
        });
    }
}

criterion_group!(benches, families, kernel);
criterion_main!(benches);
