"""Compares distance trees with their peers. Start it through `run`, which builds the programs."""

import math
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import fastcluster  # type: ignore[import-untyped]
from matrices import Distances, clocklike, noisy, tied, write_phylip
from tables import duration, print_header, print_row

PROGRAMS = Path(__file__).resolve().parents[2] / "target/release"
INPUTS = {"noisy": noisy, "clock-like": clocklike, "tied": tied}


@dataclass(frozen=True, order=True)
class Run:
    cpu: float
    tree_length: float = math.nan
    megabytes: float = math.nan


def spawn(*command: str | Path) -> tuple[Run, str]:
    """The cost of a whole process, and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timed = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    result = subprocess.run(timed, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode != 0:
        sys.exit(f"{' '.join(timed)} failed:\n{result.stderr}")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(cpu, megabytes=int(result.stderr.split()[-1]) * 1024 / 1e6), result.stdout


def ours_in_memory(method: str, file: Path) -> Run:
    process, output = spawn(PROGRAMS / "time-tree", method, file)
    cpu, tree_length = map(float, output.split())
    return Run(cpu, tree_length, process.megabytes)


def fastcluster_in_memory(method: str, distances: Distances) -> Run:
    workspace = distances.copy()
    start = time.process_time()
    steps = fastcluster.linkage(workspace, method, preserve_input=False)
    cpu = time.process_time() - start
    return Run(cpu, (steps[:, 2].sum() + steps[-1, 2]) / 2)


def print_comparison(work: str, ours: Run, peer: str, theirs: Run) -> None:
    own = duration(ours.cpu), f"{ours.megabytes:.0f} MB"
    print_row(work, *own, peer, duration(theirs.cpu), f"{theirs.cpu / ours.cpu:.1f}x")


def compare_from_file(kind: str, file: Path) -> None:
    write_phylip(file, INPUTS[kind](2000))
    options = ["--distances", "--method", "nj", "--threads", "1"]
    ours = min(spawn(PROGRAMS / "strandline", "tree", file, *options)[0] for _ in range(10))
    theirs = min(spawn("quicktree", "-in", "m", "-out", "t", file)[0] for _ in range(2))
    print_comparison(f"NJ, 2,000 taxa from a file, {kind}", ours, "QuickTree", theirs)


def compare_in_memory(kind: str, file: Path) -> None:
    distances = INPUTS[kind](10_000)
    distances.astype("<f8", copy=False).tofile(file)
    works = [("NJ", "nj", "average"), ("UPGMA", "average", "average")]
    for work, method, linkage in [*works, ("Single linkage", "single", "single")]:
        ours = min(ours_in_memory(method, file) for _ in range(2))
        theirs = min(fastcluster_in_memory(linkage, distances) for _ in range(2))
        # The two break ties differently, and a UPGMA tree depends on that.
        is_same_tree = method == "single" or (method == "average" and kind != "tied")
        if is_same_tree and not math.isclose(ours.tree_length, theirs.tree_length, rel_tol=1e-3):
            sys.exit(f"{work} of {kind}: length {ours.tree_length}, not {theirs.tree_length}")
        print_comparison(f"{work}, 10,000 taxa, {kind}", ours, f"fastcluster `{linkage}`", theirs)


def main() -> None:
    print_header("Work", "strandline", "Memory", "Peer", "Its time", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        for compare in (compare_from_file, compare_in_memory):
            for kind in INPUTS:
                compare(kind, Path(folder) / "matrix")


if __name__ == "__main__":
    main()
