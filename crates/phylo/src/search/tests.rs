//! The moves keep count of the likelihood, as a pass over the whole tree finds it.

use mutation_models::Model;
use seqalign_core::{MultipleAlignment, SimdLevel, no_progress};

use super::climber::Climber;
use super::kernels::Kernels;
use super::topology::{Port, Topology};
use crate::likelihood::patterns::Patterns;
use crate::likelihood::process::Process;
use crate::{IndelLengths, Indels, Simulation, Tree, TreeLikelihood, random_tree};

const LEAVES: usize = 14;

/// Most vectors are blank in some subtrees, and closed in others.
fn mostly_gaps(model: &Model, seed: u64) -> MultipleAlignment {
    let lengths = IndelLengths::Geometric { mean: 8.0 };
    let indels = Indels { insertion_rate: 0.1, deletion_rate: 0.05, lengths };
    let simulation = Simulation::new(model.clone(), 60).with_indels(indels).with_seed(seed);
    simulation.run(&random_tree(LEAVES, 0.1, seed).unwrap(), no_progress).unwrap()
}

fn check_moves<const N: usize>(model: &str) {
    let model: Model = model.parse().unwrap();
    for (seed, level) in (1..).zip(SimdLevel::supported()) {
        let alignment = mostly_gaps(&model, seed);
        let (rows, names): (Vec<_>, _) = (alignment.rows().iter().collect(), alignment.names());
        let patterns = Patterns::new(alignment.alphabet(), &rows);
        let kernels = Kernels::<N>::new(&patterns, Process::new(&model, level.into()));
        let mut tree = Topology::new(&random_tree(LEAVES, 0.1, 100 + seed).unwrap(), &names);
        let (nodes, mut is_unsettled) = (LEAVES..tree.nodes(), vec![false; tree.nodes()]);
        let mut climber = Climber::new(&kernels, &mut tree, &mut is_unsettled);
        let check = |climber: &Climber<N>| {
            let attach = |tree: &mut Tree, parent, row: usize, length| {
                tree.attach(parent, Some(names[row].clone()), Some(length));
            };
            let tree = climber.tree.to_tree(attach, |_| None);
            let expected =
                TreeLikelihood::new(&tree, &alignment).unwrap().ln_likelihood(&model).unwrap();
            let found = climber.ln_likelihood;
            assert!((found - expected).abs() < 1e-8, "{found}, not {expected}, at {level}");
        };

        let (mut interchanges, mut regrafts) = (0, 0);
        for port in nodes.flat_map(Port::all) {
            if climber.regraft(port).is_some() {
                regrafts += 1;
                check(&climber);
            }
            if !climber.tree.is_leaf(climber.tree.across(port).node) {
                interchanges += u32::from(climber.interchange(port).is_some());
                check(&climber);
            }
        }
        assert!(interchanges > 0 && regrafts > 0, "{interchanges} and {regrafts} at {level}");
    }
}

#[test]
fn on_dna() {
    check_moves::<4>("HKY{3}+F{0.3,0.2,0.15,0.35}+I{0.2}+G3{0.6}");
}

#[test]
fn on_protein() {
    check_moves::<20>("LG+G2{0.7}");
}
