//! The tree search and its support values.

use std::ops::ControlFlow;

use phylo::{
    FittedTree, Lengths, LikelihoodError, Simulation, Support, Tree, TreeLikelihood, TreeSearch,
    random_tree,
};
use seqalign_core::{Alphabet, MultipleAlignment, Row, SimdLevel, no_progress};

use crate::inputs::{GTR, UNREST, in_threads, model, simulated};

fn search(text: &str) -> TreeSearch {
    TreeSearch::new(text.parse().unwrap())
}

fn assert_is_scored_rightly(found: &FittedTree, alignment: &MultipleAlignment) {
    let rescored =
        TreeLikelihood::new(&found.tree, alignment).unwrap().ln_likelihood(&found.model).unwrap();
    assert!(
        (rescored - found.ln_likelihood).abs() < 1e-6,
        "{rescored}, not {}",
        found.ln_likelihood
    );
}

/// The support of each inner branch that has one, rising.
fn supports(tree: &Tree) -> Vec<u32> {
    let inner = tree.preorder().filter(|node| !node.is_leaf());
    let mut values: Vec<_> =
        inner.filter_map(|node| node.name()?.to_string().parse().ok()).collect();
    values.sort_unstable();
    values
}

#[test]
fn from_a_random_start_it_does_as_well_as_the_true_tree() {
    for (seed, (text, open, columns)) in
        (1..).zip([(GTR, "GTR+I+G3", 600), ("JC", "JC", 300), ("LG+G4{0.7}", "LG+G4", 150)])
    {
        let (truth, alignment) = simulated(text, 30, columns, seed);
        let bar = TreeLikelihood::new(&truth, &alignment)
            .unwrap()
            .fit(&open.parse().unwrap(), Lengths::Fitted, no_progress)
            .unwrap();
        let search =
            search(open).with_support(Support::None).with_start(random_tree(30, 0.1, 99).unwrap());
        let found = search.run(&alignment, no_progress).unwrap();
        assert!(
            found.ln_likelihood > bar.ln_likelihood - 0.1,
            "{text}: {} for {}",
            found.ln_likelihood,
            bar.ln_likelihood
        );
        assert_is_scored_rightly(&found, &alignment);
    }
}

/// Their distances mislead BIONJ, and the way back leads over branches that they cannot tell apart.
#[test]
fn fragments_of_close_sequences_find_their_places() {
    for seed in 1..=4 {
        let truth = random_tree(60, 0.003, seed).unwrap();
        let whole = Simulation::new(model("K80{4}+G4{0.5}"), 1000)
            .with_seed(seed)
            .run(&truth, no_progress)
            .unwrap();
        let cut = |(number, row): (usize, &Row)| {
            let start = number * 137 % 800;
            let kept = if number % 5 < 2 { start..start + 200 } else { 0..1000 };
            let text =
                "-".repeat(kept.start) + &row.as_str()[kept.clone()] + &"-".repeat(1000 - kept.end);
            (row.name().clone(), text)
        };
        let alignment =
            MultipleAlignment::new(&Alphabet::dna(), whole.rows().iter().enumerate().map(cut))
                .unwrap();
        let likelihood = TreeLikelihood::new(&truth, &alignment).unwrap();
        let bar = likelihood
            .fit(&"K80+G4".parse().unwrap(), Lengths::Fitted, no_progress)
            .unwrap()
            .ln_likelihood;
        let found =
            search("K80+G4").with_support(Support::None).run(&alignment, no_progress).unwrap();
        assert!(found.ln_likelihood > bar - 1.0, "{seed}: {} for {bar}", found.ln_likelihood);
    }
}

/// Long enough to be cut into parts for threads.
#[test]
fn a_long_alignment_gives_back_its_tree_on_any_threads_and_level() {
    let truth: Tree = "(((a:0.4,b:0.03):0.03,(c:0.4,d:0.03):0.03):0.1,(e:0.2,f:0.3):0.05,(g:0.3,(h:0.2,i:0.2):0.1):0.1);".parse().unwrap();
    let alignment = Simulation::new(model(GTR), 9000).run(&truth, no_progress).unwrap();
    let run = |threads, level| {
        in_threads(threads, || {
            search("GTR+I+G3").with_simd_level(level).run(&alignment, no_progress).unwrap()
        })
    };
    let found = run(1, SimdLevel::best());
    assert_eq!(
        (found.tree.robinson_foulds(&truth).unwrap(), &run(3, SimdLevel::best())),
        (0, &found)
    );
    for level in SimdLevel::supported() {
        let other = run(2, level);
        assert!(
            other.tree.robinson_foulds(&truth).unwrap() == 0
                && (other.ln_likelihood - found.ln_likelihood).abs() < 0.01,
            "{level}"
        );
    }
}

