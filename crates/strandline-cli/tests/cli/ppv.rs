//! `tkf` and `ppv`.

use serde_json::Value as Json;

use crate::{Folder, GLOBINS};

const FINGER: &str = "YKCEECGKAFNQSSTLTKHKIIHTGEKP";
const TINY: &str = ">a one\nGATTACA\n>b two\ngcatgcat\n";
const GIVEN: &str = "--model JC --lambda 0.1 --mu 0.12 --time 0.7";

fn json(folder: &Folder, arguments: &str) -> Json {
    serde_json::from_str(&folder.output(arguments)).unwrap()
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.0.path().join(name)).unwrap()
}

/// The first few globins.
fn globins(count: usize) -> String {
    GLOBINS.split('>').skip(1).step_by(7).take(count).map(|record| format!(">{record}")).collect()
}

#[test]
fn tkf_reports_the_likelihood_and_writes_the_alignment() {
    let folder = Folder::with(&[("p", TINY), ("a", ">a\nGATTACA\n"), ("b", ">a\nGCAUGCAU\n")]);
    let report = json(&folder, &format!("tkf p {GIVEN} --alignment x --confidence y"));
    assert!((report["ln_joint"].as_f64().unwrap() + 25.225_941_628_992_687).abs() < 1e-12);
    assert_eq!((&report["mu"], &report["mu_se"]), (&0.12.into(), &Json::Null));
    assert_eq!(json(&folder, &format!("tkf a b {GIVEN} --json"))["ln_joint"], report["ln_joint"]);
    assert_eq!(folder.read("x"), ">a one\nGATTACA-\n>b two\ngcatgcat\n");
    let table = folder.read("y");
    assert_eq!(
        (table.lines().nth(1), table.lines().last()),
        (Some("1\t1\tG\tg\t0.9300"), Some("-\t8\t-\tt\t0.5391"))
    );
}

#[test]
fn tkf_fits_a_pair_or_a_tree() {
    let three = globins(3);
    let names: Vec<_> =
        three.lines().filter_map(|line| line.strip_prefix('>')).map(str::trim).collect();
    let tree = format!("({}:0.9,{}:0.1,{}:0.1);", names[0], names[1], names[2]);
    let folder = Folder::with(&[("two", &globins(2)), ("three", &three), ("t", &tree)]);
    for arguments in ["tkf two", "tkf three --tree t --band 4"] {
        let value = |report: &Json, key: &str| report[key].as_f64().unwrap();
        let (free, fixed) =
            (json(&folder, arguments), json(&folder, &format!("{arguments} --mu 0.2")));
        assert!(
            value(&free, "ln_joint") > value(&fixed, "ln_joint")
                && value(&free, "mu_se") < value(&free, "mu")
        );
    }
    let projected = json(
        &folder,
        "ppv three --array posterior --tree t --band 4 --lambda 0.0299 --mu 0.03 --json",
    );
    assert!(
        projected["pairs"]
            .as_array()
            .unwrap()
            .iter()
            .all(|pair| pair["bands"][0]["mean"].as_f64().unwrap() > 0.5)
    );
    folder.assert_refused("tkf three", 1, "3 records are not a pair");
    folder.assert_refused("tkf two --tree t", 1, "the input lacks");
}

#[test]
fn ppv_lists_the_bands_and_writes_all_three_files() {
    let folder = Folder::with(&[("f", &format!(">f<&>\n{}\n", FINGER.repeat(2)))]);
    let run = folder.run("ppv f --png p --svg s --npy n");
    let ranges: Vec<_> = run.stdout.lines().map(|line| line.rsplit_once('\t').unwrap().0).collect();
    assert_eq!(
        ranges,
        ["a_start\ta_end\tb_start\tb_end", "1\t56\t1\t56", "1\t28\t29\t56", "29\t56\t1\t28"]
    );
    assert!(run.stderr.contains("period is 28") && bytes(&folder, "p").starts_with(b"\x89PNG"));
    assert!(
        roxmltree::Document::parse(&folder.read("s"))
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("f<&>"))
    );
    assert_eq!(bytes(&folder, "n").len(), 128 + 4 * 56 * 56);
    assert_eq!(folder.output("ppv f --npy n --pixels 14"), run.stdout);
    assert_eq!(bytes(&folder, "n").len(), 128 + 4 * 14 * 14);

    assert_eq!(json(&folder, "ppv f --json")["period"], 28);
    for mask in [
        "--band 5",
        "--mask-rectangle 1-28,29-56 --mask-rectangle 29-56,1-28",
        "--window 1-28,1-28",
        "--array posterior",
    ] {
        assert_eq!(folder.output(&format!("ppv f {mask}")).lines().count(), 2, "{mask}");
    }
}

#[test]
fn ppv_shows_an_inversion_unless_told_not_to() {
    let folder = Folder::with(&[(
        "d",
        ">a\nGGATCATTGCAACCGTAGGCTTAACGCAGT\n>b\nACTGCGTTAAGCCTACGGTTGCAATGATCC\n",
    )]);
    for arguments in [
        "ppv d",
        "ppv d --mask words,low-complexity",
        "ppv d --strand reverse --model K80{2} --time 0.1",
    ] {
        let table = folder.output(arguments);
        assert!(
            table.contains("mean\tstrand\n1\t30\t1\t30\t") && table.ends_with("\t-\n"),
            "{table}"
        );
    }
    assert_eq!(folder.output("ppv d --strand forward").lines().count(), 1);
}

#[test]
fn more_records_make_a_grid() {
    let folder = Folder::with(&[("three", &globins(3)), ("two", &globins(2))]);
    let count = |arguments| json(&folder, arguments)["pairs"].as_array().unwrap().len();
    assert_eq!(
        ["ppv three --json", "ppv three --array posterior --json", "ppv two three --json"]
            .map(count),
        [6, 3, 6]
    );
    assert!(folder.output("ppv three --svg s").starts_with("a\tb\ta_start\t"));
    assert_eq!(folder.read("s").matches("<image").count(), 7);
    folder.assert_refused("ppv three --npy n", 1, "needs one pair");
}

#[test]
fn bad_requests_leave_no_file() {
    let folder = Folder::with(&[("p", TINY), ("e", ">a\nACGT\n>none\n")]);
    for (arguments, status, message) in [
        ("tkf p --lambda 0.2 --mu 0.1 --alignment x", 2, "must be below"),
        ("tkf p --time -1", 2, "time is -1"),
        ("tkf p --model UNREST{1,2,3,4,5,6,7,8,9,1,2}", 2, "reversible"),
        ("ppv e --png x", 1, "\"none\" has no letters"),
        ("ppv p --mu 0.1 --png x", 2, "need --array posterior"),
        ("ppv p --array posterior --mask words", 2, "need --array repeats"),
        ("ppv p --window 8-9,1-2", 1, "outside the 7 by 8"),
        ("ppv p --nu 2 --svg x", 2, "nu is 2"),
        ("ppv p --word-length 40", 2, "word length"),
        ("ppv p --window 5-1,1-2", 2, "1-120,301-450"),
    ] {
        folder.assert_refused(arguments, status, message);
    }
    assert_eq!(folder.file_count(), 2);
}
