//! Telling an alignment without gaps from sequences that are merely of one length.

use seqalign_core::{Aligner, Letter, Mode, Record, Scoring};

use crate::{MsaError, strands};

/// So many stretches of so many letters are tried, of up to so many pairs.
const STRETCHES: usize = 4;
const STRETCH: usize = 400;
const MOST_PAIRS: usize = 256;
/// As shares of a stretch's score with itself: a clear likeness, and a clear gain from gaps.
const ALIKE: f64 = 0.3;
const GAIN: f64 = 0.2;
/// Fewer letters can seem alike by chance.
const SHORTEST: usize = 30;

/// Whether sequences can serve as an alignment as they stand.
///
/// They must be of one length, and no sample of neighbours may be clearly alike but out of step, as
/// reads that were trimmed to a length are after an indel. Nor may any be on the other strand.
///
/// ```
/// use seqalign_core::{Alphabet, io};
///
/// let shifted = ">a\nGATTACAGGCTTAACCGTGATCGATTCAGGCATGCA\n>b\nGATCAGGCTTAACCGTGATCGATTCAGGCATGCATT\n";
/// assert!(!msa_tar::are_in_register(&io::read_records(shifted.as_bytes(), &Alphabet::dna())?)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn are_in_register(records: &[Record]) -> Result<bool, MsaError> {
    let Some(first) = records.first().map(|record| &record.sequence) else { return Ok(true) };
    if records.iter().any(|record| record.sequence.len() != first.len()) {
        return Ok(false);
    }
    if first.len() < SHORTEST {
        return Ok(true);
    }
    let aligner = Aligner::standard(first.alphabet(), Mode::Overlap);
    let in_place = |a: &[Letter], b: &[Letter]| {
        a.iter().zip(b).map(|(a, b)| f64::from(aligner.scoring().score(a, b))).sum::<f64>()
    };
    let (width, stretches) =
        (first.len().min(STRETCH), first.len().div_ceil(STRETCH).min(STRETCHES));
    for pair in records.windows(2).step_by(records.len().div_ceil(MOST_PAIRS)) {
        for stretch in 0..stretches {
            let start = (first.len() - width) * stretch / (stretches - 1).max(1);
            let [a, b] = [0, 1].map(|side| &pair[side].sequence.letters()[start..][..width]);
            let (whole, moved) =
                (in_place(a, a).max(in_place(b, b)), f64::from(aligner.score(a, b)?));
            let is_clear = whole >= SHORTEST as f64 && moved > ALIKE * whole;
            if is_clear && moved - in_place(a, b) > GAIN * whole {
                return Ok(false);
            }
        }
    }
    let sequences: Vec<_> = records.iter().map(|record| &record.sequence).collect();
    Ok(strands::strays(&sequences, 0)?.is_empty())
}
