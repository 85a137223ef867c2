//! EM, and the ancestors under its result.

use mutation_models::ContextRates;
use phylo::{
    AlignedBlocks, ContextFit, ContextInference, ContextMethod, ContextModel, ContextPrior,
    ContextSimulation, FittedContext, History, Lengths, NodeId, PhyloHmm, Tree, TreeLikelihood,
};
use seqalign_core::no_progress;

use crate::{VARIATIONAL, assert_near, blocks, cpg, infer, tree};

const SHORT: &str = "((a:0.05,b:0.05):0.05,(c:0.05,d:0.05):0.05);";
const LONG: &str = "((a:0.1,(b:0.08,c:0.08):0.3):0.1,d:0.1);";

fn evolve(tree: &Tree, ratio: f64, columns: usize) -> (History, AlignedBlocks) {
    let history = ContextSimulation::new(cpg(ratio), columns).run(tree, no_progress).unwrap();
    let data = history.alignment().clone().into();
    (history, data)
}

fn fit(job: ContextFit, newick: &str, data: &AlignedBlocks) -> FittedContext {
    job.run(&tree(newick), data, no_progress).unwrap()
}

fn texts(data: &AlignedBlocks) -> Vec<Vec<u8>> {
    data.alignment().rows().iter().map(|row| row.as_str().into()).collect()
}

fn other_strand(text: &[u8]) -> Vec<u8> {
    text.iter().rev().map(|base| b"TGCA"[b"ACGT".iter().position(|b| b == base).unwrap()]).collect()
}

#[test]
fn both_decays_of_a_cpg_come_back_at_their_rate() {
    let general = ContextModel::StrandSymmetric;
    let cases = [
        (SHORT, 10.0, general.clone()),
        (SHORT, 1.0, general.clone()),
        (SHORT, 10.0, ContextModel::Cpg),
        (LONG, 10.0, general.clone()),
        ("(a:0.1,b:0.1);", 10.0, general),
    ];
    for (newick, ratio, model) in cases {
        let (_, data) = evolve(&tree(newick), ratio, 50_000);
        let rates = fit(ContextFit::default().with_model(model), newick, &data).rates;
        let rate = |name: &str| rates.by_name().find(|(own, _)| own == name).unwrap().1;
        for [fast, others @ ..] in
            [["CG>TG", "CA>TA", "CC>TC", "CT>TT"], ["CG>CA", "AG>AA", "GG>GA", "TG>TA"]]
        {
            assert_near(
                3.0 * rate(fast) / others.map(rate).iter().sum::<f64>(),
                ratio,
                0.15 * ratio,
            );
        }
    }
}

#[test]
fn two_close_species_give_the_ratio_by_default() {
    let newick = "(a:0.02,b:0.02);";
    for ratio in [1.0, 4.0] {
        let simulation = ContextSimulation::new(cpg(ratio), 200_000).with_seed(11);
        let data = simulation.run(&tree(newick), no_progress).unwrap().alignment().clone().into();
        assert_near(
            fit(ContextFit::default(), newick, &data).rates.cpg_ratio(),
            ratio,
            0.15 * ratio,
        );
    }
}

#[test]
fn rates_and_lengths_come_back_when_most_of_the_alignment_is_gaps() {
    let mut rows = texts(&evolve(&tree(SHORT), 10.0, 90_000).1);
    for (row, period) in rows[1..].iter_mut().zip([30, 70, 110]) {
        row.chunks_mut(period)
            .for_each(|part| part.iter_mut().skip(period / 3).for_each(|c| *c = b'-'));
    }
    let fitted = fit(ContextFit::default(), "((a,b),(c,d));", &blocks(&rows));
    assert_near(fitted.rates.cpg_ratio(), 10.0, 1.5);
    for node in fitted.tree.preorder().skip(1) {
        assert_near(node.length().unwrap(), 0.05 * cpg(10.0).substitution_rate(), 0.01);
    }
}

