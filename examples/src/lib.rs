//! The walkthroughs stand beside this folder. Here the samples of the README and the manual are tested.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/clustering.md")]
#[doc = include_str!("../../docs/corgs.md")]
#[doc = include_str!("../../docs/distance-trees.md")]
#[doc = include_str!("../../docs/models.md")]
#[doc = include_str!("../../docs/msa.md")]
#[doc = include_str!("../../docs/slopes.md")]
#[doc = include_str!("../../docs/trees.md")]
#[doc = include_str!("../../docs/tuning.md")]
struct Pages;
