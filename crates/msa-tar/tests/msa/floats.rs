//! Floating gaps under a score of the tests' own, against its objective written out in full.

use std::collections::BTreeSet;

use msa_tar::{MergeScore, Residue, Tar};

use crate::*;

/// Whole numbers, so that sums are exact.
struct Plain {
    records: Vec<Record>,
    edge_cost: f32,
}

impl Plain {
    fn pair(&self, x: Residue, y: Residue) -> f32 {
        let [a, b] =
            [x, y].map(|letter| self.records[letter.row].sequence.letters()[letter.position]);
        self.weight(x.row) * self.weight(y.row) * if a == b { 3.0 } else { -1.0 }
    }

    /// The sum over the pairs of rows, with those of one side counted `trade` times.
    fn objective(&self, alignment: &MultipleAlignment, split: usize, trade: f32) -> f32 {
        let places = |row: &&str| {
            row.match_indices(|symbol| symbol != '-').map(|(column, _)| column).collect::<Vec<_>>()
        };
        let rows: Vec<_> = texts(alignment).iter().map(places).collect();
        let edges = |row: &[usize]| {
            let runs = row.chunk_by(|a, b| a + 1 == *b);
            runs.flat_map(|run| [("end", run[0]), ("start", run[run.len() - 1] + 1)])
                .collect::<BTreeSet<_>>()
        };
        let both = |(x, y): (usize, usize)| {
            let pairs = rows[x].iter().enumerate().filter_map(|(position, column)| {
                let other = Residue { row: y, position: rows[y].binary_search(column).ok()? };
                Some(self.pair(Residue { row: x, position }, other))
            });
            let unshared = (&edges(&rows[x]) ^ &edges(&rows[y])).len() as f32;
            let score =
                pairs.sum::<f32>() - self.edge_cost * self.weight(x) * self.weight(y) * unshared;
            if (x < split) == (y < split) { trade * score } else { score }
        };
        (0..rows.len()).flat_map(|x| (0..x).map(move |y| (x, y))).map(both).sum()
    }
}

impl MergeScore for Plain {
    type Column = Vec<Residue>;

    fn add(&self, column: &mut Vec<Residue>, letter: Residue) {
        column.push(letter);
    }

    fn remove(&self, column: &mut Vec<Residue>, letter: Residue) {
        column.swap_remove(column.iter().position(|&other| other == letter).unwrap());
    }

    fn scorer(&self, letters: &Vec<Residue>) -> impl Fn(&Vec<Residue>) -> f32 {
        move |column| {
            letters.iter().flat_map(|&x| column.iter().map(move |&y| self.pair(x, y))).sum()
        }
    }

    fn edge_cost(&self) -> f32 {
        self.edge_cost
    }

    fn weight(&self, row: usize) -> f32 {
        (1 + row % 2) as f32
    }
}

fn float(tar: Tar, rows: &[&str], split: usize) -> Vec<String> {
    let merged = dna_rows(rows);
    let (floated, _) =
        tar.float(&merged, split, &Plain { records: merged.records(), edge_cost: 0.0 }).unwrap();
    texts(&floated).into_iter().map(String::from).collect()
}

/// Copies of a few random rows, so that gaps are shared.
fn any_rows(counts: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Vec<u8>>> {
    let row = prop::collection::vec(prop::sample::select(&b"AACCG--"[..]), 30);
    prop::collection::vec(row, 1..8).prop_flat_map(move |rows| {
        prop::collection::vec(prop::sample::select(rows), counts.clone())
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    /// With up to ten rows every column is on the track, and one row without gaps keeps them all.
    #[test]
    fn the_objective_rises_by_the_gain_reported(
        mut rows in any_rows(1..10), split in 0..10_usize, trade in 0..5_u8, edge_cost in 0..3_u8, reach in 0..12_usize,
    ) {
        rows.push(b"ACG".repeat(10));
        let (before, split, trade) = (dna_rows(&rows), split.min(rows.len()), f32::from(trade) / 2.0);
        let score = Plain { records: before.records(), edge_cost: edge_cost.into() };
        let (after, floats) = Tar::new(reach, trade)?.float(&before, split, &score)?;
        prop_assert_eq!(after.records(), before.records());
        let rise = score.objective(&after, split, trade) - score.objective(&before, split, trade);
        prop_assert_eq!(f64::from(rise), floats.gain);
        prop_assert_eq!((floats.moves > 0, after != before), (rise > 0.0, rise > 0.0));
    }

    #[test]
    fn so_it_does_past_columns_that_few_rows_fill(mut rows in any_rows(11..40), rare in any_rows(1..2), split in 0..11_usize) {
        rows.extend(rare);
        let before = dna_rows(&rows);
        let score = Plain { records: before.records(), edge_cost: 0.0 };
        let (after, floats) = Tar::new(8, 0.5)?.float(&before, split, &score)?;
        prop_assert_eq!(after.records(), before.records());
        let rise = score.objective(&after, split, 0.5) - score.objective(&before, split, 0.5);
        prop_assert!(rise >= 0.0 && f64::from(rise) == floats.gain);
    }
}

#[test]
fn a_gap_floats_no_further_than_its_reach() {
    let rows = ["GACGACGT", "G---ACGT", "GACGTTTT"];
    let reached = [0, 2, 3].map(|reach| float(Tar::new(reach, 1.0).unwrap(), &rows, 2).remove(1));
    assert_eq!(reached, ["G---ACGT", "GAC---GT", "GACG---T"]);
}

#[test]
fn the_trade_weighs_the_own_side_against_the_other() {
    let rows = ["TTACTT", "TTA-TT", "TTCATT"];
    let traded =
        [0.9, 1.0, 1.1].map(|trade| float(Tar::new(5, trade).unwrap(), &rows, 2).remove(1));
    assert_eq!(traded, ["TT-ATT", "TTA-TT", "TTA-TT"]);
}

#[test]
fn rows_that_share_a_gap_move_together() {
    // Alone, each would lose more with its twin than it gains with the last row.
    let rows = ["GACGACGT", "G---ACGT", "G---ACGT", "G---ACGT", "GACGTTTT"];
    assert_eq!(float(Tar::default(), &rows, 4)[1..4], ["GACG---T"; 3]);
}
