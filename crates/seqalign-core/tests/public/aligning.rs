//! The aligner as its users see it. The kernels are set against an oracle in the unit tests.

use std::ops::ControlFlow;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::*;

fn dna(text: &str) -> Sequence {
    Alphabet::dna().encode(text).unwrap()
}

fn random_dna(length: usize, seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    (0..length).map(|_| ['A', 'C', 'G', 'T'][random.random_range(0..4)]).collect()
}

fn aligner(mode: Mode) -> Aligner {
    Aligner::new(
        Matrix::match_mismatch(&Alphabet::dna(), 2, -4),
        GapCost::first_then_each(6, 2).unwrap(),
        mode,
    )
}

fn summary(alignment: &Alignment) -> String {
    format!(
        "{} {:?} {:?} {}",
        alignment.score(),
        alignment.a_range(),
        alignment.b_range(),
        alignment.cigar()
    )
}

#[test]
fn each_mode_covers_what_it_says() {
    let (a, b) = (dna("CCGATTACAGATT"), dna("GATTACAGATTGG"));
    let expected = [
        "6 0..13 0..13 2I11=2D",
        "22 2..13 0..11 11=",
        "14 0..13 0..11 2I11=",
        "22 2..13 0..11 11=",
    ];
    assert_eq!(Mode::ALL.map(|mode| summary(&aligner(mode).align(&a, &b).unwrap())), expected);
    let expected = ["-10 0..3 0..0 3I", "0 0..0 0..0 ", "-10 0..3 0..0 3I", "0 0..0 0..0 "];
    assert_eq!(
        Mode::ALL.map(|mode| summary(&aligner(mode).align(&dna("ACG"), &dna("")).unwrap())),
        expected
    );
}

#[test]
fn ties_put_gaps_left_and_ends_early() {
    let align = |mode, a, b| summary(&aligner(mode).align(&dna(a), &dna(b)).unwrap());
    assert_eq!(align(Mode::Global, "CAAAAG", "CAAAG"), "4 0..6 0..5 1=1I4=");
    assert_eq!(align(Mode::Local, "GGTGG", "AGGAGG"), "4 0..2 1..3 2=");
}

#[test]
fn rows_show_the_letters_as_given() {
    let (a, b) =
        (dna(&format!("acgu{}C", "G".repeat(56))), dna(&format!("ACCT{}", "G".repeat(56))));
    let alignment = aligner(Mode::Global).align(&a, &b).unwrap();
    let (letters, marks) = ("G".repeat(56), "|".repeat(56));
    let expected =
        format!(" 1 acgu{letters} 60\n   ||.|{marks}\n 1 ACCT{letters} 60\n\n61 C 61\n\n60 - 60\n");
    assert_eq!(alignment.rows(&a, &b).unwrap().to_string(), expected);
    assert_eq!(alignment.identity(), 59.0 / 61.0);
    assert_eq!(alignment.rows(&b, &a), None);
}

#[test]
fn a_long_similar_pair_is_exact_in_every_mode() {
    let text = random_dna(300_000, 1);
    let (a, b) = (
        dna(&text),
        dna(&format!("{}{}N{}", &text[..100_000], &text[100_500..200_000], &text[200_001..])),
    );
    let gaps = GapCost::first_then_each(10, 0.5).unwrap();
    for mode in Mode::ALL {
        let alignment =
            Aligner::new(StandardMatrix::Ednafull.matrix(), gaps, mode).align(&a, &b).unwrap();
        assert_eq!(
            f64::from(alignment.score()),
            5.0 * 299_499.0 - 2.0 - (10.0 + 499.0 * 0.5),
            "{mode}"
        );
        assert_eq!([Op::Mismatch, Op::Insertion].map(|op| alignment.cigar().count(op)), [1, 500]);
    }
}

#[test]
fn what_cannot_be_computed_is_refused() {
    let (bases, gaps) = (dna("ACGT"), GapCost::linear(1).unwrap());
    let protein = Alphabet::protein().encode("MKWV").unwrap();
    let global = aligner(Mode::Global);
    assert!(matches!(global.score(&bases, &protein), Err(AlignError::WrongAlphabet { .. })));
    assert!(matches!(
        global.score_many(&bases, &[protein.letters()]),
        Err(AlignError::ForeignLetter { .. })
    ));

    let huge =
        Aligner::new(Matrix::from_fn(&Alphabet::dna(), |_, _| i32::MAX / 3), gaps, Mode::Global);
    assert_eq!(huge.score(&bases.letters()[..3], &bases.letters()[..3]), Ok(i32::MAX / 3 * 3));
    assert_eq!(
        huge.score(&bases, &bases),
        Err(AlignError::ScoreRange { a_length: 4, b_length: 4 })
    );

    let long = vec![bases.letters()[0]; 40_000_000];
    assert!(matches!(global.align(&long, &long), Err(AlignError::TooLong { .. })));
}

