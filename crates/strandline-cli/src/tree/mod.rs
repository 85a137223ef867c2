//! `strandline tree`.

mod options;

use std::ops::ControlFlow;

pub(crate) use options::Options;
use serde_json::{Value as Json, json};
use strandline::align::{MultipleAlignment, no_progress};
use strandline::phylo::{
    Bootstrap, DistanceAnalysis, DistanceMatrix, LikelihoodError, Support, Tree, TreeLikelihood,
    TreeMethod, TreeSearch, distance_tree, least_squares_lengths, usual_models,
};
use strandline::plot::PhylogramPlot;

use crate::Common;
use crate::failure::Failure;
use crate::input::Sequences;
use crate::model::{ModelChoice, note_saturated};
use crate::output::{Data, Output, Outputs, json_name, newick_line};
use crate::shard::{self, Work};
use crate::terminal::{Progress, note};

/// Of the lengths in a tree from sequences.
pub(crate) const UNIT: &str = "substitutions per site";

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let (joining, support) = (options.joining()?, options.support()?);
    let outputs = Outputs::open(common, [&options.svg])?;
    if let (Some(method), true) = (joining, options.distances) {
        let tree = from_distances(options, method)?;
        return write(outputs, &tree, common.json.then(|| json!({})), None);
    }
    let sequences = Sequences::read_unless(&options.input, Data::Distances, "--distances")?;
    let choice = options.model.choose(&sequences)?;
    let alignment = options.alignment(sequences, choice.alphabet())?;
    let outgroup = options.outgroup(&alignment.names())?;
    let job = Job { options, choice, alignment: &alignment, support };
    let Found { tree, report, build } =
        joining.map_or_else(|| job.search(), |method| job.join(method))?;
    let mut tree = options.root(tree, &outgroup)?;

    if let Support::Bootstrap { replicates } = support {
        let (bootstrap, progress) =
            (Bootstrap::new(replicates).with_seed(options.seed), Progress::new("replicates"));
        if let Some(shard) = options.part.shard {
            let work = Work::Replicates { tree: tree.to_newick().into(), replicates, report };
            let bootstrap = bootstrap.with_shard(shard);
            let mut trees = bootstrap.trees(&alignment, build, progress.callback());
            let write = |output: &mut Output| {
                trees.try_for_each(|tree| {
                    output.write(&newick_line(&tree.map_err(|error| options.failure(error))?))
                })
            };
            let job = (work, (&alignment, options.seed, joining));
            return shard::write(outputs.into_main(), (shard, common.json), job, write);
        }
        let supported = bootstrap.support(&tree, &alignment, build, progress.callback());
        tree = supported.map_err(|error| options.failure(error))?;
    }
    write(outputs, &tree, common.json.then_some(report), Some(UNIT))
}

/// Writes Newick, or the JSON `report` with the tree in it; and a picture if one is wanted.
pub(crate) fn write(
    outputs: Outputs<1>,
    tree: &Tree,
    report: Option<Json>,
    unit: Option<&str>,
) -> Result<(), Failure> {
    let svg = outputs.is_wanted(0).then(|| {
        let plot = PhylogramPlot::new(tree);
        match unit {
            Some(unit) => plot.with_unit(unit).to_svg().into(),
            None => plot.to_svg().into(),
        }
    });
    let text = match report {
        Some(Json::Object(mut report)) => {
            report.insert("tree".into(), json_name(&tree.to_newick().into()));
            format!("{}\n", Json::from(report)).into()
        }
        _ => newick_line(tree),
    };
    outputs.finish(&text, [svg])
}

fn from_distances(options: &Options, method: TreeMethod) -> Result<Tree, Failure> {
    let matrix = options.input.read(DistanceMatrix::read_phylip)?;
    let outgroup = options.outgroup(matrix.names())?;
    let (kept, negative) =
        (options.least_squares.then(|| matrix.clone()), options.negative_lengths());
    let tree = distance_tree(matrix, method, negative, Progress::new("steps").callback());
    let mut tree = tree.map_err(|error| options.failure(error))?;
    if let Some(matrix) = kept {
        tree = least_squares_lengths(&tree, &matrix, None, negative, no_progress)
            .map_err(|error| options.failure(error))?;
    }
    options.root(tree, &outgroup)
}

/// An alignment to make a tree of.
struct Job<'a> {
    options: &'a Options,
    choice: ModelChoice,
    alignment: &'a MultipleAlignment,
    support: Support,
}

type Build = Box<
    dyn Fn(
            &MultipleAlignment,
            &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
        ) -> Result<Tree, LikelihoodError>
        + Sync,
>;

struct Found {
    tree: Tree,
    /// What `--json` has besides the tree.
    report: Json,
    /// Makes a replicate's tree in the same way.
    build: Build,
}

impl Job<'_> {
    fn join(&self, method: TreeMethod) -> Result<Found, Failure> {
        let Self { options, alignment, .. } = *self;
        let analysis = DistanceAnalysis::new(self.choice.fit(alignment, &options.input)?)
            .with_method(method)
            .with_least_squares(options.least_squares)
            .with_negative_lengths(options.negative_lengths());
        let found = analysis
            .tree(alignment, Progress::new("steps").callback())
            .map_err(|error| options.failure(error))?;
        note_saturated(&alignment.names(), found.saturated_pairs, found.first_saturated, false);
        let report = json!({"model": analysis.model().to_string(), "saturated_pairs": found.saturated_pairs});
        let build: Build =
            Box::new(move |replicate, progress| Ok(analysis.replicate_tree(replicate, progress)?));
        Ok(Found { tree: found.tree, report, build })
    }

    fn search(&self) -> Result<Found, Failure> {
        let Self { options, alignment, .. } = *self;
        let refuse = |error| options.failure(error);
        let search =
            |spec, support| TreeSearch::new(spec).with_support(support).with_seed(options.seed);
        let run = |search: &TreeSearch| {
            search.run(alignment, Progress::new("steps").callback()).map_err(refuse)
        };
        let mut spec = self.choice.for_likelihood();
        if options.choose_model {
            let (first, candidates) =
                (run(&search(spec, Support::None))?.tree, usual_models(alignment.alphabet()));
            let likelihood = TreeLikelihood::new(&first, alignment).map_err(refuse)?;
            spec = likelihood
                .choose_model(&candidates, Progress::new("models").callback())
                .map_err(refuse)?
                .swap_remove(0)
                .0;
        }
        let is_resampled = matches!(self.support, Support::Bootstrap { .. });
        let search = search(spec, if is_resampled { Support::None } else { self.support });
        let found = run(&search)?;
        note_saturated(&alignment.names(), found.saturated_pairs, found.first_saturated, true);
        note(format_args!(
            "the log-likelihood is {:.3} under {:.4}",
            found.ln_likelihood, found.model
        ));
        let report = json!({"model": found.model.to_string(), "lnl": found.ln_likelihood, "bic": found.bic, "saturated_pairs": found.saturated_pairs});
        let build: Build = Box::new(move |replicate, progress| {
            search.replicate_tree(&found.model, replicate, progress)
        });
        Ok(Found { tree: found.tree, report, build })
    }
}
