//! A myoglobin and a haemoglobin, aligned in each mode.
//!
//!     cargo run --release --example align_pair

use std::error::Error;

use strandline::align::{Aligner, Alphabet, GapCost, Mode, StandardMatrix, io};

const GLOBINS: &[u8] = include_bytes!("data/globins45.fa");

fn main() -> Result<(), Box<dyn Error>> {
    let records = io::read_records(GLOBINS, &Alphabet::protein())?;
    let named =
        |name: &str| records.iter().find(|record| record.name == *name).ok_or("no such record");
    let (a, b) = (named("MYG_HORSE")?, named("HBB_RABIT")?);

    // The defaults of EMBOSS needle. The half is exact: scores are decimals, not floats.
    let gaps = GapCost::first_then_each(10, 0.5)?;
    println!("{} and {}; {gaps}", a.name, b.name);

    for mode in Mode::ALL {
        let alignment = Aligner::new(StandardMatrix::Blosum62.matrix(), gaps, mode).align(a, b)?;
        println!(
            "\n{mode}: score {}, identity {:.1}%, ranges {:?} and {:?}\n",
            alignment.score(),
            100.0 * alignment.identity(),
            alignment.a_range(),
            alignment.b_range(),
        );
        print!("{}", alignment.rows(&a.sequence, &b.sequence).ok_or("wrong sequences")?);
    }
    Ok(())
}
