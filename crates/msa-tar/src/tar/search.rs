//! The search for a gap's best place in one direction.

use super::float::Merge;
use super::track::Gap;
use super::{MergeScore, Residue};

/// Scores that differ by less than this share of their size differ only by rounding.
const TIE: f32 = 1e-4;
/// A search ends when so many more steps have lost than gained.
const PATIENCE: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Left,
    Right,
}

impl Direction {
    /// The position of the letter that crosses a gap at a step. It may be past either end.
    pub(super) fn letter(self, gap: &Gap, step: usize) -> usize {
        match self {
            Self::Left => (gap.next as usize).wrapping_sub(step + 1),
            Self::Right => gap.next as usize + step,
        }
    }

    /// The places on the track that this letter leaves and takes.
    pub(super) fn places(self, gap: &Gap, step: usize) -> [usize; 2] {
        let (start, end) = (gap.start as usize, gap.end as usize);
        match self {
            Self::Left => [start, end].map(|edge| edge.wrapping_sub(step + 1)),
            Self::Right => [end + step, start + step],
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Float {
    pub(super) steps: usize,
    /// Whether the gap runs into the next one, or to the end of its rows.
    pub(super) joins: bool,
    pub(super) gain: f32,
}

/// A search, whose buffers serve the next.
pub(super) struct Trial<C> {
    pub(super) direction: Direction,
    /// The gap in each row that can take part, and the weight of those rows.
    pub(super) movers: Vec<Gap>,
    pub(super) weight: f32,
    pub(super) best: Float,
    /// The letters that cross at each step.
    crossed: Vec<C>,
}

impl<C> Trial<C> {
    pub(super) fn new(direction: Direction) -> Self {
        Self {
            direction,
            movers: Vec::new(),
            weight: 0.0,
            best: Float::default(),
            crossed: Vec::new(),
        }
    }

    /// Places, and the gap starts and ends that each mover gains there. A join undoes an old edge.
    pub(super) fn edge_changes(&self, steps: usize, joins: bool) -> [(usize, f32, f32); 4] {
        let (start, end) = (self.movers[0].start as usize, self.movers[0].end as usize);
        let (new, undone) = if joins { (0.0, -1.0) } else { (1.0, 0.0) };
        let [leading, trailing] = match self.direction {
            Direction::Left => [(start - steps, new, undone), (end - steps, 0.0, 1.0)],
            Direction::Right => [(end + steps, undone, new), (start + steps, 1.0, 0.0)],
        };
        [(start, -1.0, 0.0), (end, 0.0, -1.0), leading, trailing]
    }
}

pub(super) struct Search<'a, M: MergeScore> {
    pub(super) merge: &'a Merge<'a, M>,
    pub(super) side: usize,
}

impl<M: MergeScore> Search<'_, M> {
    /// A letter crosses by the gap's length however far the gap goes, so their gains just add up.
    pub(super) fn run(&self, shared: &[Gap], trial: &mut Trial<M::Column>) {
        let direction = trial.direction;
        trial.best = Float::default();
        trial.crossed.clear();
        trial.movers.clear();
        trial.movers.extend(shared.iter().filter(|gap| self.can_cross(direction, gap, 0)));
        trial.weight = trial.movers.iter().map(|gap| self.merge.weights[gap.row as usize]).sum();
        let Some(&gap) = trial.movers.first() else { return };

        let (mut gain, mut setbacks) = (0.0, 0_u32);
        for step in 0..self.merge.tar.reach {
            let (mut letters, mut going_on, mut joining) = (M::Column::default(), 0, 0);
            for gap in &trial.movers {
                let row = self.merge.sides.rows[gap.row as usize].member;
                self.merge
                    .score
                    .add(&mut letters, Residue { row, position: direction.letter(gap, step) });
                match self.can_cross(direction, gap, step + 1) {
                    true => going_on += 1,
                    false => joining += usize::from(self.meets_gap(direction, gap, step + 1)),
                }
            }
            let displaced =
                step.checked_sub((gap.end - gap.start) as usize).map(|step| &trial.crossed[step]);
            let change = self.crossing_gain(&letters, direction.places(&gap, step), displaced);
            trial.crossed.push(letters);
            gain += change;

            // If only some rows joined another gap, they would no longer move as one.
            if joining == 0 || joining == trial.movers.len() {
                let (steps, joins) = (step + 1, joining > 0);
                let gain = beyond_rounding([gain, self.edge_gain(trial, steps, joins)]);
                if gain > trial.best.gain * (1.0 + TIE) {
                    trial.best = Float { steps, joins, gain };
                }
            }
            setbacks = (setbacks + u32::from(change < 0.0)).saturating_sub(u32::from(change > 0.0));
            if going_on < trial.movers.len() || setbacks == PATIENCE {
                break;
            }
        }
    }

    fn column(&self, direction: Direction, gap: &Gap, step: usize) -> Option<u32> {
        self.merge.sides.rows[gap.row as usize].columns.get(direction.letter(gap, step)).copied()
    }

    /// Whether the row's letter for a step is at the next place of the track.
    fn can_cross(&self, direction: Direction, gap: &Gap, step: usize) -> bool {
        let place = self.merge.track.columns.get(direction.places(gap, step)[0]);
        place.is_some() && self.column(direction, gap, step) == place.copied()
    }

    /// Whether the letters before that one are followed by a gap or by the row's end.
    fn meets_gap(&self, direction: Direction, gap: &Gap, step: usize) -> bool {
        let place = self.merge.track.columns.get(direction.places(gap, step)[0]);
        self.column(direction, gap, step).is_none_or(|column| match direction {
            Direction::Left => place.is_some_and(|&place| column < place),
            Direction::Right => place.is_some_and(|&place| column > place),
        })
    }

    /// `displaced` are the letters that have already left the place `to`.
    fn crossing_gain(
        &self,
        letters: &M::Column,
        places: [usize; 2],
        displaced: Option<&M::Column>,
    ) -> f32 {
        let Merge { score, sides, track, tar, .. } = self.merge;
        let (own, other) = (&sides.columns[self.side], &sides.columns[1 - self.side]);
        let [from, to] = places.map(|place| track.columns[place] as usize);
        let with = score.scorer(letters);
        beyond_rounding([
            with(&other[to]),
            -with(&other[from]),
            tar.trade * with(&own[to]),
            -tar.trade * displaced.map_or(0.0, &with),
            -tar.trade * with(&own[from]),
            tar.trade * with(letters),
        ])
    }

    /// An edge that the movers take on costs with the rows that lack it, and saves with the others.
    fn edge_gain(&self, trial: &Trial<M::Column>, steps: usize, joins: bool) -> f32 {
        let Merge { score, edges, totals, tar, .. } = self.merge;
        let others = |weights: [f32; 2], has_movers: bool| {
            weights[1 - self.side]
                + tar.trade * (weights[self.side] - f32::from(has_movers) * trial.weight)
        };
        let all = others(*totals, true);
        let gain = |weights, change: f32| change * (2.0 * others(weights, change < 0.0) - all);
        let mut gains = [0.0; 4];
        for (sum, (place, starts, ends)) in gains.iter_mut().zip(trial.edge_changes(steps, joins)) {
            *sum = gain(edges[place].starts, starts) + gain(edges[place].ends, ends);
        }
        score.edge_cost() * trial.weight * beyond_rounding(gains)
    }
}

fn beyond_rounding<const N: usize>(terms: [f32; N]) -> f32 {
    let (sum, size) = (terms.iter().sum::<f32>(), terms.iter().map(|term| term.abs()).sum::<f32>());
    if sum.abs() > TIE * size { sum } else { 0.0 }
}
