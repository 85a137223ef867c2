//! `strandline convert`.

use clap::Args;
use strandline::align::io::AlignmentFormat;

use crate::Common;
use crate::failure::Failure;
use crate::format::{FormatOptions, alignment_text, fasta_text, json_object};
use crate::input::{AlphabetName, FORMATS, Sequences, Source};
use crate::output::{Data, Outputs};

/// Write an alignment in another format.
#[derive(Args)]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    input: Source,
    #[command(flatten)]
    format: FormatOptions,
    /// Write the sequences without their gaps, as FASTA or JSON; they may have any lengths
    #[arg(long)]
    unaligned: bool,
    /// The kind of sequences [default: guessed from the letters]
    #[arg(long, ignore_case = true)]
    alphabet: Option<AlphabetName>,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let format = options.format.choose(common)?;
    if options.unaligned && format.is_some_and(|format| format != AlignmentFormat::Fasta) {
        return Err(Failure::Usage(
            "--unaligned sequences can only be written as FASTA or JSON".into(),
        ));
    }
    let outputs =
        Outputs::sparing(common, if options.unaligned { &[] } else { &[Data::Unaligned] }, [])?;
    let sequences = Sequences::read([&options.input])?;
    let alphabet = sequences.alphabet(options.alphabet, None)?;
    let text = if !options.unaligned {
        let alignment =
            sequences.into_alignment_or(&alphabet, "for plain sequences give --unaligned")?;
        alignment_text(&alignment, format)?
    } else if common.json {
        sequences.check_names()?;
        let records = sequences.into_records(&alphabet)?.remove(0);
        json_object(records.iter().map(|record| (&record.name, record.sequence.as_str())))
    } else {
        fasta_text(&sequences.into_records(&alphabet)?[0])
    };
    outputs.finish(&text, [])
}
