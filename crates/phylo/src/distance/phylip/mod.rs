//! Distance matrices in PHYLIP's format.

mod builder;
mod error;
mod names;
mod numbers;
mod row;
mod write;

use std::io::Read;

use seqalign_core::io::Lines;

use self::builder::Builder;
pub use self::error::{PhylipError, PhylipRowError};
use super::matrix::{DistanceMatrix, check_taxon_count};

const COMMENT: &[u8] = b";";

impl DistanceMatrix {
    /// Reads the number of taxa, and then a row for each: its name and its distances.
    ///
    /// The matrix is square, or a lower triangle with or without the diagonal. Rows may be wrapped.
    /// Names may be long, hold spaces, be quoted, or fill ten columns with no blank after them.
    /// Memory grows with the rows read, whatever number the file announces.
    pub fn read_phylip(source: impl Read) -> Result<Self, PhylipError> {
        let mut lines = Lines::new(source)?;
        let mut builder = None;
        while let Some((line, text)) = lines.next_line()? {
            let text = text.trim_ascii();
            match &mut builder {
                _ if text.is_empty() || text.starts_with(COMMENT) => {}
                None => builder = Some(Builder::new(taxon_count(line, text)?)),
                Some(builder) => builder.add_line(line, text)?,
            }
        }
        builder.ok_or(PhylipError::Empty)?.finish()
    }
}

fn taxon_count(line: u64, text: &[u8]) -> Result<usize, PhylipError> {
    let at_line = |cause| PhylipError::Row { line, cause };
    let count = std::str::from_utf8(text).ok().and_then(|text| text.parse().ok());
    let count = count.ok_or_else(|| at_line(PhylipRowError::NoCount(error::excerpt(text))))?;
    check_taxon_count(count).map_err(|cause| at_line(cause.into()))?;
    Ok(count)
}
