//! Inverse alignment.

use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use seqalign_core::{
    Aligner, Alphabet, Decimal, GapCost, Matrix, Mode, StandardMatrix, no_progress,
};
use seqalign_tune::{Inverse, Objective, References};

use crate::{gap_costs, pair, random_values, seeded, simulated_references, with_transitions};

/// Learns from what a hidden aligner makes, and scores those alignments again by their rows.
fn assert_optimal_again(objective: &Objective, hidden: &Aligner, pairs: usize, seed: u64) {
    let sources = simulated_references(objective.alphabet(), pairs, 50, seed);
    let sequences = sources.pairs().iter().map(|pair| pair.sequences());
    let rows: Vec<_> =
        sequences.map(|[a, b]| hidden.align(a, b).unwrap().rows(a, b).unwrap()).collect();
    let made: Vec<_> =
        rows.iter().map(|rows| pair(objective.alphabet(), rows.a(), rows.b())).collect();
    let references = References::new(&made).unwrap();
    let found = Inverse::default().solve(objective, &references, no_progress).unwrap();
    assert_eq!((found.optimal, found.shortfall), (references.pairs().len(), 0.0), "{found:?}");

    let aligner = objective.aligner(&found.values).unwrap();
    // An alignment that is all gaps is no reference.
    for pair in references.pairs() {
        let ([a, b], rows) = (pair.sequences(), &rows[pair.family()]);
        assert_eq!(score_of_rows(&aligner, rows.a(), rows.b()), aligner.score(a, b).unwrap());
    }
}

fn score_of_rows(aligner: &Aligner, a: &str, b: &str) -> Decimal {
    let opens =
        |row: &str, column: usize| row[column..].starts_with('-') && !row[..column].ends_with('-');
    let score = |(column, (x, y))| match aligner.scoring().get(x, y) {
        Some(score) => score,
        None if opens(a, column) || opens(b, column) => -aligner.gaps().first(),
        None => -aligner.gaps().each(),
    };
    a.bytes().zip(b.bytes()).enumerate().map(score).sum()
}

fn whole(usual: StandardMatrix) -> Objective {
    Objective::whole_matrix(&usual.matrix(), GapCost::first_then_each(11, 1).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn alignments_made_with_hidden_values_are_optimal_again(
        objective in prop::sample::select(vec![
            gap_costs(StandardMatrix::Blosum62), Objective::classic(&Alphabet::dna()), with_transitions(),
        ]),
        seed: u64,
    ) {
        let hidden = random_values(&objective, &mut ChaCha8Rng::seed_from_u64(seed));
        assert_optimal_again(&objective, &objective.aligner(&hidden).unwrap(), 12, seed);
    }

    /// Small whole numbers make many ties, which leave no room around the answer.
    #[test]
    fn a_hidden_matrix_of_dna_is_learned_despite_ties(
        matched in 1..6, mismatch in 1..5_i32, opening in 1..9, each in 1..3, seed: u64,
    ) {
        let matrix = Matrix::match_mismatch(&Alphabet::dna(), matched, -mismatch);
        let hidden = Aligner::new(matrix, GapCost::open_plus_each(opening, each).unwrap(), Mode::Global);
        assert_optimal_again(&whole(StandardMatrix::Ednafull), &hidden, 20, seed);
    }
}

#[test]
fn a_hidden_matrix_of_protein_is_learned() {
    let gaps = GapCost::first_then_each(9, 2).unwrap();
    let hidden = Aligner::new(StandardMatrix::Pam250.matrix(), gaps, Mode::Global);
    assert_optimal_again(&whole(StandardMatrix::Blosum62), &hidden, 25, 1);
}

#[test]
fn no_grid_point_falls_less_short_of_references_that_cannot_be_optimal() {
    let objective = gap_costs(StandardMatrix::Ednafull);
    let families = crate::simulated(objective.alphabet(), 60, 30, 5);
    let references = References::new(&families).unwrap();
    let shortfall = |values: &[Decimal]| {
        let aligner = objective.aligner(values).unwrap();
        let of_each = families.iter().zip(references.pairs()).map(|(family, pair)| {
            let ([a, b], rows) = (pair.sequences(), family.rows());
            aligner.score(a, b).unwrap()
                - score_of_rows(&aligner, rows[0].as_str(), rows[1].as_str())
        });
        f64::from(of_each.sum::<Decimal>()) / 60.0
    };
    let found = Inverse::default().solve(&objective, &references, no_progress).unwrap();
    assert!(found.optimal < 60 && (found.shortfall - shortfall(&found.values)).abs() < 1e-9);
    for (open, extend) in (3..16).flat_map(|open| (0..=3).map(move |extend| (open, extend))) {
        assert!(found.shortfall <= shortfall(&[open.into(), extend.into()]) * 1.001);
    }
}

#[test]
fn letters_that_are_not_core_may_be_aligned_in_any_way() {
    let (dna, objective) = (Alphabet::dna(), gap_costs(StandardMatrix::Ednafull));
    let optimal = |a, b| {
        let references = References::new(&[pair(&dna, a, b)]).unwrap();
        Inverse::default().solve(&objective, &references, no_progress).unwrap().optimal
    };
    assert_eq!(optimal("GGATacgt----TTCC", "GGAT----acgtTTCC"), 1);
    assert_eq!(optimal("GGATACGT----TTCC", "GGAT----ACGTTTCC"), 0);
}

#[test]
fn a_whole_matrix_is_learned_within_ranges_that_exclude_the_usual_gap_costs() {
    let objective = whole(StandardMatrix::Ednafull).with_range("gap_extend", 15..=20).unwrap();
    let references = simulated_references(objective.alphabet(), 4, 30, 1);
    let values = Inverse::default().solve(&objective, &references, no_progress).unwrap().values;
    assert!(objective.aligner(&values).unwrap().gaps().each() >= 15.into());
}

#[test]
fn a_matrix_reads_back_equal() {
    for standard in [StandardMatrix::Gonnet1992, StandardMatrix::Ednafull] {
        let matrix = standard.matrix().map(|score| score - crate::decimal("0.000001"));
        assert_eq!(Matrix::read(matrix.to_ncbi().as_bytes()).unwrap(), matrix);
    }
}
