//! Alignments out.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use super::{blocks, phylip, write_fasta};
use crate::{MultipleAlignment, Name};

/// A file format for alignments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum AlignmentFormat {
    /// Aligned FASTA, the only one that keeps whole headers.
    Fasta,
    /// Clustal, with `*` under the columns that hold one letter throughout.
    Clustal,
    /// Stockholm, without annotation.
    Stockholm,
    /// PHYLIP.
    Phylip {
        /// Names take exactly ten bytes, where the relaxed form has any length and then a blank.
        strict: bool,
        /// Blocks of 60 columns, where the sequential form has a line for each row.
        interleaved: bool,
    },
}

/// Why an alignment was not written. Faults in the names are found before any output.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A name would have to be cut.
    #[error(
        "the name {0:?} is longer than the 10 bytes of strict PHYLIP; relaxed PHYLIP has no limit"
    )]
    NameTooLong(Name),
    /// A name would be read back as something else.
    #[error("in this format a line that starts with {0:?} is not a row")]
    NameIsMarkup(Name),
    /// Two names differ only in blanks and underscores.
    #[error("this format has no blanks in names, so {0:?} and {1:?} would be the same")]
    NamesCollide(Name, Name),
}

impl AlignmentFormat {
    /// The name as this format holds it: where a blank would end it, blanks become `_`.
    pub fn spell(self, name: &Name) -> Name {
        let keeps_spaces = matches!(self, Self::Fasta | Self::Phylip { strict: true, .. });
        let spell = |&byte: &u8| {
            if byte.is_ascii_whitespace() && !(keeps_spaces && byte == b' ') { b'_' } else { byte }
        };
        name.as_bytes().iter().map(spell).collect::<Vec<_>>().into()
    }

    /// What starts each row's first line: its name, and blanks up to the letters.
    fn labels(self, alignment: &MultipleAlignment) -> Result<Vec<Vec<u8>>, WriteError> {
        let strict = matches!(self, Self::Phylip { strict: true, .. });
        let (mut labels, mut originals) = (Vec::new(), HashMap::new());
        for name in alignment.rows().iter().map(|row| row.name()) {
            let label = self.spell(name).as_bytes().to_vec();
            let is_markup = match self {
                Self::Stockholm => label.starts_with(b"#") || label.starts_with(b"//"),
                Self::Clustal => label.iter().all(|byte| b"*:.".contains(byte)),
                _ => false,
            };
            if is_markup {
                return Err(WriteError::NameIsMarkup(name.clone()));
            }
            if strict && label.len() > phylip::STRICT_WIDTH {
                return Err(WriteError::NameTooLong(name.clone()));
            }
            if let Some(other) = originals.insert(label.clone(), name) {
                return Err(WriteError::NamesCollide(other.clone(), name.clone()));
            }
            labels.push(label);
        }
        let width = |label: &[u8]| {
            if strict { label.len() } else { String::from_utf8_lossy(label).chars().count() }
        };
        // Two blanks after a relaxed name, and ten bytes at least, suit every reader of PHYLIP.
        let widest = labels
            .iter()
            .map(|label| width(label) + if strict { 0 } else { 2 })
            .fold(phylip::STRICT_WIDTH, usize::max);
        for label in &mut labels {
            label.resize(label.len() + widest - width(label), b' ');
        }
        Ok(labels)
    }
}

/// Writes an alignment. See [`AlignmentFormat::spell`] for names with blanks.
pub fn write_alignment(
    output: impl Write,
    alignment: &MultipleAlignment,
    format: AlignmentFormat,
) -> Result<(), WriteError> {
    let mut output = BufWriter::new(output);
    match format {
        AlignmentFormat::Fasta => {
            alignment
                .rows()
                .iter()
                .try_for_each(|row| write_fasta(&mut output, row.header(), row.as_str()))?;
        }
        AlignmentFormat::Clustal => {
            blocks::write_clustal(&mut output, alignment, &format.labels(alignment)?)?
        }
        AlignmentFormat::Stockholm => {
            blocks::write_stockholm(&mut output, alignment, &format.labels(alignment)?)?
        }
        AlignmentFormat::Phylip { interleaved, .. } => {
            phylip::write(&mut output, alignment, &format.labels(alignment)?, interleaved)?;
        }
    }
    Ok(output.flush()?)
}
