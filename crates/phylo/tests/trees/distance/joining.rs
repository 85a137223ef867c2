//! The joining methods, against their definitions, `kodama` and `quicktree`.

use std::ops::ControlFlow;
use std::process::{Command, Stdio};

use phylo::TreeMethod::{Bionj, Complete, Nj, Single, Upgma};
use phylo::{DistanceMatrix, NegativeLengths, Tree, TreeMethod, distance_tree};
use proptest::prelude::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use seqalign_core::{Cancelled, no_progress};

use super::inputs::*;
use super::oracle;

const METHODS: [TreeMethod; 5] = [Nj, Bionj, Upgma, Complete, Single];

#[track_caller]
fn assert_same(found: &Tree, expected: &Tree) {
    let shape = |tree: &Tree| -> Vec<_> {
        tree.preorder().map(|node| (node.children().len(), node.name().cloned())).collect()
    };
    assert_eq!(shape(found), shape(expected));
    assert_close(&lengths(found), &lengths(expected));
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn neighbour_joining_is_the_textbook_s(matrix in any_matrix(3..60)) {
        for method in [Nj, Bionj] {
            assert_same(&raw_tree(&matrix, method), &oracle::neighbour_joining(&matrix, method));
        }
    }

    #[test]
    fn linkage_is_the_textbook_s(matrix in any_matrix(1..60)) {
        for method in [Upgma, Complete] {
            assert_same(&raw_tree(&matrix, method), &oracle::linkage(&matrix, method));
        }
    }

    #[test]
    fn additive_trees_are_recovered(
        taxa in 2..40_usize,
        degrees in 3..6_usize,
        mut random in any_random(),
    ) {
        let truth = random_tree(taxa, 2..degrees, &mut random);
        let matrix = matrix_near(&truth, 0.0, &mut random);
        for method in [Nj, Bionj] {
            let tree = raw_tree(&matrix, method);
            assert_close(&path_lengths(&tree), matrix.distances());
            prop_assert!(lengths(&tree).iter().all(|&length| length == 0.0 || length > 0.0009));
            prop_assert!(degrees > 3 || tree.robinson_foulds(&truth) == Ok(0));
        }
    }

    #[test]
    fn linkage_agrees_with_kodama(taxa in 2..40_usize, mut random in any_random()) {
        use kodama::Method as Theirs;
        let matrix = matrix_of(taxa, |_, _| random.random());
        let theirs = [Theirs::Average, Theirs::Complete, Theirs::Single];
        for (ours, theirs) in [Upgma, Complete, Single].into_iter().zip(theirs) {
            let mut members: Vec<_> = (0..taxa).map(|taxon| vec![taxon]).collect();
            let mut steps = Vec::new();
            for step in kodama::linkage(&mut matrix.distances().to_vec(), taxa, theirs).steps() {
                members.push([&members[step.cluster1][..], &members[step.cluster2]].concat());
                steps.push(step.dissimilarity);
            }
            let joined_at = matrix_of(taxa, |a, b| {
                let has_both = |all: &Vec<_>| all.contains(&a) && all.contains(&b);
                steps[members[taxa..].iter().position(has_both).unwrap()]
            });
            assert_close(&path_lengths(&raw_tree(&matrix, ours)), joined_at.distances());
        }
    }

    #[test]
    fn negative_lengths_become_zero_and_nothing_else_changes(matrix in any_matrix(1..20)) {
        let raw = lengths(&raw_tree(&matrix, Nj));
        let tree = distance_tree(matrix, Nj, NegativeLengths::default(), no_progress)?;
        prop_assert_eq!(lengths(&tree), raw.iter().map(|raw| raw.max(0.0)).collect::<Vec<_>>());
    }

    #[test]
    fn extreme_scales_give_a_whole_tree(
        matrix in any_matrix(1..20),
        scale in prop::sample::select(vec![1e-320, 1e-305, 1e98]),
    ) {
        let taxa = matrix.names().len();
        let scaled = matrix_of(taxa, |a, b| scale * matrix.get(a, b).unwrap());
        for tree in METHODS.map(|method| raw_tree(&scaled, method)) {
            prop_assert_eq!(tree.leaf_names()?.len(), taxa);
            prop_assert!(lengths(&tree).iter().all(|length| length.is_finite()));
        }
    }
}

#[test]
fn few_taxa_give_the_plain_answer() {
    let newick =
        |taxa, method| raw_tree(&matrix_of(taxa, |a, b| (2 + a + b) as f64), method).to_newick();
    for method in METHODS {
        assert_eq!(newick(1, method), b"t0;");
        assert_eq!(newick(2, method), b"(t0:1.5,t1:1.5);");
    }
    assert_eq!(newick(3, Nj), b"(t0:1,t1:2,t2:3);");
    assert_eq!(newick(3, Upgma), b"((t0:1.5,t1:1.5):0.75,t2:2.25);");
}

#[test]
fn identical_taxa_are_joined_in_order() {
    let matrix = matrix_of(4, |_, _| 0.0);
    assert_eq!(raw_tree(&matrix, Bionj).to_newick(), b"((t0:0,t1:0):0,t2:0,t3:0);");
    for method in [Upgma, Complete, Single] {
        assert_eq!(raw_tree(&matrix, method).to_newick(), b"(((t0:0,t1:0):0,t2:0):0,t3:0);");
    }
}

#[test]
fn bounds_hold_over_many_joins() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let noisy = matrix_near(&random_tree(300, 2..3, &mut random), 0.1, &mut random);
    let repeats = matrix_of(300, |a, b| noisy.get(a % 70, b % 70).unwrap().min(0.8));
    for matrix in [noisy, repeats] {
        assert_same(&raw_tree(&matrix, Nj), &oracle::neighbour_joining(&matrix, Nj));
        assert_same(&raw_tree(&matrix, Upgma), &oracle::linkage(&matrix, Upgma));
    }
}

#[test]
fn progress_rises_to_its_total_and_can_cancel() {
    let matrix = matrix_of(9, |a, b| (a * b % 7) as f64);
    for method in METHODS {
        let mut reports = Vec::new();
        let note = |done, total| {
            reports.push((done, total));
            ControlFlow::Continue(())
        };
        distance_tree(matrix.clone(), method, NegativeLengths::Zero, note).unwrap();
        assert!(reports.is_sorted() && reports.len() > 2 && reports.ends_with(&[(36, 36)]));
        let stop = |_, _| ControlFlow::Break(());
        assert_eq!(
            distance_tree(matrix.clone(), method, NegativeLengths::Zero, stop),
            Err(Cancelled)
        );
    }
}

fn quicktree(matrix: &DistanceMatrix) -> Tree {
    let mut child = Command::new("quicktree")
        .args(["-in", "m", "-out", "t", "/dev/stdin"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("quicktree is installed");
    matrix.write_phylip(child.stdin.take().unwrap()).unwrap();
    Tree::read_newick(&child.wait_with_output().unwrap().stdout[..]).unwrap()
}

#[test]
#[ignore = "needs the program quicktree"]
fn noisy_matrices_give_the_splits_of_quicktree() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for taxa in [5, 20, 100, 400] {
        let matrix = matrix_near(&random_tree(taxa, 2..3, &mut random), 0.1, &mut random);
        assert_eq!(raw_tree(&matrix, Nj).robinson_foulds(&quicktree(&matrix)), Ok(0));
    }
}
