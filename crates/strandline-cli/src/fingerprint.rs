//! `strandline fingerprint`.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use clap::Args;
use serde_json::{Value as Json, json};
use strandline::align::{Alphabet, Record};
use strandline::fingerprint::masses::{
    Digest, Enzyme, Hit, Index, Ion, MassError, MassKind, Match, Modification, Peaks, Search,
    Tolerance,
};

use crate::Common;
use crate::failure::Failure;
use crate::input::{AlphabetName, Sequences, Source};
use crate::output::{Data, Output, cell, json_name, power_of_ten};
use crate::terminal::{Progress, note};

pub(crate) const COLUMNS: &str =
    "protein\tmatched\tpeaks\tpeptides\tcoverage\tchance\texpect\tsignificant";

/// Identify a protein by the masses of its peptides.
///
/// Ranks the proteins by the chance that random peptides would match as many peaks. `expect` is how
/// many proteins of the database would do as well by chance. With --json, the peptides come too.
#[derive(Args)]
pub(crate) struct Options {
    /// Proteins in FASTA, plain or gzipped; - is standard input
    #[arg(value_parser = Source::parser())]
    database: Source,
    /// Peak lists: a mass on each line, or a table with a column m/z or mass
    #[arg(required = true, value_parser = Source::parser())]
    peaks: Vec<Source>,
    /// The greatest error of a peak, as in 0.2Da or 50ppm
    #[arg(long, value_name = "ERROR", default_value_t)]
    tolerance: Tolerance,
    /// trypsin, trypsin/p, lys-c, lys-n, arg-c, asp-n, glu-c, glu-c-phosphate, chymotrypsin, pepsin or cnbr
    #[arg(long, value_name = "NAME", default_value_t)]
    enzyme: Enzyme,
    /// The most uncut sites in a peptide
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(..=Digest::MAX_MISSED as i64))]
    missed_cleavages: u8,
    /// A fixed modification, such as carbamidomethyl, C+57.02146 or nterm+42.01057; may be repeated
    #[arg(long, value_name = "CHANGE")]
    modification: Vec<Modification>,
    /// The peaks are average masses [default: monoisotopic]
    #[arg(long)]
    average: bool,
    /// The peaks are neutral masses [default: MH+]
    #[arg(long)]
    neutral: bool,
    /// How many proteins to list for each peak list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    /// The largest `expect` that is called significant
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    significance: f64,
    /// Say `protein` if the database is taken for nucleotides
    #[arg(long)]
    alphabet: Option<AlphabetName>,
}

impl Options {
    fn digest(&self) -> Digest {
        let digest = Digest::new(self.enzyme)
            .with_missed_cleavages(self.missed_cleavages.into())
            .with_masses(if self.average { MassKind::Average } else { MassKind::Monoisotopic });
        self.modification.iter().copied().fold(digest, Digest::with_modification)
    }

    fn proteins(&self) -> Result<Vec<Record>, Failure> {
        let sequences = Sequences::read([&self.database])?;
        let alphabet =
            sequences.alphabet(self.alphabet, Some((&Alphabet::protein(), "fingerprint")))?;
        Ok(sequences.into_records(&alphabet)?.swap_remove(0))
    }
}

struct Found<'a> {
    source: &'a Source,
    peaks: Peaks,
    hits: Vec<Hit>,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    if !(options.significance > 0.0 && options.significance < 1.0) {
        return Err(Failure::Usage("--significance must be between 0 and 1".into()));
    }
    let mut output = Output::sparing(common, &[Data::Sequences, Data::Peaks])?;
    let lists = options.peaks.iter().map(|source| source.read(Peaks::read));
    let lists: Vec<_> = lists.collect::<Result<_, _>>()?;
    let proteins = options.proteins()?;
    let index = Index::new(&proteins, &options.digest(), Progress::new("proteins").callback())
        .map_err(|error| match error {
            MassError::ModifiedTwice(_) => Failure::Usage(error.to_string()),
            _ => Failure::about(&options.database, error),
        })?;
    let search = Search::new(&index)
        .with_tolerance(options.tolerance)
        .with_ion(if options.neutral { Ion::Neutral } else { Ion::Protonated })
        .with_top(options.top as usize);

    let mut all = Vec::new();
    for (source, peaks) in options.peaks.iter().zip(lists) {
        let hits = search.run(&peaks, Progress::new("proteins").callback());
        let hits = hits.map_err(|error| Failure::about(source, error))?;
        if !hits.first().is_some_and(|best| best.is_significant(options.significance)) {
            note(format_args!(
                "{source}: no protein is significant (peaks read: {})",
                peaks.masses().len()
            ));
        }
        all.push(Found { source, peaks, hits });
    }
    output.write_with(|sink| match common.json {
        true => writeln!(sink, "{}", to_json(&all, &proteins, options.significance)),
        false => write_table(sink, &all, &proteins, options.significance),
    })?;
    output.finish()
}

fn write_table(
    sink: &mut dyn Write,
    all: &[Found],
    proteins: &[Record],
    level: f64,
) -> io::Result<()> {
    let first = |cell: String| if all.len() > 1 { cell + "\t" } else { String::new() };
    writeln!(sink, "{}{COLUMNS}", first("file".into()))?;
    for Found { source, peaks, hits } in all {
        for hit in hits {
            sink.write_all(first(cell(&source.to_string())).as_bytes())?;
            sink.write_all(proteins[hit.protein].name.as_bytes())?;
            write!(
                sink,
                "\t{}\t{}\t{}\t{:.3}",
                hit.matched,
                peaks.masses().len(),
                hit.peptides,
                hit.coverage
            )?;
            let [chance, expect] =
                [hit.ln_chance, hit.ln_expect].map(|ln| power_of_ten(ln / LN_10));
            writeln!(
                sink,
                "\t{chance}\t{expect}\t{}",
                if hit.is_significant(level) { "yes" } else { "no" }
            )?;
        }
    }
    Ok(())
}

fn to_json(all: &[Found], proteins: &[Record], level: f64) -> Json {
    let hit = |hit: &Hit| {
        let protein = &proteins[hit.protein];
        let peptide = |Match { peptide, peak, error, .. }: &Match| {
            json!({
                "start": peptide.range.start + 1,
                "end": peptide.range.end,
                "sequence": protein.sequence.as_str()[peptide.range.clone()],
                "missed_cleavages": peptide.missed,
                "mass": peptide.mass,
                "peak": peak,
                "error": error,
            })
        };
        json!({
            "protein": json_name(&protein.name),
            "header": json_name(&protein.header),
            "matched": hit.matched,
            "peptides": hit.peptides,
            "coverage": hit.coverage,
            "log10_chance": hit.ln_chance / LN_10,
            "log10_expect": hit.ln_expect / LN_10,
            "significant": hit.is_significant(level),
            "matches": hit.matches.iter().map(peptide).collect::<Json>(),
        })
    };
    let search = |Found { source, peaks, hits }: &Found| {
        let hits: Json = hits.iter().map(hit).collect();
        json!({"file": source.to_string(), "peaks": peaks.masses().len(), "hits": hits})
    };
    json!({"proteins": proteins.len(), "searches": all.iter().map(search).collect::<Json>()})
}
