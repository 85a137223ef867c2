"""Compares certified slopes with PARI/GP's. Start it through `run`, which builds the program."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tables import duration, print_header, print_row
from trees import PROGRAMS, Run, spawn

# Prime, weight and number of slopes.
SIDE_BY_SIDE = [
    *[(2, 0, 200), (2, -2, 200), (3, 0, 200), (5, 0, 200)],
    *[(7, 0, 100), (7, -2, 100), (13, 0, 100), (13, 12, 100)],
    *[(59, 16, 50), (59, 3438, 50), (11, 0, 50), (5, 1262, 50), (3, 118110, 50), (3, 0, 150)],
]
OURS_ALONE = [(3, 0, 1000), (3, 0, 4000), (5, 1262, 200), (11, 0, 200), (1009, 0, 10)]


@dataclass(frozen=True)
class Result:
    run: Run
    slopes: list[str]


def ours(prime: int, weight: int, count: int) -> Result:
    """The best of five whole processes, or of as many as fit in a few seconds."""
    options = ["-p", prime, "-k", weight, "-n", count, "--threads", 1]
    runs: list[tuple[Run, str]] = []
    while len(runs) < 5 and sum(run.cpu for run, _ in runs) < 3:
        runs.append(spawn(PROGRAMS / "strandline", "slopes", *map(str, options)))
    run, output = min(runs)
    return Result(run, output.split())


def theirs(script: Path, prime: int, weight: int, count: int) -> Result:
    """One call, by gp's own CPU clock, which leaves out its start."""
    command = ["gp", "-q", "-f", "-s", "1G", "-D", "nbthreads=1", str(script)]
    call = f"gettime(); slopes({prime}, {weight}, {count}); print(gettime())"
    result = subprocess.run(command, input=call, capture_output=True, text=True, check=False)
    if len(lines := result.stdout.split()) != 2:
        sys.exit(f"{call} failed:\n{result.stderr}")
    return Result(Run(int(lines[1]) / 1000), lines[0].split(","))


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
        sys.exit("usage: benches/peers/run slopes GP_SCRIPT")
    print_header("p", "k", "Slopes", "strandline", "Memory", "PARI/GP", "Ratio")
    for case in SIDE_BY_SIDE + OURS_ALONE:
        found, comparison = ours(*case), ["", ""]
        if case in SIDE_BY_SIDE:
            peer = theirs(Path(sys.argv[1]), *case)
            if peer.slopes != found.slopes:
                sys.exit(f"the slopes differ for {case}")
            ratio = peer.run.cpu / found.run.cpu
            comparison = [duration(peer.run.cpu), f"{ratio:,.{int(ratio < 10)}f}x"]
        cost = [duration(found.run.cpu), f"{found.run.megabytes:.0f} MB"]
        print_row(*map(str, case), *cost, *comparison)


if __name__ == "__main__":
    main()
