//! Where results go.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use strandline::align::Name;
use strandline::phylo::Tree;

use crate::Common;
use crate::failure::Failure;

/// Standard output, a device, or a file that appears only on [`finish`](Self::finish).
pub(crate) struct Output {
    label: String,
    sink: Sink,
    length: u64,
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
                length: 0,
            });
        };
        let label = path.display().to_string();
        let sink = Sink::open(path).map_err(|error| Failure::about(&label, error))?;
        Ok(Self { label, sink, length: 0 })
    }

    fn target(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Stream(_) => None,
            Sink::File { target, .. } => Some(target),
        }
    }

    /// The bytes written so far.
    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_with(|sink| sink.write_all(bytes))
    }

    pub(crate) fn write_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut sink = BufWriter::new(Counted(self));
        let written = write(&mut sink).and_then(|()| sink.flush());
        drop(sink);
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

struct Counted<'a>(&'a mut Output);

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.sink.writer().write(bytes).inspect(|&count| self.0.length += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.sink.writer().flush()
    }
}

pub(crate) type Content<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// The main output, and those of `N` options that may name further files.
pub(crate) struct Outputs<const N: usize> {
    main: Output,
    extra: Vec<Option<Output>>,
}

impl<const N: usize> Outputs<N> {
    /// Also refuses outputs of which one would replace another.
    pub(crate) fn open(common: &Common, paths: [&Option<PathBuf>; N]) -> Result<Self, Failure> {
        let main = Output::open(common.output.as_deref())?;
        let open = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Output::open(Some(path))).transpose()
        };
        let extra: Vec<_> = paths.into_iter().map(open).collect::<Result<_, _>>()?;
        let mut targets = HashSet::new();
        let all: Vec<_> = extra.iter().flatten().chain([&main]).collect();
        if let Some(repeated) =
            all.iter().find(|output| output.target().is_some_and(|target| !targets.insert(target)))
        {
            return Err(Failure::Usage(format!("{} is named for two outputs", repeated.label)));
        }
        Ok(Self { main, extra })
    }

    /// Whether the option with this index named a file.
    pub(crate) fn is_wanted(&self, index: usize) -> bool {
        self.extra[index].is_some()
    }

    pub(crate) fn into_main(self) -> Output {
        self.main
    }

    pub(crate) fn finish(self, main: &[u8], extra: [Option<Vec<u8>>; N]) -> Result<(), Failure> {
        let content = |bytes: Vec<u8>| {
            Box::new(move |sink: &mut dyn Write| sink.write_all(&bytes)) as Content
        };
        self.finish_with(main, extra.map(|bytes| bytes.map(content)))
    }

    /// Only the contents that were asked for are made. No file appears before all are written.
    pub(crate) fn finish_with(
        self,
        main: &[u8],
        extra: [Option<Content>; N],
    ) -> Result<(), Failure> {
        let extra =
            self.extra.into_iter().zip(extra).filter_map(|(output, content)| output.zip(content));
        let main: (_, Content) = (self.main, Box::new(|sink| sink.write_all(main)));
        let (mut all, contents): (Vec<_>, Vec<_>) = extra.chain([main]).unzip();
        for (output, content) in all.iter_mut().zip(contents) {
            // A reader that stops early, as `head` does, must not cost the user the other files.
            match output.write_with(content) {
                Ok(()) | Err(Failure::OutputClosed) => {}
                Err(failure) => return Err(failure),
            }
        }
        all.into_iter().try_for_each(Output::finish)
    }
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File { draft, .. } => draft,
        }
    }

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

pub(crate) fn newick_line(tree: &Tree) -> Vec<u8> {
    [tree.to_newick(), b"\n".into()].concat()
}

/// Text as one cell of a table.
pub(crate) fn cell(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Ten to any power, to four digits.
pub(crate) fn power_of_ten(exponent: f64) -> String {
    if exponent == f64::NEG_INFINITY {
        return "0".into();
    }
    // From the exponent of the rounded number, since 9.9999 has that of 10.00.
    let whole = (exponent - 0.999_95f64.log10()).floor();
    match whole {
        -2.0..=3.0 => format!("{:.*}", (3.0 - whole) as usize, 10f64.powf(exponent)),
        _ => format!("{:.3}e{whole}", 10f64.powf(exponent - whole)),
    }
}
