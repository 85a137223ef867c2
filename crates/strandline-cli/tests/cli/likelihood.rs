//! `likelihood`, and `tree --method ml`.

use serde_json::Value as Json;

use crate::Folder;

fn json(folder: &Folder, arguments: &str) -> Json {
    serde_json::from_str(&folder.output(arguments)).unwrap()
}

fn lnl(report: &Json) -> f64 {
    report["lnl"].as_f64().unwrap()
}

#[test]
fn likelihood_scores_a_tree_and_writes_sites_and_ancestors() {
    let folder =
        Folder::with(&[("a", ">x\nAC\n>y\nAG\n"), ("t", "(x:0.1,y:0.2)99;"), ("bare", "(x,y);")]);
    let report = json(&folder, "likelihood a --tree t --model JC --sites s --ancestors n");
    let change = 0.25 - 0.25 * (-0.4_f64).exp();
    assert!((lnl(&report) - (0.25 * (1.0 - 3.0 * change) * 0.25 * change).ln()).abs() < 1e-12);
    assert_eq!(
        (&report["tree"], folder.read("n").as_str()),
        (&"(x:0.1,y:0.2)node1/99;".into(), ">node1\nAC\n")
    );
    assert!(folder.read("s").starts_with("column\tlnl\n1\t-1.670"));

    assert!(lnl(&json(&folder, "likelihood a --tree bare --model JC --fit")) > lnl(&report));
    folder.assert_refused(
        "likelihood a --tree bare --model JC",
        1,
        "bare: the branch above \"x\" has no length",
    );
}

#[test]
fn ancestors_have_u_or_t_as_the_leaves_do() {
    for letters in ["ACGUUGCA", "ACGTTGCA"] {
        let rows = format!(">x\n{letters}\n>y\n{letters}\n");
        let folder = Folder::with(&[("a", &rows), ("t", "(x:0.1,y:0.2);")]);
        for command in ["likelihood a --model JC", "context a --model cpg"] {
            folder.output(&format!("{command} --tree t --ancestors {}", &command[..4]));
            assert_eq!(folder.read(&command[..4]), format!(">node1\n{letters}\n"), "{command}");
        }
    }
}

#[test]
fn the_default_tree_is_supported_and_has_the_likelihood_that_it_reports() {
    let folder = Folder::with(&[("true", "((a:0.1,b:0.1):0.1,c:0.1,(d:0.1,e:0.1):0.1);")]);
    folder.output("simulate --tree true --model K80{5} --length 1000 -o a");
    let found = json(&folder, "tree a --json");
    let (tree, model) = (found["tree"].as_str().unwrap(), found["model"].as_str().unwrap());
    assert!(model.starts_with("GTR{") && tree.matches(")100:").count() == 2, "{found}");
    let rescored: Json = serde_json::from_str(
        &folder.pipe(tree.as_bytes(), &format!("likelihood a --tree - --model {model}")).stdout,
    )
    .unwrap();
    assert!((lnl(&rescored) - lnl(&found)).abs() < 1e-6);

    assert!(!folder.output("tree a --support none").contains(")100:"));
    assert_eq!(
        folder
            .output("tree a --method ml --support bootstrap --replicates 5 --outgroup c")
            .matches(")100:")
            .count(),
        2
    );
    for arguments in ["likelihood a --tree true --choose-model", "tree a --choose-model --json"] {
        assert!(
            json(&folder, arguments)["model"].as_str().unwrap().starts_with("K80{"),
            "{arguments}"
        );
    }
    folder.assert_refused("tree a --method nj --support alrt", 2, "--method ml");
    folder.assert_refused("tree a --method ml --least-squares", 2, "distance");
}

#[test]
fn reads_of_one_length_are_aligned_if_they_are_out_of_step() {
    let folder = Folder::with(&[]);
    let options = "--leaves 6 --length 300 --mean-branch 0.03";
    folder.output(&format!("simulate {options} --deletion-rate 0.1 --sequences raw.fa"));
    let raw = folder.read("raw.fa");
    let trim = |record: &str| {
        let (name, letters) = record.split_once('\n').unwrap();
        format!(">{name}\n{}\n", &letters.replace('\n', "")[..240])
    };
    let reads: String = raw.split('>').skip(1).map(trim).collect();
    let [plain, forced] =
        ["tree -", "tree - --align"].map(|command| folder.pipe(reads.as_bytes(), command));
    assert_eq!((plain.status, &plain.stdout), (0, &forced.stdout));
    assert!(plain.stderr.contains("out of step"), "{}", plain.stderr);

    for model in ["JC --mean-branch 0.02", "JC --mean-branch 1", "LG --mean-branch 0.5"] {
        let aligned = folder.output(&format!("simulate --leaves 30 --length 60 --model {model}"));
        assert!(
            !folder.pipe(aligned.as_bytes(), "tree - --method nj").stderr.contains("out of step")
        );
    }
}
