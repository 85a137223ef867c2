"""Compares fits and tree searches with IQ-TREE and FastTree. Start it through `run`."""

import json
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import find, read_fasta, write_fasta
from tables import duration, print_header, print_row
from trees import PROGRAMS, Run, spawn

REAL = {"vert17": "DNA", "rrna150": "DNA", "dna1288": "DNA", "prot37": "AA", "prot140": "AA"}
SIMULATED = [("DNA", 30, 20_000, 0.05), ("DNA", 400, 600, 0.02), ("AA", 80, 400, 0.1)]
FAMILIES = ["PF00313", "PF04908"]
MODELS = {"DNA": "GTR+F+G4", "AA": "LG+G4"}
TRUE_MODELS = {"DNA": "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.15,0.35}+G4{0.5}", "AA": "LG+G4{0.7}"}


def best(run: Callable[[], tuple[Run, str]]) -> tuple[Run, str]:
    """The fastest of the runs that fit in three seconds."""
    runs = [run()]
    while sum(cost.cpu for cost, _ in runs) < 3:
        runs.append(run())
    return min(runs)


@dataclass(frozen=True)
class Case:
    name: str
    kind: str
    alignment: Path
    tree: str
    folder: Path

    def topology(self, newick: str) -> Path:
        file = self.folder / "topology.nwk"
        file.write_text(re.sub(r":[-+.\deE]+", "", newick))
        return file

    def ours(self, command: str, *options: str | Path) -> tuple[Run, str]:
        usual = ["--model", MODELS[self.kind], "--threads", "1"]
        return spawn(PROGRAMS / "strandline", command, self.alignment, *usual, *options)

    def iqtree(self, *options: str | Path) -> tuple[Run, str]:
        usual = ["-st", self.kind, "-m", MODELS[self.kind], "-nt", "1", "-seed", "1", "-redo"]
        return spawn("iqtree2", "-s", self.alignment, *usual, "-pre", self.folder / "iq", *options)

    def fasttree(self) -> tuple[Run, str]:
        model = ["-nt", "-gtr"] if self.kind == "DNA" else ["-lg"]
        return spawn("fasttree", "-quiet", "-nopr", "-nosupport", *model, self.alignment)

    def rescored(self, newick: str) -> float:
        return iqtree_score(self.iqtree("-te", self.topology(newick), "-keep-ident")[1])


def iqtree_score(log: str) -> float:
    return float(re.findall(r"BEST SCORE FOUND : (\S+)", log)[-1])


def compare_fit(case: Case) -> None:
    topology = case.topology(case.tree)
    ours, report = best(lambda: case.ours("likelihood", "--fit", "--tree", topology))
    theirs, log = best(lambda: case.iqtree("-te", topology))
    costs = [f"{duration(run.cpu)}, {run.megabytes:.0f} MB" for run in (ours, theirs)]
    lead = json.loads(report)["lnl"] - iqtree_score(log)
    print_row(case.name, *costs, f"{theirs.cpu / ours.cpu:.1f}x", f"{lead:+.2f}")


def compare_search(case: Case) -> None:
    ours, our_tree = best(lambda: case.ours("tree", "--support", "none"))
    iqtree, log = best(lambda: case.iqtree("--fast", "-keep-ident"))
    fasttree, its_tree = best(case.fasttree)
    lead = case.rescored(our_tree) - max(iqtree_score(log), case.rescored(its_tree))
    times = [duration(run.cpu) for run in (ours, iqtree, fasttree)]
    print_row(case.name, *times, f"{min(iqtree, fasttree).cpu / ours.cpu:.1f}x", f"{lead:+.1f}")


def simulate(kind: str, leaves: int, length: int, branch: float, folder: Path) -> Case:
    alignment, tree = folder / f"{kind}{leaves}.fasta", folder / "true.nwk"
    size = ["--leaves", str(leaves), "--length", str(length), "--mean-branch", str(branch)]
    options = [*size, "--model", TRUE_MODELS[kind]]
    spawn(PROGRAMS / "strandline", "simulate", *options, "--newick", tree, "-o", alignment)
    name = f"Simulated {'protein' if kind == 'AA' else kind}, {leaves} x {length:,}"
    return Case(name, kind, alignment, tree.read_text(), folder)


def align(family: str, data: Path, folder: Path) -> Case:
    """A thousand homologues, as `tree` would align them: with more gaps than a curated set has."""
    rows, alignment = read_fasta(find(data, f"balifam1000/in/{family}.fa")), folder / f"{family}.fa"
    # With new names: IQ-TREE does not find one with a slash in a tree.
    spawn(PROGRAMS / "strandline", "msa", write_fasta(folder / "raw.fa", rows), "-o", alignment)
    topology = spawn(PROGRAMS / "strandline", "tree", alignment, "--method", "bionj")[1]
    return Case(f"`{family}`", "AA", alignment, topology, folder)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: benches/peers/run likelihood DATA_FOLDER")
    with tempfile.TemporaryDirectory() as temporary:
        data, folder, cases = Path(sys.argv[1]), Path(temporary), []
        for name, kind in REAL.items():
            tree = find(data, f"{name}.nwk").read_text()
            cases.append(Case(f"`{name}`", kind, find(data, f"{name}.fasta"), tree, folder))
        cases += [align(family, data, folder) for family in FAMILIES]
        cases += [simulate(*size, folder) for size in SIMULATED]
        print_header("Fit", "strandline", "IQ-TREE", "Ratio", "Lead in lnL")
        for case in cases:
            compare_fit(case)
        print_header("Search", "strandline", "`iqtree2 --fast`", "FastTree", "Ratio", "Lead in lnL")
        for case in cases:
            compare_search(case)


if __name__ == "__main__":
    main()
