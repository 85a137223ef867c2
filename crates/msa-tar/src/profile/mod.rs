//! Merging by profiles: the weighted letters of each column.

mod anchors;
mod counts;
mod gaps;
mod shares;
mod table;

use std::ops::Range;

use seqalign_core::{Letter, Op, PositionalAligner, Run, Sequence, SimdLevel};

pub(crate) use self::counts::Counts;
use self::counts::ENTERING;
pub(crate) use self::shares::Profile;
use self::table::Table;
use crate::block::{Block, Evidence};
use crate::family::Family;
use crate::fitted::Fitted;
use crate::{MAX_MERGE_CELLS, MergeScore, MsaError, MsaScoring, Residue};

/// A merge of more cells is cut at anchors.
const MOST_UNCUT_CELLS: u64 = 1 << 22;

/// What a family's profiles are made of, and their scores in nats.
pub(crate) struct Profiles<'a> {
    sequences: Vec<&'a Sequence>,
    weights: Vec<f32>,
    states: usize,
    shortest_whole: usize,
    /// What each letter of the alphabet adds to a column.
    letters: Vec<Counts>,
    /// For each kind of letter, its score with each kind when gaps float.
    scores: Vec<Counts>,
    /// For each kind, its odds with each kind, raised to the power `Fitted::sharpness`.
    odds: Vec<Counts>,
    open: f32,
    extend: f32,
    fitted: Fitted,
    level: SimdLevel,
}

impl<'a> Profiles<'a> {
    pub(crate) fn new(
        family: &'a Family,
        mut weights: Vec<f32>,
        scoring: &MsaScoring,
        level: SimdLevel,
    ) -> Self {
        let (alphabet, sequences) = (&family.alphabet, family.sequences());
        let (fitted, states) = (Fitted::of(alphabet), alphabet.states());
        let rows = |entry: &dyn Fn(f64) -> f64| {
            let kinds = alphabet.letters().take(states + 1);
            let row = |a: Letter| {
                let mut row = Counts::default();
                kinds.clone().for_each(|b| row.0[b.index()] = entry(scoring.nats(a, b)) as f32);
                row
            };
            kinds.clone().map(row).collect()
        };
        // An empty record must not thin out the columns.
        for (weight, _) in
            weights.iter_mut().zip(&sequences).filter(|(_, sequence)| sequence.is_empty())
        {
            *weight = 1e-9;
        }
        let (open, extend) = scoring.gap_nats();
        Self {
            letters: alphabet.letters().map(|letter| Counts::of(letter, alphabet)).collect(),
            scores: rows(&|score| score + f64::from(fitted.float_bonus)),
            odds: rows(&|score| (score * f64::from(fitted.sharpness)).exp()),
            shortest_whole: family.shortest_whole(),
            open: open as f32,
            extend: extend as f32,
            sequences,
            weights,
            states,
            fitted,
            level,
        }
    }

    /// The best alignment of a range of columns of each profile.
    ///
    /// `adjust(j, i, scores)` may change the scores of column `j` of b with those of a from `i` on.
    pub(crate) fn align(
        &self,
        [(a, rows), (b, columns)]: [(&Profile, Range<usize>); 2],
        adjust: impl Fn(usize, usize, &mut [f32]) + Sync,
    ) -> Result<Vec<Run>, MsaError> {
        if rows.len() as u64 * columns.len() as u64 > MAX_MERGE_CELLS {
            return Err(MsaError::Unanchored { a: rows.len(), b: columns.len() });
        }
        let table = Table::new(
            self,
            (&a.columns[rows.clone()], a.weight),
            (&b.columns[columns.clone()], b.weight),
        );
        let best_path = |[a_open, b_open]: [f32; 2]| -> Result<_, MsaError> {
            let (_, cigar) = PositionalAligner::new().with_simd_level(self.level).align(
                &self.gaps(a, rows.clone(), a_open)?,
                &self.gaps(b, columns.clone(), b_open)?,
                |column, sites, scores| {
                    table.fill(column, sites.start, scores);
                    adjust(columns.start + column, rows.start + sites.start, scores);
                },
            )?;
            Ok(cigar.runs().to_vec())
        };
        let path = best_path([0.0; 2])?;
        let are_whole = rows.len() == a.columns.len() && columns.len() == b.columns.len();
        if !are_whole || path.iter().any(|run| run.op == Op::Pair) {
            return Ok(path);
        }
        // Laid end to end, the profiles paid nothing for the two edges where their gaps meet. The
        // narrower is charged for them, since it is the less likely to overhang on any other path.
        best_path(if rows.len() < columns.len() { [self.open, 0.0] } else { [0.0, self.open] })
    }

    #[inline]
    fn count(&self, column: &mut Counts, Residue { row, position }: Residue, sign: f32) {
        let (letters, weight) = (self.sequences[row].letters(), sign * self.weights[row]);
        column.add(&self.letters[letters[position].index()], weight);
        if self.is_fragment(row) {
            let [begins, ends] = [0, letters.len() - 1].map(|end| f32::from(position == end));
            column.0[ENTERING] += weight * (begins - ends);
        }
    }
}

impl MergeScore for Profiles<'_> {
    type Column = Counts;

    #[inline]
    fn add(&self, column: &mut Counts, letter: Residue) {
        self.count(column, letter, 1.0);
    }

    fn remove(&self, column: &mut Counts, letter: Residue) {
        self.count(column, letter, -1.0);
    }

    #[inline]
    fn scorer(&self, letters: &Counts) -> impl Fn(&Counts) -> f32 {
        let mut scores = Counts::default();
        for (kind, count) in letters.present(self.states + 1) {
            scores.add(&self.scores[kind], count);
        }
        move |column| scores.dot(column)
    }

    fn edge_cost(&self) -> f32 {
        self.fitted.edge_cost * self.open / self.fitted.open as f32
    }

    fn weight(&self, member: usize) -> f32 {
        self.weights[member]
    }
}

impl Evidence for Profiles<'_> {
    #[inline]
    fn is_fragment(&self, member: usize) -> bool {
        self.sequences[member].len() < self.shortest_whole
    }

    #[inline]
    fn pool(&self, column: &mut Counts, other: &Counts) {
        column.add(other, 1.0);
    }

    fn path(&self, a: &Block<Counts>, b: &Block<Counts>) -> Result<Vec<Run>, MsaError> {
        let [a, b] = [a, b].map(|block| Profile::new(block, block.columns[..].into()));
        let ends = [a.columns.len(), b.columns.len()];
        let is_large = ends[0] as u64 * ends[1] as u64 > MOST_UNCUT_CELLS;
        let cuts = if is_large { anchors::cuts(&a, &b, self.states) } else { Vec::new() };
        let (mut path, mut start) = (Vec::new(), [0, 0]);
        for cut in cuts.into_iter().chain([ends]) {
            path.extend(
                self.align([(&a, start[0]..cut[0]), (&b, start[1]..cut[1])], |_, _, _| ())?,
            );
            path.extend((cut != ends).then_some(Run { op: Op::Pair, length: 1 }));
            start = cut.map(|column| column + 1);
        }
        Ok(path)
    }
}
