//! `time-tree METHOD FILE` prints the CPU time to check a matrix in memory and build its tree, and
//! the length of that tree. The file is a condensed matrix of little-endian `f64`.

use std::error::Error;
use std::fs::File;
use std::io::{BufReader, Read};

use cpu_time::ProcessTime;
use strandline::align::no_progress;
use strandline::phylo::{DistanceMatrix, NegativeLengths, TreeMethod, distance_tree};

/// Reads in small pieces, so that the peak memory is that of one matrix.
fn read_distances(path: &str) -> std::io::Result<Vec<f64>> {
    let file = File::open(path)?;
    let mut distances = vec![0.0; file.metadata()?.len() as usize / size_of::<f64>()];
    let (mut file, mut bytes) = (BufReader::new(file), [0; size_of::<f64>()]);
    for distance in &mut distances {
        file.read_exact(&mut bytes)?;
        *distance = f64::from_le_bytes(bytes);
    }
    Ok(distances)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [method, path] = &arguments[..] else {
        return Err("usage: time-tree METHOD FILE".into());
    };
    let method = match method.as_str() {
        "nj" => TreeMethod::Nj,
        "average" => TreeMethod::Upgma,
        "single" => TreeMethod::Single,
        _ => return Err("the methods are nj, average and single".into()),
    };
    let distances = read_distances(path)?;
    let names = (0..=(2 * distances.len()).isqrt()).map(|taxon| taxon.to_string().into()).collect();

    let start = ProcessTime::now();
    let matrix = DistanceMatrix::new(names, distances)?;
    let tree = distance_tree(matrix, method, NegativeLengths::Zero, no_progress)?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{seconds} {}", tree.preorder().filter_map(|node| node.length()).sum::<f64>());
    Ok(())
}
