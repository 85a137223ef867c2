//! `slopes` and `corg`.

use serde_json::{Value as Json, json};

use crate::Folder;

fn json(folder: &Folder, arguments: &str) -> Json {
    serde_json::from_str(&folder.output(arguments)).unwrap()
}

#[test]
fn slopes_come_one_a_line() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.output("slopes -p 2 -k 0 -n 4"), "3\n7\n13\n15\n");
    assert_eq!(folder.output("slopes -p 5 -k -2 -n 3 --full"), "0\n2\n5\n");
    assert_eq!(folder.output("slopes -p 59 -k 74 -n 3"), "1/2\n1/2\n1\n");
    assert_eq!(folder.output("slopes -p 3 -k 0 -n 0"), "");
    let expected = folder.output("slopes -p 7 -k 12 -n 30 --threads 1");
    for options in ["--threads 3", "--basis katz", "--method simple", "--method fast"] {
        assert_eq!(folder.output(&format!("slopes -p 7 -k 12 -n 30 {options}")), expected);
    }
}

#[test]
fn series_and_matrix_replace_the_slopes() {
    let folder = Folder::with(&[]);
    for route in ["", " --koike"] {
        let series = folder.output(&format!("slopes -p 2 -k 0 -n 2 --series 40{route}"));
        assert_eq!(series, "652281023336\n253262750720\n");
    }
    assert_eq!(folder.output("slopes -p 2 -k 0 -n 2 --entries 11"), "24\t1\n0\t1152\n");
    assert_eq!(
        json(&folder, "slopes -p 2 -k 0 -n 1 --series 10 --json")["coefficients"],
        json!(["872"])
    );
}

#[test]
fn json_holds_the_certificate_and_the_picture_is_written() {
    let folder = Folder::with(&[]);
    let found = json(&folder, "slopes -p 3 -k 0 -n 3 --method fast --json --svg u.svg");
    assert_eq!((&found["slopes"], &found["p"]), (&json!(["2", "6", "8"]), &json!(3)));
    assert_eq!(found["parabola"], json!({ "first": "2", "growth": "3" }));
    assert_eq!(found["certificate"]["pivots"][1]["height"], 6);
    let svg = folder.read("u.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(picture.descendants().any(|node| node.attribute("class") == Some("parabola")));

    let table = folder.output("slopes -p 3 -k 0 -n 50 --statistics");
    assert!(table.contains("\nexcess_rate\t1/2\n") && table.ends_with("\ncontacts\t1,4,13,40\n"));
}

#[test]
fn bad_requests_name_their_cause_and_leave_no_file() {
    let folder = Folder::with(&[]);
    for (arguments, status, message) in [
        ("slopes -p 91 -k 0 -n 5", 1, "91 is not a prime"),
        ("slopes -p 3 -k -7 -n 5", 1, "the weight -7 is odd"),
        ("slopes -p 3 -k 0 -n 99999999999", 1, "the limit is 10000"),
        ("slopes -p 1000003 -k 0 -n 5", 1, "the limit is 2500"),
        ("slopes -p 11 -k 0 -n 9000", 1, "past the limit"),
        ("slopes -p 3 -k 0 -n 5 --series 4000000000", 1, "past the limit"),
        ("slopes -p 3 -k 0 -n 50 --series 5 --koike", 1, "the limit is 20"),
        ("slopes -p 11 -k 0 -n 5 --basis hauptmodul", 1, "only for p = 2, 3, 5, 7 and 13"),
        ("slopes -p 3 -k 0 -n 5 --series 5 --svg u.svg", 2, "cannot be used with"),
        ("corg -p 3 1/(1-xy)", 1, "not compact"),
        ("corg -p 3 1/x", 1, "vanishes at x = y = 0"),
        ("corg -p 3 1/(x-x)", 1, "the denominator is zero"),
        ("corg -p 3 1/(1-3z)", 1, "at character 7"),
        ("corg -p 3 1/(1-3x-y) --times 1/(1-x-3y)", 1, "no common radius"),
        ("corg -p 3 U:3", 1, "odd"),
        ("corg -p 3 U_3", 1, "write U:K"),
        ("corg -p 3 @missing", 1, "missing"),
        ("corg -p 3 1 --scale x", 2, "must not involve"),
    ] {
        folder.assert_refused(&format!("{arguments} -o out"), status, message);
    }
    assert_eq!(folder.file_count(), 0);
}

#[test]
fn operators_combine() {
    let folder =
        Folder::with(&[("a.txt", "\u{feff}# Pascal's triangle\r\n1 /\r\n(1 − 3X − Y)\r\n")]);
    let square = folder.output("corg -p 3 @a.txt --times 1/(1-3x-y) --function");
    assert_eq!(square, "-1/(2 + y + 3*x - 3*x*y)\n");
    assert_eq!(folder.pipe(square.as_bytes(), "corg -p 3 - -n 3").stdout, "0\n2\n4\n");
    assert_eq!(
        folder.output("corg -p 3 -1/(1-3xy) --scale -1/9 --plus x -n 2 --entries"),
        "1/9\t0\n1\t1/3\n"
    );
    assert_eq!(folder.output("corg -p 2 U --times U:0 -n 3"), "6\n14\n26\n");
    let bound = json(&folder, "corg -p 3 U:2 --bound --json");
    assert_eq!((&bound["rho"], &bound["sigma"]), (&json!("9/2"), &json!("3/2")));
}

#[test]
fn finite_rank_gives_all_its_slopes_and_says_so() {
    let run = Folder::with(&[]).run("corg -p 3 9/((1-3x)*(1-y))");
    assert_eq!((run.status, run.stdout.as_str()), (0, "2\n"));
    assert!(run.stderr.contains("no more slopes"), "{}", run.stderr);
}
