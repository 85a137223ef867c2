//! From a user's scoring and sites to the kernels' tables, with every check on the way.

use std::borrow::Cow;
use std::ops::Range;

use super::output::Output;
use super::{AlignError, Aligner, MAX_CELLS, Total};
use crate::kernel::{FreeEnds, Grid, Number, Outcome, Settings, Side, Table, Targets};
use crate::score::Represented;
use crate::{Alphabet, Letter, Scoring, Site, Sites};

/// Checks that the letters, if the sites are letters, are of the `expected` alphabet.
pub(crate) fn check_alphabet<T: Site>(
    expected: Option<&Alphabet>,
    sequence: &impl Sites<T>,
) -> Result<(), AlignError> {
    let (Some(expected), Some(letters)) = (expected, T::as_letters(sequence.sites())) else {
        return Ok(());
    };
    match sequence.alphabet() {
        Some(found) if found == expected => Ok(()),
        Some(found) => {
            Err(AlignError::WrongAlphabet { expected: expected.clone(), found: found.clone() })
        }
        None if Side::Letters(letters).kinds() <= expected.letters().len() => Ok(()),
        None => Err(AlignError::ForeignLetter { expected: expected.clone() }),
    }
}

impl<S: Scoring> Aligner<S> {
    /// Every letter as a site, if such sites are letters.
    fn letters<T: Site>(&self) -> Option<Vec<T>> {
        self.scoring.alphabet()?.letters().map(T::from_letter).collect()
    }

    fn survey<A, B>(
        &self,
        (a, b): (&[A], &[B]),
        keep: bool,
        score: impl Fn(&A, &B) -> S::Score,
    ) -> Result<Table<Total<S>>, AlignError> {
        let gaps = (self.gaps.first().to_number(), self.gaps.each().to_number());
        let score = &score;
        let column = |kind: usize| a.iter().map(move |a| score(a, &b[kind]).to_number());
        Table::survey((a.len(), b.len()), gaps, keep, column).ok_or(AlignError::NotANumber)
    }

    /// The table of letter against letter, with the two sequences' roles `swapped` or not.
    pub(super) fn tabulate_letters(
        &self,
        swapped: bool,
    ) -> Option<Result<Table<Total<S>>, AlignError>> {
        let (a, b) = (self.letters::<S::A>()?, self.letters::<S::B>()?);
        Some(if swapped {
            self.survey((&b, &a), true, |b, a| self.scoring.score(a, b))
        } else {
            self.survey((&a, &b), true, |a, b| self.scoring.score(a, b))
        })
    }

    /// The kinds in `a` and their table against all letters, if second sequences are letters.
    #[expect(clippy::type_complexity)]
    fn against_letters<'a>(
        &'a self,
        a: &'a [S::A],
    ) -> Result<Option<(Side<'a>, Cow<'a, Table<Total<S>>>)>, AlignError> {
        if let (Some(table), Some(letters)) = (&self.letter_table, S::A::as_letters(a)) {
            return Ok(Some((
                Side::Letters(letters),
                Cow::Borrowed(table.as_ref().map_err(Clone::clone)?),
            )));
        }
        let Some(letters) = self.letters::<S::B>() else { return Ok(None) };
        let table = self.survey((a, &letters), true, |a, b| self.scoring.score(a, b))?;
        Ok(Some((Side::Positions(a.len()), Cow::Owned(table))))
    }

    /// Checks all that can be known of a pair from its lengths.
    pub(super) fn check_lengths(&self, a_length: usize, b_length: usize) -> Result<(), AlignError> {
        AlignError::check_size(a_length, b_length, MAX_CELLS)?;
        match &self.letter_table {
            Some(table) => {
                Self::check_range(table.as_ref().map_err(Clone::clone)?, a_length, b_length)
            }
            None => Ok(()),
        }
    }

    fn check_range(
        table: &Table<Total<S>>,
        a_length: usize,
        b_length: usize,
    ) -> Result<(), AlignError> {
        let fits = table.costs.fit(a_length, b_length, S::Score::LIMIT);
        fits.then_some(()).ok_or(AlignError::ScoreRange { a_length, b_length })
    }

    fn settings<O: Output<S::Score>>(&self, ends: FreeEnds) -> Settings {
        Settings { ends, goal: O::GOAL, level: self.level, budget: self.budget }
    }

    fn finish<O: Output<S::Score>>(
        table: &Table<Total<S>>,
        outcome: Outcome<Total<S>>,
        a: Side,
        b: Side,
    ) -> O::Value {
        O::new(S::Score::from_number(table.costs.restore(outcome.score)), outcome.path, a, b)
    }

    pub(super) fn solve_pair<O: Output<S::Score>>(
        &self,
        a: &[S::A],
        b: &[S::B],
    ) -> Result<O::Value, AlignError> {
        self.check_lengths(a.len(), b.len())?;
        let solve = |grid: Grid<Total<S>>| {
            Self::check_range(grid.table, a.len(), b.len())?;
            let outcome = Number::solve_pair(&grid, self.settings::<O>(self.mode.free_ends()));
            Ok(Self::finish::<O>(grid.table, outcome, Side::of(a), Side::of(b)))
        };
        if let Some((a, table)) = self.against_letters(a)? {
            return solve(Grid { a, b: Side::of(b), table: &table, on_demand: None });
        }

        let keep = a.len().saturating_mul(b.len()) <= self.budget.kept_scores;
        let table = self.survey((a, b), keep, |a, b| self.scoring.score(a, b))?;
        let column = |position: usize, rows: Range<usize>, scores: &mut [Total<S>]| {
            for (score, a) in scores.iter_mut().zip(&a[rows]) {
                *score = table.costs.reduce(self.scoring.score(a, &b[position]).to_number());
            }
        };
        let (a, b) = (Side::Positions(a.len()), Side::Positions(b.len()));
        solve(Grid { a, b, table: &table, on_demand: if keep { None } else { Some(&column) } })
    }

    /// The lengths and alphabets must have been checked.
    pub(super) fn solve_many<O: Output<S::Score>>(
        &self,
        a: &[S::A],
        targets: &[&[S::B]],
    ) -> Result<Vec<O::Value>, AlignError> {
        match self.against_letters(a)? {
            Some((a, table)) => {
                self.solve_letters::<O, _>(&table, self.mode.free_ends(), a, targets)
            }
            None => targets.iter().map(|b| self.solve_pair::<O>(a, b)).collect(),
        }
    }

    /// As `solve_many`, given the table. The targets must be letters.
    pub(super) fn solve_letters<O: Output<S::Score>, T: Site>(
        &self,
        table: &Table<Total<S>>,
        ends: FreeEnds,
        a: Side,
        targets: &[&[T]],
    ) -> Result<Vec<O::Value>, AlignError> {
        let sequences: Vec<&[Letter]> =
            targets.iter().filter_map(|sites| T::as_letters(sites)).collect();
        Self::check_range(
            table,
            a.len(),
            sequences.iter().map(|letters| letters.len()).max().unwrap_or(0),
        )?;
        let outcomes = Number::solve_many(
            &Targets { a, sequences: &sequences, table },
            self.settings::<O>(ends),
        );
        let finish = |(outcome, b)| Self::finish::<O>(table, outcome, a, Side::Letters(b));
        Ok(outcomes.into_iter().zip(sequences).map(finish).collect())
    }
}
