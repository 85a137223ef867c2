//! Each method against a plain oracle, its laws, and outside values.

mod bands;
mod fit;
mod hmm;
mod inputs;
mod masks;
mod reference;
mod repeats;
#[cfg(feature = "serde")]
mod stored;
mod tkf;
mod tree;
