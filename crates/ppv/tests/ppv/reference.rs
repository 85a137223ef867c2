//! Outside values, and real sequences.

use ppv::{Parameters, Picture, Repeats, Resolution, Tkf91};
use seqalign_core::{Alphabet, Sequence, no_progress};

use crate::inputs::{dna, shared, shared_pair};
use crate::tkf::tkf;

fn repeats([a, b]: &[Sequence; 2]) -> Picture {
    Repeats::for_alphabet(a.alphabet())
        .unwrap()
        .picture(a, b, Resolution::Cells, no_progress)
        .unwrap()
}

#[test]
fn likelihoods_match_values_from_128_bit_arithmetic() {
    let cases = [
        ("", "", 0.05, 0.06, 0.5, -1.816_391_205_854_877),
        ("", "ACG", 0.05, 0.06, 0.5, -17.123_304_736_437_476),
        ("GATTACA", "GCATGCT", 0.1, 0.12, 0.7, -22.978_581_182_331_21),
        ("ACGTACGT", "ACGACGTT", 5.0, 6.0, 0.5, -28.141_214_431_324_134),
        ("ACGTACGTAC", "ACGTCGTAC", 0.01, 0.02, 1e-6, -39.215_104_789_082_33),
    ];
    for (a, b, lambda, mu, time, expected) in cases {
        let found =
            tkf("JC", lambda, mu, time).likelihood(&dna(a), &dna(b), no_progress).unwrap().ln_joint;
        assert!((found - expected).abs() < 1e-8, "{a} and {b}: {found}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_row_of_the_likelihood_table_matches() {
    let table = shared("ppv/tkf91.tsv");
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows.len(), 15);
    for row in rows {
        let ([a, b], [lambda, mu, time, expected]) = (
            [0, 1].map(|i| dna(&row[i].replace('-', ""))),
            [2, 3, 4, 5].map(|i| row[i].parse().unwrap()),
        );
        for (x, y) in [(&a, &b), (&b, &a)] {
            let found = tkf("JC", lambda, mu, time).likelihood(x, y, no_progress).unwrap().ln_joint;
            assert!((found - expected).abs() < 1e-8, "{found}, not {expected}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_posterior_table_matches() {
    let table = shared("ppv/posterior.tsv");
    let expected: Vec<f64> = table
        .lines()
        .skip(1)
        .flat_map(|line| line.split('\t').skip(1))
        .map(|x| x.parse().unwrap())
        .collect();
    let found = tkf("JC", 0.1, 0.12, 0.7)
        .picture(&dna("GATTACA"), &dna("GCATGCAT"), Resolution::Cells, no_progress)
        .unwrap();
    assert_eq!(
        found.array.values(),
        expected.iter().map(|&chance| chance as f32).collect::<Vec<_>>()
    );
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_globins_have_their_known_fit() {
    let [a, b] = shared_pair("globins", &Alphabet::protein());
    let fitted =
        Tkf91::fit(&"Dayhoff".parse().unwrap(), Parameters::default(), &a, &b, no_progress)
            .unwrap();
    let (Parameters { lambda, mu, time }, likelihood) =
        (fitted.tkf.parameters(), fitted.likelihood);
    let found = format!(
        "{:.6} {:.6} {time:.5} {:.5} {:.3}",
        lambda * time,
        mu * time,
        likelihood.ln_joint,
        likelihood.ln_conditional
    );
    assert_eq!(found, "0.037180 0.037439 0.91701 -730.42803 -327.320");
    assert!((lambda / (mu - lambda) - 143.499).abs() < 0.005);
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_zinc_finger_lights_up_against_every_other() {
    for (name, finger_pairs) in [("zinc-fingers-human", 240), ("zinc-fingers-mouse", 110)] {
        let pair = shared_pair(name, &Alphabet::protein());
        let is_finger = |text: &[u8]| [text[0], text[3], text[16], text[20]] == *b"CCHH";
        let [a, b] = pair.each_ref().map(|sequence| {
            let windows = sequence.as_str().as_bytes().windows(21).enumerate();
            windows.filter(|(_, text)| is_finger(text)).map(|(start, _)| start).collect::<Vec<_>>()
        });
        let picture = repeats(&pair);
        let is_lit = |&(i, j): &(usize, usize)| {
            (0..21).map(|step| picture.array.get(i + step, j + step).unwrap()).sum::<f32>() > 10.5
        };
        let lit = a.iter().flat_map(|&i| b.iter().map(move |&j| (i, j))).filter(is_lit);
        assert_eq!((lit.count(), picture.period), (finger_pairs, Some(28)));
    }
    let bands = repeats(&shared_pair("zinc-fingers-human", &Alphabet::protein())).bands;
    let mut diagonals: Vec<_> =
        bands.iter().map(|band| band.b.end as i64 - band.a.end as i64).collect();
    diagonals.sort_unstable();
    assert!(
        diagonals.len() >= 30 && diagonals.windows(2).all(|pair| pair[1] - pair[0] == 28),
        "{diagonals:?}"
    );
}

#[test]
#[ignore = "needs ../shared/data"]
fn orthologues_give_one_long_band_and_strangers_none() {
    let [brca, egfr] =
        ["brca1-mouse-rat", "egfr-human-rat"].map(|name| shared_pair(name, &Alphabet::dna()));
    let [globins, fingers] =
        ["globins", "zinc-fingers-human"].map(|name| shared_pair(name, &Alphabet::protein()));
    for pair in [&brca, &egfr, &globins] {
        let picture = repeats(pair);
        assert!(
            picture.period.is_none() && picture.bands[0].b.len() > pair[1].len() * 9 / 10,
            "{:?}",
            picture.bands
        );
    }
    for (x, y) in [(&brca, &egfr), (&globins, &fingers)] {
        assert_eq!(repeats(&[x[0].clone(), y[0].clone()]).bands, []);
    }
}
