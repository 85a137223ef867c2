//! How good an alignment is: by its own score, and against a reference.

use std::collections::HashMap;

use seqalign_core::{Cell, GapCost, Matrix, MultipleAlignment, Row, Scoring};

use crate::MsaError;

/// How much of a reference alignment another one recovers.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Accuracy {
    /// The share of the pairs of letters in core columns that are still in one column.
    pub sp: f64,
    /// The share of core columns whose letters are all still in one column.
    pub tc: f64,
}

/// Compares an alignment with a reference, on the reference's core columns.
///
/// Only the upper-case letters of the reference count, and a core column has two or more. If it has
/// none at all, every letter counts. Rows are matched by name, and `alignment` may have more.
///
/// ```
/// use seqalign_core::{Alphabet, MultipleAlignment};
///
/// let pair = |a, b| MultipleAlignment::new(&Alphabet::dna(), [("a", a), ("b", b)]);
/// let found = msa_tar::accuracy(&pair("GAATC", "G-ATC")?, &pair("GAATC", "GA-TC")?)?;
/// assert_eq!((found.sp, found.tc), (0.75, 0.75));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn accuracy(
    alignment: &MultipleAlignment,
    reference: &MultipleAlignment,
) -> Result<Accuracy, MsaError> {
    let rows: HashMap<_, _> = alignment.rows().iter().map(|row| (row.name(), row)).collect();
    let has_upper = reference
        .rows()
        .iter()
        .any(|row| row.as_str().bytes().any(|symbol| symbol.is_ascii_uppercase()));
    let mut landed = vec![Vec::new(); reference.columns()];
    for wanted in reference.rows() {
        let found =
            rows.get(wanted.name()).ok_or_else(|| MsaError::MissingRow(wanted.name().clone()))?;
        let cells = |row| letters(row).map(|(_, cell)| cell);
        if alignment.alphabet() != reference.alphabet() || !cells(wanted).eq(cells(found)) {
            return Err(MsaError::OtherLetters(wanted.name().clone()));
        }
        for ((column, _), (found_column, _)) in letters(wanted).zip(letters(found)) {
            if !has_upper || wanted.as_str().as_bytes()[column].is_ascii_uppercase() {
                landed[column].push(found_column);
            }
        }
    }

    let pairs = |letters: usize| (letters * (letters - 1) / 2) as f64;
    let (mut recovered, mut possible, mut whole, mut core) = (0.0, 0.0, 0.0, 0.0);
    for columns in landed.iter_mut().filter(|columns| columns.len() > 1) {
        columns.sort_unstable();
        recovered += columns.chunk_by(usize::eq).map(|same| pairs(same.len())).sum::<f64>();
        possible += pairs(columns.len());
        whole += f64::from(columns.first() == columns.last());
        core += 1.0;
    }
    if core == 0.0 {
        return Err(MsaError::NoCoreColumns);
    }
    Ok(Accuracy { sp: recovered / possible, tc: whole / core })
}

fn letters(row: &Row) -> impl Iterator<Item = (usize, Cell)> {
    row.cells().iter().copied().enumerate().filter(|(_, cell)| cell.letter().is_some())
}

/// The sum over all pairs of rows of their score as a global pairwise alignment.
///
/// Each pair skips the columns where both have a gap, and pays for end gaps. A `?` is a letter that
/// scores 0. The earlier row of a pair takes the rows of the matrix. The time is in proportion to
/// the number of cells, not of pairs.
///
/// ```
/// use seqalign_core::{Alphabet, GapCost, Matrix, MultipleAlignment};
///
/// let dna = Alphabet::dna();
/// let alignment = MultipleAlignment::new(&dna, [("a", "ACGT"), ("b", "A--T"), ("c", "AC-T")])?;
/// let (matrix, gaps) = (Matrix::match_mismatch(&dna, 2, -1), GapCost::first_then_each(3, 1)?);
/// assert_eq!(msa_tar::sum_of_pairs(&alignment, &matrix, gaps)?, (4.0 - 4.0) + (6.0 - 3.0) + (4.0 - 3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sum_of_pairs(
    alignment: &MultipleAlignment,
    matrix: &Matrix,
    gaps: GapCost,
) -> Result<f64, MsaError> {
    let (rows, alphabet) = (alignment.rows(), alignment.alphabet());
    if matrix.alphabet() != alphabet {
        let (name, expected) = (rows[0].name().clone(), matrix.alphabet().clone());
        return Err(MsaError::WrongAlphabet { name, expected, found: alphabet.clone() });
    }
    let kinds = alphabet.letters().len();
    // How often each letter is above each other, and how often a gap opens or is opposite a letter.
    let (mut pairs, mut openings, mut unpaired) = (vec![0_u64; kinds * kinds], 0_u64, 0_u64);
    // The rows, in groups by the column of their last letter, earliest first.
    let mut waiting = vec![(0..rows.len()).collect::<Vec<_>>()];
    for column in 0..alignment.columns() {
        let mut above = vec![0; kinds];
        for letter in rows.iter().filter_map(|row| row.cells()[column].letter()) {
            let counts = pairs[letter.index() * kinds..].iter_mut().zip(&above);
            counts.for_each(|(count, above)| *count += above);
            above[letter.index()] += 1;
        }
        // A letter opens a gap in each row whose last letter is no earlier than its own row's.
        let mut filled = Vec::new();
        for group in &mut waiting {
            filled.extend(group.extract_if(.., |&mut row| rows[row].cells()[column] != Cell::GAP));
            openings += (filled.len() * group.len()) as u64;
        }
        unpaired += (filled.len() * (rows.len() - filled.len())) as u64;
        waiting.push(filled);
        waiting.retain(|group| !group.is_empty());
    }

    let scores =
        alphabet.letters().flat_map(|b| alphabet.letters().map(move |a| matrix.score(&a, &b)));
    let gain: f64 = scores.zip(pairs).map(|(score, count)| f64::from(score) * count as f64).sum();
    Ok(gain
        - f64::from(gaps.first()) * openings as f64
        - f64::from(gaps.each()) * (unpaired - openings) as f64)
}
