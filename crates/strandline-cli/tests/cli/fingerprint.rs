//! `strandline fingerprint`.

use serde_json::Value as Json;

use crate::{Folder, GLOBINS, PEAKS};

fn folder() -> Folder {
    let others = [("noise.txt", "700.9\n1300.1\n2000.4\n"), ("bad.txt", "700.9\n13OO\n")];
    let gene =
        ">gene\nACGTTGCAACGTGGCCAATTACGTTGCAACGTGGCCAATTACGTTGCAACGTGGCCAATTACGTTGCAACGTGGCCAATT\n";
    Folder::with(&[
        ("db.fa", GLOBINS),
        ("peaks.csv", PEAKS),
        ("gene.fa", gene),
        others[0],
        others[1],
    ])
}

#[test]
fn the_table_ranks_proteins_for_each_list() {
    let folder = folder();
    let table = folder.pipe(PEAKS.as_bytes(), "fingerprint db.fa - --top 2").stdout;
    let rows: Vec<_> = table.lines().collect();
    assert_eq!(rows[0], "protein\tmatched\tpeaks\tpeptides\tcoverage\tchance\texpect\tsignificant");
    assert!(
        rows.len() == 3 && rows[1].starts_with("MYG_HORSE\t11\t20\t") && rows[1].ends_with("\tyes"),
        "{table}"
    );

    let both = folder.run("fingerprint db.fa peaks.csv noise.txt --top 1");
    assert!(
        both.stdout.starts_with("file\tprotein\t")
            && both.stdout.contains(&format!("peaks.csv\t{}", rows[1]))
    );
    assert_eq!(both.stderr, "note: noise.txt: no protein is significant (peaks read: 3)\n");
}

#[test]
fn json_has_the_peptides_under_each_option() {
    for (options, peak, sequence, start) in [
        ("--enzyme trypsin", "351.1697", "CTK", 4),
        ("--neutral", "350.1624", "CTK", 4),
        ("--average", "351.441", "CTK", 4),
        ("--modification carbamidomethyl", "408.1911", "CTK", 4),
        ("--enzyme asp-n", "191.0662", "DG", 8),
        ("--missed-cleavages 2", "822.3774", "GGKCTKGDG", 1),
    ] {
        let folder = Folder::with(&[("db.fa", ">p one\nGGKCTKGDG\n"), ("peaks", peak)]);
        let command = format!(
            "fingerprint db.fa peaks --tolerance 0.005Da --alphabet protein --json {options}"
        );
        let json: Json = serde_json::from_str(&folder.output(&command)).unwrap();
        let found = &json["searches"][0]["hits"][0]["matches"][0];
        assert_eq!(
            (&found["sequence"], &found["start"]),
            (&sequence.into(), &start.into()),
            "{options}"
        );
    }
}

#[test]
fn bad_input_and_usage_are_refused() {
    let folder = folder();
    for (arguments, status, message) in [
        ("db.fa peaks.csv bad.txt", 1, "bad.txt: line 2: expected a mass"),
        ("gene.fa peaks.csv", 1, "is for protein"),
        ("gene.fa peaks.csv --alphabet dna", 2, "is for protein"),
        ("- -", 2, "only one input"),
        ("db.fa peaks.csv --tolerance 0.2", 2, "has its unit"),
        ("db.fa peaks.csv --significance 5", 2, "between 0 and 1"),
        ("db.fa peaks.csv --modification C+1 --modification C+2", 2, "two fixed"),
    ] {
        folder.assert_refused(&format!("fingerprint {arguments}"), status, message);
    }
}
