//! `strandline merge`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::Args;
use strandline::align::{Name, Shard, triangle};
use strandline::models::Distances;
use strandline::phylo::{SupportCounter, Tree};

use super::{Header, Work, check};
use crate::failure::Failure;
use crate::input::Source;
use crate::output::{Output, Outputs};
use crate::{Common, dist, tree};

/// Put together the shards of align, dist or tree, into the very output of one whole run.
#[derive(Args)]
pub(crate) struct Options {
    /// Every file that --shard wrote for the job, in any order
    #[arg(required = true, value_parser = Source::parser())]
    shards: Vec<Source>,
    /// Draw a tree in FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let (Header { json, work, .. }, parts) = in_order(&options.shards)?;
    if common.json && !json {
        return Err(Failure::Usage("--json must be given when the shards are made".into()));
    }
    if options.svg.is_some() && !matches!(work, Work::Replicates { .. }) {
        return Err(Failure::Usage("--svg needs the shards of `tree`".into()));
    }
    let output = || Output::sparing(common, &[]);
    match work {
        Work::Text => {
            let mut output = output()?;
            for part in &parts {
                let mut results = part.results()?;
                output.write_with(|sink| io::copy(&mut results, sink).map(drop))?;
            }
            output.finish()
        }
        Work::Distances { names, model } => {
            let (mut output, found) = (output()?, distances(&parts, names.len(), json)?);
            dist::write(&mut output, &model, names, found)?;
            output.finish()
        }
        Work::Replicates { tree, replicates, report } => {
            let outputs = Outputs::open(common, [&options.svg])?;
            let supported = supported(&parts, &tree, replicates)?;
            tree::write(outputs, &supported, json.then_some(report), Some(tree::UNIT))
        }
    }
}

struct Part<'a> {
    path: &'a Path,
    shard: Shard,
    /// Where its results lie in the file.
    bytes: Range<u64>,
}

impl Part<'_> {
    fn results(&self) -> Result<impl BufRead + use<>, Failure> {
        let mut file = File::open(self.path).map_err(|error| self.failure(error))?;
        file.seek(SeekFrom::Start(self.bytes.start)).map_err(|error| self.failure(error))?;
        Ok(BufReader::new(file).take(self.bytes.end - self.bytes.start))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::about(self.path.display(), cause)
    }

    /// Checks that it has its share of `total` results.
    fn check_count(&self, found: u64, total: u64) -> Result<(), Failure> {
        let share = self.shard.of(total);
        let is_whole = found == share.end - share.start;
        is_whole.then_some(()).ok_or_else(|| self.failure("the shard was altered; run it again"))
    }
}

/// Checks that the files are all the shards of one job, before anything is written.
fn in_order(shards: &[Source]) -> Result<(Header, Vec<Part<'_>>), Failure> {
    let checked = |path: &Path| check(path).map_err(|error| Failure::about(path.display(), error));
    let path = shards[0].path();
    let (first, bytes) = checked(path)?;
    let mut parts =
        BTreeMap::from([(first.shard.number(), Part { path, shard: first.shard, bytes })]);
    for path in shards[1..].iter().map(Source::path) {
        let (Header { shard, job, json, work, .. }, bytes) = checked(path)?;
        let part = Part { path, shard, bytes };
        if (job, json, shard.count(), &work)
            != (first.job, first.json, first.shard.count(), &first.work)
        {
            let other = &shards[0];
            return Err(
                part.failure(format!("its input, options, N or version are not those of {other}"))
            );
        }
        if let Some(twin) = parts.insert(shard.number(), part) {
            return Err(twin.failure(format!("{} is shard {shard} too", path.display())));
        }
    }
    let count = first.shard.count();
    match (1..=count).find(|number| !parts.contains_key(number)) {
        Some(number) => Err(Failure::Input(format!(
            "shard {number}/{count} is missing: there are {} of {count}",
            parts.len()
        ))),
        None => Ok((first, parts.into_values().collect())),
    }
}

fn distances(parts: &[Part], rows: usize, has_variances: bool) -> Result<Distances, Failure> {
    let (pairs, width) = (triangle::pair_count(rows), if has_variances { 12 } else { 8 });
    let (mut distances, mut variances) = (Vec::new(), Vec::new());
    for part in parts {
        let mut bytes = Vec::new();
        part.results()?.read_to_end(&mut bytes).map_err(|error| part.failure(error))?;
        let count = bytes.len() / width;
        part.check_count(if bytes.len() % width == 0 { count as u64 } else { u64::MAX }, pairs)?;
        let (own, spreads) = bytes.split_at(8 * count);
        distances.extend(own.as_chunks().0.iter().copied().map(f64::from_le_bytes));
        variances.extend(spreads.as_chunks().0.iter().copied().map(f32::from_le_bytes));
    }
    Ok(Distances { rows, first_pair: 0, distances, variances: has_variances.then_some(variances) })
}

fn supported(parts: &[Part], newick: &Name, replicates: u32) -> Result<Tree, Failure> {
    let tree = Tree::read_newick(newick.as_bytes()).map_err(|error| parts[0].failure(error))?;
    let counter = SupportCounter::new(&tree).map_err(|error| parts[0].failure(error))?;
    for part in parts {
        let before = counter.replicates();
        for line in part.results()?.split(b'\n') {
            let line = line.map_err(|error| part.failure(error))?;
            let replicate = Tree::read_newick(&line[..]).map_err(|error| part.failure(error))?;
            counter.add(&replicate).map_err(|error| part.failure(error))?;
        }
        part.check_count((counter.replicates() - before) as u64, replicates.into())?;
    }
    Ok(counter.labelled_tree())
}
