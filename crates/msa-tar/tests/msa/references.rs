//! Real families, against the scores that other aligners reach on them.

use std::fs::{self, File};
use std::path::Path;

use msa_tar::accuracy;
use seqalign_core::io::{SequenceFile, guess_alphabet};

use crate::*;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/msa");

/// Checks that the mean SP and TC are above a peer's, on the families of a set.
fn assert_above(peer: &str, set: &str, mode: MsaMode) {
    let table = fs::read_to_string(Path::new(DATA).join("peers.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let mut lead = [0.0; 2];
    for row in rows.filter(|row| row[0] == set && row[2] == peer) {
        let [input, reference] = ["in", "ref"].map(|folder| {
            SequenceFile::read(File::open(format!("{DATA}/{set}/{folder}/{}.fa", row[1])).unwrap())
                .unwrap()
        });
        let alphabet = guess_alphabet([&input]).unwrap().alphabet;
        let msa = align(mode, &input.into_records(&alphabet).unwrap());
        let found =
            accuracy(&msa.alignment, &reference.into_alignment(&alphabet).unwrap()).unwrap();
        lead[0] += found.sp - row[3].parse::<f64>().unwrap();
        lead[1] += found.tc - row[4].parse::<f64>().unwrap();
    }
    assert!(lead[0] > 0.0 && lead[1] > 0.0, "{mode} leads {peer} on {set} by {lead:?} in all");
}

#[test]
#[ignore = "needs ../shared/data"]
fn fast_is_above_kalign() {
    for set in ["balibase", "balifam100", "balifam1000", "rna"] {
        assert_above("kalign4", set, MsaMode::Fast);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn fast_is_above_famsa_on_ten_thousand_sequences() {
    assert_above("famsa", "balifam10000", MsaMode::Fast);
}

#[test]
#[ignore = "needs ../shared/data"]
fn accurate_is_above_muscle() {
    assert_above("muscle5", "balibase", MsaMode::Accurate);
    assert_above("muscle5", "rna", MsaMode::Accurate);
}
