//! Collecting rows into names and a matrix.

use std::collections::HashMap;

use seqalign_core::Name;

use super::layout::Row;
use super::pairs::Pairs;
use super::{RowError, ScoreTable, TableError};
use crate::ScoreMatrix;

#[derive(Default)]
pub(super) struct Builder {
    names: Vec<Name>,
    first_lines: Vec<u64>,
    items: HashMap<Name, usize>,
    pairs: Pairs,
}

impl Builder {
    pub(super) fn add(&mut self, line: u64, row: Row<'_>) -> Result<(), TableError> {
        let Row { names: [a, b], score } = row;
        let (a, b) = (self.item(line, &a)?, self.item(line, &b)?);
        if a == b {
            return Ok(());
        }
        let pair = (a.min(b), a.max(b));
        match self.pairs.get(pair) {
            None => self.pairs.insert(pair, score, self.names.len()),
            Some(earlier) if earlier == score => Ok(()),
            Some(earlier) => {
                let (a, b) = (self.names[a].clone(), self.names[b].clone());
                Err(RowError::Conflict { a, b, score, earlier }.at(line))
            }
        }
    }

    pub(super) fn finish(self) -> Result<ScoreTable, TableError> {
        let items = self.names.len();
        if items == 0 {
            return Err(TableError::NoRows);
        }
        if let Some((a, b)) = self.pairs.first_missing(items) {
            return Err(TableError::MissingPair {
                a: self.names[a].clone(),
                b: self.names[b].clone(),
                line_a: self.first_lines[a],
                line_b: self.first_lines[b],
                missing: self.pairs.missing_count(items),
            });
        }
        let matrix = ScoreMatrix::from_valid(items, self.pairs.into_condensed(items)?);
        Ok(ScoreTable { names: self.names, matrix })
    }

    fn item(&mut self, line: u64, name: &[u8]) -> Result<usize, TableError> {
        if let Some(&item) = self.items.get(name) {
            return Ok(item);
        }
        let item = self.names.len();
        if item == ScoreTable::MAX_NAMES {
            return Err(RowError::TooManyNames.at(line));
        }
        self.items.insert(name.into(), item);
        self.names.push(name.into());
        self.first_lines.push(line);
        Ok(item)
    }
}
