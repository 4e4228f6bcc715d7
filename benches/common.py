"""Fresh data, and timed runs of the program."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/release/silhouette"
RNG = np.random.default_rng()

Matrix = NDArray[np.floating[Any]]


def groups(rows: int, dims: int, count: int = 7, apart: float = 6.0) -> Matrix:
    """Unit Gaussians whose centres are about `apart` from each other, so that some overlap."""
    centres = RNG.normal(size=(count, dims)) * apart / np.sqrt(2 * dims)
    return np.asarray(centres[RNG.integers(count, size=rows)] + RNG.normal(size=(rows, dims)))


def embeddings(rows: int, dims: int) -> Matrix:
    """Unit vectors from 60 topics of uneven size, in a space whose directions differ in strength."""
    topics = RNG.choice(60, size=rows, p=RNG.dirichlet(np.full(60, 2.0)))
    vectors = (RNG.normal(size=(60, dims))[topics] * 0.7 + RNG.normal(size=(rows, dims))) / np.arange(
        1, dims + 1
    ) ** 0.3
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def as_table(matrix: Matrix) -> pa.Table:
    return pa.table({f"x{column + 1}": matrix[:, column] for column in range(matrix.shape[1])})


def write_csv(path: Path, matrix: Matrix) -> Path:
    pyarrow.csv.write_csv(as_table(matrix.round(6)), path)
    return path


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: bytes

    @property
    def report(self) -> dict[str, Any]:
        return dict(json.loads(self.output))


def measure(command: list[str | Path], repeats: int = 1) -> Run:
    """The median of some runs of a whole process."""
    runs = []
    for _ in range(repeats):
        began = time.perf_counter()
        # A child's peak memory starts at its parent's, so a small process stands in between.
        done = subprocess.run(["time", "-f", "%M", *command], stdin=subprocess.DEVNULL, capture_output=True, check=True)
        runs.append(Run(time.perf_counter() - began, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout))
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


def ours(path: Path, *options: str, repeats: int = 1) -> Run:
    form = [] if "--format" in options or "-o" in options else ["--format", "json"]
    return measure([BINARY, path, *options, *form], repeats)


def saved(scratch: Path, matrix: Matrix) -> Path:
    np.save(scratch / "rows.npy", matrix)
    return scratch / "rows.npy"


def report_on(scratch: Path, matrix: Matrix, *options: str) -> dict[str, Any]:
    return ours(saved(scratch, matrix), *options).report


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def shape(matrix: Matrix) -> str:
    return f"{matrix.shape[0]:,} × {matrix.shape[1]:,}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
