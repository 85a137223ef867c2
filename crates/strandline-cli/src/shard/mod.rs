//! Shard files: one machine's part of a job, which `merge` puts together with the others.
//!
//! A file is a line of JSON, the part's results, and a closing line by which a damaged copy shows.

pub(crate) mod merge;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::ops::Range;
use std::path::Path;

use clap::Args;
use flate2::{CrcReader, CrcWriter};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use strandline::align::{Name, Shard};

use crate::failure::Failure;
use crate::output::Output;

const FORMAT: u32 = 1;
const OPENING: &[u8] = br#"{"strandline_shard":"#;

/// The last bytes of a shard, after those with this CRC-32.
fn closing(checksum: u32) -> String {
    format!("\nend of shard {checksum:08x}\n")
}

#[derive(Args)]
pub(crate) struct ShardOption {
    /// Do only part I of N, and write a file for `strandline merge`
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
}

/// What the results are, and what else it takes to put them together.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Work {
    /// A stretch of the output itself.
    Text,
    /// Little-endian: an `f64` for each pair, and then for JSON an `f32` variance for each.
    Distances { names: Vec<Name>, model: String },
    /// The replicates' trees, in Newick.
    Replicates { tree: Name, replicates: u32, report: Json },
}

#[derive(Serialize, Deserialize)]
struct Header {
    strandline_shard: u32,
    shard: Shard,
    /// A digest of the input and the options, to tell the shards of different jobs apart.
    job: u32,
    json: bool,
    work: Work,
}

/// Writes a shard. `job` is all that the results depend on, and `results` writes them.
pub(crate) fn write(
    mut output: Output,
    (shard, json): (Shard, bool),
    (work, job): (Work, impl Serialize),
    results: impl FnOnce(&mut Output) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut digest = CrcWriter::new(io::sink());
    serde_json::to_writer(&mut digest, &(env!("CARGO_PKG_VERSION"), job))
        .expect("a job is plain data");
    let header = Header { strandline_shard: FORMAT, shard, job: digest.crc().sum(), json, work };
    output.write_with(|sink| {
        serde_json::to_writer(&mut *sink, &header)?;
        writeln!(sink)
    })?;
    results(&mut output)?;
    output.write(closing(output.checksum()).as_bytes())?;
    output.finish()
}

/// The header of a shard that is whole, and where its results lie in the file.
fn check(path: &Path) -> io::Result<(Header, Range<u64>)> {
    if !path.is_file() && (path.exists() || path == Path::new("-")) {
        return Err(io::Error::other("a shard is read twice, so it must be a plain file"));
    }
    let (mut file, mut line, mut last) =
        (BufReader::new(File::open(path)?), Vec::new(), Vec::new());
    if !file.fill_buf()?.starts_with(OPENING) {
        return Err(io::Error::other("this is no file written by --shard"));
    }
    let start = file.read_until(b'\n', &mut line)? as u64;
    let format = String::from_utf8_lossy(&line[OPENING.len()..]);
    let format = format.split_once(',').and_then(|(number, _)| number.parse::<u32>().ok());
    if format.is_some_and(|format| format > FORMAT) {
        return Err(io::Error::other("the shard was written by a later version of strandline"));
    }
    let end = file.get_ref().metadata()?.len().saturating_sub(closing(0).len() as u64);
    file.rewind()?;
    let mut summed = CrcReader::new(file.by_ref().take(end));
    io::copy(&mut summed, &mut io::sink())?;
    let expected = closing(summed.crc().sum());
    file.read_to_end(&mut last)?;
    if last != expected.as_bytes() || end < start {
        return Err(io::Error::other("the shard is cut off or was altered; run it again"));
    }
    Ok((serde_json::from_slice(&line)?, start..end))
}
