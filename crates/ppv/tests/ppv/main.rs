//! Each method against a plain oracle, its laws, and outside values.

mod hmm;
mod inputs;
