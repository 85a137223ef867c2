//! Telling nucleotides from protein by their letters.

use super::SequenceFile;
use crate::{Alphabet, Name};

/// The likelier alphabet of some records.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guess {
    /// DNA or protein.
    pub alphabet: Alphabet,
    /// A record that is clearly of that alphabet, if there is one.
    pub evidence: Option<Name>,
}

/// Some records are clearly nucleotides, and some clearly protein.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("record {dna:?} is nucleotides but record {protein:?} is protein")]
pub struct MixedAlphabets {
    /// The first that is clearly nucleotides.
    pub dna: Name,
    /// The first that is clearly protein.
    pub protein: Name,
}

/// Guesses one alphabet for all records of all `files`.
///
/// A record is clearly protein if enough of its letters are no nucleotide code (`EFIJLOPQZ`). It is
/// clearly nucleotides if it is neither short nor repetitive, and nearly all `ACGTUN`.
pub fn guess_alphabet<'a>(
    files: impl IntoIterator<Item = &'a SequenceFile>,
) -> Result<Guess, MixedAlphabets> {
    let (mut all, mut dna, mut protein) = (Composition::default(), None, None);
    for entry in files.into_iter().flat_map(|file| &file.entries) {
        let composition = Composition::of(&entry.text);
        dna = dna.or(composition.is_clearly_dna().then_some(&entry.name));
        protein = protein.or(composition.is_clearly_protein().then_some(&entry.name));
        all.0.iter_mut().zip(composition.0).for_each(|(sum, count)| *sum += count);
    }
    let alphabet = match (dna, protein) {
        (Some(dna), Some(protein)) => {
            return Err(MixedAlphabets { dna: dna.clone(), protein: protein.clone() });
        }
        (Some(_), None) => Alphabet::dna(),
        (None, None) if all.is_likely_dna() => Alphabet::dna(),
        (None, _) => Alphabet::protein(),
    };
    Ok(Guess { alphabet, evidence: dna.or(protein).cloned() })
}

const BASES: &str = "ACGTUNX";
const PROTEIN_ONLY: &str = "EFIJLOPQZ";

/// How often each letter from A to Z occurs.
#[derive(Default)]
struct Composition([usize; 26]);

impl Composition {
    fn of(text: &[u8]) -> Self {
        let mut counts = Self::default();
        for byte in text {
            if let Some(count) = counts.0.get_mut(usize::from((byte | 0x20).wrapping_sub(b'a'))) {
                *count += 1;
            }
        }
        counts
    }

    fn count(&self, letters: &str) -> usize {
        letters.bytes().map(|letter| self.0[usize::from(letter - b'A')]).sum()
    }

    fn share(&self, letters: &str) -> f64 {
        self.count(letters) as f64 / self.0.iter().sum::<usize>().max(1) as f64
    }

    /// Real proteins have a third of such letters. One or two among bases are typing errors.
    fn is_clearly_protein(&self) -> bool {
        let share = self.share(PROTEIN_ONLY);
        share >= 0.15 || (share >= 0.03 && self.count(PROTEIN_ONLY) >= 3)
    }

    /// Peptides such as poly-alanine or (GA)n lack one of the four bases.
    fn is_clearly_dna(&self) -> bool {
        let known = self.count("ACGTU");
        let varied = ["A", "C", "G", "TU"].iter().all(|base| 20 * self.count(base) >= known);
        known >= 20 && varied && self.share(BASES) >= 0.9 && self.count(PROTEIN_ONLY) == 0
    }

    fn is_likely_dna(&self) -> bool {
        match self.count(PROTEIN_ONLY) {
            // B and U are common among nucleotide codes, and all but absent from proteins.
            0 => self.share(BASES) >= 2.0 / 3.0 || self.count("BU") > 0,
            _ => self.share(BASES) >= 0.9,
        }
    }
}
