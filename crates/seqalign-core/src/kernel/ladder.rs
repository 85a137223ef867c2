//! The choice of recurrence and lane width: the narrowest that is exact.

use super::number::{Lane, Number};
use super::recurrence::{Absolute, Differences, Recurrence};
use super::{Costs, FreeEnds};

/// Work that can be tried with any recurrence.
pub(crate) trait Job<N: Number> {
    /// Whether to try local alignment in bytes, which hold only the scores of unrelated pairs.
    const TRIES_LOCAL_BYTES: bool;

    fn costs(&self) -> Costs<N>;

    fn ends(&self) -> FreeEnds;

    /// The most sites that a pair has in all.
    fn total_length(&self) -> usize;

    /// Returns `false` if some score overflowed, so that wider lanes are needed.
    fn run<R: Recurrence<Lane: Lane<Number = N>>>(&mut self, recurrence: R) -> bool;
}

pub(super) fn climb_integers<J: Job<i64>>(job: &mut J) {
    let (costs, ends) = (job.costs(), job.ends());
    let done = if ends.local {
        (J::TRIES_LOCAL_BYTES && attempt(job, Absolute::<i8>::local(costs)))
            || attempt(job, Absolute::<i16>::local(costs))
            || attempt(job, Absolute::<i32>::local(costs))
    } else {
        let fits_i32 = costs.reach(job.total_length()) <= f64::from(i32::MAX);
        attempt(job, Differences::<i8, false>::new(costs))
            || attempt(job, Differences::<i8, true>::new(costs))
            || attempt(job, Differences::<i16, true>::new(costs))
            || attempt(job, fits_i32.then(|| Absolute::<i32>::unbounded(costs, ends)))
    };
    if !done {
        job.run(Absolute::<i64>::unbounded(costs, ends));
    }
}

fn attempt<R>(job: &mut impl Job<i64>, recurrence: Option<R>) -> bool
where
    R: Recurrence<Lane: Lane<Number = i64>>,
{
    recurrence.is_some_and(|recurrence| job.run(recurrence))
}
