//! Alignments in and out of FASTA, Clustal, PHYLIP and Stockholm.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use seqalign_core::io::{AlignmentFormat, read_alignment, write_alignment};
use seqalign_core::{Alphabet, MultipleAlignment};

const RELAXED: AlignmentFormat = AlignmentFormat::Phylip { strict: false, interleaved: false };
const STRICT: AlignmentFormat = AlignmentFormat::Phylip { strict: true, interleaved: false };
const FORMATS: [AlignmentFormat; 7] = [
    AlignmentFormat::Fasta,
    AlignmentFormat::Clustal,
    AlignmentFormat::Stockholm,
    RELAXED,
    STRICT,
    AlignmentFormat::Phylip { strict: false, interleaved: true },
    AlignmentFormat::Phylip { strict: true, interleaved: true },
];

fn alignment(rows: &[(&str, &str)]) -> MultipleAlignment {
    MultipleAlignment::new(&Alphabet::dna(), rows.iter().copied()).unwrap()
}

fn read(text: &str) -> Result<MultipleAlignment, String> {
    read_alignment(text.as_bytes(), &Alphabet::dna()).map_err(|error| error.to_string())
}

fn written(alignment: &MultipleAlignment, format: AlignmentFormat) -> Result<String, String> {
    let mut text = Vec::new();
    write_alignment(&mut text, alignment, format).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(text).unwrap())
}

#[test]
fn every_layout_gives_the_same_rows() {
    let expected = alignment(&[("Chimpanzee", "ACGT-ACGt?GA"), ("cat", "AC--TACGTNGA")]);
    for text in [
        ">Chimpanzee\nACGT.ACGt?GA\n>cat\nAC--TA\nCGTNGA",
        "CLUSTAL W (1.83)\n\nChimpanzee ACGT-A 5\ncat        AC--TA 4\n           **   *\n\nChimpanzee CGt?GA 11\ncat\tCGTNGA\n",
        "MUSCLE (3.8) multiple sequence alignment\r\n\r\nChimpanzee ACGT-ACGt?GA\r\ncat AC--TACGTNGA\r\n",
        "# STOCKHOLM 1.0\n#=GF ID x\n\nChimpanzee ACGT.A\n#=GR Chimpanzee SS <<..>>\ncat AC--TA\n\nChimpanzee CGt?GA\ncat CGTNGA\n//\n\n",
        " 2 12\nChimpanzee ACGT-ACGt?GA\ncat AC--TACGTNGA\n",
        "2 12\nChimpanzeeACGT-ACGt? GA\ncat       AC--TACGTN GA\n",
        "2 12\nChimpanzee ACGT-\nACGt?GA\ncat AC--TACGT\nNGA\n",
        "2 12\n\nChimpanzee\nACGT-ACGt?GA\n\ncat\nAC--TACGTNGA\n",
        "2 12 I\nChimpanzee ACGT-A\ncat AC--TA\n\n  CGt?GA\n  CGTNGA\n",
        "2 12\nChimpanzeeACGT-A\ncat       AC--TA\nCGt?GA\nCGTNGA\n",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&expected), "{text}");
    }
    assert_eq!(
        read("2 2\nH. sapiensAC\nP. pan    AG"),
        Ok(alignment(&[("H. sapiens", "AC"), ("P. pan", "AG")]))
    );
    assert_eq!(read(">a\n>b\nAC"), Ok(alignment(&[("a", "--"), ("b", "AC")])));
}

#[test]
fn phylip_dots_repeat_the_first_row_only_where_they_clearly_do() {
    let second_row = |row: &str| {
        read(&format!("2 14\na ACGTACGTACGT-A\nb {row}\n// notes\n")).unwrap().rows()[1]
            .as_str()
            .to_owned()
    };
    assert_eq!(second_row("..A.......-..C"), "ACATACGTAC-T-C");
    assert_eq!(second_row("ACA..........."), "ACA-----------");
}

#[test]
fn faults_are_named() {
    for (text, expected) in [
        (">a\nACG\n>b\nAC", "not an alignment: \"a\" has 3 columns, but \"b\" has 2"),
        (">a\nA\n>a\nC", "line 3: the name \"a\" was already used on line 1"),
        (
            "CLUSTAL\n\na AC\nb AC\n\na GT\n",
            "not an alignment: \"a\" has 4 columns, but \"b\" has 2",
        ),
        ("CLUSTAL\n\na AC\na AC\n", "line 4: the name \"a\" was already used on line 3"),
        ("CLUSTAL\n\n a  A!\n", "line 3, column 6: '!' in record \"a\" is not a DNA letter"),
        ("CLUSTAL\n", "found no records"),
        ("# STOCKHOLM 1.0\na AC\n", "the Stockholm file is truncated"),
        ("# STOCKHOLM 1.0\na AC\n//\n# STOCKHOLM 1.0\n", "line 4: more follows the end"),
        ("3 2\na AC\nb AC\n", "the PHYLIP heading promises 3 rows, but there are 2"),
        ("2 3\na ACG\nb AC\n", "line 3: the PHYLIP heading promises 3 columns, but \"b\" has 2"),
        ("1 2\na AC\n1 2\na AC\n", "line 3: more follows the end"),
        ("2 4\na AC\ng T\nc GT\nACG\n", "the PHYLIP heading promises"),
        ("2 4\na AC\ng T\nc A\nACG\n", "the PHYLIP file reads as interleaved and as sequential"),
        ("99999999999 99999999999\n", "the PHYLIP heading promises 99999999999 rows"),
    ] {
        assert!(
            read(text).is_err_and(|message| message.contains(expected)),
            "{text}: {:?}",
            read(text)
        );
    }
}

