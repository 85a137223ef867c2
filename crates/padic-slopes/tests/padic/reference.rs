//! The reference tables in `../shared/data/padic`.

use padic_slopes::{Character, Koike, Space, no_progress};

use crate::{atkin, joined, prime, slopes};

/// The prime, the weight, a count or a precision, and a list.
fn rows(table: &str) -> Vec<(u64, i64, u32, String)> {
    let path = format!("{}/../../../shared/data/padic/{table}", env!("CARGO_MANIFEST_DIR"));
    let row = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        (
            fields[0].parse().unwrap(),
            fields[1].parse().unwrap(),
            fields[2].parse().unwrap(),
            fields[3].into(),
        )
    };
    let rows: Vec<_> = std::fs::read_to_string(path).unwrap().lines().skip(1).map(row).collect();
    assert!(rows.len() > 50);
    rows
}

#[test]
#[ignore = "needs ../shared"]
fn every_list_of_slopes() {
    for (p, weight, count, expected) in rows("slopes.tsv") {
        assert_eq!(joined(slopes(p, weight, count as usize)), expected, "p = {p}, k = {weight}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_series_by_both_routes() {
    for (p, weight, digits, expected) in rows("charseries.tsv") {
        let count = expected.split(',').count();
        let koike = Koike::new(prime(p), weight, Character::Trivial, Space::Cuspidal).unwrap();
        for series in [
            atkin(p, weight).series(count, digits, no_progress),
            koike.series(count, digits, no_progress),
        ] {
            assert_eq!(joined(&series.unwrap()[1..]), expected, "p = {p}, k = {weight}");
        }
    }
}
