//! Against the cubic recurrence. Under `cfg(test)` even these small grids need checkpoints.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// Waterman, Smith and Beyer's recurrence, which tries every gap into every cell.
fn cubic<T: Score>(
    matrix: &Matrix<T>,
    gaps: &impl ConcaveCost<T>,
    mode: Mode,
    a: &[Letter],
    b: &[Letter],
) -> T {
    let (n, m, zero, ends) = (a.len(), b.len(), T::default(), mode.free_ends());
    let max = |x: T, y: T| if y > x { y } else { x };
    let (mut h, mut finals) = (vec![vec![zero; m + 1]; n + 1], Vec::new());
    for i in 0..=n {
        for j in 0..=m {
            let mut ways: Vec<_> = (1..=i).map(|k| h[i - k][j] - gaps.cost(k)).collect();
            ways.extend((1..=j).map(|k| h[i][j - k] - gaps.cost(k)));
            ways.extend(
                (i > 0 && j > 0).then(|| h[i - 1][j - 1] + matrix.score(&a[i - 1], &b[j - 1])),
            );
            ways.extend(
                (ends.local || i + j == 0 || (i == 0 && ends.b) || (j == 0 && ends.a))
                    .then_some(zero),
            );
            h[i][j] = ways.into_iter().reduce(max).unwrap();
            finals.extend(
                (ends.local || (i == n && (j == m || ends.b)) || (j == m && ends.a))
                    .then_some(h[i][j]),
            );
        }
    }
    finals.into_iter().reduce(max).unwrap()
}

fn rescore<T: Score>(
    matrix: &Matrix<T>,
    gaps: &impl ConcaveCost<T>,
    found: &Alignment<T>,
    a: &[Letter],
    b: &[Letter],
) -> T {
    let pairs = found.columns().filter_map(|(i, j)| Some(matrix.score(&a[i?], &b[j?])));
    let runs =
        found.cigar().runs().iter().filter(|run| matches!(run.op, Op::Insertion | Op::Deletion));
    pairs
        .chain(runs.map(|run| -gaps.cost(run.length as usize)))
        .fold(T::default(), |sum, term| sum + term)
}

fn pair() -> impl Strategy<Value = (Sequence, Sequence)> {
    let parts = prop::collection::vec(("[ACGT]{0,12}", 0..3), 0..9);
    parts.prop_map(|parts| {
        let without = |side| {
            parts
                .iter()
                .filter(|part| part.1 != side)
                .map(|part| part.0.as_str())
                .collect::<String>()
        };
        (Alphabet::dna().encode(without(0)).unwrap(), Alphabet::dna().encode(without(1)).unwrap())
    })
}

fn mode() -> impl Strategy<Value = Mode> {
    prop::sample::select(&Mode::ALL)
}

fn matrix(matched: i64, mismatched: i64) -> Matrix<i64> {
    Matrix::from_fn(&Alphabet::dna(), |a, b| if a == b { matched } else { mismatched })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn any_concave_integer_cost(
        (a, b) in pair(),
        mode in mode(),
        (matched, mismatched) in (0_i64..30, -90_i64..0),
        mut steps in prop::collection::vec(0_i64..25, 1..30),
    ) {
        steps.sort_by(|x, y| y.cmp(x));
        let gaps = |length: usize| (0..length).map(|k| steps[k.min(steps.len() - 1)]).sum::<i64>();
        let (matrix, a, b) = (matrix(matched, mismatched), a.letters(), b.letters());
        let aligner = ConcaveAligner::new(&matrix, gaps, mode);
        let (found, expected) = (aligner.align(a, b).unwrap(), cubic(&matrix, &gaps, mode, a, b));
        prop_assert_eq!((found.score(), aligner.score(a, b).unwrap()), (expected, expected));
        prop_assert_eq!(rescore(&matrix, &gaps, &found, a, b), expected);
    }

    #[test]
    fn log_affine_costs((a, b) in pair(), mode in mode(), first in 3.0..9.0, each in prop_oneof![Just(0.0), 0.0..0.5], log in 0.0..3.0) {
        let (matrix, gaps) = (matrix(2, -3).map(|score| score as f64), LogAffine { first, each, log });
        let (a, b) = (a.letters(), b.letters());
        let found = ConcaveAligner::new(&matrix, gaps, mode).align(a, b).unwrap();
        prop_assert!((found.score() - cubic(&matrix, &gaps, mode, a, b)).abs() < 1e-10);
        prop_assert!((found.score() - rescore(&matrix, &gaps, &found, a, b)).abs() < 1e-10);
    }

}

#[test]
fn what_is_not_concave_or_not_a_number_is_refused() {
    let bases = Alphabet::dna().encode("ACGTACGT").unwrap();
    let score = |mismatch: f64, gaps: fn(usize) -> f64| {
        let matrix = Matrix::from_fn(&Alphabet::dna(), |a, b| if a == b { 1.0 } else { mismatch });
        ConcaveAligner::new(matrix, gaps, Mode::Global).score(&bases, &bases)
    };
    assert_eq!(score(f64::NEG_INFINITY, |k| 0.1 * k as f64), Ok(8.0));
    assert_eq!(score(-1.0, |k| (k * k) as f64), Err(AlignError::NotConcave { length: 2 }));
    assert_eq!(score(-1.0, |k| 9.0 - k as f64), Err(AlignError::NotConcave { length: 2 }));
    assert_eq!(score(-1.0, |_| f64::NAN), Err(AlignError::NotConcave { length: 1 }));
    assert_eq!(score(f64::NAN, |_| 1.0), Err(AlignError::NotANumber));
}
