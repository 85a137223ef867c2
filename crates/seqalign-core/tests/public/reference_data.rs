//! Real sequences, with scores from parasail, Opal, WFA2 and edlib. They need `../shared/data`.

use std::fs::File;
use std::path::PathBuf;

use seqalign_core::*;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../../shared/data", name].iter().collect()
}

fn records(name: &str, alphabet: &Alphabet) -> Vec<Record> {
    io::read_records(File::open(path(name)).unwrap(), alphabet).unwrap()
}

fn at_every_level(matrix: &Matrix, (first, each): (i32, i32), mode: Mode) -> Vec<Aligner> {
    let aligner =
        Aligner::new(matrix.clone(), GapCost::first_then_each(first, each).unwrap(), mode);
    SimdLevel::supported().into_iter().map(|level| aligner.clone().with_simd_level(level)).collect()
}

fn rescore(aligner: &Aligner, alignment: &Alignment, a: &Record, b: &Record) -> Decimal {
    let (a, b, gaps) = (a.sequence.letters(), b.sequence.letters(), aligner.gaps());
    let pairs =
        alignment.columns().filter_map(|(i, j)| Some(aligner.scoring().score(&a[i?], &b[j?])));
    let runs = alignment
        .cigar()
        .runs()
        .iter()
        .filter(|run| matches!(run.op, Op::Insertion | Op::Deletion));
    let costs = runs
        .flat_map(|run| (0..run.length).map(|k| if k == 0 { gaps.first() } else { gaps.each() }));
    pairs.sum::<Decimal>() - costs.sum()
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_cox3_score() {
    let animals = records("cox3/cox3.fa", &Alphabet::protein());
    let expected = std::fs::read_to_string(path("cox3/scores.tsv")).unwrap();
    let from_file = Matrix::read(File::open(path("cox3/blosum62.bla")).unwrap()).unwrap();
    assert_eq!(from_file, StandardMatrix::Blosum62.matrix());
    for aligner in at_every_level(&from_file, (4, 4), Mode::Global) {
        let row = |(a, b, score): (usize, usize, _)| {
            format!("{}\t{}\t{score}", animals[a].name, animals[b].name)
        };
        let pairs = aligner.score_pairs(Pairs::within(&animals), no_progress).unwrap();
        assert!(pairs.map(|pair| row(pair.unwrap())).eq(expected.lines().skip(1)));
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn sums_over_500_proteins() {
    let proteins = records("pairwise/proteins.fa", &Alphabet::protein());
    for (mode, expected) in [(Mode::Global, -49_603_087), (Mode::Local, 4_394_040)] {
        let aligners = at_every_level(&StandardMatrix::Blosum62.matrix(), (11, 1), mode);
        let scores = |aligner: &Aligner, count: u64| -> Vec<_> {
            let pairs =
                aligner.score_pairs(Pairs::within(&proteins).with_range(0..count), no_progress);
            pairs.unwrap().map(|pair| pair.unwrap().2).collect()
        };
        let all = scores(&aligners[0], u64::MAX);
        assert_eq!(all.iter().copied().sum::<Decimal>(), expected);
        for slower in &aligners[1..] {
            assert_eq!(scores(slower, 10_000), all[..10_000]);
        }
        let pairs = aligners[0]
            .align_pairs(Pairs::within(&proteins), no_progress)
            .unwrap()
            .map(Result::unwrap);
        let rescored =
            pairs.map(|(a, b, found)| rescore(&aligners[0], &found, &proteins[a], &proteins[b]));
        assert_eq!(rescored.sum::<Decimal>(), expected);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn long_pairs() {
    let blosum = StandardMatrix::Blosum62.matrix();
    let [bases, edits] =
        [(2, -4), (0, -1)].map(|(hit, miss)| Matrix::match_mismatch(&Alphabet::dna(), hit, miss));
    for (file, matrix, gaps, mode, expected) in [
        ("long-proteins", &blosum, (11, 1), Mode::Global, 21_133),
        ("long-proteins", &blosum, (11, 1), Mode::Local, 21_177),
        ("mito", &bases, (6, 2), Mode::Global, 16_102),
        ("mhc-185kb", &bases, (6, 2), Mode::Global, 367_262),
        ("mito", &edits, (1, 1), Mode::Global, -3_315),
        ("mhc-185kb", &edits, (1, 1), Mode::Global, -434),
    ] {
        let [a, b] = &records(&format!("pairwise/{file}.fa"), matrix.alphabet())[..] else {
            panic!("not a pair")
        };
        let aligners = at_every_level(matrix, gaps, mode);
        let alignment = aligners[0].align(a, b).unwrap();
        assert_eq!(rescore(&aligners[0], &alignment, a, b), expected, "{file}");
        for aligner in &aligners {
            assert_eq!(aligner.score(a, b).unwrap(), expected, "{file}");
            assert_eq!(aligner.align(a, b).unwrap(), alignment, "{file}");
        }
    }
}
