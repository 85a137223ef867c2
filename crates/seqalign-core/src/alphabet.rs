//! Alphabets: the one place that knows about case, synonyms and ambiguity.

use std::fmt;
use std::sync::{Arc, LazyLock};

/// A letter of an [`Alphabet`], by its index. Case and synonyms are already resolved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(pub(crate) u8);

impl Letter {
    /// The letter's place in [`Alphabet::symbols`].
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The letters that sequences are written in. Cheap to clone.
///
/// ```
/// use seqalign_core::Alphabet;
///
/// let dna = Alphabet::dna();
/// assert_eq!(dna.letter(b'u'), dna.letter(b'T'));
///
/// let structure = Alphabet::custom("secondary structure", "HEC")?;
/// assert_eq!(structure.encode("hhheecc")?.len(), 7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "stored::Alphabet", try_from = "stored::Alphabet")
)]
pub struct Alphabet(Arc<Definition>);

#[derive(PartialEq, Eq)]
struct Definition {
    name: String,
    symbols: String,
    letters: [Option<Letter>; 256],
    unknown: Option<Letter>,
}

/// Why an alphabet cannot be defined.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AlphabetError {
    /// No symbols were given.
    #[error("an alphabet needs at least one symbol")]
    Empty,
    /// A symbol is not printable ASCII, or has a meaning in sequence files.
    #[error("{0:?} cannot be a symbol: use printable ASCII other than - . > ;")]
    Reserved(char),
    /// A symbol occurs twice.
    #[error("the symbol {0:?} occurs twice (case is ignored)")]
    Repeated(char),
}

// The common letters come first, so that ordinary sequences need only a corner of a score table.
static DNA: LazyLock<Alphabet> = LazyLock::new(|| {
    Alphabet::define("DNA", "ACGTNRYSWKMBDHV", &[(b'U', b'T'), (b'X', b'N')], Some(b'N'))
});
static PROTEIN: LazyLock<Alphabet> =
    LazyLock::new(|| Alphabet::define("protein", "ARNDCQEGHILKMFPSTWYVXBZJUO*", &[], Some(b'X')));

impl Alphabet {
    /// DNA and RNA with the IUPAC ambiguity codes. `U` is `T`, and the masking letter `X` is `N`.
    pub fn dna() -> Self {
        DNA.clone()
    }

    /// The twenty amino acids, then `X`, `B`, `Z`, `J`, `U`, `O` and the stop `*`.
    pub fn protein() -> Self {
        PROTEIN.clone()
    }

    /// An alphabet of the given ASCII symbols, in either case.
    pub fn custom(name: &str, symbols: &str) -> Result<Self, AlphabetError> {
        let symbols = symbols.to_ascii_uppercase();
        for (position, symbol) in symbols.char_indices() {
            if !symbol.is_ascii_graphic() || "-.>;".contains(symbol) {
                return Err(AlphabetError::Reserved(symbol));
            }
            if symbols[..position].contains(symbol) {
                return Err(AlphabetError::Repeated(symbol));
            }
        }
        if symbols.is_empty() {
            return Err(AlphabetError::Empty);
        }
        Ok(Self::define(name, &symbols, &[], None))
    }

    fn define(name: &str, symbols: &str, synonyms: &[(u8, u8)], unknown: Option<u8>) -> Self {
        let mut letters = [None; 256];
        for (index, symbol) in (0..).zip(symbols.bytes()) {
            letters[usize::from(symbol)] = Some(Letter(index));
        }
        for &(synonym, symbol) in synonyms {
            letters[usize::from(synonym)] = letters[usize::from(symbol)];
        }
        letters.copy_within(usize::from(b'A')..=usize::from(b'Z'), usize::from(b'a'));
        let unknown = unknown.and_then(|symbol| letters[usize::from(symbol)]);
        Self(Arc::new(Definition { name: name.into(), symbols: symbols.into(), letters, unknown }))
    }

    /// One upper-case symbol for each letter, in the order of [`Letter::index`].
    pub fn symbols(&self) -> &str {
        &self.0.symbols
    }

