//! Tables of genotypes and frequencies as they are saved.

use fingerprint_stats::paternity::{Case, Columns, Frequencies, Paternity, Role};
use proptest::prelude::*;

use crate::{assert_near, assert_refused, case, cases, frequencies};

const TIDY: &str = "locus,mother,child,father\nTH01,7/9,9/9.3,9.3/9.3\nFGA,20/22,22/24,21/24\n";

fn read(table: &str) -> Result<Case, impl std::fmt::Display> {
    Case::read(table.as_bytes(), &Columns::default())
}

#[test]
fn every_form_gives_the_same_case() {
    for table in [
        "\u{feff}Case 12, mother, child\r\n\r\nMARKER\tDad\tMom\tChild\r\nTH01\t9.3\t9/7\t9.3 / 9\r\n\t\t\r\nFGA\t21/24\t20/22\t22/24",
        "Locus;Mother;Child;Alleged father;Notes\nTH01;7/9;9/9,3;9,3;\"two\nlines\"\nFGA;20/22;22/24;21/24;\n",
        "locus,mother,child,father\nTH01,\"7,9\",\"9, 9.3\",9.3\nFGA,\"20,22\",\"22,24\",\"21,24\"\n",
        "locus;mother 1;mother 2;child_a;child_b;AF allele 1;AF allele 2\nTH01;7,0;9;9;9,3;9,3;\nFGA;20;22;22;24;21;24\n",
        ",Mother,,Child,,Father,\n,Allele 1,Allele 2,Allele 1,Allele 2,Allele 1,Allele 2\nTH01,7,9,9,9.30,9.3,-\nFGA,20,22,22,24,21,24\n",
        "#locus\tmother\t\tchild\t\tfather\nTH01\t7/9\t\t9/9.3\t\t9.3/\n#vWA\t1\t\t2\t\t3\nFGA\t20/22\t\t22/24\t\t21/24\n",
        "locus  mother  child  father\nTH01  7,9  9,9.3  9.3\nFGA  20-22  22|24  21/24\n",
        "no,locus,Mother (Ann),child,father,PI\n1,TH01,'7/9,=\"9/9.3\",9.3,3.2\n2,FGA,20 22,22 24,21 24,4\n",
        "Mom Dad Child\nTH01 7/9 9.3 9/9.3\nFGA 20/22 21/24 22/24\n",
        "Case 12, marker, set B\nSTR marker,Mother's genotype,Child alleles,Father\nTH01,7/9,9/9.3,9.3\n\
         STR marker,Mother's genotype,Child alleles,Father\nFGA,20/22,22/24,21/24\n",
        "```\n| Locus | Mom | Child | Alleged father |\n|---|---|---|---|\n| TH01 | 7, 9 | 9, 9.3 | 9.3 |\n| FGA | 20/22 | 22/24 | 21/24 |\n```\n",
        "locus,mother,Unnamed: 2,child,...5,father,father.1\nTH01,7,9,9,9.3,9.3,9.3\nFGA,20,22,22,24,21,24\n",
        ",Mother,,Child,,Father,\nLocus,Allele 1,Allele 2,Allele 1,Allele 2,Allele 1,Allele 2\nTH01,7,9,9,9.3,9.3\nFGA,20,22,22,24,21,24\n",
        "Sample,Relationship,Marker,Allele A,Allele B\nA1,Mother,TH01,7,9\nA1,Mother,FGA,20,22\nA2,Child,TH01,9,9.3\n\
         A2,Child,FGA,22,24\nA3,Father,TH01,9.3\nA3,Father,FGA,21,24\n",
        "Sample Name,Marker,Allele 1,Allele 2,Allele 3,Size 1\nMother,TH01,7,9,,180\nMother,FGA,20,22\nChild,TH01,9,9.3\n\
         Child,FGA,22,24\nLadder,FGA,OL\nFather,fga,21,24\nFather,THO1,9.3\n",
    ] {
        assert_eq!(case(table), case(TIDY), "{table}");
    }
    assert_eq!(
        case("locus,PI,child,father\nFGA,1.2,20,20\n"),
        case("locus,child,father\nFGA,20,20\n")
    );
    let utf16: Vec<u8> =
        "\u{feff}".encode_utf16().chain(TIDY.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    assert_eq!(Case::read(&utf16[..], &Columns::default()).unwrap(), case(TIDY));
}

#[test]
fn people_may_have_rows_and_loci_columns() {
    for table in [
        "sample,TH01,FGA\nmother,7/9,20/22\nchild,9/9.3,22/24\nfather,9.3,21/24\n",
        "Case 12\n\tTH01\tFGA\nDad\t9.3\t21,24\nMom\t7,9\t20,22\nChild\t9,9.3\t22,24\nTyped twice\n",
        "locus,TH01,FGA\nmother,7/9,20/22\nchild,9/9.3,22/24\nfather,9.3,21/24\n",
        "ID,Role,Age,TH01,FGA,Notes\n1,mother,31,7/9,20/22,\n2,child,4,9/9.3,22/24,swab\n3,AF,35,9.3,21/24\n",
        "sample,age,TH01_1,TH01_2,FGA a,FGA b\nmother,31,7,9,20,22\nchild,4,9,9.3,22,24\nfather,35,9.3,,21,24\n",
        "sample,TH01,TH01,FGA,FGA.1\nmother,7,9,20,22\nchild,9,9.3,22,24\nfather,9.3,9.3,21,24\n",
        "sample;TH01;;FGA;\nmother;7;9;20;22\nchild;9;9,3;22;24\nfather;9,3;;21;24\n",
    ] {
        assert_eq!(case(table), case(TIDY), "{table}");
    }
    assert_eq!(
        case("name,AMEL,TPOX,FGA\nchild,XY,8,20/21\nfather,X,9,20\nLadder,XY,6/7,18\n"),
        case("locus,child,father\nAMEL,XY,X\nTPOX,8,9\nFGA,20/21,20\n")
    );
    for (table, words) in [
        (
            "sample,TH01,FGA\nchild,7,20\nchild,9,21\nfather,7,20\n",
            "line 3: the child has a second",
        ),
        ("sample,TH01,FGA\nchild,7,9,20,21\nfather,7,8,20,22\n", "no cell has two alleles"),
        ("sample,TH01\nchild,7/9,20/21\nfather,7,20\n", "line 2: a value stands under no"),
        ("sample,TH01\nAnn,7/9\nchild,7/9\nfather,7\n", "\"Ann\" has genotypes but no role"),
        ("sample,TH01,FGA\nchild,7/9,20\nfather,09-Jul,20\n", "line 3, father at TH01"),
        ("sample TH01 FGA\nchild 7/9 20/21\nfather     20/22\n", "line 3: fewer cells"),
    ] {
        assert_refused(read(table), words);
    }
}

#[test]
fn names_are_sought_in_each_column_of_samples() {
    let table =
        "sample,role,marker,genotype\nA2,child,FGA,20/21\nA3,father,FGA,22\nA4,father,FGA,20\n";
    let columns = Columns::default().with_name(Role::Child, "A2").with_name(Role::Father, "A4");
    let found = Case::read(table.as_bytes(), &columns.with_mother(false)).unwrap();
    assert_eq!(found, case("locus,child,father\nFGA,20/21,20\n"));
}

#[test]
fn untyped_cells_and_sex_chromosomes_are_left_out() {
    let case = case(&format!(
        "{TIDY}AMEL,X,X/Y,XY\nGATA H4,,10,11\nDYS391,,10,11\nvWA,14,N/A,15\nTPOX,-,8,8/9\nSE33,0/0,?,\n"
    ));
    let report = Paternity::new(&case).run().unwrap();
    let seen =
        report.findings.iter().map(|f| (f.sex_linked, f.maternal.is_some(), f.paternal.is_some()));
    let (sex_linked, untyped) = ((true, false, false), (false, false, false));
    assert!(seen.skip(2).eq([
        sex_linked,
        sex_linked,
        sex_linked,
        untyped,
        (false, false, true),
        untyped
    ]));
    assert_eq!((report.compared, report.paternal_mismatches), (3, 0));
}

#[test]
fn damaged_and_doubtful_cells_are_refused() {
    for (cells, words) in [
        (
            &[
                "09-Jul",
                "7-Sep",
                "Sep-13",
                "09. Mär",
                "2024-07-09",
                "7/9/2024",
                "09.07.2024",
                "45482",
            ][..],
            "a date",
        ),
        (
            &[
                "OL", "-9", "7/OL", "7/9/10", "7/?", "7/0", "13.14", "0.778", ">15", "180/184",
                "#VALUE!",
            ],
            "not one or two alleles",
        ),
    ] {
        for cell in cells {
            let table = format!("{TIDY}vWA,7/9,{cell},7/9\n");
            assert_refused(read(&table), &format!("line 4, child at vWA: {cell:?}"));
            assert_refused(read(&table), words);
        }
    }
    assert_refused(read("locus;mother;child;father\nFGA;19,21;19,2;20,22\n"), "one allele or two");
}

#[test]
fn doubtful_layouts_are_refused() {
    for (table, words) in [
        ("TH01,7/9,9/9.3,9.3\nFGA,20,20,20\n", "found no header"),
        ("mother,child,father\n7/9,9,9\n", "found no header"),
        ("locus  mother  child  father\nFGA          20/22  22/24\n", "line 2: fewer cells"),
        ("locus,mother,X,child,X.1,father,X.2\nTH01,7,9,9,10,6,10\n", "no cell has two alleles"),
        ("locus,Ann,child,father\nA,7/8,7,7\nB,,7,7\nC,,7,7\n", "\"Ann\" has genotypes"),
        ("Ann,locus,child,father\n7/8,A,7,7\n", "\"Ann\" has genotypes"),
        ("mother,child,father\nX,X/Y,X/Y\n7/9,9,9\n", "found no header"),
        ("locus,S1,S2\nTH01,7/9,9\n", "among [\"locus\", \"S1\""),
        ("locus,M,C,F\nTH01,7/9,9,9\n", "found no child among"),
        ("locus,Mutter,child,father\nTH01,7/9,9,9\n", "\"Mutter\" has genotypes but no role"),
        ("locus,mother,child,father 1,father 2\nTH01,7,7,8,9\n", "could each be the father"),
        ("locus,child 1,child 2,father 1,father 2\nTH01,7/8,7,8,9\n", "\"7/8\" is not an allele"),
        ("locus,mother,child,father\nTH01,7,9,9,10,6,10\n", "line 2: a value stands under no"),
        (
            "locus,mother,child,father\nTH01,7,9,9\n,8,8,8\n",
            "line 3: there are values but no locus",
        ),
        ("locus,mother,child,father\nTH01,7,9,9\nTHO1,8,8,8\n", "given twice"),
        (
            "sample,marker,allele 1,allele 2,allele 3\nchild,TPOX,8,9,10\nfather,TPOX,8\n",
            "not one or two",
        ),
        (
            "sample,marker,allele\nchild,TPOX,8\nchild,TPOX,9\nfather,TPOX,8\n",
            "line 3, child: locus",
        ),
    ] {
        assert_refused(read(table), words);
    }
    let twice = Columns::default().with_name(Role::Father, "child");
    assert_refused(Case::read(TIDY.as_bytes(), &twice), "two roles");
}

#[test]
fn every_form_gives_the_same_frequencies() {
    for table in [
        "locus,allele,frequency\nTH01,9,0.75\nTH01,9.3,0.25\nFGA,20,1\n",
        "Allele;Marker;Utopia\n9;THO1;0,75\n9,3;;0,25\n20;fga;1\nX;AMEL;0,5\n",
        "Population U\nAllele\tTH01\tFGA\n9\t75%\t-\n9.3\t25 %\t0\n20\t\t100%\nN\t200\t200\n",
        ",FGA,TH01,allele,remarks\n0,,0.75,9,common\n1,,0.25,9.3\n2,1,,20\n",
        ",TH01,FGA\n5,0,\n<6,0.01,\n9.3,0.25,\n20,,1\nHo,0.7,0.8\nPIC,0.7,0.7\n",
        "locus,allele,frequency (%)\nTH01,9.3,25\nFGA,20,100\n",
        "allele,TH01,FGA\n9,75\n9.3,25\n20,,100\n",
    ] {
        let found = frequencies(table);
        let get = |locus, allele: &str| found.get(locus, allele.parse().unwrap());
        assert_near(get("TH01", "9.3").unwrap(), 0.25, 1e-15);
        assert_eq!((get("FGA", "20"), get("FGA", "9.3")), (Some(1.0), None), "{table}");
    }
    for (table, words) in [
        (TIDY, "found no header"),
        ("allele TH01 vWA\n9.3    0.25 -\n15          0.3\n", "line 3: fewer cells"),
        ("locus,allele,percent\nTH01,9,0.75\nTH01,9.3,0.25\n", "a heading says percent"),
        ("allele,TH01\n9,150\n10,31\n", "sum to more than 1"),
        ("allele,TH01\n9,0.5\n9,0.4\n", "two frequencies"),
        ("allele,TH01\n9,-0.5\n", "line 2, TH01: \"-0.5\" is not a frequency"),
        ("allele;TH01\n09. Mrz;0,5\n", "a date"),
        ("locus,allele,frequency\nTH01,9,0,5\n", "under no heading"),
    ] {
        assert_refused(Frequencies::read(table.as_bytes()), words);
    }
}

proptest! {
    #![proptest_config(cases(1000))]

    #[test]
    fn no_table_makes_the_readers_panic(
        header in "((locus|allele|sample|mother|child|father|TH01|é1|é2|),){2,6}",
        body in "(child|father|AMEL|7/9|9|9.3|0.5|é|[,,,,/;\t \"\n\n-]){0,40}",
    ) {
        let table = format!("{header}\n{body}");
        if let Ok(case) = read(&table) && let Ok(report) = Paternity::new(&case).run() {
            prop_assert_eq!(report.findings.len(), case.loci().len());
        }
        let _ = Frequencies::read(table.as_bytes());
    }
}
