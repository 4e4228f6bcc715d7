"""How good the optima are."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans

from common import RNG, Matrix, embeddings, groups, report_on, shape


def inertia(scratch: Path) -> Iterator[list[str]]:
    """Our inertia over that of scikit-learn with ten starts, at k = 2..10, 15, 20, 30 and 60."""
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
    ks, everything = [*range(2, 11), 15, 20, 30, 60], []
    for name, matrix in sets.items():
        columns = ",".join(f"col{column + 1}" for column in range(matrix.shape[1]))
        report = report_on(scratch, matrix, "--k", ",".join(map(str, ks)), "--scale", "none", "--columns", columns)
        theirs = [KMeans(k, n_init=10).fit(matrix.astype(float)).inertia_ for k in ks]
        excess = np.array([each["inertia"] for each in report["clusterings"]]) / theirs - 1
        everything += list(excess)
        yield [name, shape(matrix), f"{excess.mean():+.3%}", f"{excess.max():+.3%} at {ks[excess.argmax()]}"]
    yield ["all", "", f"{np.mean(everything):+.3%}", f"{np.max(everything):+.3%}"]
