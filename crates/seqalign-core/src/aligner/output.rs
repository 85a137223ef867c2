//! The two kinds of result, so that the code above the kernels serves both.

use crate::kernel::{Goal, Path, Side};
use crate::{Alignment, Score};

pub(super) trait Output<T: Score> {
    type Value: Send;
    const GOAL: Goal;

    fn new(score: T, path: Path, a: Side, b: Side) -> Self::Value;

    fn score(value: &Self::Value) -> T;
}

pub(super) enum ScoreOnly {}

impl<T: Score> Output<T> for ScoreOnly {
    type Value = T;
    const GOAL: Goal = Goal::Score;

    fn new(score: T, _: Path, _: Side, _: Side) -> T {
        score
    }

    fn score(score: &T) -> T {
        *score
    }
}

pub(super) enum Traced {}

impl<T: Score> Output<T> for Traced {
    type Value = Alignment<T>;
    const GOAL: Goal = Goal::Path;

    fn new(score: T, path: Path, a: Side, b: Side) -> Alignment<T> {
        Alignment::new(score, path, a, b)
    }

    fn score(alignment: &Alignment<T>) -> T {
        alignment.score()
    }
}