#[test]
fn each_format_has_its_usual_look() {
    let rows = alignment(&[("Wild boar", "AC-T"), ("é", "ACGa")]);
    let clustal = "CLUSTAL multiple sequence alignment\n\n\nWild_boar  AC-T\né          ACGa\n           **  \n";
    assert_eq!(written(&rows, AlignmentFormat::Clustal).unwrap(), clustal);
    assert_eq!(written(&rows, RELAXED).unwrap(), "2 4\nWild_boar  AC-T\né          ACGa\n");
    assert_eq!(written(&rows, STRICT).unwrap(), "2 4\nWild boar AC-T\né        ACGa\n");
}

#[test]
fn names_that_a_format_cannot_hold_are_refused() {
    let refusal = |names: [&str; 2], format| {
        written(&alignment(&names.map(|name| (name, "A"))), format).unwrap_err()
    };
    assert!(refusal(["a", "eleven_long"], STRICT).contains("longer than the 10 bytes"));
    assert!(refusal(["a b", "a_b"], RELAXED).contains("would be the same"));
    assert!(refusal(["a", "#1"], AlignmentFormat::Stockholm).contains("is not a row"));
}

#[test]
fn columns_and_records_can_be_taken_out() {
    let rows = alignment(&[("a", "A-c?"), ("b", "GGTT")]);
    assert_eq!(rows.select_columns(&[2, 2, 1]), Some(alignment(&[("a", "cc-"), ("b", "TTG")])));
    assert_eq!(rows.select_columns(&[4]), None);
    assert_eq!(rows.records()[0].sequence.as_str(), "Ac");
}

#[test]
fn ambiguity_codes_are_sets_of_states() {
    let sets = |alphabet: Alphabet, symbols: &str| -> Vec<_> {
        symbols.bytes().map(|symbol| alphabet.state_set(alphabet.letter(symbol).unwrap())).collect()
    };
    assert_eq!(sets(Alphabet::dna(), "ACMGRSVUWYHKDBN"), (1..16).collect::<Vec<_>>());
    let all = (1 << 20) - 1;
    assert_eq!(
        sets(Alphabet::protein(), "VBZJX*"),
        [1 << 19, 0b1100, 0b110_0000, 0b11 << 9, all, all]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_written_reads_back_equal(
        names in prop::collection::btree_set("[A-Za-z0-9_|(>]{1,10}", 1..6),
        text in "[ACGTNacgu?-]{800}",
        columns in 0_usize..130,
    ) {
        let rows: Vec<_> = names.iter().enumerate().map(|(n, name)| (name.as_str(), &text[130 * n..][..columns])).collect();
        let rows = alignment(&rows);
        for format in FORMATS {
            let text = written(&rows, format).unwrap();
            prop_assert_eq!(read(&text), Ok(rows.clone()), "{}", text);
        }
    }

    #[test]
    fn damaged_files_are_read_or_refused(format in prop::sample::select(&FORMATS), cut in 0_usize..400, junk in "[ \n0-9A#/*é]{0,4}") {
        let (a, b) = ("ACGT-".repeat(20), "TTGCA".repeat(20));
        let mut text = written(&alignment(&[("first", &a), ("second", &b)]), format).unwrap();
        text.insert_str(cut % text.len(), &junk);
        if let Ok(rows) = read(&text) {
            prop_assert!(rows.rows().iter().all(|row| row.cells().len() == rows.columns()));
        }
    }
}

#[test]
fn rna_has_u_in_some_row_and_t_in_none() {
    let is_rna = |alphabet, [a, b]: [&str; 2]| {
        MultipleAlignment::new(&alphabet, [("a", a), ("b", b)]).unwrap().is_rna()
    };
    assert!(is_rna(Alphabet::dna(), ["AC-", "ACu"]));
    assert!(!is_rna(Alphabet::dna(), ["ACt", "ACU"]));
    assert!(!is_rna(Alphabet::dna(), ["ACG", "ACG"]));
    assert!(!is_rna(Alphabet::protein(), ["ACU", "ACU"]));
}
