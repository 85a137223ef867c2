//! Reading, reducing and writing rational functions.

use padic_slopes::RationalFunction;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

fn read(formula: &str) -> RationalFunction {
    formula.parse().unwrap()
}

fn polynomials() -> impl Strategy<Value = String> {
    let text = |terms| RationalFunction::new(terms, [(1, 0, 0)]).unwrap().to_string();
    vec((-30..30, 0..4_usize, 0..4_usize), 1..6)
        .prop_map(text)
        .prop_filter("zero", |text| text != "0")
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn common_factors_cancel_and_text_reads_back(f in polynomials(), g in polynomials(), h in polynomials()) {
        let quotient = read(&format!("({f})/({g})"));
        prop_assert_eq!(&read(&format!("(({f})({h}))/(({g})({h}))")), &quotient);
        prop_assert_eq!(read(&quotient.to_string()), quotient);
    }

    #[test]
    fn text_is_refused_or_reads_back(text in "[xy0-3()+*/^. ²-]{0,14}") {
        if let Ok(function) = text.parse::<RationalFunction>() {
            prop_assert_eq!(read(&function.to_string()), function);
        }
    }
}

#[test]
fn usual_spellings_mean_the_same() {
    let expected = RationalFunction::new([(-2, 0, 1)], [(2, 0, 0), (-1, 2, 1)]).unwrap();
    for formula in [
        "-y/(1 - 1/2*x^2*y)",
        "−Y / [1 − 0.5 X²·Y]",
        "-2y*(2 - x**2 y)^-1;",
        "\t2 y/(x^{2}y + -2)\r\n",
        "-y/(1 - x^2^1 y/2)",
        "y/(-1 + .5xxy)",
    ] {
        assert_eq!(read(formula), expected, "{formula}");
    }
    assert_eq!(read("-x^2"), read("0 - (x^2)"));
    assert_eq!(read("1/2/4 + x^0"), read("9/8"));
}

#[test]
fn mistakes_are_named() {
    let deep = "(".repeat(100_000);
    for (formula, message) in [
        ("", "ends where a number"),
        ("1/(1 - x", "ends where a closing bracket"),
        ("1 - 3z", "character 6: expected one of"),
        ("x2", "character 2"),
        ("1,5x", "found ','"),
        ("1/(1-x)(1-y)", "character 8: is this factor above or below"),
        ("x^(1/2)", "whole number"),
        ("1/(y - y)", "the denominator is zero"),
        ("0^-1", "the denominator is zero"),
        ("x^1001", "the limit is 1000"),
        ("3^999999999", "bits in a coefficient"),
        (&deep, "the depth of brackets"),
    ] {
        let error = formula.parse::<RationalFunction>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
