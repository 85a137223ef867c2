//! `time-distances MODEL FILE` prints the CPU time for all distances of an alignment in memory, on
//! one thread and with the model's tables still to be made.

use std::error::Error;
use std::fs::File;

use cpu_time::ProcessTime;
use strandline::align::{io, no_progress};
use strandline::models::{AllPairs, Model};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [model, path] = &arguments[..] else {
        return Err("usage: time-distances MODEL FILE".into());
    };
    let model: Model = model.parse()?;
    let alignment = io::read_alignment(File::open(path)?, model.alphabet())?;
    let seconds = rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let start = ProcessTime::now();
        AllPairs::new(&model, &alignment).run(no_progress).map(|_| start.elapsed().as_secs_f64())
    })?;
    println!("{seconds}");
    Ok(())
}
