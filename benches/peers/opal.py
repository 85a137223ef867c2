"""Times Opal on the scores of all pairs. timing.py gives the protocol."""

import sys
import time
from pathlib import Path
from typing import Literal

import pyopal
from inputs import read_fasta


def main() -> None:
    overflow_name, path, _, _, mode, scores, first, each, budget = sys.argv[1:]
    overflow: Literal["simple", "buckets"] = "simple" if overflow_name == "simple" else "buckets"
    algorithm: Literal["nw", "sw"] = "sw" if mode == "local" else "nw"
    sequences = read_fasta(Path(path))
    aligner = pyopal.Aligner(scores.upper(), gap_open=int(first), gap_extend=int(each))
    database = pyopal.Database(sequences)

    start = time.perf_counter()
    while True:
        cpu, wall = time.process_time(), time.perf_counter()
        total = sum(
            hit.score
            for row, query in enumerate(sequences[:-1])
            for hit in aligner.align(
                query, database, algorithm=algorithm, overflow=overflow, start=row + 1
            )
        )
        print(time.process_time() - cpu, time.perf_counter() - wall, total)
        if time.perf_counter() - start >= float(budget):
            return


if __name__ == "__main__":
    main()
