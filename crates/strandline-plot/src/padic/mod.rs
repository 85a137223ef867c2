//! Pictures of Newton polygons.
