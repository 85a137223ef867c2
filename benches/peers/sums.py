"""Times the sums over alignments. Start it through `run`, which builds the programs."""

import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import find
from tables import duration, print_header, print_row
from timing import HERE
from trees import PROGRAMS, spawn


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: benches/peers/run sums DATA_FOLDER")
    data = Path(sys.argv[1])
    subprocess.run([HERE / "target/release/sums", find(data, "egfr-human-rat.fa")], check=True)

    print_header("185 kb pair, both strands, to PNG", "Time", "Peak memory", "Bands")
    with tempfile.TemporaryDirectory() as folder:
        command = ["ppv", str(find(data, "mhc-185kb.fa")), "--png", f"{folder}/x.png"]
        for name, options in [("Unmasked", []), ("`--mask words`", ["--mask", "words"])]:
            run, table = spawn(PROGRAMS / "strandline", *command, "--threads", "1", *options)
            bands = len(table.splitlines()) - 1
            print_row(name, duration(run.cpu), f"{run.megabytes:.0f} MB", f"{bands:,}")


if __name__ == "__main__":
    main()
