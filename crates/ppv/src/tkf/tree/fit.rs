//! Fitting the rates of TKF91 on a tree.

use std::ops::ControlFlow;

use mutation_models::Model;
use phylo::Tree;
use seqalign_core::{Progress, Record};

use super::Tkf91Tree;
use super::problem::Problem;
use crate::error::Result;
use crate::tkf::search::{STARTS, Space};
use crate::{Fitted, Parameters};

/// A fit of the insertion rate and the deletion rate, with the tree fixed.
#[derive(Debug, Clone)]
#[must_use]
pub struct Tkf91TreeFit<'a> {
    model: &'a Model,
    tree: &'a Tree,
    known: Parameters<Option<f64>>,
    band: Option<usize>,
}

impl<'a> Tkf91TreeFit<'a> {
    /// Of both rates, on a tree as [`Tkf91Tree::new`] takes it.
    pub fn new(model: &'a Model, tree: &'a Tree) -> Self {
        Self {
            model,
            tree,
            known: Parameters { lambda: None, mu: None, time: Some(1.0) },
            band: None,
        }
    }

    /// Holds the insertion rate fixed.
    pub fn with_lambda(self, lambda: impl Into<Option<f64>>) -> Self {
        Self { known: Parameters { lambda: lambda.into(), ..self.known }, ..self }
    }

    /// Holds the deletion rate fixed.
    pub fn with_mu(self, mu: impl Into<Option<f64>>) -> Self {
        Self { known: Parameters { mu: mu.into(), ..self.known }, ..self }
    }

    /// See [`Tkf91Tree::with_band`].
    pub fn with_band(self, margin: impl Into<Option<usize>>) -> Self {
        Self { band: margin.into(), ..self }
    }

    /// The likelihood is [`Tkf91Tree::ln_joint`].
    pub fn run(
        &self,
        records: &[Record],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Fitted<Tkf91Tree, f64>> {
        let letters: usize = records.iter().map(|record| record.sequence.len()).sum();
        let mut space =
            Space::new(self.known, STARTS[0], letters as f64 / records.len().max(1) as f64)?;
        let at = |Parameters { lambda, mu, .. }| {
            Ok(Tkf91Tree { band: self.band, ..Tkf91Tree::new(self.model, self.tree, lambda, mu)? })
        };
        let problem = Problem::new(&at(space.parameters())?, records)?;
        let height = |parameters| {
            let ln_joint =
                at(parameters).and_then(|tkf| problem.ln_joint(&tkf, &mut Progress::default()));
            ln_joint.unwrap_or(f64::NEG_INFINITY)
        };
        let progress = &mut Progress::new(problem.lattice.cells, &mut progress);
        if !space.point.is_empty() {
            space.climb(height, progress)?;
        }
        let tkf = at(space.parameters())?;
        let likelihood = problem.ln_joint(&tkf, progress)?;
        Ok(space.result(tkf, likelihood, height))
    }
}
