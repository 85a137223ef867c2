//! Streams, and files that appear only when whole.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

pub(super) enum Sink {
    Stream(Box<dyn Write>),
    /// The draft has no name, so nothing is left of it if the program is killed.
    File {
        draft: File,
        target: PathBuf,
    },
}

impl Sink {
    pub(super) fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File { draft, .. } => draft,
        }
    }

    pub(super) fn open(path: &Path) -> io::Result<Self> {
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

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
}

/// In lower case, and before any `.gz`.
pub(crate) fn ending(path: &Path) -> Option<String> {
    let name = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
    Some(name.extension()?.to_str()?.to_ascii_lowercase())
}

pub(super) fn publish(mut draft: File, target: &Path) -> io::Result<()> {
    // Created as any other file is, so that it gets the usual permissions.
    let mut whole =
        tempfile::Builder::new().make_in(folder(target), |path| File::create_new(path))?;
    if let Ok(replaced) = fs::metadata(target) {
        whole.as_file().set_permissions(replaced.permissions())?;
    }
    draft.rewind()?;
    if is_gzip(target) {
        let mut packed = GzEncoder::new(whole.as_file_mut(), Compression::default());
        io::copy(&mut draft, &mut packed)?;
        packed.finish()?;
    } else {
        io::copy(&mut draft, whole.as_file_mut())?;
    }
    whole.as_file().sync_data()?;
    whole.persist(target)?;
    Ok(())
}
