use crate::{Folder, GLOBINS};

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
