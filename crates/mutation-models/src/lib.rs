//! How sequences change.
