//! From simulated alignments to their trees, with support.

use std::ops::ControlFlow;

use phylo::{
    AnalysisError, Bootstrap, DistanceAnalysis, IndelLengths, Indels, Simulation, Tree, random_tree,
};
use seqalign_core::{Alphabet, Cancelled, MultipleAlignment, Shard, no_progress};

fn labels(tree: &Tree) -> Vec<u32> {
    let inner = tree.preorder().filter(|node| !node.is_leaf());
    inner.filter_map(|node| node.name()).map(|label| label.to_string().parse().unwrap()).collect()
}

fn total_length(tree: &Tree) -> f64 {
    tree.preorder().filter_map(|node| node.length()).sum()
}

#[test]
fn a_long_alignment_gives_back_its_tree() {
    let mut truth = random_tree(20, 0.05, 1).unwrap();
    for (id, length) in truth.clone().preorder().map(|node| (node.id(), node.length())) {
        truth.set_length(id, length.map(|length| length + 0.02)).unwrap();
    }
    let indels = Some(Indels {
        insertion_rate: 0.02,
        deletion_rate: 0.02,
        lengths: IndelLengths::Geometric { mean: 3.0 },
    });
    for (model, unknown) in [("HKY{4}+F{0.3,0.2,0.15,0.35}+G4{0.7}", "HKY+G"), ("WAG", "WAG")] {
        let simulation = Simulation::new(model.parse().unwrap(), 30_000).with_indels(indels);
        let alignment = simulation.run(&truth, no_progress).unwrap();
        let fitted = unknown
            .parse::<mutation_models::ModelSpec>()
            .unwrap()
            .fit(&alignment, no_progress)
            .unwrap();
        for least_squares in [false, true] {
            let analysis = DistanceAnalysis::new(fitted.clone()).with_least_squares(least_squares);
            let found = analysis.tree(&alignment, no_progress).unwrap();
            assert_eq!(
                (found.tree.robinson_foulds(&truth).unwrap(), found.saturated_pairs),
                (0, 0)
            );
            assert!(
                (total_length(&found.tree) / total_length(&truth) - 1.0).abs() < 0.05,
                "{model}"
            );
        }
    }
}

#[test]
fn support_is_the_chance_of_drawing_the_evidence() {
    // One column in 50 joins a with b. A replicate has it with chance 1 - (49/50)^50 = 63.6%.
    let rows = [("a", "C"), ("b", "C"), ("c", "A"), ("d", "A")]
        .map(|(name, first)| (name, first.to_owned() + &"A".repeat(49)));
    let alignment = MultipleAlignment::new(&Alphabet::dna(), rows).unwrap();
    let analysis = DistanceAnalysis::new("JC".parse().unwrap());
    let tree = analysis.tree(&alignment, no_progress).unwrap().tree;
    let supported = analysis
        .support(&tree, &alignment, Bootstrap::new(4000).with_seed(1), no_progress)
        .unwrap();
    // The standard error is 0.76%.
    assert!(matches!(labels(&supported)[..], [61..=66]), "{:?}", labels(&supported));
}

#[test]
fn support_depends_on_the_seed_and_not_on_the_threads() {
    let analysis = DistanceAnalysis::new("JC".parse().unwrap());
    let simulation = Simulation::new(analysis.model().clone(), 60);
    let alignment = simulation.run(&random_tree(15, 0.05, 1).unwrap(), no_progress).unwrap();
    let tree = analysis.tree(&alignment, no_progress).unwrap().tree;
    let support = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            analysis
                .support(&tree, &alignment, Bootstrap::new(50).with_seed(seed), no_progress)
                .unwrap()
        })
    };
    assert_eq!(labels(&support(1, 7)).len(), 12);
    assert_eq!(support(1, 7), support(3, 7));
    assert_ne!(support(1, 7), support(1, 8));
}

