//! `strandline dist`.

use std::io::{self, Write};

use clap::Args;
use serde_json::Value as Json;
use strandline::align::{Name, Shard};
use strandline::models::{AllPairs, Distances};
use strandline::phylo::{DistanceMatrix, DistanceMatrixError};

use crate::Common;
use crate::failure::Failure;
use crate::input::{FORMATS, Source};
use crate::model::{ModelOptions, note_saturated};
use crate::output::{Data, Output, json_name};
use crate::shard::{self, ShardOption, Work};
use crate::terminal::{Progress, note};

/// Maximum-likelihood distances between all rows of an alignment.
///
/// Writes a square PHYLIP matrix with whole names, in substitutions per site. With --json, the
/// variances come too.
#[derive(Args)]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    alignment: Source,
    #[command(flatten)]
    part: ShardOption,
    #[command(flatten)]
    model: ModelOptions,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let mut output = Output::sparing(common, &[Data::Sequences])?;
    let (model, alignment) = options.model.apply(&options.alignment)?;
    let rows = alignment.rows().len();
    // Else only `merge` would tell, after all the shards' work.
    if options.part.shard.is_some() && !common.json && rows > DistanceMatrix::MAX_TAXA {
        return Err(Failure::about(&options.alignment, DistanceMatrixError::TooManyTaxa(rows)));
    }
    let pairs = AllPairs::new(&model, &alignment)
        .with_shard(options.part.shard.unwrap_or(Shard::WHOLE))
        .with_variances(common.json);
    let found = pairs
        .run(Progress::new("pairs").callback())
        .map_err(|error| Failure::about(&options.alignment, error))?;
    let names = alignment.names();
    let Some(shard) = options.part.shard else {
        write(&mut output, &model.to_string(), names, found)?;
        return output.finish();
    };
    let numbers = |sink: &mut dyn Write| {
        found.distances.iter().try_for_each(|distance| sink.write_all(&distance.to_le_bytes()))?;
        found
            .variances
            .iter()
            .flatten()
            .try_for_each(|variance| sink.write_all(&variance.to_le_bytes()))
    };
    let job = (Work::Distances { names, model: model.to_string() }, (&alignment, &model));
    shard::write(output, (shard, common.json), job, |output| output.write_with(numbers))
}

/// Writes JSON if there are variances, and else a matrix.
pub(crate) fn write(
    output: &mut Output,
    model: &str,
    names: Vec<Name>,
    found: Distances,
) -> Result<(), Failure> {
    note_saturated(&names, found.saturated().count(), found.saturated().next(), false);
    if found.variances.is_some() {
        return output.write_with(|sink| write_json(sink, model, &names, &found));
    }
    if let Some(name) = names.iter().find(|name| name.as_bytes().contains(&b' ')) {
        note(format_args!(
            "names such as {name:?} keep their blanks, which some programs cannot read"
        ));
    }
    let matrix = DistanceMatrix::new(names, found.distances);
    let matrix = matrix.map_err(|error| Failure::Input(error.to_string()))?;
    output.write_with(|sink| matrix.write_phylip(sink))
}

fn write_json(
    sink: &mut dyn Write,
    model: &str,
    names: &[Name],
    found: &Distances,
) -> io::Result<()> {
    let names: Vec<_> = names.iter().map(json_name).collect();
    write!(
        sink,
        r#"{{"model":{},"names":{},"pairs":["#,
        Json::from(model),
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
