//! Where results go.

mod guard;
mod sink;
mod text;

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Crc;

pub(crate) use self::guard::Data;
use self::sink::{Sink, publish};
pub(crate) use self::sink::{ending, is_gzip};
pub(crate) use self::text::{cell, json_name, newick_line, power_of_ten};
use crate::Common;
use crate::failure::Failure;

/// Standard output, a device, or a file that appears only on [`finish`](Self::finish).
pub(crate) struct Output {
    label: String,
    sink: Sink,
    checksum: Crc,
}

impl Output {
    /// The only output of a command. See [`Outputs::sparing`].
    pub(crate) fn sparing(common: &Common, spared: &[Data]) -> Result<Self, Failure> {
        Outputs::sparing(common, spared, []).map(Outputs::into_main)
    }

    /// Fails now, before the work is done, if `path` cannot be written.
    fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self {
                label: "standard output".into(),
                sink: Sink::Stream(Box::new(io::stdout())),
                checksum: Crc::new(),
            });
        };
        let label = path.display().to_string();
        let sink = Sink::open(path).map_err(|error| Failure::about(&label, error))?;
        Ok(Self { label, sink, checksum: Crc::new() })
    }

    fn target(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Stream(_) => None,
            Sink::File { target, .. } => Some(target),
        }
    }

    /// The CRC-32 of the bytes written so far.
    pub(crate) fn checksum(&self) -> u32 {
        self.checksum.sum()
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_with(|sink| sink.write_all(bytes))
    }

    pub(crate) fn write_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut sink = BufWriter::new(Summed(self));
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

struct Summed<'a>(&'a mut Output);

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.sink.writer().write(bytes).inspect(|&count| self.0.checksum.update(&bytes[..count]))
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
    /// Outputs that hold neither sequences nor distances, and so spare files of those.
    pub(crate) fn open(common: &Common, paths: [&Option<PathBuf>; N]) -> Result<Self, Failure> {
        let spared = &[Data::Sequences, Data::Distances][..];
        Self::sparing(common, spared, paths.map(|path| (path, spared)))
    }

    /// Refuses an output that would replace another, an input, or the data that it is to spare.
    pub(crate) fn sparing(
        common: &Common,
        main: &[Data],
        extra: [(&Option<PathBuf>, &[Data]); N],
    ) -> Result<Self, Failure> {
        common.output.iter().try_for_each(|path| guard::check_main(path, main, &common.inputs))?;
        let main = Output::open(common.output.as_deref())?;
        let open = |(path, spared): (&Option<PathBuf>, _)| {
            let Some(path) = path else { return Ok(None) };
            guard::check_extra(path, spared, &common.inputs)?;
            Output::open(Some(path)).map(Some)
        };
        let extra: Vec<_> = extra.into_iter().map(open).collect::<Result<_, _>>()?;
        // The shell may have sent the main output to a file.
        let redirected = Path::new("/dev/stdout").canonicalize().ok();
        let redirected = redirected.as_deref().filter(|_| main.target().is_none());
        let mut targets: HashSet<_> = redirected.into_iter().collect();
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
