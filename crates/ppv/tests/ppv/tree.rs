//! TKF91 on a tree.

use ppv::{PpvError, Resolution, Tkf91Tree};
use proptest::prelude::*;
use seqalign_core::{Alphabet, Record, SimdLevel, no_progress};

use crate::inputs::{Writer, cases, dna, in_threads, ln_sum};
use crate::tkf::{SKEWED, tkf};

const LAMBDA: f64 = 0.2;
const MU: f64 = 0.25;

fn on_tree(model: &str, newick: &str) -> Tkf91Tree {
    Tkf91Tree::new(&model.parse().unwrap(), &newick.parse().unwrap(), LAMBDA, MU).unwrap()
}

fn records(texts: &[impl AsRef<str>]) -> Vec<Record> {
    ["a", "b", "c", "d"]
        .into_iter()
        .zip(texts)
        .map(|(name, text)| Record::new(name, dna(text.as_ref())))
        .collect()
}

fn family(count: usize, length: usize) -> Vec<Record> {
    let mut writer = Writer::of(&Alphabet::dna(), 8);
    let root = writer.text(length);
    records(&(0..count).map(|_| writer.mutate(&root, 0.1, 0.04)).collect::<Vec<_>>())
}

fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(x, y)| (x - y).abs() < tolerance)
    );
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn two_leaves_are_a_pair(a in "[ACGTR]{1,40}", b in "[ACGTN]{1,400}") {
        let (pair, tree) = (tkf(SKEWED, LAMBDA, MU, 0.5), on_tree(SKEWED, "(a:0.1,b:0.4);"));
        let (records, a, b) = (records(&[&b, &a]), dna(&b), dna(&a));
        prop_assert!((tree.ln_joint(&records, no_progress)? - pair.likelihood(&a, &b, no_progress)?.ln_joint).abs() < 1e-8);
        let panels = tree.pictures(&records, Resolution::Cells, no_progress)?;
        assert_close(panels[0].picture.array.values(), pair.picture(&a, &b, Resolution::Cells, no_progress)?.array.values(), 1e-6);
    }

    #[test]
    fn the_root_does_not_matter(texts in prop::collection::vec("[ACGT]{1,7}", 4)) {
        let roots = ["((a:0.1,b:0.2):0.1,(c:0.3,d:0.4):0.2);", "(a:0.1,b:0.2,(c:0.3,d:0.4):0.3);", "(d:0.1,(c:0.3,(b:0.2,a:0.1):0.3):0.3);"];
        let (records, trees) = (records(&texts), roots.map(|newick| on_tree(SKEWED, newick)));
        let (ln_joint, panels) = (trees[0].ln_joint(&records, no_progress)?, trees[0].pictures(&records, Resolution::Cells, no_progress)?);
        for tree in &trees[1..] {
            prop_assert!((tree.ln_joint(&records, no_progress)? - ln_joint).abs() < 1e-9);
            for (one, other) in tree.pictures(&records, Resolution::Cells, no_progress)?.iter().zip(&panels) {
                assert_close(one.picture.array.values(), other.picture.array.values(), 1e-6);
            }
        }
    }
}

#[test]
fn three_leaves_agree_with_a_sum_over_ancestors() {
    let (model, records) = ("HKY{3}+F{0.4,0.1,0.2,0.3}", records(&["AC", "G", "ATC"]));
    let branches = [0.1, 0.2, 0.15].map(|time| tkf(model, LAMBDA, MU, time));
    let ancestor = |length: u32, code: usize| {
        dna(&(0..length)
            .map(|place| ['A', 'C', 'G', 'T'][code >> (2 * place) & 3])
            .collect::<String>())
    };
    let ancestors =
        (0..=6).flat_map(|length| (0..4_usize.pow(length)).map(move |code| ancestor(length, code)));
    let ln_weight = |ancestor| {
        let [x, y, z] = [0, 1, 2].map(|leaf| {
            branches[leaf].likelihood(&ancestor, &records[leaf].sequence, no_progress).unwrap()
        });
        x.ln_joint + y.ln_conditional + z.ln_conditional
    };
    let expected = ln_sum(ancestors.map(ln_weight).collect::<Vec<_>>());
    let found = on_tree(model, "(a:0.1,b:0.2,c:0.15);").ln_joint(&records, no_progress).unwrap();
    assert!((found - expected).abs() < 1e-9, "{found}, not {expected}");
}

