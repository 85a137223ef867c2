//! Times strandline, the plain path or the crate `bio` on one job. `timing.py` gives the protocol.

use std::error::Error;
use std::fs::File;
use std::time::Instant;

use bio::alignment::pairwise;
use cpu_time::ProcessTime;
use strandline::align::{
    AlignError, Aligner, Alphabet, Decimal, GapCost, Matrix, Mode, Pairs, Sequence, SimdLevel,
    StandardMatrix, io, no_progress,
};
use strandline_benches::plain_score;

struct Job {
    sequences: Vec<Sequence>,
    all_pairs: bool,
    traced: bool,
    aligner: Aligner,
}

impl Job {
    fn pairs(&self) -> Box<dyn Iterator<Item = (&Sequence, &Sequence)> + '_> {
        let all = &self.sequences;
        match self.all_pairs {
            true => Box::new(
                (0..all.len()).flat_map(move |a| all[a + 1..].iter().map(move |b| (&all[a], b))),
            ),
            false => Box::new(all.chunks_exact(2).map(|pair| (&pair[0], &pair[1]))),
        }
    }

    fn strandline(&self) -> Result<Decimal, AlignError> {
        let (aligner, all) = (&self.aligner, Pairs::within(&self.sequences));
        match (self.all_pairs, self.traced) {
            (true, false) => aligner.score_pairs(all, no_progress)?.map(|pair| Ok(pair?.2)).sum(),
            (true, true) => {
                aligner.align_pairs(all, no_progress)?.map(|pair| Ok(pair?.2.score())).sum()
            }
            (false, false) => self.pairs().map(|(a, b)| aligner.score(a, b)).sum(),
            (false, true) => self.pairs().map(|(a, b)| Ok(aligner.align(a, b)?.score())).sum(),
        }
    }

    fn plain(&self) -> Decimal {
        self.pairs().map(|(a, b)| plain_score(&self.aligner, a, b)).sum()
    }

    fn bio(&self) -> Decimal {
        let integer = |score: Decimal| f64::from(score) as i32;
        let score = |a, b| self.aligner.scoring().get(a, b).map_or(0, integer);
        let table: Vec<[i32; 256]> =
            (0..=255).map(|a| std::array::from_fn(|b| score(a, b as u8))).collect();
        let (gaps, score) =
            (self.aligner.gaps(), |a: u8, b: u8| table[usize::from(a)][usize::from(b)]);
        let mut aligner =
            pairwise::Aligner::new(-integer(gaps.first()), -integer(gaps.each()), score);
        let align = |(a, b): (&Sequence, &Sequence)| {
            let (a, b) = (a.as_str().as_bytes(), b.as_str().as_bytes());
            let alignment = if self.aligner.mode() == Mode::Local {
                aligner.local(a, b)
            } else {
                aligner.global(a, b)
            };
            Decimal::from(alignment.score)
        };
        self.pairs().map(align).sum()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if arguments == ["levels"] {
        SimdLevel::supported().iter().for_each(|level| println!("{level}"));
        return Ok(());
    }
    let [variant, path, shape, goal, mode, scores, first, each, budget] = &arguments[..] else {
        return Err("usage: VARIANT FILE SHAPE GOAL MODE SCORES FIRST EACH SECONDS".into());
    };
    let matrix = match scores.split_once(',') {
        Some((hit, miss)) => {
            Matrix::match_mismatch(&Alphabet::dna(), hit.parse::<i32>()?, miss.parse::<i32>()?)
        }
        None => StandardMatrix::from_name(scores).ok_or("unknown matrix")?.matrix(),
    };
    let records = io::read_records(File::open(path)?, matrix.alphabet())?;
    let gaps = GapCost::first_then_each(first.parse::<i32>()?, each.parse::<i32>()?)?;
    let mode =
        Mode::ALL.into_iter().find(|known| known.to_string() == *mode).ok_or("unknown mode")?;
    let level = SimdLevel::supported().into_iter().find(|level| level.to_string() == *variant);
    let job = Job {
        sequences: records.into_iter().map(|record| record.sequence).collect(),
        all_pairs: shape == "all",
        traced: goal == "trace",
        aligner: Aligner::new(matrix, gaps, mode)
            .with_simd_level(level.unwrap_or(SimdLevel::best())),
    };

    let threads = if variant == "two-threads" { 2 } else { 1 };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let budget = budget.parse()?;
    // The clock must be read by the thread that works: it lags for other threads that are running.
    Ok(pool.install(|| repeat(&job, variant, budget))?)
}

fn repeat(job: &Job, variant: &str, budget: f64) -> Result<(), AlignError> {
    let start = Instant::now();
    loop {
        let (cpu, wall) = (ProcessTime::now(), Instant::now());
        let sum = match variant {
            "bio" => job.bio(),
            "plain" => job.plain(),
            _ => job.strandline()?,
        };
        println!("{} {} {sum}", cpu.elapsed().as_secs_f64(), wall.elapsed().as_secs_f64());
        if start.elapsed().as_secs_f64() >= budget {
            return Ok(());
        }
    }
}
