//! The alignment of greatest expected accuracy.

use seqalign_core::Sequence;

use super::SparsePosterior;

/// A column of an alignment. Positions count from 0, and a gap has none.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Column {
    /// The position of the first sequence.
    pub a: Option<usize>,
    /// The position of the second sequence.
    pub b: Option<usize>,
    /// The chance that the two are paired, or that the one is paired with nothing.
    pub confidence: f32,
}

/// The global alignment in which the most pairs are expected to be right.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PosteriorAlignment {
    /// The columns. Between two pairs, the lone letters of the first sequence come first.
    pub columns: Vec<Column>,
    /// The sum of the pairs' probabilities.
    pub expected_pairs: f64,
}

impl PosteriorAlignment {
    /// The two rows as text, or `None` if a sequence is too short to be the one that was aligned.
    pub fn rows(&self, a: &Sequence, b: &Sequence) -> Option<[String; 2]> {
        let row = |sequence: &Sequence, position: fn(&Column) -> Option<usize>| {
            let symbol =
                |index: usize| sequence.as_str().as_bytes().get(index).map(|&byte| byte.into());
            self.columns
                .iter()
                .map(|column| position(column).map_or(Some('-'), symbol))
                .collect::<Option<_>>()
        };
        Some([row(a, |column| column.a)?, row(b, |column| column.b)?])
    }
}

/// The heaviest chain of pairs that ends at some link.
#[derive(Clone, Copy, Default)]
struct Chain {
    weight: f64,
    last: Option<u32>,
}

impl SparsePosterior {
    /// The alignment of greatest expected accuracy, among those that pair only entries.
    ///
    /// The confidence of a gap is too high by the sum of the probabilities that were cut off.
    pub fn alignment(&self) -> PosteriorAlignment {
        let (mut a_alone, mut b_alone) = (vec![1.0; self.rows()], vec![1.0; self.columns()]);
        for (row, entry) in self.entries() {
            a_alone[row] -= f64::from(entry.probability);
            b_alone[entry.column as usize] -= f64::from(entry.probability);
        }
        let alone = |a, b, chance: f64| Column { a, b, confidence: chance.max(0.0) as f32 };
        let (pairs, expected_pairs) = self.heaviest_chain();
        let (mut columns, mut next) = (Vec::new(), (0, 0));
        for (a, b) in pairs.into_iter().chain([(self.rows(), self.columns())]) {
            columns.extend((next.0..a).map(|a| alone(Some(a), None, a_alone[a])));
            columns.extend((next.1..b).map(|b| alone(None, Some(b), b_alone[b])));
            if a < self.rows() {
                columns.push(Column { a: Some(a), b: Some(b), confidence: self.get(a, b) });
            }
            next = (a + 1, b + 1);
        }
        PosteriorAlignment { columns, expected_pairs }
    }

    /// Gaps are free, so only the entries need a visit: a Fenwick tree has the best chain that ends
    /// before each column.
    fn heaviest_chain(&self) -> (Vec<(usize, usize)>, f64) {
        let mut tree = vec![Chain::default(); self.columns() + 1];
        let best_before = |tree: &[Chain], column: usize| {
            let nodes =
                std::iter::successors(Some(column), |&node| (node > 0).then(|| node & (node - 1)));
            let heavier =
                |best: Chain, chain: Chain| if chain.weight > best.weight { chain } else { best };
            nodes.map(|node| tree[node]).fold(Chain::default(), heavier)
        };
        let mut links = Vec::new();
        for row in 0..self.rows() {
            // From the right, so that no entry builds on another of its row.
            for entry in self.row(row).iter().rev() {
                let before = best_before(&tree, entry.column as usize);
                let weight = before.weight + f64::from(entry.probability);
                let mut node = entry.column as usize + 1;
                while tree.get(node).is_some_and(|chain| chain.weight < weight) {
                    tree[node] = Chain { weight, last: Some(links.len() as u32) };
                    node += 1 << node.trailing_zeros();
                }
                links.push((row as u32, entry.column, before.last));
            }
        }
        let best = best_before(&tree, self.columns());
        let link = |index: Option<u32>| index.map(|index| links[index as usize]);
        let chain = std::iter::successors(link(best.last), |&(_, _, before)| link(before));
        let mut pairs: Vec<_> = chain.map(|(a, b, _)| (a as usize, b as usize)).collect();
        pairs.reverse();
        (pairs, best.weight)
    }
}
