//! The colours of letters, pale enough to print on.

use seqalign_core::Alphabet;

use crate::palette::Colour;

/// Each colour, its letters and its label.
type Scheme = &'static [(Colour, &'static str, &'static str)];

const NUCLEOTIDES: Scheme = &[
    ("#9fdcb4", "A", "A"),
    ("#9cc7f0", "C", "C"),
    ("#f8d47f", "G", "G"),
    ("#f4a9a0", "TU", "T, U"),
];

const AMINO_ACIDS: Scheme = &[
    ("#a9cdf2", "AILMV", "Aliphatic"),
    ("#8edbd8", "FHWY", "Aromatic"),
    ("#f4a9a0", "KR", "Basic"),
    ("#d9b3ec", "DE", "Acidic"),
    ("#b5e3a6", "NQST", "Polar"),
    ("#f9c98b", "G", "G"),
    ("#f3ec8e", "P", "P"),
    ("#fbd3e4", "C", "C"),
];

fn scheme(alphabet: &Alphabet) -> Scheme {
    match alphabet {
        _ if *alphabet == Alphabet::dna() => NUCLEOTIDES,
        _ if *alphabet == Alphabet::protein() => AMINO_ACIDS,
        _ => &[],
    }
}

/// Gaps and ambiguous letters have none.
pub(super) fn of(symbol: char, alphabet: &Alphabet) -> Option<Colour> {
    let entry = scheme(alphabet)
        .iter()
        .find(|(_, symbols, _)| symbols.contains(symbol.to_ascii_uppercase()));
    entry.map(|&(colour, ..)| colour)
}

pub(super) fn key(alphabet: &Alphabet) -> Vec<(Colour, &'static str)> {
    scheme(alphabet).iter().map(|&(colour, _, label)| (colour, label)).collect()
}