#[test]
fn support_is_high_on_true_branches_and_seldom_on_others() {
    let truth: Tree = "((a:0.1,b:0.1):0.1,c:0.1,d:0.1,e:0.1);".parse().unwrap();
    for support in [Support::Alrt { replicates: 1000 }, Support::Bootstrap { replicates: 30 }] {
        let mut false_alarms = 0;
        for seed in 0..20 {
            let alignment =
                Simulation::new(model("JC"), 500).with_seed(seed).run(&truth, no_progress).unwrap();
            let values = supports(
                &search("JC").with_support(support).run(&alignment, no_progress).unwrap().tree,
            );
            assert!(values.len() == 2 && values[1] == 100, "{values:?}");
            false_alarms += u32::from(values[0] > 95);
        }
        assert!(false_alarms <= 2, "{support:?}: {false_alarms}");
    }
}

#[test]
fn progress_goes_on_from_the_search_through_its_replicates() {
    let ((_, alignment), mut reports) = (simulated("JC", 6, 100, 3), Vec::new());
    let search = search("JC").with_support(Support::Bootstrap { replicates: 5 });
    search
        .run(&alignment, |done, total| {
            reports.push((done, total));
            ControlFlow::Continue(())
        })
        .unwrap();
    assert!(reports.is_sorted_by_key(|&(done, _)| done), "{reports:?}");
    assert_eq!(reports.last().map(|(done, total)| total - done), Some(0));
}

#[test]
fn a_branch_on_which_no_column_bears_has_no_support() {
    let (_, known) = simulated("JC", 3, 300, 7);
    let unknown = "N".repeat(300);
    let rows = known.rows().iter().map(|row| (row.name().to_string(), row.as_str()));
    let rows = rows.chain([("unknown".into(), unknown.as_str())]);
    let alignment = MultipleAlignment::new(&Alphabet::dna(), rows).unwrap();
    for support in [Support::Alrt { replicates: 100 }, Support::Bootstrap { replicates: 20 }] {
        let found = search("JC").with_support(support).run(&alignment, no_progress).unwrap();
        assert_eq!(supports(&found.tree), [0], "{support:?}");
    }
}

#[test]
fn identical_rows_are_put_back_at_no_distance() {
    let (_, distinct) = simulated("JC", 5, 200, 5);
    for (kinds, copies) in [(1, 1), (1, 3), (2, 1), (2, 2), (3, 1), (5, 3)] {
        let rows =
            (0..kinds * copies).map(|row| (row.to_string(), distinct.rows()[row % kinds].as_str()));
        let alignment = MultipleAlignment::new(&Alphabet::dna(), rows).unwrap();
        let found = search("HKY+G4").run(&alignment, no_progress).unwrap();
        assert_is_scored_rightly(&found, &alignment);
        for leaf in found.tree.leaves().filter(|_| copies > 1) {
            assert_eq!(
                (leaf.length(), leaf.parent().unwrap().children().len()),
                (Some(0.0), copies),
                "{kinds} by {copies}"
            );
        }
    }
}

#[test]
fn rows_that_say_little_still_give_a_tree() {
    let cases: [&[&str]; 4] = [
        &["A", "C", "G", "T"],
        &["AC--", "--GT", "A--T", "-CG-"],
        &["AAAA", "CCCC", "GGGG", "NNNN"],
        &["AAAAC", "AAACA", "AACAA", "ACAAA", "CAAAA"],
    ];
    for rows in cases {
        let alignment =
            MultipleAlignment::new(&Alphabet::dna(), rows.iter().map(|&row| (row, row))).unwrap();
        assert_is_scored_rightly(
            &search("GTR+I+G4").run(&alignment, no_progress).unwrap(),
            &alignment,
        );
    }
}

#[test]
fn bad_requests_are_refused() {
    let (_, alignment) = simulated("JC", 5, 50, 6);
    assert!(matches!(
        search(UNREST).run(&alignment, no_progress),
        Err(LikelihoodError::NotReversible)
    ));
    assert!(search("LG").run(&alignment, no_progress).is_err());
    assert!(
        search("JC").with_start("(x,y,z);".parse().unwrap()).run(&alignment, no_progress).is_err()
    );
    for step in 0..20 {
        let cancelled = search("JC").run(&alignment, |done, _| {
            if done > step { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(matches!(cancelled, Err(LikelihoodError::Cancelled)), "at {step}");
    }
    let hollow =
        MultipleAlignment::new(&Alphabet::dna(), [("a", "AC"), ("none", "--"), ("c", "AG")])
            .unwrap();
    assert!(
        search("JC")
            .run(&hollow, no_progress)
            .unwrap_err()
            .to_string()
            .contains(r#""none" has no letters"#)
    );
}
