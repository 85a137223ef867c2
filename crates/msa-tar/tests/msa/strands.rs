//! Sequences on the other strand.

use msa_tar::{MsaError, MsaMode, OtherStrand, are_in_register};
use phylo::{Simulation, random_tree};
use seqalign_core::{Record, no_progress};

use crate::{align, aligner, part, simulate};

fn with_reversed(records: &[Record], chosen: &[usize]) -> Vec<Record> {
    let mut records = records.to_vec();
    for &index in chosen {
        records[index].sequence = records[index].sequence.reverse_complement().unwrap();
    }
    records
}

#[test]
fn a_minority_is_refused_or_reversed_whichever_it_is() {
    let fast = aligner(MsaMode::Fast);
    for (length, mean_branch) in [(120, 0.02), (1000, 0.05), (3000, 0.001)] {
        let records = simulate("K80{3}", 7, length, mean_branch).records();
        let expected = align(MsaMode::Fast, &records).alignment;
        for first in 0..6 {
            let mixed = with_reversed(&records, &[first, 6]);
            let refusal = MsaError::OtherStrand { first: records[first].name.clone(), count: 2 };
            assert_eq!(fast.align(&mixed, no_progress), Err(refusal));

            let run =
                |action| fast.clone().with_other_strand(action).align(&mixed, no_progress).unwrap();
            let (reversed, kept) = (run(OtherStrand::Reverse), run(OtherStrand::Keep));
            assert_eq!((&reversed.alignment, &reversed.reversed[..]), (&expected, &[first, 6][..]));
            assert_eq!((kept.alignment.records(), kept.reversed), (mixed, vec![]));
        }
    }
}

#[test]
fn the_guide_tree_heeds_the_strands_as_the_alignment_does() {
    let (records, fast) = (simulate("JC", 6, 300, 0.03).records(), aligner(MsaMode::Fast));
    let mixed = with_reversed(&records, &[2]);
    let refusal = MsaError::OtherStrand { first: records[2].name.clone(), count: 1 };
    assert_eq!(fast.guide_tree(&mixed, no_progress), Err(refusal));
    let reversing = fast.with_other_strand(OtherStrand::Reverse);
    let expected = align(MsaMode::Fast, &records).guide_tree;
    assert_eq!(reversing.guide_tree(&mixed, no_progress), Ok(expected));
}

#[test]
fn the_first_of_two_and_a_given_alignment_set_the_strand() {
    let family = simulate("JC", 5, 300, 0.03);
    let (records, reversing) =
        (family.records(), aligner(MsaMode::Fast).with_other_strand(OtherStrand::Reverse));
    for pair in records.windows(2) {
        assert_eq!(reversing.align(&with_reversed(pair, &[0]), no_progress).unwrap().reversed, [1]);
    }
    let added =
        reversing.add(&part(&family, 0..2), &with_reversed(&records[2..], &[0, 1, 2]), no_progress);
    assert_eq!(added.unwrap().reversed, [2, 3, 4]);
}

#[test]
fn unrelated_sequences_are_left_alone() {
    for model in ["JC", "F81+F{0.45,0.05,0.05,0.45}"] {
        let records = simulate(model, 100, 150, 3.0).records();
        assert!(aligner(MsaMode::Fast).align(&records, no_progress).is_ok());
    }
}

#[test]
fn rows_of_one_length_on_two_strands_are_no_alignment() {
    let (simulation, tree) =
        (Simulation::new("JC".parse().unwrap(), 200), random_tree(4, 0.05, 1).unwrap());
    let records = simulation.run(&tree, no_progress).unwrap().records();
    assert!(are_in_register(&records).unwrap());
    assert!(!are_in_register(&with_reversed(&records, &[2])).unwrap());
}

#[test]
fn an_inversion_turns_no_sequence_and_a_repeat_or_unknown_bases_hide_none() {
    let family = simulate("JC", 4, 2000, 0.03).records();
    let (dna, fast) = (seqalign_core::Alphabet::dna(), aligner(MsaMode::Fast));
    let with_middle = |index: usize, middle: &str| {
        let text = family[index].sequence.as_str();
        let sequence = dna.encode([&text[..800], middle, &text[1200..]].concat()).unwrap();
        Record::new(family[index].name.clone(), sequence)
    };
    let mut inverted = family.clone();
    let middle = dna.encode(&family[2].sequence.as_str()[800..1200]).unwrap();
    inverted[2] = with_middle(2, middle.reverse_complement().unwrap().as_str());
    assert!(fast.align(&inverted, no_progress).is_ok());

    for middle in ["AT".repeat(200), "N".repeat(400)] {
        let records: Vec<_> = (0..4).map(|index| with_middle(index, &middle)).collect();
        for stray in 0..4 {
            let refusal = MsaError::OtherStrand { first: records[stray].name.clone(), count: 1 };
            assert_eq!(fast.align(&with_reversed(&records, &[stray]), no_progress), Err(refusal));
        }
    }
}
