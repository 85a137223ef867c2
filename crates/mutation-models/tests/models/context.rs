//! Rates that depend on the neighbours.

use mutation_models::{ContextRates, ContextTable, opposite_pair};

const CA: usize = 4;
const CG: usize = 6;
const TG: usize = 14;

fn uneven() -> ContextRates {
    let rate = |left, from, to| 0.1 + ((7 * left + 3 * from + to) % 11) as f64 / 5.0;
    ContextRates::strand_symmetric(rate).unwrap()
}

#[test]
fn the_cpg_model_has_the_known_frequency_and_table() {
    let rates = ContextRates::cpg(4.0, 10.0).unwrap();
    assert!((rates.frequencies()[CG] - 0.010619).abs() < 1e-6);
    let row = &rates.table(0.2).unwrap().next[CG][CA..];
    for (chance, expected) in row.iter().zip([0.737757, 0.038108, 0.186027, 0.038108]) {
        assert!((chance - expected).abs() < 1e-6);
    }
}

#[test]
fn a_site_of_the_cpg_model_is_fast_only_in_a_cpg() {
    let rates = ContextRates::cpg(4.0, 10.0).unwrap().site_rates();
    for all in 0..5 * 4 * 5 * 4 {
        let (left, from, right, to) = (all / 80, all / 20 % 4, all / 4 % 5, all % 4);
        let expected = match (left, from, right, to) {
            (1, 2, _, 0) | (_, 1, 2, 3) => 40.0,
            _ => [0.0, 1.0, 4.0, 1.0][usize::abs_diff(from, to)],
        };
        assert!((rates[left][from][right][to] - expected / 6.0).abs() < 1e-12);
    }
}

#[test]
fn two_sided_weights_treat_the_strands_alike_and_conditional_chances_do_not() {
    let rates = uneven();
    let table = ContextTable::two_sided(&rates.pair_chances(0.3).unwrap(), rates.frequencies());
    let weight = |ab: usize, cd: usize| table.first[ab / 4][cd / 4] * table.next[ab][cd];
    for (ab, cd) in (0..256).map(|all| (all / 16, all % 16)) {
        assert!((weight(ab, cd) - weight(opposite_pair(ab), opposite_pair(cd))).abs() < 1e-14);
        let (b, d) = (ab % 4, cd % 4);
        assert!((table.first[b][d] - table.first[3 - b][3 - d]).abs() < 1e-14);
    }
    let table = ContextRates::cpg(4.0, 10.0).unwrap().table(0.05).unwrap();
    let chance = |cd: usize| table.first[1][cd / 4] * table.next[CG][cd];
    assert!(chance(CA) > 5.0 * chance(TG));
}

#[test]
fn a_table_reads_back_however_it_is_saved() {
    let rates = uneven().with_frequencies(std::array::from_fn(|pair| 1.0 + pair as f64)).unwrap();
    let text = rates.to_string();
    let (header, rows) = text.split_once('\n').unwrap();
    let reversed =
        format!("# rates\n{header}\n\n{}", rows.lines().rev().collect::<Vec<_>>().join("\r\n"));
    let spreadsheet = text.to_lowercase().replace('\t', ",").replacen("from", "\u{feff}\"\"", 1);
    let european = text.replace('\t', ";").replace('.', ",");
    for text in [&text, &reversed, &spreadsheet, &european] {
        assert_eq!(ContextRates::read(text.as_bytes()).unwrap(), rates);
    }
}

#[test]
fn bad_rates_are_refused_with_their_cause() {
    let text = ContextRates::cpg(4.0, 10.0).unwrap().to_string();
    let refusal = |text: &str| ContextRates::read(text.as_bytes()).unwrap_err().to_string();
    assert!(refusal(&text[..text.rfind("TT").unwrap()]).contains("no row for TT"));
    assert!(refusal(&text.replace("\nAC", "\nAA")).starts_with("line 3: expected a new pair"));
    assert!(refusal(&text.replacen("\t0\t", "\t9\t", 1)).contains("from AA do not sum to 0"));
    assert!(refusal(&text.replacen("\t0\t", "\t1e-9\t", 1)).contains("from AA to CC must be 0"));
    assert!(ContextRates::cpg(4.0, f64::NAN).unwrap_err().to_string().contains("CG to CA is NaN"));
    assert!(ContextRates::new(&[[0.0; 16]; 16]).is_err());
    assert!(uneven().with_frequencies([0.0; 16]).is_err() && uneven().table(-1.0).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn stored_rates_are_checked_again() {
    let mut stored = serde_json::to_value(uneven()).unwrap();
    assert_eq!(serde_json::from_value::<ContextRates>(stored.clone()).unwrap(), uneven());
    stored["rates"][0][1] = (-1.0).into();
    assert!(serde_json::from_value::<ContextRates>(stored).is_err());
}