#[test]
fn the_shards_of_a_bootstrap_make_up_its_replicates() {
    let analysis = DistanceAnalysis::new("JC".parse().unwrap());
    let simulation = Simulation::new(analysis.model().clone(), 60);
    let alignment = simulation.run(&random_tree(6, 0.05, 1).unwrap(), no_progress).unwrap();
    let trees = |bootstrap: Bootstrap| -> Vec<_> {
        bootstrap
            .trees(
                &alignment,
                |rows, progress| analysis.replicate_tree(rows, progress),
                no_progress,
            )
            .map(Result::unwrap)
            .collect()
    };
    let whole = Bootstrap::new(7);
    let parts = [1, 2].map(|number| trees(whole.with_shard(Shard::new(number, 2).unwrap())));
    assert_eq!((parts[0].len(), parts.concat()), (3, trees(whole)));
}

#[test]
fn a_pair_without_shared_sites_is_reported_and_still_placed() {
    let rows =
        [("whole", "ACGTACGT"), ("head", "A-------"), ("tail", "----ACGT"), ("other", "ACGTACGA")];
    let alignment = MultipleAlignment::new(&Alphabet::dna(), rows).unwrap();
    let analysis = DistanceAnalysis::new("JC".parse().unwrap());
    let found = analysis.tree(&alignment, no_progress).unwrap();
    assert_eq!(
        (found.saturated_pairs, found.first_saturated, found.tree.leaves().count()),
        (1, Some((1, 2)), 4)
    );
    // A third of the replicates leave `head` without a letter.
    assert_eq!(
        labels(
            &analysis.support(&found.tree, &alignment, Bootstrap::new(100), no_progress).unwrap()
        )
        .len(),
        1
    );
}

#[test]
fn copies_and_sparse_rows_do_not_mislead_the_fit() {
    let fit = |rows: Vec<String>| {
        let named = rows.iter().enumerate().map(|(number, row)| (number.to_string(), row));
        let alignment = MultipleAlignment::new(&Alphabet::dna(), named).unwrap();
        "K80".parse::<mutation_models::ModelSpec>().unwrap().fit(&alignment, no_progress).unwrap()
    };
    let simulation = Simulation::new("K80{8}".parse().unwrap(), 6000);
    let whole = simulation.run(&random_tree(120, 0.02, 1).unwrap(), no_progress).unwrap();
    let rows = || whole.rows().iter().map(|row| row.as_str().to_owned());

    let copies = std::iter::repeat_n(rows().next().unwrap(), 600);
    assert_eq!(fit(rows().take(8).chain(copies).collect()), fit(rows().take(8).collect()));

    // Each row has one of 20 loci.
    let locus = |(number, row): (usize, String)| {
        let start = number % 20 * 300;
        format!("{:-<6000}", "-".repeat(start) + &row[start..start + 300])
    };
    let sparse = fit(rows().enumerate().map(locus).collect());
    let kappa = sparse.rate_matrix().rates()[(0, 2)] / sparse.rate_matrix().rates()[(0, 1)];
    assert!((7.0..9.0).contains(&kappa), "{kappa}");
}

#[test]
fn a_bootstrap_is_cancelled_within_its_replicates() {
    let alignment = MultipleAlignment::new(&Alphabet::dna(), [("a", "A"), ("b", "C")]).unwrap();
    let mut reports = 0;
    let trees: Vec<Result<Tree, Cancelled>> = Bootstrap::new(100)
        .trees(
            &alignment,
            |_, progress| {
                while progress(0, 1).is_continue() {}
                Err(Cancelled)
            },
            |_, _| {
                reports += 1;
                if reports < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )
        .collect();
    assert_eq!((trees, reports), (vec![Err(Cancelled)], 3));
}

#[test]
fn a_replicate_that_fails_ends_the_bootstrap_with_its_own_error() {
    let alignment = MultipleAlignment::new(&Alphabet::dna(), [("a", "A"), ("b", "C")]).unwrap();
    let analysis = DistanceAnalysis::new("LG".parse().unwrap());
    let trees: Vec<_> = Bootstrap::new(100)
        .trees(&alignment, |rows, progress| analysis.replicate_tree(rows, progress), no_progress)
        .collect();
    assert!(matches!(trees[..], [Err(AnalysisError::Distances(_))]), "{trees:?}");
}
