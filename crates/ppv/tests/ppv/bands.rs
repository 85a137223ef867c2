//! The bands and the period of a picture.

use ppv::{Picture, Repeats, Resolution};
use seqalign_core::{Alphabet, Strand, no_progress};

use crate::inputs::{Writer, dna};

fn picture(alphabet: &Alphabet, a: &str, b: &str) -> Picture {
    let [a, b] = [a, b].map(|text| alphabet.encode(text).unwrap());
    Repeats::for_alphabet(alphabet)
        .unwrap()
        .picture(&a, &b, Resolution::Pixels(20), no_progress)
        .unwrap()
}

#[test]
fn unrelated_sequences_give_none_whatever_their_composition() {
    let (dna, protein) = (Alphabet::dna(), Alphabet::protein());
    let kinds = [
        (&dna, "ACGT"),
        (&dna, "AAAATTTTCG"),
        (&dna, "GGGCCCAT"),
        (&protein, &protein.symbols()[..20]),
        (&protein, "AAGGSSLLKKEEPQTV"),
    ];
    for (seed, (alphabet, symbols)) in (0..).zip(kinds) {
        let mut writer = Writer::new(symbols, seed);
        for length in [30, 100, 300, 1000, 3000] {
            let found = picture(alphabet, &writer.text(length), &writer.text(length));
            assert_eq!((found.bands, found.period), (Vec::new(), None), "{symbols}, {length}");
        }
    }
}

#[test]
fn a_copy_with_indels_and_an_inversion_are_one_band_each() {
    let mut writer = Writer::of(&Alphabet::dna(), 1);
    let a = writer.text(3000);
    let inverted = dna(&a[2200..2600]).reverse_complement().unwrap();
    let copy = writer.mutate(&a[300..900], 0.15, 0.02) + &writer.mutate(&a[915..1500], 0.15, 0.02);
    let b = format!("{}{inverted}{}{copy}{}", writer.text(200), writer.text(400), writer.text(100));
    let found = picture(&Alphabet::dna(), &a, &b);
    let expected = [
        (300..1500, 1000..1000 + copy.len(), Strand::Forward),
        (2200..2600, 200..600, Strand::Reverse),
    ];
    assert_eq!((found.bands.len(), found.period), (2, None), "{:?}", found.bands);
    for (band, (a, b, strand)) in found.bands.iter().zip(expected) {
        let ends = [
            (band.a.start, a.start),
            (band.a.end, a.end),
            (band.b.start, b.start),
            (band.b.end, b.end),
        ];
        assert!(
            ends.iter().all(|(x, y)| x.abs_diff(*y) < 20)
                && band.strand == strand
                && band.mean > 0.9,
            "{band:?}"
        );
    }
}

#[test]
fn the_period_of_decayed_tandem_repeats_is_found() {
    for (alphabet, periods) in
        [(Alphabet::protein(), [3, 7, 33, 90]), (Alphabet::dna(), [2, 6, 45, 171])]
    {
        for period in periods {
            let mut writer = Writer::of(&alphabet, period as u64 + 1);
            let unit = if period == 2 { "CA".into() } else { writer.text(period) };
            let mut array = |length: usize| {
                let repeats = writer.mutate(&unit.repeat(length / period), 0.12, 0.002);
                writer.text(100) + &repeats + &writer.text(100)
            };
            assert_eq!(
                picture(&alphabet, &array(900), &array(700)).period,
                Some(period),
                "{alphabet}"
            );
        }
    }
}

#[test]
fn one_copy_against_many_has_their_period_either_way_round() {
    let mut writer = Writer::of(&Alphabet::protein(), 2);
    let unit = writer.text(40);
    let many = writer.mutate(&unit.repeat(6), 0.2, 0.0);
    for (a, b) in [(&unit, &many), (&many, &unit)] {
        let found = picture(&Alphabet::protein(), a, b);
        assert_eq!((found.bands.len(), found.period), (6, Some(40)));
    }
}

#[test]
fn orthologues_with_many_small_indels_are_one_band_without_a_period() {
    for (alphabet, length, redrawn) in [
        (Alphabet::protein(), 500, 0.2),
        (Alphabet::protein(), 500, 0.4),
        (Alphabet::dna(), 1500, 0.1),
    ] {
        for seed in 0..30 {
            let mut writer = Writer::of(&alphabet, seed);
            let a = writer.text(length);
            let found = picture(&alphabet, &a, &writer.mutate(&a, redrawn, 0.02));
            assert_eq!(
                (found.bands.len(), found.period),
                (1, None),
                "{alphabet}, {seed}: {:?}",
                found.bands
            );
        }
    }
}
