//! The up-down pass: Felsenstein's pruning, and then the posterior of every node and branch.
//!
//! It takes a few vectors of patterns through the whole tree at a time, so that memory does not grow
//! with the alignment. Each class of rate is scaled on its own, since on a large tree the class that
//! wins in the end may lie far behind in a subtree.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::lanes::{Lanes, States, align, aligned_sum, dot, ln, normalise, product, store, zeros};
use super::operand::{Operand, Operands};
use super::patterns::{Patterns, is_blank};
use super::shape::{Joint, Shape};

/// The weights of a tree's states, which need not sum to 1 and may differ between patterns.
///
/// A pattern's likelihood is the sum over the classes.
pub(crate) trait Potentials<const N: usize>: Sync {
    fn root<S: Simd>(&self, simd: S, class: usize, vector: usize) -> States<S, N>;

    /// The weight of a parent's state and a child's, on the branch above a node.
    fn branch<S: Simd>(
        &self,
        simd: S,
        node: usize,
        class: usize,
        vector: usize,
    ) -> impl Fn(usize, usize) -> f64x8<S>;
}

/// Some of the vectors of a block, as a bit for the place of each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slots(pub(crate) u32);

impl Slots {
    #[inline(always)]
    fn has(self, slot: usize) -> bool {
        self.0 >> slot & 1 == 1
    }
}

impl Iterator for Slots {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let slot = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        slot
    }
}

/// What a pass does with a subtree that has no letter in a vector, and with a gap.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Blanks {
    /// Its posteriors are wanted, or its potentials do not sum to 1.
    Visited,
    /// It bears neither on the likelihood, nor on any slope along which the tables' rows still sum to 1.
    Skipped,
}

/// Hears of a block's vectors on the way down. All is weighted by the number of columns of a pattern.
pub(crate) trait Observer<const N: usize> {
    /// The posterior of a class and of each state of an inner node, or of the root.
    fn node<S: Simd>(
        &mut self,
        simd: S,
        node: usize,
        class: usize,
        first_vector: usize,
        posteriors: &[[Lanes; N]],
    );

    /// The posterior of a parent's state i and a child's j is `above[i] * potential(i, j) * below[j]`.
    /// Both hold only in the slots that the pass visits.
    fn branch<S: Simd>(
        &mut self,
        _simd: S,
        _node: usize,
        _class: usize,
        _above: (&[[Lanes; N]], Slots),
        _below: Operands<N>,
    ) {
    }
}

/// A tree with its data and its weights.
pub(crate) struct Field<'a, P> {
    pub(crate) shape: &'a Shape,
    pub(crate) patterns: &'a Patterns,
    pub(crate) potentials: &'a P,
    pub(crate) blanks: Blanks,
}

/// The memory of one thread's passes. Messages are computed twice, which is faster than keeping them.
pub(crate) struct Pass<const N: usize> {
    classes: usize,
    block: usize,
    /// For each inner node (the root last), class and vector: what lies below the node, and on the way
    /// down its posterior.
    beliefs: Vec<[Lanes; N]>,
    /// For each node, the vectors of the block in which it is visited.
    visited: Vec<Slots>,
}

impl<const N: usize> Pass<N> {
    /// For up to `block` vectors at a time, which are fewer than 32.
    pub(crate) fn new(shape: &Shape, classes: usize, block: usize) -> Self {
        let beliefs = vec![[Lanes::default(); N]; shape.inner_nodes.max(1) * classes * block];
        Self { classes, block, beliefs, visited: vec![Slots::default(); shape.nodes.len()] }
    }

