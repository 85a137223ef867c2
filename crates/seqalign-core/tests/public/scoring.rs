//! Matrices and gap costs.

use seqalign_core::{Alphabet, Decimal, GapCost, GapError, Matrix, StandardMatrix};

fn read(text: &str) -> Matrix {
    Matrix::read(text.as_bytes()).unwrap()
}

fn entry(matrix: &Matrix, pair: &str) -> String {
    matrix.get(pair.as_bytes()[0], pair.as_bytes()[1]).unwrap().to_string()
}

#[test]
fn standard_matrices_have_their_published_values() {
    let published = [
        ("BLOSUM45", "WW", "15"),
        ("BLOSUM50", "CC", "13"),
        ("EBLOSUM62", "XX", "-1"),
        ("blosum80", "AA", "7"),
        ("BLOSUM90", "DW", "-6"),
        ("PAM30", "WE", "-17"),
        ("PAM70", "MM", "10"),
        ("PAM250", "FY", "7"),
        ("Gonnet", "CC", "12"),
        ("GONNET1992", "WW", "14.2"),
        ("EDNAFULL", "uY", "1"),
    ];
    assert_eq!(published.len(), StandardMatrix::ALL.len());
    for (name, pair, score) in published {
        let matrix = StandardMatrix::from_name(name).unwrap().matrix();
        assert_eq!(entry(&matrix, pair), score, "{name}");
        let symbols = matrix.alphabet().symbols();
        assert!(
            symbols.bytes().all(|a| symbols.bytes().all(|b| matrix.get(a, b) == matrix.get(b, a)))
        );
    }
}

#[test]
fn labelled_and_unlabelled_rows_read_alike() {
    let labelled = read("# rows in any order\n  A C\nc -1.5 3 # remark\r\n\nA 2 -1\n");
    assert_eq!(labelled, read("A\tC\n2\t-1\n-1.5\t3"));
    assert_eq!(labelled, read(",A,C\nA,2,-1\nC,-1.5,3"));
    assert_eq!(labelled, read("\"\",\"A\",\"C\"\n\"A\",2,-1\n\"C\",\"-1.5\",3"));
    assert_eq!(labelled, read(";A;C\nA;2;\u{2212}1\nC;-1,5;3"));
    assert_eq!(labelled.alphabet(), &Alphabet::dna());
    assert_eq!((entry(&labelled, "AC"), entry(&labelled, "CA")), ("-1".into(), "-1.5".into()));

    let digits = Alphabet::custom("digits", "01").unwrap();
    let read_digits = |text: &str| Matrix::read_for(&digits, text.as_bytes()).unwrap();
    assert_eq!(read_digits("0 1\n1 0\n0 5"), read_digits("0 1\n1 0 5\n0 1 0"));
}

#[test]
fn a_missing_letter_scores_as_the_unknown_one_or_else_lowest() {
    let with_x = read("L X\n4 -1\n-1 -2");
    assert_eq!([entry(&with_x, "LU"), entry(&with_x, "**")], ["-1", "-2"]);
    assert_eq!(entry(&read("L E\n4 -3\n-3 5"), "XX"), "-3");
    assert_eq!(entry(&read("A U\n1 -1\n-1 7"), "TT"), "7");
    assert_eq!(entry(&StandardMatrix::Blosum62.matrix(), "*A"), "-4");
}

#[test]
fn faulty_matrices_are_refused() {
    for (text, expected) in [
        ("# nothing", "found no line of column letters"),
        (">seq\nACGT", "line 1: expected column letters such as \"A R N D\", found \">seq\""),
        ("A A\n", "line 1: the letter 'A' occurs twice"),
        ("A C\nA 1 2\nA 1 2", "line 3: the letter 'A' occurs twice"),
        ("A C\n1 2\n3", "line 3: expected 2 scores, found 1"),
        ("A C\n1 2", "the row for 'C' is missing"),
        ("A\n1\n2", "line 3: more rows than column letters"),
        ("A C\nG 1 2", "line 2: the row \"G\" is not among the column letters"),
        ("A\nA nan", "line 2: \"nan\" is not a number such as 11, -4 or 0.5"),
        ("A ?\n1 2\n3 4", "line 1: '?' is not a protein letter"),
    ] {
        assert_eq!(Matrix::read(text.as_bytes()).unwrap_err().to_string(), expected);
    }
}

#[test]
fn gap_costs_are_exact_or_refused() {
    assert_eq!(GapCost::<Decimal>::open_plus_each(0.1, 0.2), GapCost::first_then_each(0.3, 0.2));
    assert_eq!(GapCost::<Decimal>::linear(0), GapCost::first_then_each(0, 0));
    assert_eq!(GapCost::<Decimal>::first_then_each(-1, 0), Err(GapError::Open));
    assert_eq!(GapCost::<Decimal>::first_then_each(1, 1.0 / 3.0), Err(GapError::Extend));
    assert_eq!(GapCost::<f64>::linear(f64::NAN), Err(GapError::Extend));
    assert_eq!(GapCost::<i32>::open_plus_each(i32::MAX, 1), Err(GapError::Open));
    assert!(matches!(GapCost::<i64>::first_then_each(1, 2), Err(GapError::ExtendDearer { .. })));
}

#[cfg(feature = "serde")]
#[test]
fn stored_values_read_back_equal_and_are_checked() {
    use seqalign_core::{Aligner, Alignment, Mode, Record};
    use serde_json::{from_str, to_string};

    let (matrix, gaps) =
        (StandardMatrix::Gonnet1992.matrix(), GapCost::first_then_each(10, 0.1).unwrap());
    let record = Record::new(&b"caf\xe9"[..], Alphabet::protein().encode("mkV").unwrap());
    let custom = Alphabet::custom("states", "HEC").unwrap();
    let alignment = Aligner::new(&matrix, gaps, Mode::Global).align(&record, &record).unwrap();
    let all = (matrix, gaps, record, custom, alignment);
    assert_eq!(
        from_str::<(Matrix, GapCost, Record, Alphabet, Alignment)>(&to_string(&all).unwrap())
            .unwrap(),
        all
    );

    assert!(from_str::<GapCost>(r#"{"first":"1","each":"2"}"#).is_err());
    assert!(from_str::<Matrix>(r#"{"alphabet":"dna","scores":[["1"]]}"#).is_err());
    assert!(from_str::<seqalign_core::Sequence>(r#"["dna","ACE"]"#).is_err());
}
