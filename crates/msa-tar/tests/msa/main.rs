//! Multiple alignment, through the public interface.

mod floats;
mod gap_cases;
mod guides;
mod laws;
mod quality;
mod references;
mod refusals;
mod simulated;
mod strands;

use msa_tar::{Msa, MsaAligner, MsaMode};
use phylo::{IndelLengths, Indels, Simulation, random_tree};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seqalign_core::{Alphabet, MultipleAlignment, Record, no_progress};

const MODES: [MsaMode; 2] = [MsaMode::Fast, MsaMode::Accurate];

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn aligner(mode: MsaMode) -> MsaAligner {
    MsaAligner::default().with_mode(mode)
}

fn align(mode: MsaMode, records: &[Record]) -> Msa {
    aligner(mode).align(records, no_progress).unwrap()
}

/// Records named by their numbers.
fn records(alphabet: &Alphabet, texts: &[impl AsRef<[u8]>]) -> Vec<Record> {
    let record = |(number, text): (usize, _)| {
        Record::new(number.to_string(), alphabet.encode(text).unwrap())
    };
    texts.iter().enumerate().map(record).collect()
}

fn dna_rows(texts: &[impl AsRef<[u8]>]) -> MultipleAlignment {
    let rows = texts.iter().enumerate().map(|(number, text)| (number.to_string(), text));
    MultipleAlignment::new(&Alphabet::dna(), rows).unwrap()
}

fn texts(alignment: &MultipleAlignment) -> Vec<&str> {
    alignment.rows().iter().map(|row| row.as_str()).collect()
}

/// Some rows, without the columns where all of them have a gap.
fn part(alignment: &MultipleAlignment, rows: std::ops::Range<usize>) -> MultipleAlignment {
    let rows = alignment.rows()[rows].iter().map(|row| (row.name().clone(), row.as_str()));
    let part = MultipleAlignment::new(alignment.alphabet(), rows).unwrap();
    let is_filled = |&column: &usize| texts(&part).iter().any(|row| row.as_bytes()[column] != b'-');
    part.select_columns(&(0..part.columns()).filter(is_filled).collect::<Vec<_>>()).unwrap()
}

/// The true alignment of a family that evolved under a model.
fn simulate(model: &str, leaves: usize, length: usize, mean_branch: f64) -> MultipleAlignment {
    let lengths = IndelLengths::Geometric { mean: 3.0 };
    let indels = Some(Indels { insertion_rate: 0.03, deletion_rate: 0.03, lengths });
    let simulation = Simulation::new(model.parse().unwrap(), length).with_indels(indels);
    simulation.run(&random_tree(leaves, mean_branch, 1).unwrap(), no_progress).unwrap()
}

/// Edited pieces of one ancestor, with ambiguity codes, both cases, copies and empty records.
fn any_family() -> impl Strategy<Value = Vec<Record>> {
    let kinds = [
        (Alphabet::dna(), &b"ACGTACGTacguNR"[..]),
        (Alphabet::protein(), b"ARNDCQEGHILKMFPSTWYVwyXB*"),
    ];
    prop::sample::select(kinds.to_vec()).prop_flat_map(|(alphabet, symbols)| {
        let text = move |most: usize| prop::collection::vec(prop::sample::select(symbols), 0..most);
        let edit = (0..80_usize, prop_oneof![4 => 0..6_usize, 1 => 0..100_usize], text(4));
        let relatives = prop::collection::vec(prop::collection::vec(edit, 0..6), 1..24);
        (text(80), relatives).prop_map(move |(ancestor, relatives)| {
            let edited = |edits: Vec<(usize, usize, Vec<u8>)>| {
                edits.into_iter().fold(ancestor.clone(), |mut text, (start, length, new)| {
                    text.splice(start.min(text.len())..(start + length).min(text.len()), new);
                    text
                })
            };
            records(&alphabet, &relatives.into_iter().map(edited).collect::<Vec<_>>())
        })
    })
}
