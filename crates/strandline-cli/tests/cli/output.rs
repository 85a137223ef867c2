use crate::{Folder, GLOBINS, PEAKS, TRIO};

const ROWS: &str = ">x\nACGTTGCAAGGC\n>y\nACGTTGCTAG-C\n>z\nACATTGCTAGGC\n";
const PAIR: &str = ">x\nMKVLEEFPQILWR\n>y\nMKVLEDFPQWR\n";

#[test]
fn a_failed_run_leaves_every_file_as_it_was() {
    let folder =
        Folder::with(&[("bad.fa", ">a\nAC1\n"), ("good.fa", ">a\nAC\n"), ("old.tsv", "kept")]);
    folder.assert_refused("align bad.fa -o old.tsv", 1, "bad.fa");
    folder.assert_refused(
        "cluster good.fa --threshold 0 --newick new.nwk --svg absent/new.svg",
        1,
        "absent/new.svg",
    );
    folder.assert_refused(
        "cluster good.fa --threshold 0 --newick old.tsv -o ./old.tsv",
        2,
        "two outputs",
    );
    folder.assert_refused("align good.fa -o absent/", 1, "absent/: ");
    assert_eq!((folder.read("old.tsv").as_str(), folder.file_count()), ("kept", 3));
}

#[test]
fn the_output_may_replace_the_input() {
    let folder = Folder::with(&[("globins.fa", GLOBINS)]);
    let expected = folder.output("align globins.fa --score-only");
    assert_eq!(folder.output("align globins.fa --score-only -o globins.fa"), "");
    assert_eq!((folder.read("globins.fa"), folder.file_count()), (expected, 1));
    let folder = Folder::with(&[("a", PAIR), ("b", PAIR), ("c.txt", PAIR)]);
    for command in ["msa -o a a", "align -o c.txt b", "align a -o b"] {
        folder.output(command);
    }
}

#[test]
fn an_output_replaces_its_earlier_self_but_not_the_first_file_of_a_pattern() {
    let maf = "##maf\na\ns x 0 3 + 3 ACG\ns y 0 3 + 3 ACG\ns z 0 3 + 3 ATG\n";
    for (command, options, input) in [
        ("align", "-o", PAIR),
        ("align --format fasta", "-o", PAIR),
        ("cluster --threshold 0", "-o --newick --svg", PAIR),
        ("cluster --scores --threshold 0", "-o --newick --svg", "1\t2\t5\n1\t3\t5\n2\t3\t5\n"),
        ("msa", "-o --newick --confidence --svg", PAIR),
        ("dist", "-o", ROWS),
        ("tree --method nj", "-o --svg", ROWS),
        ("tree --distances", "-o --svg", "2\nx\ny 1\n"),
        ("likelihood --tree t -m JC", "-o --sites --ancestors", ROWS),
        ("context --tree t -m cpg --rounds 1", "-o --ancestors --save-rates --svg", maf),
        ("tkf --time 1", "-o --alignment --confidence", PAIR),
        ("ppv", "-o --png --svg --npy", PAIR),
        ("tune", "-o --learn-matrix --per-pair --regions --svg", ROWS),
        ("fingerprint proteins", "-o", PEAKS),
        ("paternity", "-o", TRIO),
    ] {
        let files =
            [("1", input), ("2", input), ("t", "(x:1,y:1,z:1);"), ("proteins", ">1045\nMKEFILPR")];
        for option in options.split(' ') {
            let folder = Folder::with(&files);
            folder.assert_refused(&format!("{command} {option} 1 2"), 2, "1 holds");
            assert_eq!(folder.read("1"), input);
            let again = format!("{command} {option} own 2");
            assert_eq!(folder.output(&again), folder.output(&again));
        }
    }
    Folder::with(&[("1", PAIR), ("2", ROWS)]).assert_refused("convert -o 1 2", 2, "1 holds");
}

#[test]
fn no_further_output_may_replace_an_input() {
    let folder = Folder::with(&[("a", ROWS), ("t", "(x:1,y:1,z:1);")]);
    for command in [
        "likelihood a --tree t --sites ./t",
        "simulate --tree t --sequences t",
        "tkf a --alignment=a",
    ] {
        folder.assert_refused(command, 2, "is an input");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_further_output_may_replace_the_file_behind_standard_output() {
    let folder = Folder::with(&[("a", ROWS)]);
    let file = std::fs::File::create(folder.0.path().join("both")).unwrap();
    let run = folder.command("msa a --svg both").stdout(file).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("two outputs"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::with(&[("globins.fa", GLOBINS)]);
    for arguments in ["align globins.fa", "cluster globins.fa --threshold 0 --svg tree.svg"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder
            .command(&format!("{arguments} --alphabet protein"))
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
    }
    assert!(folder.read("tree.svg").contains("MYG_HORSE"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("one.fa", ">a\nAC\n"), ("private", "")]);
    let path = |name| folder.0.path().join(name);
    let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", path("link")).unwrap();
    folder.output("cluster one.fa --threshold 0 -o link --newick new");
    assert_eq!(
        (folder.read("private").as_str(), mode("private"), mode("new")),
        ("a\n", 0o600, mode("one.fa"))
    );
    assert_eq!(folder.output("cluster one.fa --threshold 0 -o /dev/stdout"), "a\n");
}

#[test]
fn an_ending_chooses_json_or_gzip_and_never_lies() {
    let folder = Folder::with(&[("a.fa", ">a\nAC-T\n>b\nACGT\n")]);
    for command in ["convert", "dist", "align"] {
        folder.output(&format!("{command} a.fa -o a.json"));
        assert_eq!(folder.read("a.json"), folder.output(&format!("{command} a.fa --json")));
    }
    folder.assert_refused("dist a.fa --shard 1/2 -o part.gz", 2, "no gzipped shard");
    folder.output("convert a.fa -o a.phy.gz");
    let packed = std::fs::File::open(folder.0.path().join("a.phy.gz")).unwrap();
    let text = std::io::read_to_string(flate2::read::GzDecoder::new(packed)).unwrap();
    assert_eq!(text, folder.output("convert a.fa --format phylip"));
    folder.assert_refused("convert a.fa -o a.nex", 2, "NEXUS");
}

#[test]
fn a_command_names_the_option_that_reads_another_ones_output() {
    let folder = Folder::with(&[
        ("a.fa", ">a\nACTT\n>b\nACGT\n>c\nACGA\n"),
        ("raw.fa", ">a\nACT\n>b\nACGT\n"),
    ]);
    folder.output("dist a.fa -o distances");
    folder.assert_refused("tree distances", 1, "give --distances");
    folder.output("align a.fa --score-only -o scores");
    folder.assert_refused("cluster scores --threshold 1", 1, "give --scores");
    folder.assert_refused("dist raw.fa", 1, "`strandline msa` aligns");
    folder.assert_refused("simulate --leaves 3 --indel-mean 8", 2, "--deletion-rate");
}
