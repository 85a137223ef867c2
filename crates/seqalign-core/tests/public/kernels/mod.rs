//! Every kernel, in every mode and at every level, against the oracle: the same score and path.
//!
//! Budgets are tiny, so that small cases need rounds of checkpoints, scores on demand and many tasks.

mod oracle;

use std::marker::PhantomData;
use std::ops::Range;

use oracle::Plain;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::*;

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2),
        max_shrink_iters: 64,
        ..Default::default()
    }
}

/// Draws the parts of a case. Scores are few and small, so that ties abound.
struct Draw(ChaCha8Rng);

impl Draw {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.random_range(0..choices.len())].clone()
    }

    /// An alphabet, and the letters of it that sequences will use.
    fn letters(&mut self) -> (Alphabet, Vec<Letter>) {
        let symbols: String = ('!'..='`').filter(|c| !"-.>;".contains(*c)).collect();
        let large = Alphabet::custom("large", &symbols).unwrap();
        let (dna, protein) = (Alphabet::dna(), Alphabet::protein());
        let (alphabet, count) = self.pick(&[
            (&dna, 1),
            (&dna, 2),
            (&dna, 4),
            (&dna, 4),
            (&dna, 15),
            (&protein, 27),
            (&large, 60),
        ]);
        (alphabet.clone(), alphabet.letters().take(count).collect())
    }

    /// A matrix and gap costs whose size calls for any of the lane widths.
    fn scores(&mut self, alphabet: &Alphabet) -> (Matrix<i64>, GapCost<i64>) {
        let scale = self.pick(&[1, 1, 1, 1, 3, 8, 60, 2000, 100_000, 1 << 40]);
        let matched = self.0.random_range(0..=6 * scale);
        let mismatched = self.0.random_range(-8 * scale..=scale);
        let uniform = self.0.random_bool(0.5);
        let matrix = Matrix::from_fn(alphabet, |a, b| match (a == b, uniform) {
            (true, true) => matched,
            (false, true) => mismatched,
            (true, false) => matched + self.0.random_range(0..=2 * scale),
            (false, false) => mismatched + self.0.random_range(-2 * scale..=2 * scale),
        });
        let each = self.0.random_range(0..=3 * scale);
        let opening = self.pick(&[0, scale, 4 * scale, 14 * scale]);
        (matrix, GapCost::open_plus_each(self.0.random_range(opening / 2..=opening), each).unwrap())
    }

    fn length(&mut self, lengths: Range<usize>) -> usize {
        let edge = self.pick(&[1, 8, 16, 32, 64, 128, 256]) + self.0.random_range(0..3) - 1;
        if lengths.contains(&edge) && self.0.random_bool(0.3) {
            edge
        } else {
            self.0.random_range(lengths)
        }
    }

    fn sequence(&mut self, letters: &[Letter], lengths: Range<usize>) -> Vec<Letter> {
        (0..self.length(lengths)).map(|_| self.pick(letters)).collect()
    }

    /// A copy with substitutions and gaps at `rate`, now and then long ones, at the ends too.
    fn relative(&mut self, letters: &[Letter], original: &[Letter], rate: f64) -> Vec<Letter> {
        let mut copy = original.to_vec();
        for _ in 0..(rate * original.len() as f64).ceil() as usize {
            let anywhere = self.0.random_range(0..=copy.len());
            let place =
                if self.0.random_bool(0.1) { self.pick(&[0, copy.len()]) } else { anywhere };
            let long = if self.0.random_bool(0.1) { self.0.random_range(1..90) } else { 1 };
            let (removed, added) = self.pick(&[(1, 1), (1, 1), (long, 0), (0, long)]);
            let added: Vec<_> = (0..added).map(|_| self.pick(letters)).collect();
            copy.splice(place.saturating_sub(removed)..place, added);
        }
        copy
    }

    fn family(
        &mut self,
        letters: &[Letter],
        size: usize,
        lengths: Range<usize>,
    ) -> Vec<Vec<Letter>> {
        let ancestor = self.sequence(letters, lengths.clone());
        let related = self.pick(&[0.0, 0.3, 1.0]);
        let member = |_| match self.0.random_bool(related) {
            true => self.relative(letters, &ancestor, 0.05),
            false => self.sequence(letters, lengths.clone()),
        };
        (0..size).map(member).collect()
    }
}

