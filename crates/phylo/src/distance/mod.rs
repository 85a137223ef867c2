//! Trees from distances.
