//! A made-up paternity case with one mutation, weighed with and without the mother.
//!
//!     cargo run --release --example paternity_trio

use std::error::Error;

use strandline::fingerprint::paternity::{Case, Columns, Fit, Frequencies, Paternity};

const TRIO: &[u8] = include_bytes!("data/trio.csv");
const FREQUENCIES: &[u8] = include_bytes!("data/allele_frequencies.csv");

fn main() -> Result<(), Box<dyn Error>> {
    let trio = Case::read(TRIO, &Columns::default())?;

    // Consistency alone cannot tell a mutation from a wrong man.
    let report = Paternity::new(&trio).run()?;
    for (locus, finding) in trio.loci().iter().zip(&report.findings) {
        if let Some(Fit::Mismatch { steps: Some(steps) }) = finding.paternal {
            println!("At {} the father's nearest allele is {steps} repeat off.", locus.name);
        }
    }
    println!("Without frequencies the test is {}.\n", report.verdict.name());

    // The index weighs that locus against the others. The mother shows which alleles are his to give.
    let frequencies = Frequencies::read(FREQUENCIES)?;
    let pair = Case::read(TRIO, &Columns::default().with_mother(false))?;
    for (people, case) in [("All three", &trio), ("Father and child", &pair)] {
        let report = Paternity::new(case).with_frequencies(&frequencies).run()?;
        let index = 10f64.powf(report.evidence.ok_or("no index")?.log10_index);
        println!("{people}: combined index {index:.0}, {}", report.verdict);
    }
    Ok(())
}
