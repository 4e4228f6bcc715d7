"""How good the optima are, and how often the gap test is wrong."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans

from common import RNG, Matrix, embeddings, groups, ours, shape


def report_on(scratch: Path, matrix: Matrix, *options: str) -> dict[str, Any]:
    np.save(scratch / "rows.npy", matrix)
    return ours(scratch / "rows.npy", *options).report


def inertia(scratch: Path) -> Iterator[list[str]]:
    """Our inertia over that of scikit-learn with ten starts, at k = 2..10, 15, 20 and 30."""
    yield ["data", "shape", "mean", "worst k"]
    sets: dict[str, Matrix] = {
        "iris": datasets.load_iris().data,
        "wine": datasets.load_wine().data,
        "breast cancer": datasets.load_breast_cancer().data,
        "digits": datasets.load_digits().data[:, 1:31],
        "groups, 2 columns": groups(20_000, 2),
        "groups, 16 columns": groups(20_000, 16),
        "groups, 128 columns": groups(10_000, 128),
        "far groups": groups(20_000, 16, 12, apart=20),
        "many groups": groups(20_000, 8, 40, apart=10),
        "uniform": RNG.random((20_000, 5)),
        "Gaussian": RNG.normal(size=(5_000, 10)),
        "log-normal": RNG.lognormal(size=(20_000, 4)),
        "heavy tails": RNG.standard_t(2, size=(20_000, 3)),
        "ratings": RNG.integers(1, 6, size=(5_000, 6)).astype(float),
        "embeddings": embeddings(5_000, 128),
        "wide": groups(100, 1_000, 5, apart=15),
    }
    ks, everything = [*range(2, 11), 15, 20, 30], []
    for name, matrix in sets.items():
        columns = ",".join(f"col{column + 1}" for column in range(matrix.shape[1]))
        report = report_on(scratch, matrix, "--k", ",".join(map(str, ks)), "--scale", "none", "--columns", columns)
        theirs = [KMeans(k, n_init=10).fit(matrix.astype(float)).inertia_ for k in ks]
        excess = np.array([each["inertia"] for each in report["clusterings"]]) / theirs - 1
        everything += list(excess)
        yield [name, shape(matrix), f"{excess.mean():+.3%}", f"{excess.max():+.3%} at {ks[excess.argmax()]}"]
    yield ["all", "", f"{np.mean(everything):+.3%}", f"{np.max(everything):+.3%}"]


def triangle(rows: int, dims: int, apart: float) -> Matrix:
    """Three equal unit Gaussians, neighbours `apart` from each other."""
    corners = np.array([[0, 0], [1, 0], [0.5, 0.75**0.5]]) if dims > 1 else np.array([[0], [1], [2]])
    matrix = RNG.normal(size=(rows, dims))
    matrix[:, : corners.shape[1]] += apart * corners[np.arange(rows) % 3]
    return matrix


def gaps(scratch: Path) -> Iterator[list[str]]:
    """The share of wrong answers under default settings, on ten fresh sets for each size and width."""
    sizes, widths = [50, 200, 1000], [1, 2, 3, 5, 6, 10, 50]
    yield ["data", "error", *(f"{rows} rows" for rows in sizes)]
    kinds: list[tuple[str, bool, Callable[[int, int], Matrix]]] = [
        ("one Gaussian", False, lambda rows, dims: RNG.normal(size=(rows, dims))),
        ("uniform", False, lambda rows, dims: RNG.random((rows, dims))),
        ("log-normal", False, lambda rows, dims: RNG.lognormal(size=(rows, dims))),
        ("heavy tails", False, lambda rows, dims: RNG.standard_t(3, size=(rows, dims))),
        ("random ratings", False, lambda rows, dims: RNG.integers(1, 6, size=(rows, dims)).astype(float)),
        ("three groups 6σ apart", True, lambda rows, dims: triangle(rows, dims, 6)),
        ("three groups 4.5σ apart", True, lambda rows, dims: triangle(rows, dims, 4.5)),
        ("three groups 3σ apart", True, lambda rows, dims: triangle(rows, dims, 3)),
        (
            "three groups in a row, 7σ apart",
            True,
            lambda rows, dims: np.hstack([triangle(rows, 1, 7), RNG.normal(size=(rows, dims - 1))]),
        ),
    ]
    for name, clustered, make in kinds:
        cells = []
        for rows in sizes:
            verdicts = [report_on(scratch, make(rows, dims))["verdict"] for dims in widths * 10]
            cells.append(f"{sum(each['structure'] != clustered for each in verdicts)} of {len(verdicts)}")
        yield [name, "miss" if clustered else "false alarm", *cells]