    /// Every letter, in order.
    pub fn letters(&self) -> impl ExactSizeIterator<Item = Letter> + Clone + use<> {
        (0..self.0.symbols.len() as u8).map(Letter)
    }

    /// The letter that a symbol stands for.
    #[inline]
    pub fn letter(&self, symbol: u8) -> Option<Letter> {
        self.0.letters[usize::from(symbol)]
    }

    /// The letter that stands for any other: `N` in DNA, `X` in protein.
    pub fn unknown(&self) -> Option<Letter> {
        self.0.unknown
    }

    /// How many letters are unambiguous: 4 in DNA, 20 in protein, and else all. They come first.
    pub fn states(&self) -> usize {
        self.0.unknown.map_or(self.0.symbols.len(), Letter::index)
    }

    /// The unambiguous letters that a letter may be, as a bit for each [`Letter::index`].
    ///
    /// In protein, `U`, `O` and `*` may be anything, as `X` may.
    pub fn state_set(&self, letter: Letter) -> u64 {
        let choices = match (self.states(), self.0.symbols.as_bytes().get(letter.index())) {
            (states, _) if letter.index() < states => return 1 << letter.index(),
            (4, Some(b'R')) => "AG",
            (4, Some(b'Y')) => "CT",
            (4, Some(b'S')) => "CG",
            (4, Some(b'W')) => "AT",
            (4, Some(b'K')) => "GT",
            (4, Some(b'M')) => "AC",
            (4, Some(b'B')) => "CGT",
            (4, Some(b'D')) => "AGT",
            (4, Some(b'H')) => "ACT",
            (4, Some(b'V')) => "ACG",
            (20, Some(b'B')) => "DN",
            (20, Some(b'Z')) => "EQ",
            (20, Some(b'J')) => "IL",
            (states, _) => &self.0.symbols[..states],
        };
        choices
            .bytes()
            .filter_map(|symbol| self.letter(symbol))
            .fold(0, |set, state| set | 1 << state.index())
    }
}

/// Whether nucleotides are written as RNA: with `U`, and never with `T`.
pub(crate) fn is_rna<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |symbols: [char; 2]| texts.clone().any(|text| text.contains(symbols));
    !has(['T', 't']) && has(['U', 'u'])
}

/// The symbol on the other strand of DNA (or of RNA), in the same case.
pub(crate) fn complement(symbol: u8, rna: bool) -> u8 {
    let upper = match symbol.to_ascii_uppercase() {
        b'A' if rna => b'U',
        b'A' => b'T',
        b'T' | b'U' => b'A',
        b'C' => b'G',
        b'G' => b'C',
        b'R' => b'Y',
        b'Y' => b'R',
        b'K' => b'M',
        b'M' => b'K',
        b'B' => b'V',
        b'V' => b'B',
        b'D' => b'H',
        b'H' => b'D',
        its_own_complement => its_own_complement,
    };
    if symbol.is_ascii_lowercase() { upper.to_ascii_lowercase() } else { upper }
}

/// The alphabet's name.
impl fmt::Display for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.name)
    }
}

impl fmt::Debug for Alphabet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Alphabet({self})")
    }
}

#[cfg(feature = "serde")]
mod stored {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub(super) enum Alphabet {
        Dna,
        Protein,
        Custom { name: String, symbols: String },
    }

    impl From<super::Alphabet> for Alphabet {
        fn from(alphabet: super::Alphabet) -> Self {
            if alphabet == super::Alphabet::dna() {
                Self::Dna
            } else if alphabet == super::Alphabet::protein() {
                Self::Protein
            } else {
                Self::Custom { name: alphabet.to_string(), symbols: alphabet.symbols().into() }
            }
        }
    }

    impl TryFrom<Alphabet> for super::Alphabet {
        type Error = super::AlphabetError;

        fn try_from(stored: Alphabet) -> Result<Self, Self::Error> {
            match stored {
                Alphabet::Dna => Ok(Self::dna()),
                Alphabet::Protein => Ok(Self::protein()),
                Alphabet::Custom { name, symbols } => Self::custom(&name, &symbols),
            }
        }
    }
}
