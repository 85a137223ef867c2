//! The program, run as a user runs it.

mod align;
mod cluster;
mod context;
mod fingerprint;
mod forms;
mod likelihood;
#[cfg(target_os = "linux")]
mod limits;
mod msa;
mod output;
mod padic;
mod paternity;
mod ppv;
mod shards;
mod trees;
mod tune;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const GLOBINS: &str = include_str!("../../../../examples/data/globins45.fa");
const PEAKS: &str = include_str!("../../../../examples/data/peaks.csv");
const TRIO: &str = include_str!("../../../../examples/data/trio.csv");
const FREQUENCIES: &str = include_str!("../../../../examples/data/allele_frequencies.csv");

/// A folder to run in.
struct Folder(tempfile::TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// A folder with copies of reference files from `../shared/data`.
    fn with_shared(paths: &[&str]) -> Self {
        let (folder, data) =
            (Self::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data"));
        for path in paths.iter().map(Path::new) {
            std::fs::copy(data.join(path), folder.0.path().join(path.file_name().unwrap()))
                .unwrap();
        }
        folder
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_strandline"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn pipe(&self, input: &[u8], arguments: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe(b"", arguments)
    }

    /// The output of a run that must succeed.
    fn output(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "{arguments}: {}", run.stderr);
        run.stdout
    }

    fn assert_refused(&self, arguments: &str, status: i32, message: &str) {
        let run = self.run(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (status, ""), "{arguments}: {}", run.stderr);
        assert!(run.stderr.contains(message), "{arguments}: {}", run.stderr);
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }
}
