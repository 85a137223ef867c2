//! Buzzard and Calegari's counterexample to the conjecture of Gouvêa and Mazur.
//!
//!     cargo run --release --example gouvea_mazur
//!
//! The conjecture says that a slope s occurs equally often in weights of at least 2s + 2 that are
//! congruent modulo (p - 1) p^m, if m ≥ s. For p = 59 and s = 1 it fails.

use std::error::Error;

use strandline::padic::{AtkinU, Character, Koike, Prime, Space, no_progress};

fn main() -> Result<(), Box<dyn Error>> {
    let prime = Prime::new(59)?;
    let mut multiplicities = Vec::new();
    for weight in [16, 16 + 58 * 59] {
        let u = AtkinU::new(prime, weight)?;
        // The list goes on past slope 1, so its multiplicity is proved.
        let slopes = u.slopes(6, no_progress)?;
        let listed: Vec<_> = slopes.values().iter().map(ToString::to_string).collect();
        println!("Weight {weight}: slopes {}, ...", listed.join(", "));
        println!("    proved on {} rows of the matrix", slopes.certificate().size());
        multiplicities.push(slopes.values().iter().filter(|&&slope| slope == 1.into()).count());

        // Class numbers give the first coefficients by another route.
        let series = Koike::new(prime, weight, Character::Trivial, Space::Cuspidal)?.series(
            3,
            20,
            no_progress,
        )?;
        if series != u.series(3, 20, no_progress)? {
            return Err("Koike's formula disagrees with the matrix".into());
        }
        let valuations: Vec<_> = series[1..].iter().filter_map(|c| prime.valuation(c)).collect();
        println!("    Koike's formula agrees on c_1, c_2 and c_3, of valuations {valuations:?}");
    }
    println!(
        "\nThe weights are congruent modulo 58 * 59, but slope 1 has multiplicities {multiplicities:?}."
    );
    Ok(())
}
