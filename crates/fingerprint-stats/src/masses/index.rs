//! The peptide masses of a database, in order.

use std::fmt;
use std::ops::{ControlFlow, Range};

use rayon::prelude::*;
use seqalign_core::{Progress, Record};

use super::chemistry::{Nanodaltons, nanodaltons};
use super::digest::{Cutter, residues};
use super::{Digest, MassError, Peaks, background};

const PROTEIN_BITS: u32 = 24;
/// Proteins between two reports of progress, and in one task.
pub(super) const ROUND: usize = 1 << 14;
const TASK: usize = 1 << 8;

/// A mass in whole microdaltons.
pub(super) type Key = u64;

pub(super) fn key(daltons: f64) -> Key {
    key_of(nanodaltons(daltons))
}

fn key_of(mass: Nanodaltons) -> Key {
    mass.max(0) as Key / 1000
}

/// A peptide's [`Key`] above its protein's number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u64);

impl Entry {
    pub(super) fn key(self) -> Key {
        self.0 >> PROTEIN_BITS
    }

    pub(super) fn protein(self) -> usize {
        (self.0 % (1 << PROTEIN_BITS)) as usize
    }
}

/// A digested database, which serves any number of searches. It takes 8 bytes for each peptide.
pub struct Index<'a> {
    proteins: &'a [Record],
    pub(super) cutter: Cutter,
    /// A protein has each mass once. The background has the number after the last protein.
    pub(super) entries: Vec<Entry>,
}

impl<'a> Index<'a> {
    /// The most proteins that a database may have.
    pub const MAX_PROTEINS: usize = (1 << PROTEIN_BITS) - 1;

    /// Digests the proteins. Progress counts them.
    pub fn new(
        proteins: &'a [Record],
        digest: &Digest,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Self, MassError> {
        Self::build(proteins, digest, Progress::new(proteins.len() as u64, &mut progress))
    }

    fn build(
        proteins: &'a [Record],
        digest: &Digest,
        mut progress: Progress,
    ) -> Result<Self, MassError> {
        let (cutter, count) = (digest.cutter()?, proteins.len());
        if !(1..=Self::MAX_PROTEINS).contains(&count) {
            return Err(MassError::DatabaseSize(count));
        }
        let chains: Vec<_> = proteins.iter().map(residues).collect::<Result<_, _>>()?;
        let mut entries = Vec::new();
        for first in (0..count).step_by(ROUND) {
            progress.advance(first.min(ROUND) as u64)?;
            let tasks = chains[first..count.min(first + ROUND)].par_chunks(TASK).enumerate();
            let parts: Vec<_> =
                tasks.map(|(task, chains)| weigh(&cutter, chains, first + task * TASK)).collect();
            entries.extend(parts.into_iter().flatten());
        }
        let filling = weigh(&cutter, &[&background::filling(&chains)], count);
        entries.extend(filling);
        entries.par_sort_unstable();
        entries.dedup_by(|a, b| a == b && a.protein() < count);
        progress.report(1, 1)?;
        Ok(Self { proteins, cutter, entries })
    }

    /// The database.
    pub fn proteins(&self) -> &'a [Record] {
        self.proteins
    }

    /// The places of the entries with these keys.
    pub(super) fn places(&self, keys: &Range<Key>) -> Range<usize> {
        let place = |key| self.entries.partition_point(|entry| entry.key() < key);
        place(keys.start)..place(keys.end)
    }
}

impl fmt::Debug for Index<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index").field("proteins", &self.proteins.len()).finish_non_exhaustive()
    }
}

/// The entries of chains that are numbered from `first`.
fn weigh(cutter: &Cutter, chains: &[&[u8]], first: usize) -> Vec<Entry> {
    // Leaves room for any tolerance around the heaviest peak.
    let heaviest = key(2.0 * Peaks::RANGE.end());
    let mut entries = Vec::new();
    for (protein, chain) in (first as u64..).zip(chains) {
        cutter.cut(chain, |_, _, mass| {
            if key_of(mass) <= heaviest {
                entries.push(Entry(key_of(mass) << PROTEIN_BITS | protein));
            }
        });
    }
    entries
}