/// Compares each of `a` with each of `b`, through the calls for one pair and for many.
fn check<S: Scoring>(
    scoring: S,
    gaps: GapCost<S::Score>,
    mode: Mode,
    a: &[Vec<S::A>],
    b: &[Vec<S::B>],
) {
    let mut expected = Vec::new();
    for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
        let score = |i: usize, j: usize| scoring.score(&a[i], &b[j]);
        let plain = Plain { lengths: (a.len(), b.len()), score: &score, gaps, mode };
        let (score, columns) = plain.align();
        let found = Aligner::new(&scoring, gaps, mode).with_tiny_budget().align(a, b).unwrap();
        assert_eq!(found.score(), score, "{mode} {gaps:?}");
        assert_eq!(found.columns().collect::<Vec<_>>(), columns, "{mode} {gaps:?} {found:?}");
        assert_eq!(plain.rescore(&found), score);
        expected.push(found);
    }
    let scores: Vec<_> = expected.iter().map(Alignment::score).collect();
    for level in SimdLevel::supported() {
        let aligner = Aligner::new(&scoring, gaps, mode).with_tiny_budget().with_simd_level(level);
        let found = aligner.score_pairs(Pairs::between(a, b), no_progress).unwrap();
        assert_eq!(
            found.map(|pair| pair.unwrap().2).collect::<Vec<_>>(),
            scores,
            "{level} {mode} {gaps:?}"
        );
        let found = aligner.align_pairs(Pairs::between(a, b), no_progress).unwrap();
        assert_eq!(
            found.map(|pair| pair.unwrap().2).collect::<Vec<_>>(),
            expected,
            "{level} {mode} {gaps:?}"
        );
    }
}

type PositionScore<T, B> = dyn Fn(usize, &B) -> T + Sync;

/// Scores by the positions in `a`, and by those in `b` too if its sites are positions.
struct ByPosition<T, B> {
    alphabet: Alphabet,
    score: Box<PositionScore<T, B>>,
    site: PhantomData<B>,
}

impl<T: Score, B: Site> Scoring for ByPosition<T, B> {
    type Score = T;
    type A = usize;
    type B = B;

    fn score(&self, a: &usize, b: &B) -> T {
        (self.score)(*a, b)
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        Some(&self.alphabet)
    }
}

fn check_by_position<T: Score>(seed: u64, convert: fn(i64) -> T) {
    let mut draw = Draw::new(seed);
    let ((alphabet, letters), mode) = (draw.letters(), draw.pick(&Mode::ALL));
    let (matrix, gaps) = draw.scores(&alphabet);
    let gaps = GapCost::first_then_each(convert(gaps.first()), convert(gaps.each())).unwrap();
    let family = draw.family(&letters, 12, 0..150);
    let positions = |sequence: &Vec<Letter>| (0..sequence.len()).collect::<Vec<_>>();
    let (consensus, other) = (family[0].clone(), family[1].clone());
    let (a, b) = ([positions(&consensus)], [positions(&other)]);

    let weigh = move |i: usize, letter: &Letter| {
        convert(matrix.score(&consensus[i], letter) * (1 + i as i64 % 3))
    };
    let profile = ByPosition {
        alphabet: alphabet.clone(),
        score: Box::new(weigh.clone()),
        site: PhantomData,
    };
    check(profile, gaps, mode, &a, &family);

    let both = move |i, &j: &usize| weigh(i, &other[j]) - convert(j as i64 % 2);
    check(ByPosition { alphabet, score: Box::new(both), site: PhantomData }, gaps, mode, &a, &b);
}

/// One long pair that differs little, so that bands and wavefronts come into play.
fn check_similar<T: Score>(seed: u64, convert: fn(i64) -> T) {
    let mut draw = Draw::new(seed);
    let ((alphabet, letters), mode) =
        (draw.letters(), draw.pick(&[Mode::ALL, [Mode::Global; 4]].concat()));
    let (matrix, gaps) = draw.scores(&alphabet);
    let matrix = Matrix::from_fn(&alphabet, |a, b| convert(matrix.score(&a, &b)));
    let gaps = GapCost::first_then_each(convert(gaps.first()), convert(gaps.each())).unwrap();
    let longest = draw.pick(&[300, 1200, 1200, 3600]);
    let a = draw.sequence(&letters, longest * 3 / 4..longest);
    let rate = draw.pick(&[0.0, 0.001, 0.004, 0.01, 0.03]);
    let b = draw.relative(&letters, &a, rate);
    check(matrix, gaps, mode, &[a], &[b]);
}

fn check_shape(seed: u64, (rows, columns): (usize, usize), lengths: Range<usize>) {
    let mut draw = Draw::new(seed);
    let ((alphabet, letters), mode) = (draw.letters(), draw.pick(&Mode::ALL));
    let (matrix, gaps) = draw.scores(&alphabet);
    let family = draw.family(&letters, rows + columns, lengths);
    check(matrix, gaps, mode, &family[..rows], &family[rows..]);
}