#[test]
fn minus_infinity_forbids_a_pair_and_nan_is_refused() {
    let align = |mismatch: f64| {
        let matrix = Matrix::from_fn(&Alphabet::dna(), |a, b| if a == b { 1.5 } else { mismatch });
        let aligner = Aligner::new(matrix, GapCost::linear(10).unwrap(), Mode::Global);
        aligner.align(&dna("ACT"), &dna("AGT")).map(|hit| (hit.score(), hit.cigar().to_string()))
    };
    assert_eq!(align(f64::NEG_INFINITY), Ok((-17.0, "1=1D1I1=".into())));
    assert_eq!(align(f64::NAN), Err(AlignError::NotANumber));
    assert_eq!(align(f64::INFINITY), Err(AlignError::NotANumber));
}

#[test]
fn progress_counts_the_pairs_and_can_cancel() {
    let (aligner, reads) = (aligner(Mode::Local), ["ACGT", "AGT", "CCGT"].map(dna));
    let mut heard = Vec::new();
    let cancel = |done, total| {
        heard.push((done, total));
        ControlFlow::Break(())
    };
    let results: Vec<_> = aligner.score_pairs(Pairs::within(&reads), cancel).unwrap().collect();
    assert_eq!((results, heard), (vec![Err(AlignError::Cancelled)], vec![(3, 3)]));
}

#[test]
fn a_search_finds_the_best_partners_on_either_strand() {
    let genome = random_dna(400, 2);
    let read = dna(&format!("{}NNNNN", &genome[100..150])).reverse_complement().unwrap();
    let sequences = [read, dna(&random_dna(300, 3)), dna(&genome), dna(&genome)];
    let aligner = aligner(Mode::Local);
    let search = Search::within(&sequences).with_both_strands(true).unwrap().with_top(2);

    let hits: Vec<_> =
        search.alignments(&aligner, no_progress).unwrap().map(Result::unwrap).collect();
    let partners: Vec<_> =
        hits.iter().filter(|hit| hit.a != 1).map(|hit| (hit.a, hit.b, hit.strand)).collect();
    use Strand::{Forward, Reverse};
    assert_eq!(
        partners,
        [
            (0, 2, Reverse),
            (0, 3, Reverse),
            (2, 3, Forward),
            (2, 0, Reverse),
            (3, 2, Forward),
            (3, 0, Reverse)
        ]
    );
    assert_eq!((hits[0].a_range(&sequences[0]), hits[0].value.b_range()), (5..55, 100..150));
    let text = hits[0].rows(&sequences[0], &sequences[2]).unwrap().to_string();
    assert_eq!(text.lines().next(), Some(format!(" 55 {} 6", &genome[100..150]).as_str()));

    let scores: Vec<_> =
        search.scores(&aligner, no_progress).unwrap().map(|hit| hit.unwrap().value).collect();
    assert_eq!(scores, hits.iter().map(|hit| hit.value.score()).collect::<Vec<_>>());
}

#[test]
fn a_reversed_row_beside_rna_is_rna() {
    let (a, b, aligner) = ([dna("AAAGGC")], [dna("GCCUUU")], aligner(Mode::Global));
    let search = Search::between(&a, &b).with_both_strands(true).unwrap();
    let hit = search.alignments(&aligner, no_progress).unwrap().next().unwrap().unwrap();
    assert_eq!(hit.rows(&a[0], &b[0]).unwrap().a(), "GCCUUU");
}

#[test]
fn a_mid_sized_set_reports_progress_on_the_way() {
    let reads: Vec<_> = (0..300).map(|seed| dna(&random_dna(20, seed))).collect();
    let (aligner, mut heard) = (aligner(Mode::Global), Vec::new());
    let listen = |done, _| {
        heard.push(done);
        ControlFlow::Continue(())
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let count =
        pool.install(|| aligner.score_pairs(Pairs::within(&reads), listen).unwrap().count());
    assert!(
        heard.len() > 2 && heard.is_sorted() && heard.last() == Some(&(count as u64)),
        "{heard:?}"
    );
}

#[test]
fn one_strand_suits_any_alphabet_and_a_top_of_zero_keeps_nothing() {
    let (a, b, aligner) = ([dna("AAAGGC")], [dna("GCCTTT")], aligner(Mode::Global));
    let strands = |search: Search| -> Vec<_> {
        search.scores(&aligner, no_progress).unwrap().map(|hit| hit.unwrap().strand).collect()
    };
    let both = Search::between(&a, &b).with_both_strands(true).unwrap();
    assert_eq!(strands(both.clone()), [Strand::Reverse]);
    assert_eq!(strands(both.clone().with_both_strands(false).unwrap()), [Strand::Forward]);
    assert_eq!(strands(both.with_top(0)), []);

    let proteins = [Alphabet::protein().encode("MKV").unwrap()];
    let is_taken = |both| Search::within(&proteins).with_both_strands(both).is_ok();
    assert_eq!([false, true].map(is_taken), [true, false]);
}
