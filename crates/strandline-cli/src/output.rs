//! Where results go.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use strandline::align::Name;

use crate::failure::Failure;

/// Standard output, a device, or a file that appears only on [`finish`](Self::finish).
pub(crate) struct Output {
    label: String,
    sink: Sink,
}

enum Sink {
    Stream(Box<dyn Write>),
    /// The draft has no name, so nothing is left of it if the program is killed.
    File {
        draft: File,
        target: PathBuf,
    },
}

impl Output {
    /// Fails now, before the work is done, if `path` cannot be written.
    pub(crate) fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self {
                label: "standard output".into(),
                sink: Sink::Stream(Box::new(io::stdout())),
            });
        };
        let label = path.display().to_string();
        let sink = Sink::open(path).map_err(|error| Failure::about(&label, error))?;
        Ok(Self { label, sink })
    }

    /// Refuses outputs of which one would replace another.
    pub(crate) fn check_distinct<'a>(
        outputs: impl IntoIterator<Item = &'a Self>,
    ) -> Result<(), Failure> {
        let mut targets = Vec::new();
        for output in outputs {
            if let Sink::File { target, .. } = &output.sink {
                if targets.contains(&target) {
                    return Err(Failure::Usage(format!(
                        "{} is named for two outputs",
                        output.label
                    )));
                }
                targets.push(target);
            }
        }
        Ok(())
    }

    /// Not buffered: give it large pieces.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let written = match &mut self.sink {
            Sink::Stream(stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
            Sink::File { draft, .. } => draft.write_all(bytes),
        };
        written.map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            _ => Failure::about(&self.label, error),
        })
    }

    pub(crate) fn finish(self) -> Result<(), Failure> {
        let Sink::File { draft, target } = self.sink else { return Ok(()) };
        publish(draft, &target).map_err(|error| Failure::about(self.label, error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let exists = path.try_exists()?;
        // `/dev/stdout` and its kin may lead to a plain file that someone else has open.
        let is_descriptor =
            ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|p| path.starts_with(p));
        if exists {
            let file = File::options().append(true).open(path)?;
            if is_descriptor || !path.is_file() {
                return Ok(Self::Stream(Box::new(file)));
            }
        }
        if !exists && path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let target = if exists {
            path.canonicalize()?
        } else {
            let path = std::path::absolute(path)?;
            folder(&path).canonicalize()?.join(path.file_name().ok_or(io::ErrorKind::InvalidInput)?)
        };
        Ok(Self::File { draft: tempfile::tempfile_in(folder(&target))?, target })
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn publish(mut draft: File, target: &Path) -> io::Result<()> {
    // Created as any other file is, so that it gets the usual permissions.
    let mut whole =
        tempfile::Builder::new().make_in(folder(target), |path| File::create_new(path))?;
    if let Ok(replaced) = fs::metadata(target) {
        whole.as_file().set_permissions(replaced.permissions())?;
    }
    draft.rewind()?;
    io::copy(&mut draft, whole.as_file_mut())?;
    whole.as_file().sync_data()?;
    whole.persist(target)?;
    Ok(())
}

/// A name as a JSON string.
pub(crate) fn json_name(name: &Name) -> serde_json::Value {
    name.to_string().into()
}