#[test]
fn ancestral_cpgs_are_called_better_than_without_context_and_alike_on_both_strands() {
    for newick in [SHORT, LONG] {
        let (tree, (history, data)) = (tree(newick), evolve(&tree(newick), 10.0, 40_000));
        let infer = |data: &AlignedBlocks| {
            let fitted = fit(ContextFit::default(), newick, data);
            ContextInference::default()
                .ancestors(&fitted.tree, &fitted.rates, data, no_progress)
                .unwrap()
        };
        let plain = TreeLikelihood::new(&tree, data.alignment()).unwrap();
        let plain = plain.fit(&"GTR".parse().unwrap(), Lengths::Fitted, no_progress).unwrap();
        let plain =
            TreeLikelihood::new(&plain.tree, data.alignment()).unwrap().ancestors(&plain.model);
        let (plain, forward) = (plain.unwrap(), infer(&data));

        // CpGs that are missed or made up, and wrong bases.
        let mistakes = |sequence: &dyn Fn(NodeId) -> String| {
            let mut mistakes = [0, 0];
            for node in tree.preorder().filter(|node| !node.is_leaf()).map(|node| node.id()) {
                let (found, truth) = (sequence(node), history.sequence(node).unwrap());
                for (found, truth) in found.as_bytes().windows(2).zip(truth.as_bytes().windows(2)) {
                    mistakes[0] += usize::from((found == b"CG") != (truth == b"CG"));
                    mistakes[1] += usize::from(found[0] != truth[0]);
                }
            }
            mistakes
        };
        let with = mistakes(&|node| forward.sequence(node).unwrap());
        let without = mistakes(&|node| plain.sequence(node).unwrap().to_string());
        assert!(with[0] < without[0] && with[1] < without[1], "{with:?} {without:?}");

        let backward =
            infer(&blocks(&texts(&data).iter().map(|row| other_strand(row)).collect::<Vec<_>>()));
        let [forward, backward] =
            [forward, backward].map(|all| all.sequence(tree.root().id()).unwrap());
        let differences =
            forward.bytes().zip(other_strand(backward.as_bytes())).filter(|(a, b)| a != b);
        assert!(differences.count() < 40);
    }
}

#[test]
fn the_phylo_hmm_comes_back_from_its_own_samples() {
    let newick = "(a:0.05,b:0.1,c:0.05);";
    let history = PhyloHmm::new(&tree(newick), &cpg(10.0)).unwrap().sample(80_000, 1, no_progress);
    let fitted = fit(ContextFit::default(), newick, &history.unwrap().alignment().clone().into());
    assert_near(fitted.hmm_rates.unwrap().cpg_ratio(), 10.0, 1.5);
    assert_near(fitted.hmm.tree().leaves().nth(1).unwrap().length().unwrap(), 0.1, 0.01);
}

/// A fit stops at a round that would lower its bound, so running to the limit shows that none does.
#[test]
fn every_round_raises_a_bound_that_belongs_to_the_fitted_model() {
    let newick = "((a:0.2,b:0.1):0.2,c:0.1,d:0.3);";
    let (_, data) = evolve(&tree(newick), 10.0, 1500);
    let given = ContextModel::Given(cpg(3.0));
    let models =
        [ContextModel::StrandSymmetric, ContextModel::Cpg, given, ContextModel::FreeTables];
    for method in VARIATIONAL.into_iter().chain([ContextMethod::Exact]) {
        for model in &models {
            let job = ContextFit::default().with_method(method).with_model(model.clone());
            let job = job.with_prior(ContextPrior::FLAT).with_tolerance(0.0).with_most_rounds(6);
            let FittedContext { hmm, bound, bounds, .. } = fit(job, newick, &data);
            assert!(
                bounds.len() == 6 && bounds.is_sorted_by(|a, b| a < b),
                "{method:?} {bounds:?}"
            );
            let exact = infer(ContextMethod::Exact, &hmm, &data).bound;
            assert!(
                bound < exact + 1e-8 && (method != ContextMethod::Exact || bound > exact - 1e-8)
            );
        }
    }
}

#[test]
fn no_family_is_fitted_higher_than_the_exact_method() {
    let data = blocks(&crate::known::TINY);
    let bound = |method| fit(ContextFit::default().with_method(method), SHORT, &data).bound;
    assert!(VARIATIONAL.into_iter().all(|method| bound(method) <= bound(ContextMethod::Exact)));
}

