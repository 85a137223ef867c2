//! One pass over the gaps of a merge, moving each to its best place.

use super::search::{Direction, Search, Trial};
use super::track::{Edges, Gap, Track};
use super::{Floats, MergeScore, Residue, Tar};
use crate::family::Placed;

/// Two alignments, set in the same columns.
pub(crate) struct Sides<'a, C> {
    pub(crate) rows: &'a mut [Placed],
    /// The first row of the second side.
    pub(crate) split: usize,
    /// The members before this one stay as they are.
    pub(crate) fixed: usize,
    /// The letters of each side, which are kept up to date.
    pub(crate) columns: &'a mut [Vec<C>; 2],
}

/// All that a float needs to know, and must keep true.
pub(super) struct Merge<'a, M: MergeScore> {
    pub(super) tar: Tar,
    pub(super) score: &'a M,
    pub(super) sides: Sides<'a, M::Column>,
    pub(super) track: Track,
    pub(super) edges: Vec<Edges>,
    /// The weight of each row, and of each side.
    pub(super) weights: Vec<f32>,
    pub(super) totals: [f32; 2],
}

impl Tar {
    /// Floats each gap once, from left to right. This may leave columns without a letter.
    pub(crate) fn sweep<M: MergeScore>(self, sides: Sides<M::Column>, score: &M) -> Floats {
        let (split, track) = (sides.split, Track::new(sides.rows, sides.columns[0].len()));
        let weights: Vec<_> = sides.rows.iter().map(|row| score.weight(row.member)).collect();
        let totals = [&weights[..split], &weights[split..]].map(|weights| weights.iter().sum());
        let (gaps, edges) = track.survey(sides.rows, split, &weights);
        let mut merge = Merge { tar: self, score, sides, track, edges, weights, totals };

        let side = |gap: &Gap| usize::from(gap.row as usize >= split);
        let key = |gap: &Gap| (gap.start, gap.end, side(gap));
        let mut trials = [Direction::Left, Direction::Right].map(Trial::new);
        let (mut floats, mut shared) = (Floats::default(), Vec::<Gap>::new());
        for group in gaps.chunk_by(|x, y| key(x) == key(y)) {
            shared.clear();
            shared.extend(group.iter().filter(|gap| merge.can_float(gap)));
            let side = side(&group[0]);
            let search = Search { merge: &merge, side };
            trials.iter_mut().for_each(|trial| search.run(&shared, trial));
            let best = &trials[usize::from(trials[1].best.gain > trials[0].best.gain)];
            if best.best.steps > 0 {
                merge.apply(side, best);
                floats += Floats { moves: 1, gain: best.best.gain.into() };
            }
        }
        floats
    }
}

impl<M: MergeScore> Merge<'_, M> {
    /// A neighbour may have floated into the gap, which is then no longer the same.
    fn can_float(&self, gap: &Gap) -> bool {
        let (row, next) = (&self.sides.rows[gap.row as usize], gap.next as usize);
        row.member >= self.sides.fixed
            && self.track.between(row.columns[next - 1], row.columns[next]) == (gap.start, gap.end)
    }

    fn apply(&mut self, side: usize, trial: &Trial<M::Column>) {
        let columns = &mut self.sides.columns[side];
        for gap in &trial.movers {
            let row = &mut self.sides.rows[gap.row as usize];
            for step in 0..trial.best.steps {
                let position = trial.direction.letter(gap, step);
                let [from, to] =
                    trial.direction.places(gap, step).map(|place| self.track.columns[place]);
                let letter = Residue { row: row.member, position };
                self.score.remove(&mut columns[from as usize], letter);
                self.score.add(&mut columns[to as usize], letter);
                row.columns[position] = to;
            }
        }
        for (place, starts, ends) in trial.edge_changes(trial.best.steps, trial.best.joins) {
            self.edges[place].starts[side] += starts * trial.weight;
            self.edges[place].ends[side] += ends * trial.weight;
        }
    }
}
