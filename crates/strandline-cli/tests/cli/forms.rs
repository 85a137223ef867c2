//! Each form in which users bring their files, on each command that reads them.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{FREQUENCIES, Folder, PEAKS, TRIO};

const ROWS: [(&str, &str); 3] = [
    ("one", "ACGTTGCAAGGCTTACCGATAGCTTAGGCATCGA"),
    ("two", "ACGTTGCTAGGCTTACCGATGGCTTAGGCATCGA"),
    ("three", "ACATTGCTAGGCTAACCGATGGCTTCGGCATTGA"),
];
const TREE: &str = "(one:0.1,two:0.1,three:0.2);\n";
/// Each reads standard input. The output of the first few has no letters of the input.
const COMMANDS: [&str; 12] = [
    "align - --format tsv",
    "cluster - --threshold 120",
    "dist - --model K80",
    "tree - --model JC",
    "likelihood - --tree t.nwk --model HKY",
    "tkf - --tree t.nwk --model JC --lambda 0.02 --mu 0.03 --band 2",
    "ppv -",
    "context - --tree t.nwk --model cpg --rounds 2",
    "tune - --matrix EDNAFULL",
    "msa -",
    "msa - --polish",
    "convert -",
];
const WITHOUT_LETTERS: usize = 9;

fn folder() -> Folder {
    Folder::with(&[("t.nwk", TREE)])
}

fn text(record: impl Fn(&str, &str) -> String) -> String {
    ROWS.iter().map(|(name, letters)| record(name, letters)).collect()
}

