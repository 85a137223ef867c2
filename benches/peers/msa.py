"""Compares multiple alignment with its peers. Start it through `run`, which builds the programs.

The data folder has `msa/SET/in/*.fa`, the references in `msa/SET/ref`, and `msa/peers.tsv` with
MUSCLE's scores on each family, which would take too long to compute again.
"""

import csv
import json
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path
from statistics import fmean

import kalign
import pyfamsa
from inputs import find, read_fasta
from tables import duration, print_header, print_row
from trees import PROGRAMS, spawn

SETS = ["balibase", "balifam100", "balifam1000", "balifam10000", "rna"]
FITTED_SETS = ["balibase", "balifam100", "rna"]
MUSCLE_STEPS = {"balibase": 8, "rna": 1}  # it is timed on every so many families
SIMULATIONS = {
    "100,000 protein domains": "--leaves 100000 --length 100 --model LG+G4{1} --mean-branch 0.04"
    " --insertion-rate 0.002 --deletion-rate 0.01",
    "100 genomes of 30 kb": "--leaves 100 --length 30000 --model K80{4}+G4{1} --mean-branch 0.01"
    " --insertion-rate 0.03 --deletion-rate 0.03",
}

Families = tuple[Path, ...]


@dataclass(frozen=True)
class Result:
    cpu: float
    sp: float
    tc: float


def reference(family: Path) -> Path:
    return family.parents[1] / "ref" / family.name


def seconds(results: list[Result]) -> float:
    return sum(result.cpu for result in results)


def scores(results: list[Result]) -> str:
    return f"{fmean(r.sp for r in results):.3f} / {fmean(r.tc for r in results):.3f}"


def best_of(run: Callable[[], list[Result]]) -> list[Result]:
    """Each family's fastest of up to five runs, or of fewer once 12 s are spent."""
    runs = [run()]
    while len(runs) < 5 and sum(map(seconds, runs)) < 12:
        runs.append(run())
    return [min(results, key=lambda result: result.cpu) for results in zip(*runs, strict=True)]


def time_ours(families: Families, mode: str, tar: str) -> tuple[list[Result], float]:
    """The results, and the peak memory in megabytes."""
    files = [file for family in families for file in (family, reference(family))]
    process, output = spawn(PROGRAMS / "time-msa", mode, tar, *files)
    return [Result(*map(float, line.split())) for line in output.splitlines()], process.megabytes


@cache
def in_turn(families: Families, mode: str) -> list[Result]:
    """Each family with TAR and without, so that a drift in the machine's speed touches both."""
    # Whichever comes second finds the caches warm.
    orders = cycle([["tar", "no-tar"], ["no-tar", "tar"]])

    def run() -> list[Result]:
        order = next(orders)
        results = time_ours(families, mode, ",".join(order))[0]
        return results[order.index("tar") :: 2] + results[order.index("no-tar") :: 2]

    return best_of(run)


def ours(families: Families, mode: str, tar: str) -> list[Result]:
    results = in_turn(families, mode)
    return results[: len(families)] if tar == "tar" else results[len(families) :]


def by_kalign(sequences: list[str]) -> list[str]:
    return list(kalign.align(sequences, n_threads=1))


def by_famsa(sequences: list[str]) -> list[str]:
    named = [pyfamsa.Sequence(b"%d" % n, text.encode()) for n, text in enumerate(sequences)]
    rows = sorted(pyfamsa.Aligner(threads=1).align(named), key=lambda row: int(row.id))
    return [row.sequence.decode() for row in rows]


def time_peer(family: Path, align: Callable[[list[str]], list[str]]) -> Result:
    sequences = read_fasta(family)
    start = time.process_time()
    rows = align(sequences)
    cpu = time.process_time() - start

    headers = [line for line in family.read_text().splitlines() if line.startswith(">")]
    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{header}\n{row}\n" for header, row in zip(headers, rows, strict=True))
        file.flush()
        options = ["--score-only", "--json", "--reference", str(reference(family))]
        found = json.loads(spawn(PROGRAMS / "strandline", "msa", file.name, *options)[1])
    return Result(cpu, found["sp"], found["tc"])


@cache
def peer(families: Families, align: Callable[[list[str]], list[str]]) -> list[Result]:
    return best_of(lambda: [time_peer(family, align) for family in families])


