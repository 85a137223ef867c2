//! Pictures of arrays over pairs of positions.
