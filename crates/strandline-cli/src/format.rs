//! The options that choose a format for an alignment.

use clap::{Args, ValueEnum};
use strandline::align::io::{AlignmentFormat, write_alignment, write_fasta};
use strandline::align::{MultipleAlignment, Name, Record};

use crate::Common;
use crate::failure::Failure;
use crate::output::{ending, json_name};
use crate::terminal::note;

#[derive(Args)]
pub(crate) struct FormatOptions {
    /// The format to write [default: by the ending of --output, else fasta]
    #[arg(long, conflicts_with = "json", ignore_case = true)]
    format: Option<Format>,
    /// Write PHYLIP in blocks of 60 columns
    #[arg(long, conflicts_with = "json")]
    interleaved: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Fasta,
    Clustal,
    Stockholm,
    /// Names of any length
    Phylip,
    /// Names of up to ten bytes
    PhylipStrict,
}

impl FormatOptions {
    /// The format, or `None` for JSON.
    pub(crate) fn choose(&self, common: &Common) -> Result<Option<AlignmentFormat>, Failure> {
        let interleaved = self.interleaved;
        let given = match (self.format, common.output.as_deref().and_then(ending).as_deref()) {
            (Some(format), _) => Some(format),
            (_, Some("aln" | "clw" | "clustal")) => Some(Format::Clustal),
            (_, Some("sto" | "stk" | "stockholm")) => Some(Format::Stockholm),
            (_, Some("phy" | "phylip")) => Some(Format::Phylip),
            (_, Some("nex" | "nexus" | "nxs")) if !common.json => {
                return Err(Failure::Usage(
                    "NEXUS cannot be written; give another ending, or a --format".into(),
                ));
            }
            _ => None,
        };
        let format = match given {
            Some(Format::Phylip) => AlignmentFormat::Phylip { strict: false, interleaved },
            Some(Format::PhylipStrict) => AlignmentFormat::Phylip { strict: true, interleaved },
            _ if interleaved => {
                return Err(Failure::Usage("--interleaved needs a PHYLIP --format".into()));
            }
            Some(Format::Clustal) => AlignmentFormat::Clustal,
            Some(Format::Stockholm) => AlignmentFormat::Stockholm,
            Some(Format::Fasta) | None => AlignmentFormat::Fasta,
        };
        Ok((!common.json).then_some(format))
    }
}

pub(crate) fn alignment_text(
    alignment: &MultipleAlignment,
    format: Option<AlignmentFormat>,
) -> Result<Vec<u8>, Failure> {
    let Some(format) = format else {
        return Ok(json_object(alignment.rows().iter().map(|row| (row.name(), row.as_str()))));
    };
    let mut text = Vec::new();
    write_alignment(&mut text, alignment, format)
        .map_err(|error| Failure::about("--format", error))?;
    if let Some(row) = alignment.rows().iter().find(|row| format.spell(row.name()) != *row.name()) {
        note(format_args!(
            "this format has no blanks in names, so {:?} is written {:?}",
            row.name(),
            format.spell(row.name())
        ));
    }
    Ok(text)
}

pub(crate) fn fasta_text(records: &[Record]) -> Vec<u8> {
    let mut text = Vec::new();
    for record in records {
        write_fasta(&mut text, &record.header, record.sequence.as_str())
            .expect("a vector takes any bytes");
    }
    text
}

/// Name to sequence, in order, as the commands read it.
pub(crate) fn json_object<'a>(rows: impl Iterator<Item = (&'a Name, &'a str)>) -> Vec<u8> {
    let members: Vec<_> =
        rows.map(|(name, letters)| format!("{}:\"{letters}\"", json_name(name))).collect();
    format!("{{\n{}\n}}\n", members.join(",\n")).into()
}
