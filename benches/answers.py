"""How often the default answer finds the groups that are there, and how often it finds some that are not."""

import csv
import io
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from common import RNG, Matrix, ours, report_on, saved
from planted import GROUPED, STRAY, UNCLUSTERED, Planted

Labels = NDArray[np.int64]

SETS_PER_KIND = 5
SEEDS = 5
WIDTHS = [1, 2, 5, 10, 50]
# For each number of rows, how many tables of each kind. The large ones take seconds each.
TABLES = {50: 15, 200: 15, 1_000: 10, 10_000: 5, 100_000: 1}


def our_labels(scratch: Path, matrix: Matrix) -> Labels:
    output = ours(saved(scratch, matrix), "--format", "csv").output.decode()
    clusters = [row["cluster"] for row in csv.DictReader(io.StringIO(output))]
    return np.array([int(cluster) if cluster else STRAY for cluster in clusters])


def hdbscan(matrix: Matrix) -> Labels:
    return np.asarray(HDBSCAN(min_cluster_size=15, copy=True).fit_predict(matrix))


def mixture_by_bic(matrix: Matrix) -> Labels:
    # Threads only slow down fits this small.
    with threadpool_limits(1):
        fits = [GaussianMixture(k, covariance_type=form).fit(matrix) for k in range(1, 11) for form in ("full", "tied")]
        return np.asarray(min(fits, key=lambda fit: fit.bic(matrix)).predict(matrix))


def judged(table: Planted, found: Labels) -> tuple[bool, float]:
    """Whether the number of groups is right, and the adjusted Rand index. Far rows count for neither."""
    in_groups = table.labels != STRAY
    count = len(set(found[in_groups].tolist()) - {STRAY})
    return count == table.count, adjusted_rand_score(table.labels[in_groups], found[in_groups])


def seeds_agree(scratch: Path, matrix: Matrix) -> bool:
    reports = [report_on(scratch, matrix, "--seed", str(seed)) for seed in range(SEEDS)]
    return len({report["verdict"]["answer_k"] for report in reports}) == 1


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)}"


def hit_rate(results: list[tuple[bool, float]]) -> str:
    return f"{share([is_right for is_right, _ in results])}, {np.mean([index for _, index in results]):.2f}"


def hits(scratch: Path) -> Iterator[list[str]]:
    finders: dict[str, Callable[[Matrix], Labels]] = {
        "ours": lambda matrix: our_labels(scratch, matrix),
        "HDBSCAN": hdbscan,
        "mixtures by BIC": mixture_by_bic,
    }
    yield ["right number of groups, and mean adjusted Rand index", *finders, "five seeds agree"]
    results: dict[str, list[tuple[bool, float]]] = {name: [] for name in finders}
    agreements = []
    for kind, make in GROUPED.items():
        for _ in range(SETS_PER_KIND):
            table = make()
            agreements.append(seeds_agree(scratch, table.matrix))
            for name, find in finders.items():
                results[name].append(judged(table, find(table.matrix)))
        latest = slice(-SETS_PER_KIND, None)
        yield [kind, *(hit_rate(each[latest]) for each in results.values()), share(agreements[latest])]
    yield ["all", *map(hit_rate, results.values()), share(agreements)]


def false_alarms(scratch: Path) -> Iterator[list[str]]:
    yield ["false alarms", *(f"{rows:,} rows" for rows in TABLES)]
    alarms: dict[int, list[bool]] = {rows: [] for rows in TABLES}
    for kind, make in UNCLUSTERED.items():
        for rows, count in TABLES.items():
            for dims in np.resize(RNG.permutation(WIDTHS), count):
                verdict = report_on(scratch, make(rows, int(dims)))["verdict"]
                alarms[rows].append((verdict["groups"] or 1) > 1)
        yield [kind, *(share(alarms[rows][-count:]) for rows, count in TABLES.items())]
    yield ["all", *map(share, alarms.values())]


def groups(scratch: Path) -> Iterator[list[str]]:
    yield from hits(scratch)
    yield []
    yield from false_alarms(scratch)
