//! Multiple sequence alignment with floating gaps.