/// The best path runs just outside the first band tried, and one inside it is nearly as good.
#[test]
fn a_near_tie_does_not_pass_for_proof() {
    let dna = Alphabet::dna();
    // Floats, so that wavefronts do not take the pair.
    let matrix = Matrix::match_mismatch(&dna, 2, -4).map(f64::from);
    let aligner = Aligner::new(matrix, GapCost::first_then_each(6, 2).unwrap(), Mode::Global)
        .with_tiny_budget();
    for shift in 45..55 {
        // Against a perfect score, shifting loses 8 + 6 * shift, and not shifting 12 for each mark.
        let marks = (8 + 6 * shift) / 12 + 1;
        let marked = ("A".repeat(300) + "C").repeat(marks) + &"A".repeat(300);
        let texts = ["A".repeat(shift) + &marked, marked + &"A".repeat(shift)];
        let [a, b] = texts.map(|text| dna.encode(text).unwrap());
        let expected = Ok((2 * a.len() - 8 - 6 * shift) as f64);
        for level in SimdLevel::supported() {
            let aligner = aligner.clone().with_simd_level(level);
            assert_eq!(
                [aligner.score(&a, &b), aligner.score(&b, &a)],
                [expected.clone(), expected.clone()],
                "{level} {shift}"
            );
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn tiny_pairs(seed: u64) {
        check_shape(seed, (2, 2), 0..10);
    }

    #[test]
    fn pairs_of_several_strips(seed: u64) {
        check_shape(seed, (1, 1), 0..900);
    }
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn one_against_many(seed: u64) {
        check_shape(seed, (1, 150), 0..80);
    }

    #[test]
    fn a_short_query_against_more_than_a_batch_holds(seed: u64) {
        let mut draw = Draw::new(seed);
        let ((alphabet, letters), mode) = (draw.letters(), draw.pick(&Mode::ALL));
        let (matrix, gaps) = draw.scores(&alphabet);
        check(matrix, gaps, mode, &[draw.sequence(&letters, 1..4)], &draw.family(&letters, 70, 900..2200));
    }

    #[test]
    fn many_against_few(seed: u64) {
        check_shape(seed, (70, 2), 0..60);
    }

    #[test]
    fn similar_long_pairs(seed: u64) {
        check_similar(seed, |score| score);
    }
}

proptest! {
    #![proptest_config(config(32))]

    #[test]
    fn profiles_of_integers(seed: u64) {
        check_by_position(seed, |score| score);
    }

    #[test]
    fn profiles_of_f64(seed: u64) {
        check_by_position(seed, |score| score as f64 * 0.1);
    }

    #[test]
    fn profiles_of_f32(seed: u64) {
        check_by_position(seed, |score| score as f32 * 0.1);
    }

    #[test]
    fn similar_long_pairs_of_floats(seed: u64) {
        check_similar(seed, |score| score as f32 * 0.1);
    }

    #[test]
    fn any_range_of_pairs_on_any_threads(seed: u64, start in 0_u64..900, count in 0_u64..900, threads in 1_usize..4) {
        let mut draw = Draw::new(seed);
        let ((alphabet, letters), mode) = (draw.letters(), draw.pick(&Mode::ALL));
        let (matrix, gaps) = draw.scores(&alphabet);
        let symmetric = Matrix::from_fn(&alphabet, |a, b| matrix.score(&a.min(b), &a.max(b)));
        let aligner = Aligner::new(draw.pick(&[matrix, symmetric]), gaps, mode).with_tiny_budget();
        let family = draw.family(&letters, 40, 0..60);
        let all = || (0..40).flat_map(|a| (0..40).map(move |b| (a, b)));
        let shapes: [(_, Vec<_>); 3] = [
            (Pairs::within(&family), all().filter(|(a, b)| a < b).collect()),
            (Pairs::between(&family, &family), all().collect()),
            (Pairs::between(&family, &family[..7]), all().filter(|&(_, b)| b < 7).collect()),
        ];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for (pairs, indices) in shapes {
            for (start, count) in [(0, u64::MAX), (start, count)] {
                let pairs = pairs.clone().with_range(start..start + count);
                let chosen = indices.iter().skip(start as usize).take(count as usize);
                let expected: Vec<_> = chosen.map(|&(a, b)| Ok((a, b, aligner.score(&family[a], &family[b])?))).collect();
                prop_assert_eq!(pairs.len(), expected.len() as u64);
                let found: Vec<_> = pool.install(|| aligner.score_pairs(pairs, no_progress).unwrap().collect());
                prop_assert_eq!(found, expected);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn affine_costs_give_the_concave_aligners_alignment(seed: u64, open in 0_i64..6, each in 0_i64..3) {
        let (mut draw, dna) = (Draw::new(seed), Alphabet::dna());
        let family = draw.family(&dna.letters().take(4).collect::<Vec<_>>(), 3, 0..40);
        let (matrix, mode) = (Matrix::from_fn(&dna, |a, b| if a == b { 2_i64 } else { -3 }), draw.pick(&Mode::ALL));
        let affine = Aligner::new(&matrix, GapCost::open_plus_each(open, each).unwrap(), mode);
        let concave = ConcaveAligner::new(&matrix, |length| open + each * length as i64, mode);
        prop_assert_eq!(concave.align_many(&family[0], &family), affine.align_many(&family[0], &family));
    }
}
