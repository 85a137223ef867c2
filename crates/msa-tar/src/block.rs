//! The alignment of a subtree, and the merge of two.

use seqalign_core::{Op, Run};

use crate::family::Placed;
use crate::tar::{MergeScore, Sides, tally};
use crate::{Floats, MsaError, Tar};

/// What decides a merge.
pub(crate) trait Evidence: MergeScore<Column: Send> + Sync {
    /// Whether a member's ends are missing, rather than deleted.
    fn is_fragment(&self, member: usize) -> bool;

    /// Adds the letters of `other` to `column`.
    fn pool(&self, column: &mut Self::Column, other: &Self::Column);

    /// The best alignment of two blocks, of which `a` has no fewer rows.
    fn path(&self, a: &Block<Self::Column>, b: &Block<Self::Column>) -> Result<Vec<Run>, MsaError>;
}

/// Aligned rows, and what their columns hold.
///
/// Rows name their columns by slots, which outlast a merge. So a merge rewrites only the rows of
/// its smaller side, and each row is rewritten O(log n) times.
pub(crate) struct Block<C> {
    rows: Vec<Placed>,
    /// The slot of each column: a permutation.
    slots: Vec<u32>,
    pub(crate) columns: Vec<C>,
    /// For each column, the weight of the rows that have a letter both there and in the one before.
    pub(crate) links: Vec<f32>,
    pub(crate) weight: f32,
    /// The weight of the rows that are not fragments.
    pub(crate) whole_weight: f32,
    floats: Floats,
    /// The number of rows when the gaps were last floated.
    floated_at: usize,
}

/// When and how a merge floats gaps.
#[derive(Clone, Copy)]
pub(crate) struct Floating {
    pub(crate) tar: Tar,
    /// The members before this one stay as they are.
    pub(crate) fixed: usize,
    pub(crate) members: usize,
}

impl Floating {
    /// A few more rows seldom change a large block's mind, and asking each time would be quadratic.
    fn is_due(&self, rows: usize, floated_at: usize) -> bool {
        rows > 2 && (rows == self.members || 2 * rows >= 3 * floated_at)
    }
}

impl<C: Default> Block<C> {
    pub(crate) fn new(mut rows: Vec<Placed>, evidence: &impl Evidence<Column = C>) -> Self {
        let ends = rows.iter().filter_map(|row| row.columns.last());
        let span = ends.max().map_or(0, |&last| last as usize + 1);
        let width = Placed::close_up(&mut rows, span).iter().filter(|&&kept| kept).count();
        let whole = rows.iter().filter(|row| !evidence.is_fragment(row.member));
        Self {
            whole_weight: whole.map(|row| evidence.weight(row.member)).sum(),
            slots: (0..width as u32).collect(),
            columns: tally(&rows, width, evidence),
            links: links(&rows, width, evidence),
            weight: rows.iter().map(|row| evidence.weight(row.member)).sum(),
            floats: Floats::default(),
            floated_at: rows.len(),
            rows,
        }
    }

    pub(crate) fn finish(mut self) -> (Vec<Placed>, Vec<C>, Floats) {
        self.settle();
        (self.rows, self.columns, self.floats)
    }

    /// The rows, with columns in place of slots.
    fn settle(&mut self) -> &mut Vec<Placed> {
        let mut column_of = vec![0; self.slots.len()];
        for (column, slot) in (0..).zip(&mut self.slots) {
            column_of[std::mem::replace(slot, column) as usize] = column;
        }
        relabel(&mut self.rows, &column_of);
        &mut self.rows
    }

