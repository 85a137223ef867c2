//! Fitting a model on a fixed topology, and choosing among models.

use std::ops::ControlFlow;

use mutation_models::{Model, ModelSpec};
use seqalign_core::Alphabet;
use seqalign_core::watch::Watch;

use super::TreeLikelihood;
use super::climb::{Climb, Estimate};
use super::error::{LikelihoodError, Result};
use super::process::with_states;
use super::shape::Outline;
use crate::Tree;

/// In log-likelihood.
pub(crate) const TOLERANCE: f64 = 1e-3;
const FIRST_LENGTH: f64 = 0.05;

/// Whether a fit may change the branch lengths.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Lengths {
    /// They stay as the tree has them.
    Fixed,
    /// They are fitted, from 0 to 10. The tree need have none.
    Fitted,
}

/// A tree and a model at their maximum likelihood.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct FittedTree {
    /// Branch lengths are substitutions per site.
    pub tree: Tree,
    /// With every value filled in.
    pub model: Model,
    /// The natural logarithm.
    pub ln_likelihood: f64,
    /// How many values came from the data: the model's, and the branch lengths if they were fitted.
    pub parameters: usize,
    /// The Bayesian information criterion, by the number of columns. Lower is better.
    pub bic: f64,
    /// In a search from BIONJ, the pairs of different rows that were saturated or shared no site.
    pub saturated_pairs: usize,
    /// The rows of the first such pair.
    pub first_saturated: Option<(usize, usize)>,
}

impl FittedTree {
    pub(crate) fn new(
        tree: Tree,
        model: Model,
        ln_likelihood: f64,
        parameters: usize,
        columns: usize,
    ) -> Self {
        let bic = parameters as f64 * (columns.max(1) as f64).ln() - 2.0 * ln_likelihood;
        Self {
            tree,
            model,
            ln_likelihood,
            parameters,
            bic,
            saturated_pairs: 0,
            first_saturated: None,
        }
    }
}

/// `GTR+G4` for DNA, and else `LG+G4`.
pub fn default_model(alphabet: &Alphabet) -> ModelSpec {
    if *alphabet == Alphabet::dna() { "GTR+G4" } else { "LG+G4" }
        .parse()
        .expect("these models exist")
}

/// The usual models of DNA or of protein, with and without variation of rates, to choose among.
pub fn usual_models(alphabet: &Alphabet) -> Vec<ModelSpec> {
    let (bases, suffixes): (&[_], &[_]) = match *alphabet == Alphabet::dna() {
        true => (&["JC", "K80", "HKY", "TN", "GTR"], &["", "+I", "+G4", "+I+G4"]),
        false => (&["LG", "WAG", "JTT", "Dayhoff"], &["", "+G4", "+I+G4", "+F+G4"]),
    };
    let names =
        bases.iter().flat_map(|base| suffixes.iter().map(move |suffix| format!("{base}{suffix}")));
    names.map(|name| name.parse().expect("these models exist")).collect()
}

impl TreeLikelihood<'_> {
    /// Maximises the likelihood over what the model leaves open, and the lengths if they are to be fitted.
    ///
    /// How many passes that takes is not known beforehand, so `progress` hears of them out of a total that grows.
    pub fn fit(
        &self,
        spec: &ModelSpec,
        lengths: Lengths,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<FittedTree> {
        let mut passes = 0;
        self.fit_from(self.tree, spec, lengths, &mut || {
            passes += 1;
            progress(passes, (passes + 5).max(30))
        })
    }

    /// Fits each model with its own branch lengths, and returns them by rising BIC. Progress counts models.
    pub fn choose_model(
        &self,
        candidates: &[ModelSpec],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<(ModelSpec, FittedTree)>> {
        let mut fits: Vec<(ModelSpec, FittedTree)> = Vec::new();
        for spec in candidates {
            let start = fits.last().map_or(self.tree, |(_, fitted)| &fitted.tree);
            let watch = &mut || progress(fits.len() as u64, candidates.len() as u64);
            fits.push((spec.clone(), self.fit_from(start, spec, Lengths::Fitted, watch)?));
        }
        fits.sort_by(|(_, a), (_, b)| a.bic.total_cmp(&b.bic));
        (!fits.is_empty()).then_some(fits).ok_or(LikelihoodError::NoModels)
    }

    fn fit_from(
        &self,
        start: &Tree,
        spec: &ModelSpec,
        lengths: Lengths,
        watch: Watch,
    ) -> Result<FittedTree> {
        let (open, outline) =
            (spec.opened(self.alignment)?, Outline::new(start, &self.names, |_| false));
        let moves_lengths = lengths == Lengths::Fitted;
        let first =
            if moves_lengths { first_lengths(&outline, start) } else { outline.lengths(start)? };
        let mut found = Estimate::start(&open, first)?;
        if moves_lengths || !found.coordinates.is_empty() {
            let climb = Climb {
                shape: &outline.shape,
                patterns: &self.patterns,
                open: &open,
                moves_lengths,
                tolerance: TOLERANCE,
                level: self.level,
            };
            found = with_states!(self.patterns.alphabet, N => climb.run::<N>(found, watch))?;
        }
        let mut tree = start.clone();
        for (node, branch) in outline.branches(start) {
            tree.set_length(node.id(), Some(found.lengths[branch]))
                .expect("the lengths are finite");
        }
        // The climb is exact but for branches of length zero.
        let ln_likelihood = match found.ln_likelihood {
            exact if exact.is_finite() && !found.lengths.contains(&0.0) => exact,
            _ => self.patterns.total(&self.by_pattern(&tree, &found.model)?),
        };
        let is_root_hidden =
            found.model.rate_matrix().is_reversible() && tree.root().children().len() == 2;
        let branches =
            if moves_lengths { found.lengths.len() - usize::from(is_root_hidden) } else { 0 };
        Ok(FittedTree::new(
            tree,
            found.model,
            ln_likelihood,
            open.degrees_of_freedom() + branches,
            self.patterns.columns(),
        ))
    }
}

/// The tree's own lengths, unless they look like years or percentages.
fn first_lengths(outline: &Outline, tree: &Tree) -> Vec<f64> {
    let mut lengths = vec![FIRST_LENGTH; outline.shape.root()];
    let given = || {
        outline.branches(tree).filter_map(|(node, branch)| Some((branch, node.length()?.max(0.0))))
    };
    if (1e-4..1.0)
        .contains(&(given().map(|(_, length)| length).sum::<f64>() / lengths.len() as f64))
    {
        given().for_each(|(branch, length)| lengths[branch] = length.min(1.0));
    }
    lengths
}
