"""Compares alignment with its peers. Start it through `run`, which builds the programs."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from inputs import DNA, PROTEIN, families, find, read_fasta, write_fasta
from tables import duration, print_header, print_row
from timing import OPAL, RUST, C, Job, Timing, fastest, measure, quarter

Row = tuple[str, Job, list[str]]


def real_rows(data: Path) -> Iterator[Row]:
    proteins = Job(find(data, "proteins.fa"), "all", "score", "global", "blosum62", 11, 1)
    yield "500 proteins, all pairs, global", proteins, ["parasail", "Opal"]
    yield "The same, local", replace(proteins, mode="local"), ["parasail", "Opal"]
    cox3 = replace(proteins, file=find(data, "cox3.fa"), first=4, each=4)
    yield "COX3, all pairs, linear gaps", cox3, ["parasail", "Opal"]
    long = replace(proteins, file=find(data, "long-proteins.fa"), shape="listed")
    yield "One pair of 7,400 residues, score", long, ["parasail"]
    mito = Job(find(data, "mito.fa"), "listed", "score", "global", "2,-4", 6, 2)
    yield "One 16 kb pair, score", mito, ["parasail"]
    yield "The same, traceback", replace(mito, goal="trace"), ["BiWFA"]
    mhc = replace(mito, file=find(data, "mhc-185kb.fa"), goal="trace")
    yield "Near-identical 185 kb pair, traceback", mhc, ["WFA2"]


def simulated_rows(folder: Path) -> Iterator[Row]:
    kinds = [("DNA", DNA, 0.15, "2,-4", 6, 2), ("protein", PROTEIN, 0.5, "blosum62", 11, 1)]
    for kind, letters, difference, scores, first, each in kinds:
        for length, members, pairs in [(150, 200, 5000), (1000, 64, 200)]:
            family = families(letters, length, 1, members, difference)
            file = write_fasta(folder / f"{kind}-{length}-family.fa", family)
            job = Job(file, "all", "trace", "global", scores, first, each)
            name = f"{kind} of {length:,}"
            yield f"{name}, all pairs of {members}, traceback", job, ["parasail", "bio"]
            yield "The same, local", replace(job, mode="local"), ["parasail", "bio"]
            separate = families(letters, length, pairs, 2, difference)
            file = write_fasta(folder / f"{kind}-{length}-pairs.fa", separate)
            job = replace(job, file=file, shape="listed")
            yield f"{name}, {pairs:,} separate pairs, traceback", job, ["parasail", "bio"]
            yield "The same, local", replace(job, mode="local"), ["parasail", "bio"]
    for length, difference in [(50_000, 0.05), (1_000_000, 0.0002), (1_000_000, 0.003)]:
        file = write_fasta(
            folder / f"long-{difference}.fa", families(DNA, length, 1, 2, difference)
        )
        name = f"One {length // 1000:,} kb pair, {100 * difference:g}% apart, traceback"
        yield name, Job(file, "listed", "trace", "global", "2,-4", 6, 2), ["WFA2"]


def parasail_variants(job: Job) -> list[str]:
    stem = {"global": "nw", "local": "sw"}[job.mode] + ("_trace" if job.goal == "trace" else "")
    methods = ["scan", "striped", "diag"]
    if job.shape == "all":
        methods += ["scan_profile", "striped_profile"]
    return [f"{stem}_{method}_{width}" for method in methods for width in ("sat", "16", "32")]


def time_peer(peer: str, job: Job, total: int) -> Timing:
    program, variants = {
        "parasail": (C, parasail_variants(job)),
        "Opal": (OPAL, ["simple", "buckets"]),
        "WFA2": (C, ["WFA", "BiWFA"]),
        "BiWFA": (C, ["BiWFA"]),
        "bio": (RUST, ["bio"]),
    }[peer]
    return fastest(program, variants, job, total)


def ours(job: Job, variant: str = "best", seconds: float = 1) -> Timing:
    return measure(RUST, variant, job, seconds) or sys.exit("strandline cannot saturate")


def print_peers(rows: list[Row]) -> None:
    print_header("Work", "strandline", "Memory", "Peer", "Its time", "Ratio")
    for name, job, peers in rows:
        own = ours(job)
        cells = [name, duration(own.cpu), f"{ours(job, seconds=0).megabytes:.0f} MB"]
        for peer in peers:
            theirs = time_peer(peer, job, own.total)
            label = peer if peer == theirs.variant else f"{peer} `{theirs.variant}`"
            print_row(*cells, label, duration(theirs.cpu), f"{theirs.cpu / own.cpu:.1f}x")
            cells = ["", "", ""]


def rate(job: Job, variant: str, total: int) -> str:
    lengths = [len(sequence) for sequence in read_fasta(job.file)]
    cells = (sum(lengths) ** 2 - sum(length**2 for length in lengths)) / 2
    timing = ours(job, variant)
    if timing.total != total:
        sys.exit(f"{variant} sums to {timing.total}, not {total}, on {job}")
    return f"{cells / timing.cpu / 1e9:.3g}"


def print_levels(jobs: dict[str, Job]) -> None:
    levels = subprocess.check_output([*RUST, "levels"], text=True).splitlines()
    print_header("Billions of cells a second", *levels, "Plain")
    for name, job in jobs.items():
        with quarter(job) as part:
            plain = rate(part, "plain", ours(part, seconds=0).total)
        total = ours(job, seconds=0).total
        print_row(name, *(rate(job, level, total) for level in levels), plain)


def print_threads(jobs: dict[str, Job]) -> None:
    print_header("Wall time", "One thread", "Two threads", "Ratio")
    for name, job in jobs.items():
        one, two = ours(job, seconds=5).wall, ours(job, "two-threads", 5).wall
        print_row(name, duration(one), duration(two), f"{one / two:.2f}x")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: benches/peers/run align DATA_FOLDER")
    real = list(real_rows(Path(sys.argv[1])))
    proteins, local, cox3, long, mito = (job for _, job, _ in real[:5])
    all_pairs = {"500 proteins, global": proteins, "500 proteins, local": local}
    print_peers(real)
    with tempfile.TemporaryDirectory() as folder:
        print_peers(list(simulated_rows(Path(folder))))
    print_levels(all_pairs | {"COX3": cox3, "7,400 residues": long, "16 kb": mito})
    print_threads(all_pairs)


if __name__ == "__main__":
    main()