def time_muscle(family: Path) -> float:
    with tempfile.NamedTemporaryFile() as file:
        return spawn("muscle", "-align", family, "-output", file.name, "-threads", "1")[0].cpu


def recorded_muscle(table: Path, name: str, families: Families) -> list[Result]:
    with table.open() as file:
        rows = csv.DictReader(file, delimiter="\t")
        known = {
            row["family"]: row for row in rows if (row["set"], row["tool"]) == (name, "muscle5")
        }
    chosen = (known[family.stem] for family in families)
    return [Result(*(float(row[key]) for key in ("cpu_s", "sp", "tc"))) for row in chosen]


def print_accuracy(sets: dict[str, Families], table: Path) -> None:
    print_header("SP / TC", "`fast`", "`accurate`", "`auto`", "Kalign 4", "FAMSA", "MUSCLE 5")
    for name, families in sets.items():
        columns = [
            ours(families, "fast", "tar"),
            ours(families, "accurate", "tar") if name != "balifam10000" else [],
            time_ours(families, "auto", "tar")[0],
            peer(families, by_kalign),
            peer(families, by_famsa) if name != "rna" else [],
            recorded_muscle(table, name, families) if name in MUSCLE_STEPS else [],
        ]
        print_row(f"{name} ({len(families)})", *(scores(c) if c else "" for c in columns))
        if name in FITTED_SETS:
            label = f"… held out ({len(families[1::2])})"
            print_row(label, *(scores(c[1::2]) if c else "" for c in columns))


def beside(cpu: float, our_cpu: float) -> str:
    return f"{duration(cpu)} ({cpu / our_cpu:.1f}×)"


def print_speed(sets: dict[str, Families]) -> None:
    print_header("CPU time", "`fast`", "Its peak memory", "Kalign 4", "FAMSA")
    for name, families in sets.items():
        cpu, megabytes = (
            seconds(ours(families, "fast", "tar")),
            time_ours(families, "fast", "tar")[1],
        )
        famsa = beside(seconds(peer(families, by_famsa)), cpu) if name != "rna" else ""
        kalign_4 = beside(seconds(peer(families, by_kalign)), cpu)
        print_row(name, duration(cpu), f"{megabytes:.0f} MB", kalign_4, famsa)

    print_header("CPU time", "`accurate`", "MUSCLE 5")
    for name, step in MUSCLE_STEPS.items():
        subset, cpu = sets[name][::step], seconds(ours(sets[name], "accurate", "tar")[::step])
        muscle = beside(sum(map(time_muscle, subset)), cpu)
        print_row(f"{name}, {len(subset)} of {len(sets[name])} families", duration(cpu), muscle)


def print_tar(sets: dict[str, Families]) -> None:
    print_header("Set", "Mode", "SP / TC without TAR", "With TAR", "Time added")
    for mode, names in [("fast", SETS), ("accurate", FITTED_SETS)]:
        for name in names:
            without, with_tar = (ours(sets[name], mode, tar) for tar in ("no-tar", "tar"))
            added = f"{seconds(with_tar) / seconds(without) - 1:.0%}"
            print_row(name, f"`{mode}`", scores(without), scores(with_tar), added)


def print_scale() -> None:
    print_header("Simulated input", "CPU time", "Peak memory", "SP")
    for name, options in SIMULATIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            plain, truth, found = (Path(folder) / name for name in ("plain", "truth", "found"))
            program = PROGRAMS / "strandline"
            spawn(program, "simulate", *options.split(), "--sequences", plain, "-o", truth)
            run = spawn(program, "msa", plain, "--threads", "1", "-o", found)[0]
            report = spawn(program, "msa", found, "--score-only", "--json", "--reference", truth)[1]
        sp = json.loads(report)["sp"]
        print_row(name, duration(run.cpu), f"{run.megabytes:.0f} MB", f"{sp:.3f}")


def main(data: Path) -> None:
    sets = {name: tuple(sorted((find(data, name) / "in").glob("*.fa"))) for name in SETS}
    print_accuracy(sets, find(data, "balibase").parent / "peers.tsv")
    print_speed(sets)
    print_tar(sets)
    print_scale()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: benches/peers/run msa DATA_FOLDER")
    main(Path(sys.argv[1]))
