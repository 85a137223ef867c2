//! The weight of each column of letters on a tree, by pruning.

use mutation_models::nalgebra::{DMatrix, DVector};
use mutation_models::{Model, RateClass};
use phylo::Node;

use super::Tkf91Tree;
use super::lattice::Axis;
use crate::error::Result;
use crate::tkf::Branch;

/// Which histories of a column count.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Histories {
    /// All, with the signs that keep a history from being counted twice.
    All,
    /// Those in which one residue lives in every node.
    Homologous,
}

/// For each choice of letters or gaps at the leaves below a node: its place in the table, and its
/// weight for each hidden state of the node and, last, for no residue there.
type Message = Vec<(usize, DVector<f64>)>;

/// A weight for each sum of one code of each axis. The one for no letter at all comes first.
pub(super) fn weights(tkf: &Tkf91Tree, axes: &[Axis], histories: Histories) -> Result<Vec<f64>> {
    let classes = classes(&tkf.model);
    let shares = classes
        .iter()
        .flat_map(|class| tkf.model.frequencies().iter().map(|share| class.weight * share));
    let shares = DVector::from_vec(shares.collect());
    let (hidden, states) = (shares.len(), tkf.model.frequencies().len());

    let mut messages: Vec<Message> = vec![Vec::new(); tkf.tree.node_count()];
    let mut table = vec![0.0; axes.iter().map(|axis| axis.letters.len() + 1).product()];
    let ones = DVector::repeat(hidden + 1, 1.0);
    for node in tkf.tree.postorder() {
        let below: Vec<_> = node
            .children()
            .map(|child| std::mem::take(&mut messages[child.id().index()]))
            .collect();
        if node.parent().is_none() {
            let ratio = tkf.parameters.lambda / tkf.parameters.mu;
            each_product(&below, 0, &ones, &mut |place, weights| {
                table[place] = ratio * shares.dot(&weights.rows(0, hidden)) - weights[hidden];
            });
            break;
        }
        let up = branch_matrix(tkf, node, &classes, &shares, histories)?;
        let message = &mut messages[node.id().index()];
        match axes.iter().find(|axis| axis.leaf == node.id()) {
            None => each_product(&below, 0, &ones, &mut |place, weights| {
                message.push((place, &up * weights))
            }),
            Some(axis) => {
                message.push((0, up.column(hidden).into()));
                for (number, &letter) in (1..).zip(&axis.letters) {
                    let set = tkf.model.alphabet().state_set(letter);
                    let seen =
                        |state, _| f64::from(state < hidden && set >> (state % states) & 1 == 1);
                    message.push((number * axis.stride, &up * DVector::from_fn(hidden + 1, seen)));
                }
            }
        }
    }
    Ok(table)
}

/// A residue keeps its class of rate for life, so the class is part of the hidden state.
fn classes(model: &Model) -> Vec<RateClass> {
    let invariant = RateClass { rate: 0.0, weight: model.invariant_share() };
    model
        .rate_classes()
        .iter()
        .copied()
        .chain([invariant])
        .filter(|class| class.weight > 0.0)
        .collect()
}

/// Takes the weights at a node to those at its parent.
fn branch_matrix(
    tkf: &Tkf91Tree,
    node: Node,
    classes: &[RateClass],
    shares: &DVector<f64>,
    histories: Histories,
) -> Result<DMatrix<f64>> {
    let (length, hidden) = (node.length().unwrap_or(0.0) * tkf.parameters.time, shares.len());
    let branch = Branch::new(tkf.parameters.lambda * length, tkf.parameters.mu * length);
    let mut matrix = DMatrix::zeros(hidden + 1, hidden + 1);
    let states = hidden / classes.len();
    for (class, first) in classes.iter().zip((0..).step_by(states)) {
        let changes = tkf.model.rate_matrix().at(length * class.rate)?;
        matrix
            .view_mut((first, first), (states, states))
            .copy_from(&(changes.probabilities() * branch.homologous));
    }
    if histories == Histories::Homologous {
        // The table of suffixes counts what is born after the residue.
        return Ok(matrix / (1.0 - branch.birth));
    }
    for parent in 0..=hidden {
        let (newborn, nothing) = match parent < hidden {
            true => (branch.replaced - branch.extinction * branch.birth, branch.extinction),
            false => (-branch.birth, 1.0),
        };
        (0..hidden).for_each(|child| matrix[(parent, child)] += newborn * shares[child]);
        matrix[(parent, hidden)] = nothing;
    }
    Ok(matrix)
}

/// Visits each way to take one entry from every message.
fn each_product(
    messages: &[Message],
    place: usize,
    product: &DVector<f64>,
    visit: &mut dyn FnMut(usize, &DVector<f64>),
) {
    let Some((first, rest)) = messages.split_first() else { return visit(place, product) };
    for (offset, weights) in first {
        each_product(rest, place + offset, &product.component_mul(weights), visit);
    }
}
