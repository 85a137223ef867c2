//! The further files that `tune` writes.

use std::io::{self, Write};

use strandline::align::{Aligner, Decimal, no_progress};
use strandline::plot::LandscapePlot;
use strandline::tune::{Landscape, Objective, Parameter, ReferencePair, References, TuneError};

use super::subject::Subject;
use crate::input::Source;
use crate::output::cell;
use crate::terminal::Progress;

/// Unless a range is given, the picture reaches to so many times a parameter's value.
const VIEW: i64 = 3;

pub(super) fn matrix(sink: &mut dyn Write, aligner: &Aligner) -> io::Result<()> {
    writeln!(sink, "# Learned for global alignment in which {}", aligner.gaps())?;
    sink.write_all(aligner.scoring().to_ncbi().as_bytes())
}

/// The first three fields of a table's row.
fn label(sources: &[Source], pair: &ReferencePair) -> String {
    let [a, b] = pair.names();
    format!("{}\t{a}\t{b}", cell(&sources[pair.family()].to_string()))
}

pub(super) fn per_pair(
    sink: &mut dyn Write,
    sources: &[Source],
    references: &References,
    accuracies: &[f64],
) -> io::Result<()> {
    writeln!(sink, "family\ta\tb\tcore_pairs\taccuracy")?;
    references.pairs().iter().zip(accuracies).try_for_each(|(pair, accuracy)| {
        writeln!(sink, "{}\t{}\t{accuracy:.6}", label(sources, pair), pair.core_pairs())
    })
}

pub(super) fn regions(
    sink: &mut dyn Write,
    sources: &[Source],
    objective: &Objective,
    references: &References,
) -> io::Result<()> {
    let features = match objective.parameters().len() {
        3 => "matches\tmismatches\tindels\tgaps",
        _ => "matrix_score\tgaps\textensions",
    };
    writeln!(sink, "family\ta\tb\t{features}\taccuracy\tcigar\tcorners")?;
    let (progress, total) = (Progress::new("pairs"), references.pairs().len() as u64);
    for (done, pair) in (1..).zip(references.pairs()) {
        for region in objective.decompose(pair, no_progress).map_err(io::Error::other)? {
            writeln!(
                sink,
                "{}\t{}\t{:.6}\t{}\t{}",
                label(sources, pair),
                joined(region.features, "\t"),
                region.accuracy,
                region.cigar,
                joined(region.corners.iter().map(|values| joined(values, ",")), " "),
            )?;
        }
        let _ = progress.callback()(done, total);
    }
    Ok(())
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The plane through the result. Of three parameters, the one held is `indel` if it is at its least.
pub(super) fn picture(
    subject: &Subject,
    references: &References,
    values: &[Decimal],
) -> Result<String, TuneError> {
    let mut objective = subject.objective.clone();
    let parameters = subject.objective.parameters().iter().zip(values.iter().copied());
    let mut free: Vec<(&Parameter, _)> =
        parameters.filter(|(parameter, _)| parameter.is_free()).collect();
    let pairs = references.pairs().len();
    let mut title = format!("Accuracy of {pairs} pair{}", if pairs == 1 { "" } else { "s" });
    if free.len() == 3 {
        let (held, value) = free.remove(usize::from(free[1].1 == free[1].0.low()));
        objective = objective.with_value(held.name(), value)?;
        title += &format!(", with {} at {value}", held.name());
    }
    for &(parameter, value) in &free {
        if !subject.ranged.iter().any(|name| name == parameter.name()) {
            let reach = value.max(parameter.usual()).millionths() * VIEW;
            let high = Decimal::from_millionths(reach).max(1.into()).min(parameter.high());
            objective = objective.with_range(parameter.name(), parameter.low()..=high)?;
        }
    }
    let landscape = Landscape::new(&objective, references, Progress::new("pairs").callback())?;
    let [x, y] = [free[0].1, free[1].1];
    let plot = LandscapePlot::new(&landscape).with_title(title);
    Ok(plot.with_mark([x.into(), y.into()], format!("{x}, {y}")).to_svg())
}
