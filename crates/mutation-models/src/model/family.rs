//! The named models: what each is called, and how its values make a rate matrix.

use std::sync::LazyLock;

use nalgebra::DMatrix;
use seqalign_core::Alphabet;

use super::paml::Table;
use super::spec::Frequencies;
use crate::matrix::changes;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Jc,
    K80,
    F81,
    Hky,
    Tn,
    Gtr,
    Unrest,
    Lg,
    Wag,
    Jtt,
    Dayhoff,
    Gtr20,
    Nonrev,
}

use Family::*;

impl Family {
    const ALL: [Self; 13] =
        [Jc, K80, F81, Hky, Tn, Gtr, Unrest, Lg, Wag, Jtt, Dayhoff, Gtr20, Nonrev];

    /// The name that is written, then its aliases.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Jc => &["JC", "JC69"],
            K80 => &["K80", "K2P"],
            F81 => &["F81"],
            Hky => &["HKY", "HKY85"],
            Tn => &["TN", "TN93", "TrN"],
            Gtr => &["GTR", "REV"],
            Unrest => &["UNREST"],
            Lg => &["LG"],
            Wag => &["WAG"],
            Jtt => &["JTT", "Jones"],
            Dayhoff => &["Dayhoff"],
            Gtr20 => &["GTR20"],
            Nonrev => &["NONREV"],
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        let is_name = |spelling: &&str| spelling.eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(|family| family.spellings().iter().any(is_name))
    }

    pub(super) fn name(self) -> &'static str {
        self.spellings()[0]
    }

    pub(super) fn names() -> String {
        Self::ALL.map(Self::name).join(", ")
    }

    pub(super) fn alphabet(self) -> Alphabet {
        match self {
            Jc | K80 | F81 | Hky | Tn | Gtr | Unrest => Alphabet::dna(),
            Lg | Wag | Jtt | Dayhoff | Gtr20 | Nonrev => Alphabet::protein(),
        }
    }

    /// How many rates can vary.
    pub(super) fn free_rates(self) -> usize {
        match self {
            Jc | F81 | Lg | Wag | Jtt | Dayhoff => 0,
            K80 | Hky => 1,
            Tn => 2,
            Gtr => 5,
            Unrest => 11,
            Gtr20 => 189,
            Nonrev => 379,
        }
    }

    /// Whether the rates list every change. The last is then 1 unless it is given too.
    pub(super) fn lists_every_rate(self) -> bool {
        matches!(self, Gtr | Unrest | Gtr20 | Nonrev)
    }

    /// Whether the rates must be given, since only a rooted tree or a database could fit them.
    pub(super) fn needs_rates(self) -> bool {
        matches!(self, Unrest | Gtr20 | Nonrev)
    }

    pub(super) fn is_reversible(self) -> bool {
        !matches!(self, Unrest | Nonrev)
    }

    pub(super) fn default_frequencies(self) -> Frequencies {
        if matches!(self, F81 | Hky | Tn | Gtr | Gtr20) {
            Frequencies::Counted
        } else {
            Frequencies::Own
        }
    }

    /// The published frequencies, or else equal ones.
    pub(super) fn own_frequencies(self) -> Vec<f64> {
        let states = self.alphabet().states();
        self.table().map_or(vec![1.0 / states as f64; states], |table| table.frequencies.clone())
    }

    /// The rates of change, unscaled and with an empty diagonal. The slices have checked lengths.
    pub(super) fn changes(self, rates: &[f64], frequencies: &[f64]) -> DMatrix<f64> {
        let listed = match (self, self.table()) {
            (_, Some(table)) => table.exchangeabilities.clone(),
            (K80 | Hky, _) => vec![1.0, rates[0], 1.0, 1.0, rates[0]],
            (Tn, _) => vec![1.0, rates[0], 1.0, 1.0, rates[1]],
            _ => rates.to_vec(),
        };
        let listed = listed.into_iter().chain(std::iter::repeat(1.0));
        let states = frequencies.len();
        let mut matrix = DMatrix::zeros(states, states);
        if self.is_reversible() {
            for ((a, b), rate) in changes(states).filter(|(a, b)| a < b).zip(listed) {
                (matrix[(a, b)], matrix[(b, a)]) = (rate * frequencies[b], rate * frequencies[a]);
            }
        } else {
            changes(states).zip(listed).for_each(|(change, rate)| matrix[change] = rate);
        }
        matrix
    }

    fn table(self) -> Option<&'static Table> {
        static TABLES: LazyLock<[Table; 4]> = LazyLock::new(|| {
            [
                include_str!("../../matrices/LG.dat"),
                include_str!("../../matrices/WAG.dat"),
                include_str!("../../matrices/JTT.dat"),
                include_str!("../../matrices/Dayhoff.dat"),
            ]
            .map(|text| Table::read(text.as_bytes()).expect("the built-in tables are whole"))
        });
        [Lg, Wag, Jtt, Dayhoff].iter().position(|&family| family == self).map(|i| &TABLES[i])
    }
}