    pub(crate) fn merge(
        self,
        other: Self,
        evidence: &impl Evidence<Column = C>,
        floating: Option<Floating>,
    ) -> Result<Self, MsaError> {
        let (mut a, mut b) =
            if self.rows.len() >= other.rows.len() { (self, other) } else { (other, self) };
        let path = evidence.path(&a, &b)?;
        let split = a.rows.len();
        a.take_rows(&mut b, &path);
        a.weight += b.weight;
        a.whole_weight += b.whole_weight;
        a.floats += b.floats;

        a.widen(&path, Op::Deletion);
        b.widen(&path, Op::Insertion);
        a.links.iter_mut().zip(&b.links).for_each(|(link, other)| *link += other);

        let mut columns = [std::mem::take(&mut a.columns), b.columns];
        let mut floats = Floats::default();
        if let Some(Floating { tar, fixed, .. }) =
            floating.filter(|floating| floating.is_due(a.rows.len(), a.floated_at))
        {
            a.floated_at = a.rows.len();
            floats = tar
                .sweep(Sides { rows: a.settle(), split, fixed, columns: &mut columns }, evidence);
        }
        let [ours, theirs] = columns;
        a.columns = ours;
        a.columns.iter_mut().zip(&theirs).for_each(|(column, other)| evidence.pool(column, other));
        a.catch_up(floats, evidence);
        Ok(a)
    }

    /// Floats each gap against all other rows alike. Returns whether one moved.
    pub(crate) fn polish(&mut self, tar: Tar, evidence: &impl Evidence<Column = C>) -> bool {
        let (split, no_one) = (self.rows.len(), tally(&[], self.columns.len(), evidence));
        let mut columns = [std::mem::take(&mut self.columns), no_one];
        let sides = Sides { rows: self.settle(), split, fixed: 0, columns: &mut columns };
        let floats = tar.among_equals().sweep(sides, evidence);
        [self.columns, _] = columns;
        self.catch_up(floats, evidence);
        floats.moves > 0
    }

    /// Gives a slot to each column of the merge, and moves the rows of `b` into those slots.
    fn take_rows(&mut self, b: &mut Self, path: &[Run]) {
        let mut slots = Vec::with_capacity(self.slots.len() + b.slots.len());
        let mut slot_of = vec![0; b.slots.len()];
        let (mut ours, mut theirs, mut fresh) =
            (&self.slots[..], b.slots.iter(), self.slots.len() as u32..);
        for &Run { op, length } in path {
            let (start, length) = (slots.len(), length as usize);
            match op {
                Op::Deletion => slots.extend(fresh.by_ref().take(length)),
                _ => slots.extend_from_slice(ours.split_off(..length).expect("the path fits")),
            }
            if op != Op::Insertion {
                slots[start..]
                    .iter()
                    .zip(&mut theirs)
                    .for_each(|(&new, &old)| slot_of[old as usize] = new);
            }
        }
        relabel(&mut b.rows, &slot_of);
        self.rows.append(&mut b.rows);
        self.slots = slots;
    }

    /// Puts in an empty column for each of the path's that is `foreign`.
    fn widen(&mut self, path: &[Run], foreign: Op) {
        let (mut from, mut to) =
            (self.columns.len(), path.iter().map(|run| run.length as usize).sum());
        self.columns.resize_with(to, C::default);
        self.links.resize(to, 0.0);
        for run in path.iter().rev() {
            if from == to {
                break;
            } else if run.op == foreign {
                if let Some(broken) = self.links.get_mut(to) {
                    *broken = 0.0;
                }
                to -= run.length as usize;
                continue;
            }
            for _ in 0..run.length {
                (from, to) = (from - 1, to - 1);
                self.columns.swap(from, to);
                self.links.swap(from, to);
            }
        }
    }

    /// Catches up with letters that have moved. The block must be settled.
    fn catch_up(&mut self, floats: Floats, evidence: &impl Evidence<Column = C>) {
        if floats.moves == 0 {
            return;
        }
        self.floats += floats;
        let mut kept = Placed::close_up(&mut self.rows, self.columns.len()).into_iter();
        self.columns.retain(|_| kept.next() == Some(true));
        self.slots.truncate(self.columns.len());
        self.links = links(&self.rows, self.columns.len(), evidence);
    }
}

fn relabel(rows: &mut [Placed], labels: &[u32]) {
    rows.iter_mut()
        .flat_map(|row| &mut row.columns)
        .for_each(|label| *label = labels[*label as usize]);
}

fn links(rows: &[Placed], width: usize, evidence: &impl Evidence) -> Vec<f32> {
    let mut links = vec![0.0; width];
    for row in rows {
        let weight = evidence.weight(row.member);
        for pair in row.columns.windows(2) {
            links[pair[1] as usize] += if pair[1] == pair[0] + 1 { weight } else { 0.0 };
        }
    }
    links
}
