//! Likelihoods, fits and searches, against sums over all states, their laws, and IQ-TREE.

mod fitting;
mod inputs;
mod pruning;
mod reference;
mod search;
