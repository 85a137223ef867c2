"""Compares the fit of context rates with phyloFit's. Start it through `run`."""

import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from inputs import find
from tables import duration, print_header, print_row
from trees import PROGRAMS, Run, spawn

MAMMALS = "((human,(mouse,rat)),cow);"
PHYLOFIT = ["--subst-mod", "U2S", "--EM", "--precision", "MED", "--non-overlapping", "--quiet"]
PAIRS = [left + right for left in "ACGT" for right in "ACGT"]
# Species and columns.
SIZES = [(5, 100_000), (20, 100_000), (80, 100_000), (320, 100_000), (20, 1_000_000)]


@dataclass(frozen=True, order=True)
class Fit:
    run: Run
    cpg_ratio: float
    rounds: int = 0

    def cells(self) -> list[str]:
        return [duration(self.run.cpu), f"{self.run.megabytes:,.0f} MB", f"{self.cpg_ratio:.2f}"]


def ours(alignment: Path, tree: Path) -> Fit:
    options = ["--tree", str(tree), "--threads", "1"]
    run, output = spawn(PROGRAMS / "strandline", "context", alignment, *options)
    report = json.loads(output)
    return Fit(run, report["cpg_ratio"], len(report["bounds"]))


def theirs(alignment: Path, tree: Path) -> Fit:
    model = tree.with_suffix(".mod")
    run, _ = spawn("phyloFit", alignment, "--tree", tree, "-o", model.with_suffix(""), *PHYLOFIT)
    rows = model.read_text().split("RATE_MAT:")[1].split()

    def c_to_t(right: str) -> float:
        return float(rows[16 * PAIRS.index("C" + right) + PAIRS.index("T" + right)])

    return Fit(run, 3 * c_to_t("G") / sum(map(c_to_t, "ACT")))


def side_by_side(alignment: Path, tree: Path) -> None:
    """The best of three whole processes each."""
    tree.write_text(MAMMALS)
    own, peer = (min(fit(alignment, tree) for _ in range(3)) for fit in (ours, theirs))
    print_header("Program", "Time", "Memory", "CpG ratio", "Speed")
    print_row("strandline", *own.cells(), f"{peer.run.cpu / own.run.cpu:.1f}x")
    print_row("phyloFit", *peer.cells(), "")


def by_size(alignment: Path, tree: Path) -> None:
    print_header("Species", "Columns", "Time", "Memory", "CpG ratio", "Rounds")
    for species, columns in SIZES:
        spawn(PROGRAMS / "strandline", "simulate", "--leaves", str(species), "--newick", tree)
        alignment.write_text(spawn(PROGRAMS / "simulate-context", tree, str(columns))[1])
        fit = ours(alignment, tree)
        print_row(str(species), f"{columns:,}", *fit.cells(), str(fit.rounds))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: benches/peers/run context DATA_FOLDER")
    mammals = find(Path(sys.argv[1]), "hmrc.fasta")
    with tempfile.TemporaryDirectory() as folder:
        side_by_side(mammals, Path(folder) / "mammals.nwk")
        by_size(Path(folder) / "simulated.fa", Path(folder) / "simulated.nwk")


if __name__ == "__main__":
    main()
