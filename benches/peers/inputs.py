"""FASTA files for the comparison: reading real ones, and simulating others."""

import random
import sys
from pathlib import Path

DNA = "ACGT"
PROTEIN = "ARNDCQEGHILKMFPSTWYV"


def find(data: Path, name: str) -> Path:
    return next(data.rglob(name), None) or sys.exit(f"found no {name} in {data}")


def read_fasta(path: Path) -> list[str]:
    records = ("\n" + path.read_text()).split("\n>")[1:]
    return ["".join(record.splitlines()[1:]) for record in records]


def write_fasta(path: Path, sequences: list[str]) -> Path:
    path.write_text("".join(f">s{n}\n{sequence}\n" for n, sequence in enumerate(sequences)))
    return path


def relative(rng: random.Random, original: str, letters: str, rate: float) -> str:
    """A copy in which a share `rate` of the sites changed, a fifth of them by a gap."""

    def changed(letter: str) -> str:
        other = rng.choice(letters.replace(letter, ""))
        return rng.choices([other, "", other + letter], weights=[8, 1, 1])[0]

    return "".join(changed(letter) if rng.random() < rate else letter for letter in original)


def families(letters: str, length: int, count: int, size: int, difference: float) -> list[str]:
    """`count` families of `size` sequences, whose members differ by about `difference`."""
    rng = random.Random(1)
    ancestors = ("".join(rng.choices(letters, k=length)) for _ in range(count))
    return [relative(rng, a, letters, difference / 2) for a in ancestors for _ in range(size)]
