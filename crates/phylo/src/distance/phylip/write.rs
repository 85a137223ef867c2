//! Writes a square matrix.

use std::io::{self, Write};

use super::names::{self, STRICT_WIDTH};
use crate::DistanceMatrix;

impl DistanceMatrix {
    /// Writes the square matrix, a row to a line, with whole names. `sink` need not be buffered.
    ///
    /// Distances have ten decimals. Those below 0.0001 or from 100,000 up are written exactly, with
    /// an exponent. A name that would not read back as it stands is put in double quotes.
    pub fn write_phylip(&self, mut sink: impl Write) -> io::Result<()> {
        let taxa = self.names.len();
        writeln!(sink, "{taxa}")?;
        let (mut row, mut line) = (Vec::new(), Vec::new());
        for (a, name) in self.names.iter().enumerate() {
            line.clear();
            names::write(name.as_bytes(), &mut line);
            line.resize(line.len().max(STRICT_WIDTH), b' ');
            // Fetching first lets the cache misses of the column overlap.
            row.clear();
            row.extend((0..taxa).filter_map(|b| self.get(a, b)));
            for &distance in &row {
                write_distance(distance, &mut line)?;
            }
            line.push(b'\n');
            sink.write_all(&line)?;
        }
        sink.flush()
    }
}

fn write_distance(distance: f64, line: &mut Vec<u8>) -> io::Result<()> {
    const ONE: u64 = 10_000_000_000;
    if distance != 0.0 && !(1e-4..1e5).contains(&distance) {
        return write!(line, " {distance:.16e}");
    }
    let units = (distance * ONE as f64 + 0.5) as u64;
    let (whole, fraction) = (units / ONE, units % ONE);
    match whole {
        0..10 => line.extend([b' ', b'0' + whole as u8]),
        _ => write!(line, " {whole}")?,
    }
    let mut text = [b'.'; 11];
    let pairs = [100_000_000, 1_000_000, 10_000, 100, 1].map(|unit| (fraction / unit % 100) as u8);
    for (digits, pair) in text[1..].as_chunks_mut().0.iter_mut().zip(pairs) {
        *digits = [b'0' + pair / 10, b'0' + pair % 10];
    }
    line.extend(text);
    Ok(())
}
