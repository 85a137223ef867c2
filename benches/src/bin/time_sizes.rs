//! `time-sizes [WORD]` prints the CPU time of each main library call on one thread, on a tiny, a usual and a
//! ten times larger input. With a word, only the calls that have it in their name are timed.

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ProcessTime;
use strandline::align::io::{self, AlignmentFormat};
use strandline::align::{Aligner, Mode, MultipleAlignment, Pairs, Record, no_progress};
use strandline::fingerprint::masses::{self, Digest, Index, Peaks};
use strandline::models::{AllPairs, ContextRates, Model};
use strandline::msa::{MsaAligner, MsaMode};
use strandline::padic::{AtkinU, Prime};
use strandline::phylo::{
    ContextFit, ContextSimulation, DistanceAnalysis, IndelLengths, Indels, Lengths, Simulation,
    Tree, TreeLikelihood, TreeSearch, default_model, random_tree, single_linkage_of_sequences,
};
use strandline::plot::PhylogramPlot;
use strandline::ppv::{Parameters, Repeats, Resolution, Tkf91};
use strandline::tune::{Objective, References, Trainer};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DNA: &str = "HKY{3}+F{0.2,0.3,0.3,0.2}+G4{0.8}";
const PROTEIN: &str = "WAG+G4{0.9}";
const SEED: u64 = 2027;
/// A quick call is repeated for so long.
const LEAST_TIME: Duration = Duration::from_millis(200);

/// Simulated sequences, with all that is true of them.
struct Family {
    model: Model,
    tree: Tree,
    alignment: MultipleAlignment,
    records: Vec<Record>,
}

impl Family {
    fn new(model: &str, leaves: usize, length: usize) -> Result<Self> {
        let mean_branch = if leaves == 2 { 0.15 } else { 0.03 };
        let (model, tree): (Model, _) = (model.parse()?, random_tree(leaves, mean_branch, SEED)?);
        let lengths = IndelLengths::Geometric { mean: 3.0 };
        let indels = Indels { insertion_rate: 0.01, deletion_rate: 0.01, lengths };
        let simulation = Simulation::new(model.clone(), length).with_indels(indels).with_seed(SEED);
        let alignment = simulation.run(&tree, no_progress)?;
        Ok(Self { model, tree, records: alignment.records(), alignment })
    }

    fn aligner(&self) -> Aligner {
        Aligner::standard(self.model.alphabet(), Mode::Global)
    }
}

/// Prints a row, if the call is wanted.
fn time<I, O>(
    call: &str,
    sizes: &str,
    inputs: &[I; 3],
    work: impl Fn(&I) -> Result<O>,
) -> Result<()> {
    if std::env::args().nth(1).is_some_and(|word| !call.contains(&word)) {
        return Ok(());
    }
    print!("| {call} | {sizes} |");
    for input in inputs {
        let (first, mut best) = (ProcessTime::now(), Duration::MAX);
        while best == Duration::MAX || first.elapsed() < LEAST_TIME {
            let start = ProcessTime::now();
            black_box(work(input)?);
            best = best.min(start.elapsed());
        }
        match best.as_secs_f64() * 1e3 {
            time @ ..0.1 => print!(" {time:.3} |"),
            time @ ..10.0 => print!(" {time:.1} |"),
            time => print!(" {time:.0} |"),
        }
    }
    println!();
    Ok(())
}

fn three<T>(sizes: [usize; 3], make: impl Fn(usize) -> Result<T>) -> Result<[T; 3]> {
    Ok([make(sizes[0])?, make(sizes[1])?, make(sizes[2])?])
}

fn pairs() -> Result<()> {
    let (sizes, pairs) =
        ("50, 1,000, 10,000 bases", &three([50, 1000, 10_000], |n| Family::new(DNA, 2, n))?);
    let tkf_model: Model = "JC".parse()?;
    let repeats = Repeats::for_alphabet(tkf_model.alphabet())?;
    let tkf = Tkf91::new(&tkf_model, Parameters { lambda: 0.0299, mu: 0.03, time: 0.3 })?;
    let pairs = &pairs
        .each_ref()
        .map(|pair| (pair.aligner(), &pair.records[0].sequence, &pair.records[1].sequence));
    time("Align a pair", sizes, pairs, |(aligner, a, b)| Ok(aligner.align(*a, *b)?))?;
    time("TKF91 alignment", sizes, pairs, |(_, a, b)| Ok(tkf.align(a, b, no_progress)?))?;
    time("TKF91 fit", sizes, pairs, |(_, a, b)| {
        Ok(Tkf91::fit(&tkf_model, Parameters::default(), a, b, no_progress)?)
    })?;
    time("Repeat array", sizes, pairs, |(_, a, b)| {
        Ok(repeats.picture(a, b, Resolution::Pixels(1000), no_progress)?)
    })
}

