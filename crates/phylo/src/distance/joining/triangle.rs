//! The distances between the clusters that are left.

use fearless_simd::{Level, dispatch};
use seqalign_core::triangle::{pair_count, pair_index, row_range};

use crate::distance::scan;

/// A condensed matrix with a slot for each cluster, in the order of their leaders.
///
/// A join empties a slot. Its cells keep stale, finite values, so that rows can be scanned whole.
pub(super) struct Triangle {
    pub(super) level: Level,
    cells: Vec<f64>,
    /// The leader of each slot.
    leaders: Vec<usize>,
    /// The slots in use, ascending.
    occupied: Vec<usize>,
}

impl Triangle {
    pub(super) fn new(level: Level, taxa: usize, cells: Vec<f64>) -> Self {
        Self { level, cells, leaders: (0..taxa).collect(), occupied: (0..taxa).collect() }
    }

    pub(super) fn slots(&self) -> usize {
        self.leaders.len()
    }

    pub(super) fn clusters(&self) -> usize {
        self.occupied.len()
    }

    /// By how many the pairs of clusters have become fewer than those of taxa.
    pub(super) fn pairs_gone(&self) -> u64 {
        self.cells.len() as u64 - pair_count(self.clusters())
    }

    pub(super) fn leader(&self, slot: usize) -> usize {
        self.leaders[slot]
    }

    /// The distance of the slots `a < b`.
    pub(super) fn get(&self, a: usize, b: usize) -> f64 {
        self.cells[pair_index(self.slots(), a, b)]
    }

    /// The distances from `slot` to all later slots.
    pub(super) fn row(&self, slot: usize) -> &[f64] {
        &self.cells[row_range(self.slots(), slot)]
    }

    /// Each slot's sum of distances, and the largest distance. No slot may be empty.
    pub(super) fn sums_and_largest(&self) -> (Vec<f64>, f64) {
        let (mut sums, mut largest) = (vec![0.0; self.slots()], 0.0_f64);
        for slot in 0..self.slots() {
            let (sum, most) = scan::accumulate(self.level, self.row(slot), &mut sums[slot + 1..]);
            sums[slot] += sum;
            largest = largest.max(most);
        }
        (sums, largest)
    }

    /// Joins the slots `a < b` in `a`. Its distance to another becomes `blend(from_a, from_b)`.
    pub(super) fn join(
        &mut self,
        (a, b): (usize, usize),
        blend: impl Fn(f64, f64) -> f64,
        changes: &mut Changes,
    ) {
        let (slots, cells) = (self.slots(), &mut self.cells[..]);
        let [place_a, place_b] = [a, b].map(|slot| self.occupied.partition_point(|&k| k < slot));
        let (joined, lost) = (&mut changes.joined[..slots], &mut changes.lost[..slots]);
        let update = |from_a: &mut f64, from_b: f64| {
            let blended = blend(*from_a, from_b);
            (blended, std::mem::replace(from_a, blended) - blended + from_b)
        };
        // Columns miss the cache at every cell. In loops this short, the misses overlap.
        for &k in &self.occupied[..place_a] {
            let from_b = cells[pair_index(slots, k, b)];
            (joined[k], lost[k]) = update(&mut cells[pair_index(slots, k, a)], from_b);
        }
        for &k in &self.occupied[place_a + 1..place_b] {
            let from_b = cells[pair_index(slots, k, b)];
            lost[k] = update(&mut cells[pair_index(slots, a, k)], from_b).1;
        }
        let (above, below) = cells.split_at_mut(row_range(slots, b).start);
        let row_a = &mut above[row_range(slots, a)][b - a..];
        dispatch!(self.level, _simd => {
            for ((from_a, &from_b), lost) in row_a.iter_mut().zip(&*below).zip(&mut lost[b + 1..]) {
                *lost = update(from_a, from_b).1;
            }
        });
        self.occupied.remove(place_b);
    }

    /// Joins disjoint pairs `a < b` in one pass. No slot is empty before or after.
    ///
    /// The distance of two new clusters starts at zero, and takes in each distance between their
    /// sides through `add(so_far, distance, weight)`. The weight is the product of their `shares`.
    pub(super) fn join_all(
        &mut self,
        pairs: &[(usize, usize)],
        shares: &[f64],
        add: impl Fn(f64, f64, f64) -> f64,
    ) {
        let (slots, left, cells) = (self.slots(), self.slots() - pairs.len(), &mut self.cells[..]);
        let mut targets: Vec<_> = (0..slots).collect();
        pairs.iter().for_each(|&(a, b)| targets[b] = a);
        self.occupied.retain(|&slot| targets[slot] == slot);
        targets
            .iter_mut()
            .for_each(|target| *target = self.occupied.partition_point(|k| k < target));
        // Each row goes to rows that end no later than it does, so nothing unread is overwritten.
        let mut row = Vec::new();
        for (slot, (&a, share_a)) in targets.iter().zip(shares).enumerate() {
            row.clear();
            row.extend_from_slice(&cells[row_range(slots, slot)]);
            if self.occupied[a] == slot {
                cells[row_range(left, a)].fill(0.0);
            }
            let later = targets[slot + 1..].iter().zip(&shares[slot + 1..]);
            for (&distance, (&b, share_b)) in row.iter().zip(later) {
                if a != b {
                    let cell = &mut cells[pair_index(left, a.min(b), a.max(b))];
                    *cell = add(*cell, distance, share_a * share_b);
                }
            }
        }
        self.renumber();
    }

    /// Whether so many slots are empty that it pays to [`compact`](Self::compact).
    pub(super) fn is_sparse(&self) -> bool {
        3 * self.clusters() <= 2 * self.slots()
    }

    /// Drops the empty slots, in place.
    pub(super) fn compact(&mut self) {
        let (slots, cells, mut kept) = (self.slots(), &mut self.cells[..], 0);
        for (place, &a) in self.occupied.iter().enumerate() {
            for &b in &self.occupied[place + 1..] {
                cells[kept] = cells[pair_index(slots, a, b)];
                kept += 1;
            }
        }
        self.renumber();
    }

    fn renumber(&mut self) {
        self.leaders = self.occupied.iter().map(|&slot| self.leaders[slot]).collect();
        self.occupied = (0..self.slots()).collect();
    }
}

/// What the last join changed for each other slot. The values of empty slots are finite.
pub(super) struct Changes {
    /// The distance to the new cluster, for the slots before it.
    pub(super) joined: Vec<f64>,
    /// How far the slot's sum of distances fell.
    pub(super) lost: Vec<f64>,
}

impl Changes {
    pub(super) fn new(slots: usize) -> Self {
        Self { joined: vec![0.0; slots], lost: vec![0.0; slots] }
    }
}