fn lengths(fitted: &FittedContext) -> Vec<f64> {
    fitted.tree.preorder().skip(1).map(|node| node.length().unwrap()).collect()
}

/// Past a ratio of some hundreds a CpG is gone at once, so the lengths must no longer depend on it.
#[test]
fn lengths_are_fitted_under_extreme_given_rates() {
    let (_, data) = evolve(&tree(LONG), 100.0, 3000);
    let [fast, extreme] = [500.0, 5e5].map(|ratio| {
        let rates = cpg(ratio).with_frequencies(*cpg(10.0).frequencies()).unwrap();
        lengths(&fit(ContextFit::default().with_model(ContextModel::Given(rates)), LONG, &data))
    });
    fast.iter().zip(extreme).for_each(|(fast, extreme)| assert_near(extreme / fast, 1.0, 0.05));
}

#[test]
fn the_scale_of_given_rates_changes_only_the_lengths() {
    let (_, data) = evolve(&tree(LONG), 10.0, 1000);
    let [plain, scaled] = [1.0, 1e7].map(|scale| {
        let rates = ContextRates::new(&cpg(10.0).matrix().map(|row| row.map(|rate| rate * scale)));
        let job = ContextFit::default().with_model(ContextModel::Given(rates.unwrap()));
        let FittedContext { tree, rates, .. } = fit(job, LONG, &data);
        let found = ContextInference::default().ancestors(&tree, &rates, &data, no_progress);
        found.unwrap().sequence(tree.root().id())
    });
    assert_eq!(plain, scaled);
}

#[test]
fn the_first_fork_keeps_its_proportion_below_a_stem() {
    let (_, data) = evolve(&tree(LONG), 10.0, 1000);
    let lengths = lengths(&fit(ContextFit::default(), "((d:1,(a,(b,c)):3));", &data));
    assert_near(lengths[2] / lengths[1], 3.0, 1e-3);
}

#[test]
fn a_tight_prior_holds_the_contexts_together() {
    let (_, data) = evolve(&tree(SHORT), 10.0, 5000);
    let job = ContextFit::default().with_prior(ContextPrior {
        spread: 0.02,
        cpg_spread: 0.02,
        pseudocount: 1.0,
    });
    assert_near(fit(job, SHORT, &data).rates.cpg_ratio(), 1.05, 0.05);
}

#[test]
fn odd_trees_and_scant_data_give_plain_answers() {
    let rows = ["ACGTTCGACGGA", "atgttcaacgga", "ACNNNNNNCAG-", "------------"];
    let cases =
        [rows, ["A"; 4], ["ACGTACGTCG"; 4], ["AAAAAAAA", "CCCCCCCC", "GGGGGGGG", "TTTTTTTT"]];
    for newick in ["(a,b,c,d);", "((a:0,b:0):0,(c:0,d:-1):0);", "(((a:9e9,(b)),c,d));"] {
        for (rows, prior) in
            cases.iter().flat_map(|rows| [(rows, ContextPrior::FLAT), (rows, Default::default())])
        {
            let fitted = fit(
                ContextFit::default().with_prior(prior).with_most_rounds(20),
                newick,
                &blocks(rows),
            );
            assert!((-100.0..1e-9).contains(&fitted.bound), "{newick} {rows:?}: {}", fitted.bound);
            let ratio = fitted.rates.cpg_ratio();
            assert!(if prior == ContextPrior::FLAT {
                ratio >= 0.0
            } else {
                (0.1..10.0).contains(&ratio)
            });
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_stored_model_is_checked_again() {
    let fitted = fit(ContextFit::default(), "(a,b);", &blocks(&["ACGT", "ATGT"]));
    let mut stored = serde_json::to_value(&fitted).unwrap();
    assert_eq!(
        serde_json::from_value::<FittedContext>(stored.clone()).unwrap().rates,
        fitted.rates
    );
    stored["hmm"]["tables"].as_array_mut().unwrap().pop();
    assert!(serde_json::from_value::<FittedContext>(stored).is_err());
}