fn families(kind: &str, model: &str) -> Result<()> {
    let (sizes, families) =
        ("4, 100, 1,000 of 400", &three([4, 100, 1000], |n| Family::new(model, n, 400))?);
    let row = |call: &str, work: &dyn Fn(&Family) -> Result<()>| {
        time(&format!("{call}, {kind}"), sizes, families, work)
    };
    row("Write and read FASTA", &|family| {
        let mut text = Vec::new();
        io::write_alignment(&mut text, &family.alignment, AlignmentFormat::Fasta)?;
        Ok(io::read_alignment(&text[..], family.model.alphabet()).map(drop)?)
    })?;
    row("All scores", &|family| {
        let aligner = family.aligner();
        Ok(aligner
            .score_pairs(Pairs::within(&family.records), no_progress)?
            .try_for_each(|pair| pair.map(drop))?)
    })?;
    row("Single linkage", &|family| {
        Ok(single_linkage_of_sequences(&family.aligner(), &family.records, no_progress)
            .map(drop)?)
    })?;
    for mode in [MsaMode::Fast, MsaMode::Accurate] {
        let aligner = MsaAligner::default().with_mode(mode);
        row(&format!("Multiple alignment, {mode}"), &|family| {
            Ok(aligner.align(&family.records, no_progress).map(drop)?)
        })?;
    }
    let spec = default_model(families[0].model.alphabet());
    row("Fit a model without a tree", &|family| {
        Ok(spec.fit(&family.alignment, no_progress).map(drop)?)
    })?;
    row("All distances", &|family| {
        Ok(AllPairs::new(&family.model, &family.alignment).run(no_progress).map(drop)?)
    })?;
    row("BIONJ with least squares", &|family| {
        let analysis = DistanceAnalysis::new(family.model.clone()).with_least_squares(true);
        Ok(analysis.tree(&family.alignment, no_progress).map(drop)?)
    })?;
    row("Fit a tree, with ancestors", &|family| {
        let fitted = TreeLikelihood::new(&family.tree, &family.alignment)?.fit(
            &spec,
            Lengths::Fitted,
            no_progress,
        )?;
        Ok(TreeLikelihood::new(&fitted.tree, &family.alignment)?
            .ancestors(&fitted.model)
            .map(drop)?)
    })?;
    row("Tree search with support", &|family| {
        Ok(TreeSearch::new(spec.clone()).run(&family.alignment, no_progress).map(drop)?)
    })
}

fn trees() -> Result<()> {
    let sizes = "4, 1,000, 10,000 leaves";
    time("Simulate 400 bases", sizes, &[4, 1000, 10_000], |&leaves| Family::new(DNA, leaves, 400))?;
    let trees = &three([4, 1000, 10_000], |leaves| Ok(random_tree(leaves, 0.05, SEED)?))?;
    time("Write and read Newick", sizes, trees, |tree| {
        Ok(Tree::read_newick(&tree.to_newick()[..])?)
    })?;
    time("Draw a tree", sizes, trees, |tree| Ok(PhylogramPlot::new(tree).to_svg()))?;

    let tree = random_tree(6, 0.05, SEED)?;
    let genomes = three([200, 50_000, 500_000], |columns| {
        let simulation = ContextSimulation::new(ContextRates::cpg(3.0, 8.0)?, columns);
        Ok(simulation.with_seed(SEED).run(&tree, no_progress)?.alignment().clone().into())
    })?;
    time("Rates in context", "6 of 200, 50,000, 500,000", &genomes, |blocks| {
        Ok(ContextFit::default().run(&tree, blocks, no_progress)?)
    })
}

fn others() -> Result<()> {
    let family = Family::new(PROTEIN, 2, 1)?;
    let objective =
        Objective::gap_costs(family.aligner().scoring().clone(), family.aligner().gaps())?;
    let references = three([1, 30, 300], |pairs| {
        let alignments: Result<Vec<_>> = (0..pairs)
            .map(|pair| Ok(Family::new(PROTEIN, 2, 200 + pair % 30)?.alignment))
            .collect();
        Ok(References::new(&alignments?)?)
    })?;
    time("Tune gap costs", "1, 30, 300 pairs of 200", &references, |references| {
        Ok(Trainer::default().train(&objective, references, no_progress)?)
    })?;

    let (digest, mut simulator) =
        (Digest::default(), strandline_benches::Simulator::new(family.model.alphabet()));
    let proteins: Vec<_> = (0..200_000)
        .map(|number| Record::new(number.to_string(), simulator.sequence(100..=800)))
        .collect();
    let masses = digest.peptides(&proteins[0])?.into_iter().map(|peptide| peptide.mass);
    let peaks = Peaks::new(masses.filter(|mass| *mass > 800.0).take(30))?;
    time(
        "Index and search by masses",
        "10, 20,000, 200,000 proteins",
        &[10, 20_000, 200_000],
        |&count| {
            let index = Index::new(&proteins[..count], &digest, no_progress)?;
            Ok(masses::Search::new(&index).run(&peaks, no_progress).map(drop)?)
        },
    )?;

    let u = AtkinU::new(Prime::new(5)?, 8)?;
    time("5-adic slopes", "5, 100, 1,000", &[5, 100, 1000], |&count| {
        Ok(u.slopes(count, no_progress)?)
    })
}

fn main() -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    println!(
        "| Milliseconds | Sizes | Tiny | Usual | Ten times |\n| --- | --- | --- | --- | --- |"
    );
    pairs()?;
    families("DNA", DNA)?;
    families("protein", PROTEIN)?;
    trees()?;
    others()
}
