"""Runs one program on one job.

Every program takes `VARIANT FILE SHAPE GOAL MODE SCORES FIRST EACH SECONDS`. It reads the file,
then does the job again and again for SECONDS (at least once), and each time prints its CPU time,
its wall time and the sum of the scores. It exits with 3 if its lanes cannot hold the scores.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from inputs import read_fasta, write_fasta

HERE = Path(__file__).resolve().parent
RUST = (str(HERE / "target/release/strandline-peers"),)
C = (str(HERE / "target/c_peers"),)
OPAL = (sys.executable, str(HERE / "opal.py"))
SATURATED = 3


@dataclass(frozen=True)
class Job:
    file: Path
    shape: Literal["all", "listed"]  # all unordered pairs, or records 1 and 2, 3 and 4, ...
    goal: Literal["score", "trace"]
    mode: Literal["global", "local"]
    scores: str  # a matrix, or "match,mismatch"
    first: int
    each: int


@dataclass(frozen=True)
class Timing:
    variant: str
    cpu: float
    wall: float
    total: int
    megabytes: float


def measure(program: tuple[str, ...], variant: str, job: Job, seconds: float) -> Timing | None:
    """The best of the runs that fit in `seconds`, or None if the variant saturates."""
    arguments = [variant, job.file, job.shape, job.goal, job.mode, job.scores, job.first, job.each]
    command = ["/usr/bin/time", "-f", "%M", *program, *map(str, arguments), str(seconds)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == SATURATED:
        return None
    if result.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    runs = [line.split() for line in result.stdout.splitlines()]
    cpu, wall = (min(float(run[field]) for run in runs) for field in (0, 1))
    return Timing(variant, cpu, wall, int(runs[0][2]), int(result.stderr.split()[-1]) * 1024 / 1e6)


@contextmanager
def quarter(job: Job) -> Iterator[Job]:
    """The job on the first quarter of its sequences, or on two."""
    sequences = read_fasta(job.file)
    with tempfile.TemporaryDirectory() as folder:
        part = sequences[: max(2, len(sequences) // 4)]
        yield replace(job, file=write_fasta(Path(folder) / "part.fa", part))


def fastest(program: tuple[str, ...], variants: list[str], job: Job, total: int) -> Timing:
    """The fastest variant whose scores sum to `total`. A part of the input picks two finalists."""
    with quarter(job) as heat:
        heats = [measure(program, variant, heat, 0.1) for variant in variants]
    finals: list[Timing] = []
    for entrant in sorted(filter(None, heats), key=lambda timing: timing.cpu):
        timing = measure(program, entrant.variant, job, 1)
        if timing and timing.total == total:
            finals.append(timing)
        elif timing:
            print(f"{timing.variant} sums to {timing.total}, not {total}", file=sys.stderr)
        if len(finals) == 2:
            break
    if not finals:
        sys.exit(f"no variant of {variants} agrees with strandline on {job}")
    return min(finals, key=lambda timing: timing.cpu)
