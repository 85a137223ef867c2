//! Scores of alignments, against plain sums over pairs.

use msa_tar::{accuracy, sum_of_pairs};
use seqalign_core::{GapCost, Matrix};

use crate::*;

/// The asymmetric score of a letter above another.
fn score(a: usize, b: usize) -> i32 {
    if a == b { 5 } else { a as i32 - 2 * b as i32 }
}

fn pair_score(a: &[u8], b: &[u8]) -> i32 {
    let (mut total, mut last) = (0, (false, false));
    for (x, y) in a.iter().zip(b).filter(|&pair| pair != (&b'-', &b'-')) {
        let gaps = (*x == b'-', *y == b'-');
        let [x, y] = [x, y].map(|symbol| b"ACGT".iter().position(|letter| letter == symbol));
        total += match gaps {
            (false, false) => x.zip(y).map_or(0, |(x, y)| score(x, y)),
            _ if gaps == last => -2,
            _ => -7,
        };
        last = gaps;
    }
    total
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_sum_of_pairs_is_that_of_each_pair(
        rows in prop::collection::vec(prop::collection::vec(prop::sample::select(&b"ACGT?----"[..]), 25), 1..9),
    ) {
        let pairs = (0..rows.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let expected: i32 = pairs.map(|(a, b)| pair_score(&rows[a], &rows[b])).sum();
        let matrix = Matrix::from_fn(&Alphabet::dna(), |a, b| score(a.index(), b.index()).into());
        prop_assert_eq!(sum_of_pairs(&dna_rows(&rows), &matrix, GapCost::first_then_each(7, 2)?)?, f64::from(expected));
    }
}

#[test]
fn only_the_references_upper_case_counts_if_it_has_any() {
    let found = dna_rows(&["ACGT-", "ACG-T", "A-CGT", "AAAAA"]);
    let scores = |reference: [&str; 3]| {
        let scores = accuracy(&found, &dna_rows(&reference)).unwrap();
        (scores.sp, scores.tc)
    };
    assert_eq!(scores(["ACGT"; 3]), (0.5, 0.25));
    assert_eq!(scores(["acgu"; 3]), (0.5, 0.25));
    assert_eq!(scores(["ACgt", "ACgt", "AcgT"]), (1.0, 1.0));
}
