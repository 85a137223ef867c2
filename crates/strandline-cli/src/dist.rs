//! `strandline dist`.

use std::io::{self, Write};

use clap::Args;
use serde_json::Value as Json;
use strandline::align::Name;
use strandline::models::{AllPairs, Distances, Model};
use strandline::phylo::DistanceMatrix;

use crate::Common;
use crate::failure::Failure;
use crate::input::Source;
use crate::model::{ModelOptions, note_saturated};
use crate::output::{Output, json_name};
use crate::terminal::{Progress, note};

/// Maximum-likelihood distances between all rows of an alignment.
///
/// Writes a square PHYLIP matrix with whole names, in substitutions per site. With --json, the
/// variances come too.
#[derive(Args)]
pub(crate) struct Options {
    /// FASTA, Clustal, PHYLIP or Stockholm, plain or gzipped; - is standard input
    #[arg(value_parser = Source::parser())]
    alignment: Source,
    #[command(flatten)]
    model: ModelOptions,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let mut output = Output::open(common.output.as_deref())?;
    let (model, alignment) = options.model.apply(&options.alignment)?;
    let pairs = AllPairs::new(&model, &alignment);
    let pairs = if common.json { pairs.with_variances() } else { pairs };
    let found = pairs
        .run(Progress::new("pairs").callback())
        .map_err(|error| Failure::about(&options.alignment, error))?;
    note_saturated(&alignment, found.saturated().count(), found.saturated().next());

    if common.json {
        output.write_with(|sink| write_json(sink, &model, &alignment.names(), &found))?;
    } else {
        if let Some(name) = alignment.names().iter().find(|name| name.as_bytes().contains(&b' ')) {
            note(format_args!(
                "names such as {name:?} keep their blanks, which some programs cannot read"
            ));
        }
        let matrix = DistanceMatrix::new(alignment.names(), found.distances);
        let matrix = matrix.map_err(|error| Failure::about(&options.alignment, error))?;
        output.write_with(|sink| matrix.write_phylip(sink))?;
    }
    output.finish()
}

fn write_json(
    sink: &mut dyn Write,
    model: &Model,
    names: &[Name],
    found: &Distances,
) -> io::Result<()> {
    let names: Vec<_> = names.iter().map(json_name).collect();
    write!(
        sink,
        r#"{{"model":{},"names":{},"pairs":["#,
        Json::from(model.to_string()),
        Json::from(names.clone())
    )?;
    let (variances, mut saturated) =
        (found.variances.iter().flatten(), found.saturated().peekable());
    for (number, ((pair, distance), variance)) in
        found.pairs().zip(&found.distances).zip(variances).enumerate()
    {
        let (a, b, saturated) =
            (&names[pair.0], &names[pair.1], saturated.next_if_eq(&pair).is_some());
        writeln!(sink, "{}", if number > 0 { "," } else { "" })?;
        write!(
            sink,
            r#"{{"a":{a},"b":{b},"distance":{distance},"variance":{variance:e},"saturated":{saturated}}}"#
        )?;
    }
    writeln!(sink, "\n]}}")
}
