//! The sequences of one job, checked, and their way back into a [`MultipleAlignment`].

use std::borrow::Cow;
use std::collections::HashSet;

use seqalign_core::{Alphabet, Cell, MultipleAlignment, Name, Record, RowsError, Sequence};

use crate::fitted::Fitted;
use crate::{MAX_ALIGNMENT_CELLS, MAX_SEQUENCE_LENGTH, MAX_SEQUENCES, MsaError};

/// Where the letters of a sequence stand.
#[derive(Debug, Clone)]
pub(crate) struct Placed {
    /// The sequence's place in its family.
    pub(crate) member: usize,
    /// The column of each letter.
    pub(crate) columns: Vec<u32>,
}

impl Placed {
    /// The rows of an alignment, as the members from `first` on. A `?` counts as a letter.
    pub(crate) fn rows_of(alignment: &MultipleAlignment, first: usize) -> Vec<Self> {
        let place = |(member, row): (_, &seqalign_core::Row)| {
            let filled = (0..).zip(row.cells()).filter(|&(_, &cell)| cell != Cell::GAP);
            Self { member, columns: filled.map(|(column, _)| column).collect() }
        };
        (first..).zip(alignment.rows()).map(place).collect()
    }

    /// Renumbers the columns without those that have no letter. Returns which ones are kept.
    pub(crate) fn close_up(rows: &mut [Self], width: usize) -> Vec<bool> {
        let mut kept = vec![false; width];
        rows.iter().flat_map(|row| &row.columns).for_each(|&column| kept[column as usize] = true);
        if kept.contains(&false) {
            let numbers = ranks(kept.iter().copied());
            for column in rows.iter_mut().flat_map(|row| &mut row.columns) {
                *column = numbers[*column as usize];
            }
        }
        kept
    }
}

/// For each place, and for the end, how many places before it are marked.
pub(crate) fn ranks(marks: impl Iterator<Item = bool>) -> Vec<u32> {
    let ranks = marks.chain([false]).scan(0, |count, mark| {
        *count += u32::from(mark);
        Some(*count - u32::from(mark))
    });
    ranks.collect()
}

pub(crate) struct Member<'a> {
    pub(crate) name: &'a Name,
    header: &'a Name,
    /// As given, with any `?`.
    text: Cow<'a, str>,
    /// With the unknown letter for `?`.
    pub(crate) sequence: Cow<'a, Sequence>,
}

impl Member<'_> {
    /// Of a record of DNA.
    pub(crate) fn reverse(&mut self) {
        let reversed = self.sequence.reverse_complement().expect("it is DNA");
        (self.text, self.sequence) = (reversed.as_str().to_owned().into(), Cow::Owned(reversed));
    }
}

/// One or more sequences of one alphabet, with different names, within the limits.
pub(crate) struct Family<'a> {
    pub(crate) alphabet: Alphabet,
    pub(crate) members: Vec<Member<'a>>,
}

impl<'a> Family<'a> {
    /// The rows of the alignments, and then the records.
    pub(crate) fn new(
        aligned: &[&'a MultipleAlignment],
        records: &'a [Record],
    ) -> Result<Self, MsaError> {
        let rows = aligned.iter().flat_map(|alignment| {
            alignment.rows().iter().map(|row| {
                let text = row.as_str().replace('-', "");
                let alphabet = alignment.alphabet();
                let stand_in = alphabet.unknown().map_or(0, |letter| letter.index());
                let letters = text.replace('?', &alphabet.symbols()[stand_in..=stand_in]);
                let sequence = alphabet.encode(letters).expect("the alignment checked its letters");
                Member {
                    name: row.name(),
                    header: row.header(),
                    text: text.into(),
                    sequence: Cow::Owned(sequence),
                }
            })
        });
        let records = records.iter().map(|Record { name, header, sequence }| Member {
            name,
            header,
            text: sequence.as_str().into(),
            sequence: Cow::Borrowed(sequence),
        });
        let members: Vec<_> = rows.chain(records).collect();
        let alphabet = members.first().ok_or(RowsError::NoRows)?.sequence.alphabet().clone();
        let family = Self { alphabet, members };
        family.check().map(|()| family)
    }

    fn check(&self) -> Result<(), MsaError> {
        if self.len() > MAX_SEQUENCES {
            return Err(MsaError::TooManySequences(self.len()));
        }
        let mut names = HashSet::with_capacity(self.len());
        for Member { name, sequence, .. } in &self.members {
            let (length, found) = (sequence.len(), sequence.alphabet());
            if name.as_bytes().is_empty() {
                return Err(RowsError::MissingName.into());
            } else if !names.insert(name) {
                return Err(RowsError::RepeatedName((*name).clone()).into());
            } else if *found != self.alphabet {
                let (name, expected) = ((*name).clone(), self.alphabet.clone());
                return Err(MsaError::WrongAlphabet { name, expected, found: found.clone() });
            } else if length > MAX_SEQUENCE_LENGTH {
                return Err(MsaError::TooLong { name: (*name).clone(), length });
            }
        }
        self.check_width(self.longest())
    }

    pub(crate) fn check_width(&self, columns: usize) -> Result<(), MsaError> {
        let fits = self.len() as u64 * columns as u64 <= MAX_ALIGNMENT_CELLS;
        if fits { Ok(()) } else { Err(MsaError::TooLarge { rows: self.len(), columns }) }
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn longest(&self) -> usize {
        self.members.iter().map(|member| member.sequence.len()).max().unwrap_or(0)
    }

    /// A shorter member is a fragment.
    pub(crate) fn shortest_whole(&self) -> usize {
        (self.longest() as f32 * Fitted::of(&self.alphabet).fragment) as usize
    }

    pub(crate) fn letters(&self) -> usize {
        self.members.iter().map(|member| member.sequence.len()).sum()
    }

    pub(crate) fn sequences(&self) -> Vec<&Sequence> {
        self.members.iter().map(|member| &*member.sequence).collect()
    }

    pub(crate) fn names(&self) -> Vec<Name> {
        self.members.iter().map(|member| member.name.clone()).collect()
    }

    /// Writes out a row for each member, in the members' order.
    pub(crate) fn alignment(
        &self,
        mut rows: Vec<Placed>,
        width: usize,
    ) -> Result<MultipleAlignment, MsaError> {
        rows.sort_unstable_by_key(|row| row.member);
        let rows = rows.into_iter().zip(&self.members).map(|(row, member)| {
            let mut text = vec![b'-'; width];
            for (&column, symbol) in row.columns.iter().zip(member.text.bytes()) {
                text[column as usize] = symbol;
            }
            (member.name.clone(), member.header.clone(), text)
        });
        Ok(MultipleAlignment::from_headers(&self.alphabet, rows)?)
    }
}
