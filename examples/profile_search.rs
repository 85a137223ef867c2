//! A scoring of your own that goes by position: a profile of the myoglobins, in bits.
//!
//!     cargo run --release --example profile_search

use std::error::Error;

use strandline::align::{
    Aligner, Alphabet, GapCost, Letter, Mode, Scoring, Site, StandardMatrix, io,
};

const GLOBINS: &[u8] = include_bytes!("data/globins45.fa");
const AMINO_ACIDS: usize = 20;

/// How often each amino acid was seen at one position.
#[derive(Clone, Default)]
struct Column([f64; AMINO_ACIDS]);

impl Site for Column {}

/// Log-odds against a uniform background, with one pseudocount for each amino acid.
struct LogOdds(Alphabet);

impl Scoring for LogOdds {
    type Score = f64;
    type A = Column;
    type B = Letter;

    fn score(&self, Column(counts): &Column, letter: &Letter) -> f64 {
        let total = counts.iter().sum::<f64>() + AMINO_ACIDS as f64;
        counts
            .get(letter.index())
            .map_or(0.0, |count| ((count + 1.0) / total * AMINO_ACIDS as f64).log2())
    }

    fn alphabet(&self) -> Option<&Alphabet> {
        Some(&self.0)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let records = io::read_records(GLOBINS, &Alphabet::protein())?;
    let (myoglobins, others): (Vec<_>, Vec<_>) =
        records.iter().partition(|record| record.name.as_bytes().starts_with(b"MYG"));

    // Count the letters that align with each position of the first myoglobin.
    let gaps = GapCost::first_then_each(11, 1)?;
    let pairwise = Aligner::new(StandardMatrix::Blosum62.matrix(), gaps, Mode::Global);
    let mut profile = vec![Column::default(); myoglobins[0].sequence.len()];
    for (record, alignment) in
        myoglobins.iter().zip(pairwise.align_many(myoglobins[0], &myoglobins)?)
    {
        for (position, at) in alignment.columns().filter_map(|(a, b)| a.zip(b)) {
            if let Some(count) = profile[position].0.get_mut(record.sequence.letters()[at].index())
            {
                *count += 1.0;
            }
        }
    }

    // The profile stands where a sequence would, and runs on the same vector kernels.
    let search = Aligner::new(
        LogOdds(Alphabet::protein()),
        GapCost::first_then_each(4.5, 0.4)?,
        Mode::Local,
    );
    let mut hits: Vec<_> = others.iter().zip(search.align_many(&profile, &others)?).collect();
    hits.sort_by(|x, y| y.1.score().total_cmp(&x.1.score()));

    println!("The haemoglobins most like a profile of {} myoglobins:", myoglobins.len());
    for (record, hit) in &hits[..5] {
        println!(
            "{:12} {:5.1} bits  columns {:?}  {}",
            record.name,
            hit.score(),
            hit.a_range(),
            hit.cigar()
        );
    }
    Ok(())
}
