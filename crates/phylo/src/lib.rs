//! Trees: building them from sequences or distances, their likelihood, and clustering.
//!
//! ```
//! use phylo::TreeSearch;
//! use seqalign_core::{Alphabet, io, no_progress};
//!
//! let fasta = ">Cat\nACGTTGCAACGGAT\n>Lion\nACGTTGCAATGGAT\n>Dog\nACATTGCGGTGCAT\n>Fox\nACATTGCGGTGCAA\n";
//! let alignment = io::read_alignment(fasta.as_bytes(), &Alphabet::dna())?;
//! let found = TreeSearch::new("JC".parse()?).run(&alignment, no_progress)?;
//! assert_eq!(found.tree.robinson_foulds(&"((Cat,Lion),Dog,Fox);".parse()?)?, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`TreeSearch`] finds a maximum-likelihood tree, with its model and support.
//! - [`TreeLikelihood`] scores a given tree, fits its lengths and model, and infers its ancestors.
//! - [`ContextFit`] fits rates that depend on the neighbouring bases, and [`ContextInference`] uses them.
//! - [`DistanceAnalysis`] goes from an alignment to a tree with [`Bootstrap`] support.
//! - [`distance_tree`] joins a [`DistanceMatrix`] by neighbour joining, BIONJ or linkage.
//! - [`Tree`] reads and writes Newick, and is rerooted, pruned and compared.
//! - [`Simulation`] evolves sequences along a tree.
//!
//! [`single_linkage`] turns the similarity scores of all pairs into a [`Dendrogram`], in O(n²)
//! time. A dendrogram gives the clusters at any threshold, and a [`Tree`], which writes Newick.
//! The scores come from a [`ScoreMatrix`], from a saved [`ScoreTable`], or from a callback
//! ([`single_linkage_by_pair`], [`single_linkage_by_row`]), which needs only O(n) memory.
//! [`single_linkage_of_sequences`] aligns and clusters in one call.
//!
//! ```
//! use phylo::{LinkageMethod, ScoreTable, single_linkage};
//!
//! let text = "a,b,score\nDog,Wolf,98\nDog,Cat,71.5\nWolf,Cat,70\n";
//! let table = ScoreTable::read(text.as_bytes())?;
//! let dendrogram = single_linkage(table.matrix(), LinkageMethod::default());
//!
//! assert_eq!(dendrogram.clusters(90.into())?, [vec![0, 1], vec![2]]);
//! let tree = dendrogram.to_tree(table.names())?;
//! assert_eq!(tree.to_newick(), b"((Dog:0,Wolf:0):26.5,Cat:26.5);");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod blocks;
mod bootstrap;
mod context;
mod dendrogram;
mod distance;
mod likelihood;
mod linkage;
mod matrix;
mod search;
mod simulate;
mod table;
mod tree;

pub use analysis::{AnalysisError, DistanceAnalysis, InferredTree};
pub use blocks::{AlignedBlocks, MAX_MAF_CELLS, MafError};
pub use bootstrap::Bootstrap;
pub use context::*;
pub use dendrogram::{Dendrogram, DendrogramError, Merge, Subtree};
pub use distance::*;
pub use likelihood::*;
pub use linkage::{
    Link, LinkageError, LinkageMethod, MAX_LINKAGE_ITEMS, single_linkage, single_linkage_by_pair,
    single_linkage_by_row, single_linkage_of_links, single_linkage_of_sequences,
};
pub use matrix::{ScoreMatrix, ScoreMatrixError};
pub use search::*;
pub use simulate::{
    IndelLengths, Indels, MAX_SIMULATED_CELLS, Simulation, SimulationError, random_tree,
};
pub use table::{RowError, ScoreTable, TableError};
pub use tree::*;