#[test]
fn a_twin_at_no_distance_changes_nothing() {
    let mut records = family(2, 60);
    let (a, b) = (records[0].sequence.clone(), records[1].sequence.clone());
    records.push(Record::new("c", b.clone()));
    let (pair, tree) = (tkf("JC", LAMBDA, MU, 0.3), on_tree("JC", "(a:0.3,b:0,c:0);"));
    assert!(
        (tree.ln_joint(&records, no_progress).unwrap()
            - pair.likelihood(&a, &b, no_progress).unwrap().ln_joint)
            .abs()
            < 1e-9
    );
    let (panels, expected) = (
        tree.pictures(&records, Resolution::Cells, no_progress).unwrap(),
        pair.picture(&a, &b, Resolution::Cells, no_progress).unwrap(),
    );
    assert_eq!(
        panels.iter().map(|panel| (panel.a, panel.b)).collect::<Vec<_>>(),
        [(0, 1), (0, 2), (1, 2)]
    );
    panels[..2].iter().for_each(|panel| {
        assert_close(panel.picture.array.values(), expected.array.values(), 1e-6)
    });

    records[2].sequence = a;
    assert_eq!(tree.ln_joint(&records, no_progress), Err(PpvError::Impossible));
}

#[test]
fn a_band_keeps_nearly_all_and_lets_longer_sequences_in() {
    let tree = on_tree("JC", "((a:0.1,b:0.1):0.02,c:0.1,d:0.1);");
    let short = family(4, 24);
    let [all, banded] = [tree.clone(), tree.clone().with_band(6)]
        .map(|tree| tree.ln_joint(&short, no_progress).unwrap());
    assert!((all - banded).abs() < 1e-6, "{all} and {banded}");

    let (long, banded) = (family(4, 200), tree.clone().with_band(3));
    assert!(matches!(tree.ln_joint(&long, no_progress), Err(PpvError::TooLarge { .. })));
    let panels = in_threads(1, || banded.pictures(&long, Resolution::Cells, no_progress)).unwrap();
    assert!(
        panels.iter().all(|panel| panel
            .picture
            .bands
            .iter()
            .map(|band| band.a.len())
            .sum::<usize>()
            > 150)
    );
    for level in SimdLevel::supported() {
        let other = banded.clone().with_simd_level(level);
        assert!(
            in_threads(3, || other.pictures(&long, Resolution::Cells, no_progress)).unwrap()
                == panels
        );
    }
}

#[test]
fn fitted_rates_beat_their_neighbours() {
    let (model, tree, records) =
        ("JC".parse().unwrap(), "(a:0.1,b:0.1,c:0.1);".parse().unwrap(), family(3, 60));
    let fitted =
        ppv::Tkf91TreeFit::new(&model, &tree).with_band(6).run(&records, no_progress).unwrap();
    let (lambda, mu) = fitted.tkf.rates();
    for factor in [0.98, 1.02] {
        let moved =
            Tkf91Tree::new(&model, &tree, lambda * factor, mu * factor).unwrap().with_band(6);
        assert!(moved.ln_joint(&records, no_progress).unwrap() < fitted.likelihood);
    }
    assert!(fitted.standard_errors.mu.is_some_and(|error| error < mu));
}

#[test]
fn trees_that_do_not_fit_are_refused() {
    let model = "JC".parse().unwrap();
    for newick in ["a;", "(a:1,b:1,c:1,d:1,e:1);", "(a:1,b);", "(a:1,b:-1);", "(a:1,a:1);"] {
        assert!(Tkf91Tree::new(&model, &newick.parse().unwrap(), LAMBDA, MU).is_err(), "{newick}");
    }
    let refusal = on_tree("JC", "(a:1,b:1,x:1);").ln_joint(&family(3, 5), no_progress).unwrap_err();
    assert_eq!(refusal.to_string(), r#"the names differ: the tree lacks "c"; the input lacks "x""#);
}
