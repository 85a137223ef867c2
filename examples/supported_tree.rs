//! From an alignment to a tree with bootstrap support, and its picture.
//!
//!     cargo run --release --example supported_tree [-- DNA_ALIGNMENT]
//!
//! Without a file it simulates an alignment, so that the result can be set against the truth.

use std::error::Error;
use std::fs::File;

use strandline::align::{Alphabet, MultipleAlignment, io, no_progress};
use strandline::models::ModelSpec;
use strandline::phylo::{
    Bootstrap, DistanceAnalysis, IndelLengths, Indels, Simulation, Tree, random_tree,
};
use strandline::plot::PhylogramPlot;

fn simulate(tree: &Tree) -> Result<MultipleAlignment, Box<dyn Error>> {
    let model = "HKY{4}+F{0.3,0.2,0.2,0.3}+G4{0.8}".parse()?;
    println!("True model:   {model}");
    let indels = Indels {
        insertion_rate: 0.02,
        deletion_rate: 0.02,
        lengths: IndelLengths::Geometric { mean: 3.0 },
    };
    Ok(Simulation::new(model, 1500).with_indels(indels).run(tree, no_progress)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (alignment, truth) = match std::env::args().nth(1) {
        Some(path) => (io::read_alignment(File::open(path)?, &Alphabet::dna())?, None),
        None => {
            let truth = random_tree(17, 0.04, 1)?;
            (simulate(&truth)?, Some(truth))
        }
    };

    // What has no braces is estimated from the alignment.
    let model = "HKY+G".parse::<ModelSpec>()?.fit(&alignment, no_progress)?;
    println!("Fitted model: {model:.3}");

    let analysis = DistanceAnalysis::new(model).with_least_squares(true);
    let tree = analysis.tree(&alignment, no_progress)?.tree.rooted_at_midpoint()?;
    let tree = analysis.support(&tree, &alignment, Bootstrap::new(100), no_progress)?;
    println!("\n{}\n", String::from_utf8_lossy(&tree.to_newick()));
    if let Some(truth) = truth {
        let (wrong, all) = (tree.robinson_foulds(&truth)? / 2, tree.splits()?.iter().len());
        println!("{} of its {all} splits are in the true tree.", all - wrong);
    }

    let picture = PhylogramPlot::new(&tree)
        .with_title("BIONJ, 100 bootstrap replicates")
        .with_unit("substitutions per site");
    std::fs::write("supported_tree.svg", picture.to_svg())?;
    println!("The picture is in supported_tree.svg.");
    Ok(())
}
