//! TKF91 on a tree, by the one-state recursion of Lunter, Miklós, Song and Hein (2003).

mod columns;
mod fit;
mod lattice;
mod prefixes;
mod problem;

use std::ops::ControlFlow;

pub use fit::Tkf91TreeFit;
use mutation_models::Model;
use phylo::{Node, Tree};
use problem::{Problem, Projection};
use seqalign_core::{Name, Progress, Record, SimdLevel, Strand};

use super::{Parameters, check_reversible};
use crate::error::{PpvError, Result, check_range};
use crate::odds::Odds;
use crate::picture::{Painter, Panel, Picture, Resolution};
use crate::sweep::Tile;

/// The most letters in a sequence on a tree.
pub const MAX_TREE_LENGTH: usize = 2000;

/// The most points in the table of a tree, at 16 bytes each for pictures: three sequences of 360
/// letters or four of 80, and longer ones within a band.
pub const MAX_TREE_CELLS: u64 = 50_000_000;

/// TKF91 for two to four short sequences on a tree, summed over all their alignments and ancestors.
///
/// k sequences of length n take O(2^k n^k) time. A band of margin w cuts that to O(2^k n w^(k-1)).
///
/// ```
/// use ppv::Tkf91Tree;
/// use seqalign_core::{Alphabet, io, no_progress};
///
/// let records = io::read_records(&b">x\nGATTACA\n>y\nGATCA\n>z\nGACTACA\n"[..], &Alphabet::dna())?;
/// let tkf = Tkf91Tree::new(&"JC".parse()?, &"(x:0.1,y:0.2,z:0.1);".parse()?, 0.1, 0.12)?;
/// let all = tkf.ln_joint(&records, no_progress)?;
/// assert!((tkf.with_band(3).ln_joint(&records, no_progress)? - all).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Tkf91Tree {
    model: Model,
    tree: Tree,
    /// The time multiplies every branch, and is 1.
    parameters: Parameters,
    band: Option<usize>,
    level: SimdLevel,
}

impl Tkf91Tree {
    /// Lengths are in substitutions per site, and the rates are those of [`Parameters`].
    pub fn new(model: &Model, tree: &Tree, lambda: f64, mu: f64) -> Result<Self> {
        check_reversible(model)?;
        let parameters = Parameters { lambda, mu, time: 1.0 }.checked()?;
        match tree.leaf_names()?.len() {
            2..=4 if tree.root().children().len() > 1 => {}
            2..=4 => return Err(PpvError::Tree("its root has one child".into())),
            leaves => return Err(PpvError::Tree(format!("it has {leaves} leaves, not 2, 3 or 4"))),
        }
        for node in tree.preorder().skip(1) {
            let length =
                node.length().ok_or_else(|| PpvError::Tree("a branch has no length".into()))?;
            check_range("a branch length", length, 0.0..=1e3)?;
        }
        Ok(Self {
            model: model.clone(),
            tree: tree.clone(),
            parameters,
            band: None,
            level: SimdLevel::best(),
        })
    }

    /// Leaves out the points at which any two sequences are outside the band of
    /// [`Mask::outside_band`](crate::Mask::outside_band). The results are then approximate.
    #[must_use]
    pub fn with_band(self, margin: usize) -> Self {
        Self { band: Some(margin), ..self }
    }

    /// Runs on a given instruction set, to test or time it. Results do not depend on it.
    #[must_use]
    pub fn with_simd_level(self, level: SimdLevel) -> Self {
        Self { level, ..self }
    }

    /// The insertion rate and the deletion rate.
    pub fn rates(&self) -> (f64, f64) {
        (self.parameters.lambda, self.parameters.mu)
    }

    /// The log of the chance of the records, which are matched to the leaves by name.
    pub fn ln_joint(
        &self,
        records: &[Record],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<f64> {
        let problem = Problem::new(self, records)?;
        problem.ln_joint(self, &mut Progress::new(problem.lattice.cells, &mut progress))
    }

    /// For every two records, the chance that two positions share a column that is homologous in all.
    pub fn pictures(
        &self,
        records: &[Record],
        resolution: Resolution,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Vec<Panel>> {
        let problem = Problem::new(self, records)?;
        let progress = &mut Progress::new(2 * problem.lattice.cells, &mut progress);
        let panel = |Projection { records: (a, b), values }| {
            let odds =
                Odds::new(&self.model.log_odds(self.distance(&records[a].name, &records[b].name))?);
            let (first, second) = (&records[a].sequence, &records[b].sequence);
            let picture = Picture::paint(
                (first.len(), second.len()),
                resolution,
                self.level,
                |painter: &mut Painter| {
                    let layer = painter.layer(&odds, first, second, Strand::Forward);
                    layer.take(&Tile { rows: 0..first.len(), columns: 0..second.len() }, &values);
                    layer.finish().map(|found| vec![found])
                },
            )?;
            Ok(Panel { a, b, picture })
        };
        problem.projections(self, progress)?.into_iter().map(panel).collect()
    }

    /// The length of the branches that lie above just one of two leaves.
    fn distance(&self, a: &Name, b: &Name) -> f64 {
        let ancestors = |name| {
            let leaf = self.tree.leaves().find(|leaf| leaf.name() == Some(name));
            std::iter::successors(leaf, |node| node.parent()).collect::<Vec<Node>>()
        };
        let (a, b) = (ancestors(a), ancestors(b));
        let shared =
            a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x.id() == y.id()).count();
        a[..a.len() - shared]
            .iter()
            .chain(&b[..b.len() - shared])
            .filter_map(|node| node.length())
            .sum()
    }
}
