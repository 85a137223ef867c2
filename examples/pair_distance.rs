//! The distance of two unaligned globins, with gap costs learned from the gaps of an alignment.
//!
//!     cargo run --release --example pair_distance

use std::error::Error;

use strandline::align::{Alphabet, Mode, MultipleAlignment, io, no_progress};
use strandline::models::{GapCounts, GapFit, Model};
use strandline::phylo::{IndelLengths, Indels, Simulation};
use strandline::plot::LikelihoodPlot;

const GLOBINS: &[u8] = include_bytes!("data/globins45.fa");

fn main() -> Result<(), Box<dyn Error>> {
    let model: Model = "LG".parse()?;

    // Fit the gap law on pairs at several distances. Trusted real alignments would serve as well.
    let lengths = IndelLengths::Zipf { exponent: 1.7, longest: 200 };
    let indels = Some(Indels { insertion_rate: 0.01, deletion_rate: 0.01, lengths });
    let mut counts = Vec::new();
    for (seed, distance) in (1..).zip([0.1, 0.2, 0.4, 0.8]) {
        let simulation = Simulation::new(model.clone(), 50_000).with_indels(indels).with_seed(seed);
        let pair = simulation.run(&format!("(a:0,b:{distance});").parse()?, no_progress)?;
        counts.push(GapCounts::of_pair(&model, &pair, 0, 1)?);
    }
    let GapFit { zipf, geometric, .. } = GapFit::new(&counts)?;
    println!("Zipf exponent {:.2} ± {:.2}", zipf.law.theta, zipf.standard_errors.theta);
    println!(
        "lnL {:.0}, against {:.0} for a geometric law",
        zipf.ln_likelihood, geometric.ln_likelihood
    );

    // Align, estimate the distance, and align again with the scores of that distance until it is stable.
    let records = io::read_records(GLOBINS, &Alphabet::protein())?;
    let named =
        |name: &str| records.iter().find(|record| record.name == *name).ok_or("no such record");
    let (a, b) = (named("HBA_MACFA")?, named("HBB_RABIT")?);
    let found = model.align(a, b, &zipf.law, Mode::Global, no_progress)?;
    let (distance, error) = (found.estimate.distance, found.estimate.variance.sqrt());
    println!("\n{} and {}: {distance:.2} ± {error:.2} substitutions per site\n", a.name, b.name);
    let rows = found.alignment.rows(&a.sequence, &b.sequence).ok_or("wrong sequences")?;
    println!("{rows}");

    let aligned = MultipleAlignment::new(model.alphabet(), [("a", rows.a()), ("b", rows.b())])?;
    let likelihood = model.pair(&aligned, 0, 1)?;
    std::fs::write(
        "pair_distance.svg",
        LikelihoodPlot::new(&likelihood).with_title("Alpha and beta globin").to_svg(),
    )?;
    println!("The likelihood curve is in pair_distance.svg.");
    Ok(())
}
