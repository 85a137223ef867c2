"""Compares ML distances with IQ-TREE's. Start it through `run`, which builds the programs."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import find
from tables import duration, print_header, print_row
from trees import PROGRAMS, spawn

GTR = "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.15,0.35}+G4{0.5}"


def iqtree_step(file: Path, kind: str, model: str) -> float:
    """The time that IQ-TREE reports for its distances. It is stopped once it has."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["iqtree2", "-s", str(file), "-st", kind, "-m", model, "-pre", f"{folder}/x"]
        command += ["-t", "BIONJ", "-n", "0", "-keep-ident", "-nt", "1", "-seed", "1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or []:
                if found := re.search(r"Computing ML distances.* ([\d.]+) sec", line):
                    process.terminate()
                    return float(found[1])
    sys.exit(f"{' '.join(command)} reported no distance step")


def compare(name: str, file: Path, kind: str, model: str) -> None:
    step = min(float(spawn(PROGRAMS / "time-distances", model, file)[1]) for _ in range(5))
    command = ["dist", str(file), "--model", model, "--threads", "1"]
    whole = min(spawn(PROGRAMS / "strandline", *command)[0] for _ in range(5)).cpu
    theirs = min(iqtree_step(file, kind, model) for _ in range(2))
    times = [duration(seconds) for seconds in (step, whole, theirs)]
    print_row(name, re.sub(r"\{.*?\}", "", model), *times, f"{theirs / step:.0f}x")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: benches/peers/run distances DATA_FOLDER")
    print_header("Alignment", "Model", "strandline", "Whole `dist`", "IQ-TREE's step", "Ratio")
    for name, kind, models in [
        ("dna1288", "DNA", ["JC", GTR]),
        ("prot140", "AA", ["LG", "LG+G4{0.7}"]),
    ]:
        for model in models:
            compare(f"`{name}`", find(Path(sys.argv[1]), f"{name}.fasta"), kind, model)
    with tempfile.TemporaryDirectory() as folder:
        for kind, model in [("DNA", "K80{4}"), ("AA", "WAG")]:
            file = Path(folder) / "simulated.fasta"
            options = ["--leaves", "300", "--length", "500", "--model", model]
            spawn(PROGRAMS / "strandline", "simulate", *options, "-o", file)
            compare("Simulated, 300 x 500", file, kind, model)


if __name__ == "__main__":
    main()
