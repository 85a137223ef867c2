//! Pictures of mutation models.
