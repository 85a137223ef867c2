//! `strandline tree`.

mod options;

pub(crate) use options::Options;
use serde_json::{Value as Json, json};
use strandline::align::{MultipleAlignment, Name, no_progress};
use strandline::phylo::{
    Bootstrap, DistanceAnalysis, DistanceMatrix, Support, Tree, TreeLikelihood, TreeMethod,
    TreeSearch, distance_tree, least_squares_lengths, usual_models,
};
use strandline::plot::PhylogramPlot;

use crate::Common;
use crate::failure::Failure;
use crate::input::Sequences;
use crate::model::{ModelChoice, note_saturated};
use crate::output::{Outputs, json_name, newick_line};
use crate::terminal::{Progress, note};

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let (joining, support) = (options.joining()?, options.support()?);
    let outputs = Outputs::open(common, [&options.svg])?;
    let (tree, mut report) = if let (Some(method), true) = (joining, options.distances) {
        (from_distances(options, method)?, json!({}))
    } else {
        let sequences = Sequences::read([&options.input])?;
        let choice = options.model.choose(&sequences)?;
        let alignment = options.alignment(sequences, choice.alphabet())?;
        let job = Job {
            options,
            choice,
            outgroup: options.outgroup(&alignment.names())?,
            alignment,
            support,
        };
        joining.map_or_else(|| job.search(), |method| job.join(method))?
    };
    let svg = options.svg.as_ref().map(|_| {
        let plot = PhylogramPlot::new(&tree);
        if options.distances { plot } else { plot.unit("substitutions per site") }.to_svg().into()
    });
    let text = if common.json {
        report["tree"] = json_name(&tree.to_newick().into());
        format!("{report}\n").into()
    } else {
        newick_line(&tree)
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

/// An alignment to make a tree of. Each way returns the tree, and what else `--json` reports.
struct Job<'a> {
    options: &'a Options,
    choice: ModelChoice,
    alignment: MultipleAlignment,
    outgroup: Vec<Name>,
    support: Support,
}

impl Job<'_> {
    fn join(&self, method: TreeMethod) -> Result<(Tree, Json), Failure> {
        let Self { options, alignment, .. } = self;
        let analysis = DistanceAnalysis {
            model: self.choice.fit(alignment, &options.input)?,
            method,
            least_squares: options.least_squares,
            negative_lengths: options.negative_lengths(),
        };
        let found = analysis
            .tree(alignment, Progress::new("steps").callback())
            .map_err(|error| options.failure(error))?;
        note_saturated(alignment, found.saturated_pairs, found.first_saturated);

        let mut tree = options.root(found.tree, &self.outgroup)?;
        if let Support::Bootstrap { replicates } = self.support {
            let bootstrap = Bootstrap { replicates, seed: options.seed };
            let supported = analysis.support(
                &tree,
                alignment,
                bootstrap,
                Progress::new("replicates").callback(),
            );
            tree = supported.map_err(|error| options.failure(error))?;
        }
        Ok((
            tree,
            json!({"model": analysis.model.to_string(), "saturated_pairs": found.saturated_pairs}),
        ))
    }

    fn search(&self) -> Result<(Tree, Json), Failure> {
        let Self { options, alignment, .. } = self;
        let refuse = |error| options.failure(error);
        let run = |spec, support| {
            let search = TreeSearch::new(spec).with_support(support).with_seed(options.seed);
            search.run(alignment, Progress::new("steps").callback()).map_err(refuse)
        };
        let mut spec = self.choice.for_likelihood();
        if options.choose_model {
            let (first, candidates) =
                (run(spec, Support::None)?.tree, usual_models(alignment.alphabet()));
            let likelihood = TreeLikelihood::new(&first, alignment).map_err(refuse)?;
            spec = likelihood
                .choose_model(&candidates, Progress::new("models").callback())
                .map_err(refuse)?
                .swap_remove(0)
                .0;
        }
        let found = run(spec, self.support)?;
        note_saturated(alignment, found.saturated_pairs, found.first_saturated);
        note(format_args!(
            "the log-likelihood is {:.3} under {:.4}",
            found.ln_likelihood, found.model
        ));
        let report = json!({"model": found.model.to_string(), "lnl": found.ln_likelihood, "bic": found.bic, "saturated_pairs": found.saturated_pairs});
        Ok((options.root(found.tree, &self.outgroup)?, report))
    }
}
