//! Exact Newton polygons, and certified slopes of the U operator.
