"""Fresh tables whose groups are known, and tables that have none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from common import RNG, Matrix

# The label of a row that belongs to no group.
STRAY = -1


@dataclass
class Planted:
    matrix: Matrix
    labels: NDArray[np.int64]

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1


def stacked(parts: list[Matrix]) -> Planted:
    """One group for each part, turned at random and with the rows shuffled."""
    labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    dims = parts[0].shape[1]
    turn = np.linalg.qr(RNG.normal(size=(dims, dims))).Q
    order = RNG.permutation(len(labels))
    return Planted(np.vstack(parts)[order] @ turn, labels[order])


def blobs(sizes: list[int], widths: list[float], dims: int, apart: float) -> Planted:
    """Round Gaussians. Each is `apart` from an earlier one and no nearer to any, in the pair's mean width."""
    centres = [np.zeros(dims)]
    while len(centres) < len(sizes):
        least = apart * (np.array(widths[: len(centres)]) + widths[len(centres)]) / 2
        beside = RNG.integers(len(centres))
        direction = RNG.normal(size=dims)
        centre = centres[beside] + least[beside] * direction / np.linalg.norm(direction)
        if np.all(np.linalg.norm(np.array(centres) - centre, axis=1) > 0.999 * least):
            centres.append(centre)
    groups = zip(centres, widths, sizes, strict=True)
    return stacked([centre + width * RNG.normal(size=(size, dims)) for centre, width, size in groups])


def between(least: int, most: int) -> int:
    return int(RNG.integers(least, most + 1))


def equal_blobs(dims: int, apart: float) -> Planted:
    count = between(3, 8)
    return blobs([120] * count, [1.0] * count, dims, apart)


def unequal_sizes() -> Planted:
    sizes = [600, 25, *(between(25, 200) for _ in range(between(1, 5)))]
    return blobs(sizes, [1.0] * len(sizes), between(2, 5), 8)


def unequal_densities() -> Planted:
    widths = [0.3, 3.0, *(RNG.uniform(0.3, 3.0) for _ in range(between(1, 4)))]
    return blobs([150] * len(widths), widths, between(2, 5), 9)


def long_clusters() -> Planted:
    return stacked([RNG.normal(size=(250, 2)) * [10, 1] + [0, 8 * at] for at in range(between(2, 4))])


def curve(radii: Matrix | float, angles: Matrix, blur: float) -> Matrix:
    points = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    return np.asarray(points + blur * RNG.normal(size=points.shape))


def rings() -> Planted:
    radii = range(1, between(2, 3) + 1)
    return stacked([curve(radius, RNG.uniform(0, 2 * np.pi, 200 * radius), 0.08) for radius in radii])


def spirals() -> Planted:
    count = between(2, 3)
    arms = []
    for arm in range(count):
        # The root spreads the rows evenly along the arm.
        turns = np.sqrt(RNG.uniform(2.0**2, 9.0**2, 400))
        arms.append(curve(turns, turns + 2 * np.pi * arm / count, 0.12))
    return stacked(arms)


def moons() -> Planted:
    upper = curve(1.0, RNG.uniform(0, np.pi, 300), 0.06)
    lower = curve(1.0, RNG.uniform(np.pi, 2 * np.pi, 300), 0.06) + [1.0, 0.5]
    return stacked([upper, lower])


def far_rows() -> Planted:
    near = equal_blobs(between(2, 5), 8)
    far = 200 * RNG.normal(size=(4, near.matrix.shape[1]))
    return Planted(np.vstack([near.matrix, far]), np.append(near.labels, [STRAY] * len(far)))


GROUPED: dict[str, Callable[[], Planted]] = {
    "equal blobs, 8σ apart": lambda: equal_blobs(between(2, 5), 8),
    "unequal sizes": unequal_sizes,
    "unequal densities": unequal_densities,
    "touching blobs, 4σ apart": lambda: equal_blobs(between(2, 5), 4),
    "long clusters": long_clusters,
    "rings": rings,
    "spirals": spirals,
    "moons": moons,
    "50 columns": lambda: equal_blobs(50, 10),
    "blobs and four far rows": far_rows,
}


def with_holes(rows: int, dims: int) -> Matrix:
    """A Gaussian that lacks a tenth of its cells, outside the first column."""
    matrix = RNG.normal(size=(rows, dims))
    matrix[:, 1:][RNG.random((rows, dims - 1)) < 0.1] = np.nan
    return matrix


UNCLUSTERED: dict[str, Callable[[int, int], Matrix]] = {
    "uniform": lambda rows, dims: RNG.random((rows, dims)),
    "Gaussian": lambda rows, dims: RNG.normal(size=(rows, dims)),
    "skewed": lambda rows, dims: RNG.lognormal(size=(rows, dims)),
    "heavy tails": lambda rows, dims: RNG.standard_t(3, size=(rows, dims)),
    "ratings": lambda rows, dims: RNG.integers(1, 6, size=(rows, dims)).astype(float),
    "filled": with_holes,
}