    #[inline(always)]
    fn choose_visits<P>(&mut self, field: &Field<P>, vectors: Range<usize>) {
        self.visited.fill(Slots((1 << vectors.len()) - 1));
        if field.blanks == Blanks::Visited {
            return;
        }
        for (node, joint) in field.shape.nodes[..field.shape.root()].iter().enumerate() {
            self.visited[node].0 = match joint {
                Joint::Leaf { row } => field.patterns.row::<N>(*row)[vectors.clone()]
                    .iter()
                    .rfold(0, |slots, masks| slots << 1 | u32::from(!is_blank(masks))),
                Joint::Inner { children, .. } => {
                    children.iter().fold(0, |slots, &child| slots | self.visited[child].0)
                }
            };
        }
    }

    /// Where the beliefs of an inner node and class start.
    #[inline(always)]
    fn start(&self, number: usize, class: usize) -> usize {
        (number * self.classes + class) * self.block
    }

    /// The likelihood of all below a node, given each of its states. `slot` is the vector's place in the block.
    #[inline(always)]
    fn below<'a, P>(
        &'a self,
        field: &Field<'a, P>,
        node: usize,
        class: usize,
        (slot, vector): (usize, usize),
    ) -> Operand<'a, N> {
        match field.shape.nodes[node] {
            Joint::Leaf { row } => Operand::Leaf(&field.patterns.row(row)[vector]),
            Joint::Inner { number, .. } => {
                Operand::Stored(&self.beliefs[self.start(number, class) + slot])
            }
        }
    }

    /// Writes the log-likelihood of each pattern, and leaves the root's posterior.
    #[inline(always)]
    pub(crate) fn go_up<S: Simd>(
        &mut self,
        simd: S,
        field: &Field<impl Potentials<N>>,
        vectors: Range<usize>,
        ln_likelihoods: &mut [Lanes],
    ) {
        let zero = f64x8::splat(simd, 0.0);
        let mut exponents = vec![vec![zero; vectors.len()]; self.classes];
        self.choose_visits(field, vectors.clone());
        for (node, joint) in field.shape.nodes.iter().enumerate() {
            let Joint::Inner { number, children } = joint else { continue };
            for (class, exponents) in exponents.iter_mut().enumerate() {
                let start = self.start(*number, class);
                for slot in self.visited[node] {
                    let place = (slot, vectors.start + slot);
                    if let &[one, other] = &children[..] {
                        let mut states = product(
                            self.message(simd, field, one, class, place),
                            self.message(simd, field, other, class, place),
                        );
                        exponents[slot] += normalise(&mut states);
                        store(states, &mut self.beliefs[start + slot]);
                    } else {
                        let (states, exponent) = self.gather(simd, field, children, class, place);
                        exponents[slot] += exponent;
                        store(states, &mut self.beliefs[start + slot]);
                    }
                }
            }
        }

        let (first, mut terms) =
            (self.beliefs.len() - self.classes * self.block, vec![(zero, zero); self.classes]);
        for (slot, vector) in vectors.enumerate() {
            for (class, term) in terms.iter_mut().enumerate() {
                let (root, below) = (
                    field.potentials.root(simd, class, vector),
                    self.below(field, field.shape.root(), class, (slot, vector)).load(simd),
                );
                *term = (dot(root, below), exponents[class][slot]);
                store(product(root, below), &mut self.beliefs[first + class * self.block + slot]);
            }
            let exponent = align(&mut terms);
            let likelihood = aligned_sum(&terms);
            ln_likelihoods[slot] = ln(likelihood, exponent).into();
            let share = field.patterns.weights[vector].load(simd) / likelihood.max(1e-100);
            for (block, (_, factor)) in self.beliefs[first..].chunks_mut(self.block).zip(&terms) {
                for joint in &mut block[slot] {
                    *joint = (joint.load(simd) * *factor * share).into();
                }
            }
        }
    }

    #[inline(always)]
    fn message<S: Simd>(
        &self,
        simd: S,
        field: &Field<impl Potentials<N>>,
        node: usize,
        class: usize,
        place: (usize, usize),
    ) -> States<S, N> {
        if !self.visited[node].has(place.0) {
            return [f64x8::splat(simd, 1.0); N];
        }
        let potential = field.potentials.branch(simd, node, class, place.1);
        let row_sums = (field.blanks == Blanks::Skipped).then_some(&[1.0; N]);
        self.below(field, node, class, place).through_summing(simd, potential, row_sums)
    }

    /// The product of many children's messages, and its exponent. Each state is scaled on its own, since
    /// it can fall behind by any factor and still win.
    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        field: &Field<impl Potentials<N>>,
        children: &[usize],
        class: usize,
        place: (usize, usize),
    ) -> (States<S, N>, f64x8<S>) {
        let mut terms = [(f64x8::splat(simd, 1.0), f64x8::splat(simd, 0.0)); N];
        for &child in children {
            for ((value, exponent), factor) in
                terms.iter_mut().zip(&self.message(simd, field, child, class, place))
            {
                *value *= *factor;
                *exponent += normalise(std::array::from_mut(value));
            }
        }
        let (exponent, mut states) = (align(&mut terms), zeros(simd));
        for (state, (value, factor)) in states.iter_mut().zip(&terms) {
            *state = *value * *factor;
        }
        (states, exponent)
    }

    /// Follows [`go_up`](Self::go_up) on the same vectors.
    #[inline(always)]
    pub(crate) fn go_down<S: Simd>(
        &mut self,
        simd: S,
        field: &Field<impl Potentials<N>>,
        vectors: Range<usize>,
        observer: &mut impl Observer<N>,
    ) {
        let (classes, count) = (self.classes, vectors.len());
        let mut above = vec![[Lanes::default(); N]; count];
        for (node, joint) in field.shape.nodes.iter().enumerate().rev() {
            let (number, children) = match joint {
                Joint::Inner { number, children } => (*number, &children[..]),
                Joint::Leaf { .. } if node == field.shape.root() => (0, &[][..]),
                Joint::Leaf { .. } => continue,
            };
            for class in 0..classes {
                let start = self.start(number, class);
                observer.node(simd, node, class, vectors.start, &self.beliefs[start..][..count]);
                for &child in children {
                    if self.visited[child].0 == 0 {
                        continue;
                    }
                    for slot in self.visited[child] {
                        // Dividing the child's message out of the posterior leaves all that is above it.
                        let message =
                            self.message(simd, field, child, class, (slot, vectors.start + slot));
                        let posterior = &self.beliefs[start + slot];
                        for state in 0..N {
                            above[slot][state] = (posterior[state].load(simd)
                                / message[state].max(f64::MIN_POSITIVE))
                            .into();
                        }
                    }
                    self.descend(simd, field, (child, class), vectors.clone(), &above, observer);
                }
            }
        }
    }

    /// Shows a branch to the observer, and turns what lies below its node into the node's posterior.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        simd: S,
        field: &Field<impl Potentials<N>>,
        (node, class): (usize, usize),
        vectors: Range<usize>,
        above: &[[Lanes; N]],
        observer: &mut impl Observer<N>,
    ) {
        let slots = self.visited[node];
        let start = match field.shape.nodes[node] {
            Joint::Leaf { row } => {
                let masks = Operands::Leaf(&field.patterns.row(row)[vectors]);
                return observer.branch(simd, node, class, (above, slots), masks);
            }
            Joint::Inner { number, .. } => self.start(number, class),
        };
        let beliefs = &mut self.beliefs[start..][..above.len()];
        observer.branch(simd, node, class, (above, slots), Operands::Stored(beliefs));
        for slot in slots {
            let potential = field.potentials.branch(simd, node, class, vectors.start + slot);
            let arriving = Operand::Stored(&above[slot]).through(
                simd,
                #[inline(always)]
                |to, from| potential(from, to),
            );
            for (belief, &arriving) in beliefs[slot].iter_mut().zip(&arriving) {
                *belief = (belief.load(simd) * arriving).into();
            }
        }
    }
}
