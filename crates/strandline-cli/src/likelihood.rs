//! `strandline likelihood`.

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value as Json, json};
use strandline::align::MultipleAlignment;
use strandline::models::Model;
use strandline::phylo::{
    FittedTree, Lengths, LikelihoodError, NodeId, Tree, TreeLikelihood, usual_models,
};

use crate::Common;
use crate::failure::Failure;
use crate::input::{FORMATS, Sequences, Source};
use crate::model::{ModelOptions, model_help};
use crate::output::{Data, Outputs, json_name};
use crate::terminal::Progress;

/// How the names of inner nodes start.
pub(crate) const ANCESTOR: &str = "node";

/// The likelihood of an alignment on a given tree, with what the model leaves open fitted.
///
/// Writes JSON: the log-likelihood, the model with every value, the tree, and its BIC.
#[derive(Args)]
#[command(mut_arg("model", |model| model.help(model_help("GTR+G4 or LG+G4"))))]
pub(crate) struct Options {
    #[arg(value_parser = Source::parser(), help = FORMATS)]
    alignment: Source,
    /// A Newick tree with the rows as its leaves
    #[arg(long, value_name = "FILE", value_parser = Source::parser())]
    tree: Source,
    /// Fit the branch lengths too; the tree then needs none
    #[arg(long)]
    fit: bool,
    /// Fit the usual models, each with its own lengths, and take the one of lowest BIC
    #[arg(long, conflicts_with = "model")]
    choose_model: bool,
    /// Write a table of each column's log-likelihood to FILE
    #[arg(long, value_name = "FILE")]
    sites: Option<PathBuf>,
    /// Write the likeliest sequence of each inner node to FILE, as FASTA; the tree gets their names
    #[arg(long, value_name = "FILE")]
    ancestors: Option<PathBuf>,
    #[command(flatten)]
    model: ModelOptions,
}

pub(crate) fn run(options: &Options, common: &Common) -> Result<(), Failure> {
    let spared = &[Data::Sequences];
    let outputs = Outputs::sparing(
        common,
        spared,
        [(&options.sites, spared), (&options.ancestors, &[Data::Observed])],
    )?;
    let (sequences, tree) = (Sequences::read([&options.alignment])?, options.tree.read_tree()?);
    let choice = options.model.choose(&sequences)?;
    let alignment = sequences.into_alignment(choice.alphabet())?;
    let refuse = |error| Failure::about(&options.tree, error);

    let (given, mut report) = (TreeLikelihood::new(&tree, &alignment).map_err(refuse)?, json!({}));
    let FittedTree { mut tree, model, ln_likelihood, parameters, bic, .. } = if options.choose_model
    {
        let ranking = given
            .choose_model(&usual_models(choice.alphabet()), Progress::new("models").callback());
        let mut ranking = ranking.map_err(refuse)?;
        let entry = |(spec, fitted): &(_, FittedTree)| json!({"model": format!("{spec}"), "lnl": fitted.ln_likelihood, "bic": fitted.bic});
        report["models"] = ranking.iter().map(entry).collect();
        ranking.swap_remove(0).1
    } else {
        let lengths = if options.fit { Lengths::Fitted } else { Lengths::Fixed };
        given
            .fit(&choice.for_likelihood(), lengths, Progress::new("passes").callback())
            .map_err(refuse)?
    };

    let mut extra = [None, None];
    if options.sites.is_some() || options.ancestors.is_some() {
        let unnamed = tree.clone();
        let fitted = TreeLikelihood::new(&unnamed, &alignment).map_err(refuse)?;
        if options.sites.is_some() {
            extra[0] = Some(site_table(&fitted, &model).map_err(refuse)?);
        }
        if options.ancestors.is_some() {
            let ancestors = fitted.ancestors(&model).map_err(refuse)?;
            extra[1] = Some(name_ancestors(&mut tree, &alignment, |node| ancestors.sequence(node)));
        }
    }
    let keys: [(_, Json); 5] = [
        ("lnl", ln_likelihood.into()),
        ("model", model.to_string().into()),
        ("tree", json_name(&tree.to_newick().into())),
        ("parameters", parameters.into()),
        ("bic", bic.into()),
    ];
    keys.into_iter().for_each(|(key, value)| report[key] = value);
    outputs.finish(format!("{report:#}\n").as_bytes(), extra)
}

fn site_table(likelihood: &TreeLikelihood, model: &Model) -> Result<Vec<u8>, LikelihoodError> {
    let lines: String = (1..)
        .zip(likelihood.by_column(model)?)
        .map(|(column, value)| format!("{column}\t{value}\n"))
        .collect();
    Ok(format!("column\tlnl\n{lines}").into())
}

/// Names the inner nodes in preorder, keeping any label after a slash, and returns their FASTA.
///
/// The ancestors of RNA are written as RNA.
pub(crate) fn name_ancestors<T: Display>(
    tree: &mut Tree,
    leaves: &MultipleAlignment,
    sequence: impl Fn(NodeId) -> Option<T>,
) -> Vec<u8> {
    let (mut fasta, is_rna) = (String::new(), leaves.is_rna());
    let inner: Vec<_> = tree
        .preorder()
        .filter(|node| !node.is_leaf())
        .map(|node| (node.id(), node.name().cloned()))
        .collect();
    for (number, (node, label)) in (1..).zip(inner) {
        let letters = sequence(node).expect("the node is an inner one").to_string();
        let letters = if is_rna { letters.replace('T', "U") } else { letters };
        fasta += &format!(">{ANCESTOR}{number}\n{letters}\n");
        let label = label.map_or(Vec::new(), |label| [b"/", label.as_bytes()].concat());
        let name = [format!("{ANCESTOR}{number}").into_bytes(), label].concat();
        tree.set_name(node, Some(name.into())).expect("the node is the tree's own");
    }
    fasta.into()
}
