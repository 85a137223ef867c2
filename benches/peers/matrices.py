"""Seeded distance matrices, condensed in the order (0, 1), (0, 2), ..., (1, 2), ..."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Distances = NDArray[np.float64]
# The lengths of the two branches of a join, from the heights of its sides.
Branches = Callable[[np.random.Generator, Distances], Distances]


def path_lengths(random: np.random.Generator, taxa: int, branches: Branches) -> Distances:
    """The distances in a tree made by joining random pairs of clusters."""
    clusters = [np.array([taxon]) for taxon in range(taxa)]
    depths, distances = np.zeros(taxa), np.empty(taxa * (taxa - 1) // 2)
    rows = np.arange(taxa)
    starts = rows * (2 * taxa - rows - 1) // 2 - rows - 1
    while len(clusters) > 1:
        a, b = (np.sort(clusters.pop(random.integers(len(clusters)))) for _ in range(2))
        lengths = branches(random, depths[[a[0], b[0]]])
        depths[a] += lengths[0]
        depths[b] += lengths[1]
        for side, other in [(a, b), (b, a)]:
            for taxon in side:
                later = other[other.searchsorted(taxon) :]
                distances[starts[taxon] + later] = depths[taxon] + depths[later]
        clusters.append(np.concatenate([a, b]))
    return distances


def with_noise(random: np.random.Generator, distances: Distances, share: float) -> Distances:
    distances *= random.normal(1, share, len(distances))
    return distances.round(5)


def noisy(taxa: int) -> Distances:
    """Exponential branches of mean 0.02, and 5% noise."""
    random = np.random.default_rng(1)
    distances = path_lengths(random, taxa, lambda random, _: random.exponential(0.02, 2))
    return with_noise(random, distances, 0.05)


def clocklike(taxa: int) -> Distances:
    """Level leaves, and 1% noise."""

    def to_one_height(random: np.random.Generator, heights: Distances) -> Distances:
        return float(heights.max()) + random.exponential(0.02) - heights

    random = np.random.default_rng(2)
    return with_noise(random, path_lengths(random, taxa, to_one_height), 0.01)


def tied(taxa: int) -> Distances:
    """An outbreak: most branches have no change, so many taxa are identical and most pairs tie."""
    random = np.random.default_rng(3)
    return path_lengths(random, taxa, lambda random, _: random.poisson(0.2, 2) / 1000).round(5)


def write_phylip(path: Path, distances: Distances) -> None:
    taxa = math.isqrt(2 * len(distances)) + 1
    square = np.zeros((taxa, taxa))
    square[np.triu_indices(taxa, 1)] = distances
    with path.open("w") as file:
        print(taxa, file=file)
        for taxon, row in enumerate(square + square.T):
            print(f"t{taxon:<9}", " ".join(map("{:.5f}".format, row.tolist())), file=file)
