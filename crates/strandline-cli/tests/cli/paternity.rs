//! `strandline paternity`.

use serde_json::Value as Json;

use crate::{FREQUENCIES, Folder, TRIO};

#[test]
fn the_table_says_what_each_locus_counts_for() {
    let folder = Folder::with(&[
        ("case", "locus,Ann,Ben,Carl\nAMEL,X,XY,XY\nA,7,7/8,8\nB,,9/12,12\nC,7,8/9,10\nD,7,7,\n"),
        ("shares", "allele,A,B\n7,0.9\n8,0.1\n9,,1\n"),
    ]);
    let options = "--mother ann --child ben --father carl --paternal-rate 0 --maternal-rate 0";
    assert_eq!(
        folder.output(&format!("paternity case --frequencies shares {options}")),
        "locus\tmother\tchild\tfather\tmaternal\tpaternal\tindex\tremark\n\
         AMEL\t\t\t\t\t\t\tleft out: on X or Y\n\
         A\t7/7\t7/8\t8/8\tfits\tfits\t10.00\t\n\
         B\t\t9/12\t12/12\t\tfits\t50.00\t12 is not listed, taken as 0.0100\n\
         C\t7/7\t8/9\t10/10\tmismatch\tmismatch\t\tmother is 1 repeat off; father is 1 repeat off; \
         no frequencies, so not in the combined index\n\
         D\t7/7\t7/7\t\t\t\t\tleft out: child or father not typed\n\
         combined\t\t\t\t1 of 2 fit\t2 of 3 fit\t500.0\t\
         inconclusive: mutation may explain what does not fit; more loci are needed\n"
    );
    folder.assert_refused("paternity case", 1, "(--child NAME)");
    folder.assert_refused("paternity case --child ben --father carl", 1, "--no-mother");
}

#[test]
fn json_has_the_verdict_with_and_without_the_mother() {
    let folder = Folder::with(&[("trio", TRIO), ("shares", FREQUENCIES)]);
    let [trio, pair] = ["", " --no-mother"].map(|option| {
        let text = folder.output(&format!("paternity trio --frequencies shares --json{option}"));
        serde_json::from_str::<Json>(&text).unwrap()
    });
    assert_eq!((&trio["verdict"], &trio["paternal_mismatches"]), (&"supported".into(), &1.into()));
    assert!(pair["index"].as_f64().unwrap() < trio["index"].as_f64().unwrap());
    assert!(pair["loci"][1]["maternal"].is_null() && trio["loci"][1]["maternal"] == "fits");

    folder.assert_refused("paternity trio --prior 50", 2, "the prior must be");
    folder.assert_refused("paternity trio --frequencies trio", 1, "trio: found no header");
    folder.assert_refused("paternity - --frequencies -", 2, "only one input");
}