fn tidy() -> String {
    text(|name, letters| format!(">{name}\n{letters}\n"))
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The ways to save any text.
fn encodings(tidy: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{tidy}").encode_utf16().flat_map(order).collect()
    };
    vec![
        ("CRLF", tidy.replace('\n', "\r\n").into()),
        ("CR", tidy.replace('\n', "\r").into()),
        ("no last line end", tidy.trim_end().into()),
        ("BOM", format!("\u{feff}{tidy}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("joined gzip", [gzip(&tidy[..9]), gzip(&tidy[9..])].concat()),
    ]
}

#[test]
fn untidy_forms_give_the_same_result() {
    let (folder, tidy) = (folder(), tidy());
    let table = text(|name, letters| format!("{name} {letters}\n"));
    let mut forms = encodings(&tidy);
    forms.extend([
        (
            "blanks",
            text(|name, row| {
                format!("\n;note\n> {name}\n{} \t{}\n\n{}\n", &row[..5], &row[5..9], &row[9..])
            })
            .into(),
        ),
        (
            "FASTQ",
            text(|name, row| format!("@{name}\n{row}\n+\n{}\n", "@".repeat(row.len()))).into(),
        ),
        ("PHYLIP", format!("3 34\n{table}").into()),
        ("Clustal", format!("CLUSTAL W\n\n{table}").into()),
        ("Stockholm", format!("# STOCKHOLM 1.0\n{table}//\n").into()),
        ("lower case", tidy.to_lowercase().into()),
        ("RNA", tidy.replace('T', "U").into()),
    ]);
    for (number, command) in COMMANDS.into_iter().enumerate() {
        let expected = folder.pipe(tidy.as_bytes(), command);
        assert_eq!(expected.status, 0, "{command}: {}", expected.stderr);
        for (form, bytes) in &forms {
            let run = folder.pipe(bytes, command);
            let expected = match *form {
                "lower case" if number >= WITHOUT_LETTERS => expected.stdout.to_lowercase(),
                "RNA" if number >= WITHOUT_LETTERS => expected.stdout.replace('T', "U"),
                _ => expected.stdout.clone(),
            };
            assert_eq!(run.stdout, expected, "{command} on {form}: {}", run.stderr);
        }
    }
}

#[test]
fn damaged_forms_are_refused_with_the_cause_and_leave_no_file() {
    let (folder, tidy) = (folder(), tidy());
    let forms: [(Vec<u8>, &str); 8] = [
        (gzip(&tidy)[..40].into(), "truncated"),
        ("@one\nACGT\n+\nII".into(), "line"),
        (b">one\nAC\0\x01".into(), "binary"),
        (format!("my sequences\n{tidy}").into(), "line 1"),
        (Vec::new(), "no records"),
        (tidy.replace("CAAGG", "CA7GG").into(), "'7'"),
        (tidy.replace("CAAGG", "CAéGG").into(), "'é'"),
        (tidy.replace(ROWS[1].1, "MKVLEEFPQILWRSEFLLPQEEIKLMFFEQPLIE").into(), "protein"),
    ];
    for command in COMMANDS {
        for (bytes, cause) in &forms {
            let run = folder.pipe(bytes, &format!("{command} -o result"));
            assert_eq!((run.status, folder.file_count()), (1, 1), "{command} for {cause}");
            assert!(
                run.stderr.contains("standard input") && run.stderr.contains(cause),
                "{command}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn odd_records_are_refused_only_by_the_commands_that_cannot_use_them() {
    let (folder, tidy) = (folder(), tidy());
    let second = |letters: &str| tidy.replace(ROWS[1].1, letters);
    let by_columns = "dist tree likelihood context tune convert --polish";
    let by_names = &format!("{by_columns} cluster msa tkf ppv");
    for (text, refusers, cause) in [
        (tidy.replace("ACGTTGCTAGG", "NRYSWKMBDHV"), "", ""),
        (text(|name, row| format!(">{name}\n{}{}\n", &row[..6], "N".repeat(28))), "", ""),
        (text(|name, _| format!(">{name}\n{}\n", ROWS[0].1)), "", ""),
        (text(|name, row| format!(">{name}\n{}\n", &row[2..3])), "", ""),
        (text(|name, row| format!(">{name}\n{}.-{}\n", &row[..5], &row[5..])), "", ""),
        (second(&"C".repeat(34)), "", ""),
        (second(""), "dist tree ppv", "\"two\" has no letters"),
        (second("ACGT-T"), by_columns, "\"one\" has 34 columns, but \"two\" has 6"),
        (
            tidy.replace("three", "two"),
            by_names,
            "line 5: the name \"two\" was already used on line 3",
        ),
        (tidy.replace("three", ""), by_names, "line 5: the record has no name"),
        (tidy.replace("three", "four"), "likelihood tkf context", "the tree lacks \"four\""),
    ] {
        for command in COMMANDS {
            let run = folder.pipe(text.as_bytes(), command);
            let is_refused = refusers
                .split_whitespace()
                .any(|word| command.starts_with(word) || command.ends_with(word));
            assert_eq!(run.status, i32::from(is_refused), "{command} on {text}: {}", run.stderr);
            assert!(!is_refused || run.stderr.contains(cause), "{command}: {}", run.stderr);
            assert!(!run.stdout.contains("NaN"), "{command} on {text}");
        }
    }
}

#[test]
fn odd_names_and_more_threads_change_nothing_else() {
    let (odd, quoted) = ("sp|é/,:;()[]'>", "'sp|é/,:;()[]''>'");
    let (plain, renamed) = (folder(), Folder::with(&[("t.nwk", &TREE.replace("one", quoted))]));
    for command in COMMANDS {
        let run =
            renamed.pipe(tidy().replace("one", odd).as_bytes(), &format!("{command} --threads 5"));
        let [found, expected] = [
            run.stdout.replace(quoted, "one").replace(odd, "one"),
            plain.pipe(tidy().as_bytes(), &format!("{command} --threads 1")).stdout,
        ];
        assert!(found.split_whitespace().eq(expected.split_whitespace()), "{command}: {found}");
    }
}

#[test]
fn every_other_file_may_be_saved_in_any_way() {
    let protein = ">p\nMGLSDGEWQQVLNVWGKVEADIAGHGQEVLIRLFTGHPETLEK\n";
    let files = [("a", &*tidy()), ("t", TREE), ("p", protein), ("peaks", PEAKS), ("trio", TRIO)];
    let folder = Folder::with(&files);
    let context = "context --tree t --rounds 1";
    folder.output(&format!("{context} a --model cpg --save-rates r"));
    let maf = text(|name, row| format!("s {name}.chr1 0 34 + 34 {row}\n"));
    let paml = "1\n".repeat(190) + &"0.05\n".repeat(20);
    for (command, tidy) in [
        ("simulate --tree file --length 9", TREE),
        ("tree file --distances", "3\none\ntwo 0.3\nthree 0.5 0.4\n"),
        ("cluster file --scores --threshold 4", "a\tb\tscore\nx\ty\t5\nx\tz\t1\ny\tz\t2\n"),
        ("align a --matrix file", "A C\nA 3 -1\nC -1 2\n"),
        ("simulate --leaves 2 --length 9 --model file", &paml),
        (&format!("{context} a --rates file"), &folder.read("r")),
        (&format!("{context} file --model cpg"), &format!("a\n{maf}")),
        ("fingerprint file peaks", protein),
        ("fingerprint p file", PEAKS),
        ("paternity file", TRIO),
        ("paternity trio --frequencies file", FREQUENCIES),
        ("corg @file -p 3 -n 3", "1 / (1 - 3x\n - y)\n"),
    ] {
        let run = |bytes: &[u8]| {
            std::fs::write(folder.0.path().join("file"), bytes).unwrap();
            folder.run(command)
        };
        let expected = run(tidy.as_bytes());
        assert_eq!(expected.status, 0, "{command}: {}", expected.stderr);
        for (form, bytes) in encodings(tidy) {
            assert_eq!(run(&bytes).stdout, expected.stdout, "{command} on {form}");
        }
        for (bytes, cause) in
            [(&gzip(tidy)[..20], "truncated"), (b"\0\x01", "binary"), (b"", "file: ")]
        {
            let run = run(bytes);
            assert!(run.status == 1 && run.stderr.contains(cause), "{command}: {}", run.stderr);
        }
    }
}

#[test]
fn every_command_reads_trees_alike() {
    let folder = Folder::with(&[("a", &tidy())]);
    for command in [
        "likelihood a --model JC --tree -",
        "context a --model cpg --rounds 1 --tree -",
        "tkf a --model JC --lambda 0.02 --mu 0.03 --band 1 --tree -",
        "msa a --guide-tree -",
        "simulate --length 9 --tree -",
    ] {
        let run = |tree: &str| folder.pipe(tree.as_bytes(), command);
        let expected = run(TREE).stdout;
        for (tree, note) in [
            ("[&U] ('one':1e-1,\n two[x,y]:.1, three : 0.20);", ""),
            (&format!("{TREE}(one,two,three);"), "has 2 trees; using the first"),
        ] {
            let run = run(tree);
            assert_eq!((run.status, &run.stdout), (0, &expected), "{command} on {tree}");
            assert!(run.stderr.contains(note), "{command}: {}", run.stderr);
        }
        for (tree, place) in [
            ("\n((one,two);", "line 2, column 1"),
            ("(one,'two);", "column 6"),
            ("(one:1x);", "column 6"),
        ] {
            let run = run(tree);
            assert!(run.status == 1 && run.stderr.contains(place), "{command}: {}", run.stderr);
        }
    }
}
