"""Each method and export beside its best peer, or beside our own plainest run."""

import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import peers
from common import RNG, Matrix, Run, duration, embeddings, groups, ours, timed, write_csv
from speed import HEADINGS, KS, compare

SWEEP = ("--k", "2..10")
DRAWS = 15


def slower(work: str, run: Run, plain: str, base: Run, most: int) -> list[str]:
    """Here the ratio is our time over the plain run's, so lower is better."""
    times = f"{duration(run.seconds)}, {run.megabytes:,.0f} MB"
    ratio = f"{run.seconds / base.seconds:.1f}× its time"
    return [work, times, plain, duration(base.seconds), ratio, f"at most {most}×"]


def mixed(path: Path, rows: int) -> Path:
    """Six numbers and ten categories, each of which follows one of the numbers loosely."""
    numbers = groups(rows, 6)
    table = pd.DataFrame(numbers.round(6)).add_prefix("x")
    for category in range(10):
        levels = np.digitize(numbers[:, category % 6] + RNG.normal(size=rows), [-1.5, 0, 1.5])
        table[f"c{category}"] = pd.Categorical.from_codes(levels, ["w", "x", "y", "z"])
    table.to_csv(path, index=False)
    return path


def rows_out(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    for dims in [16, 2, 3]:
        path = write_csv(scratch / "million.csv", groups(1_000_000, dims))
        sweep = ours(path, *SWEEP)
        export = ours(path, *SWEEP, "-o", str(scratch / "rows.csv"))
        yield slower(f"every row out, 1,000,000 × {dims}", export, "our JSON report", sweep, 3)
        if dims == 16:
            yield slower("default run, 1,000,000 × 16", ours(path), "our `-k 2..10`", sweep, 2)


def default_run(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    # The work depends on how the groups of a draw overlap.
    draws = []
    for _ in range(DRAWS):
        path = write_csv(scratch / "groups.csv", groups(20_000, 2))
        draws.append((ours(path, repeats=3), ours(path, *SWEEP, repeats=3)))
    draws.sort(key=lambda runs: runs[0].seconds / runs[1].seconds)
    for name, (run, sweep) in [("median", draws[DRAWS // 2]), ("worst", draws[-1])]:
        yield slower(f"default run, 20,000 × 2, {name} of {DRAWS} draws", run, "our `-k 2..10`", sweep, 3)

    matrix = groups(20_000, 16)
    run = ours(write_csv(path, matrix), repeats=5)
    # The first call compiles it.
    peers.hdbscan(matrix[:500])
    yield compare("default run, 20,000 × 16", run, "fast_hdbscan", timed(partial(peers.hdbscan, matrix)), 4)


def methods(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    contests: list[tuple[str, int, str, Callable[[Matrix], None], int]] = [
        ("ward", 20_000, "fastcluster's tree", peers.ward_tree, 5),
        ("average", 10_000, "fastcluster's tree", peers.average_tree, 2),
        ("medoids", 10_000, "kmedoids", partial(peers.medoids, ks=KS), 20),
        ("mixture", 20_000, "scikit-learn, one start, no scores", partial(peers.mixtures, ks=KS), 3),
    ]
    for method, rows, name, peer, target in contests:
        matrix = groups(rows, 16)
        run = ours(write_csv(scratch / "groups.csv", matrix), *SWEEP, "--method", method, repeats=3)
        yield compare(f"{method}, {rows:,} × 16", run, name, timed(partial(peer, matrix)), target)


def gower(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    options = (*SWEEP, "--metric", "gower")
    if shutil.which("Rscript"):
        path = mixed(scratch / "mixed.csv", 10_000)
        run = ours(path, *options, repeats=3)
        yield compare("medoids, 10,000 mixed rows", run, "R's daisy, then kmedoids", daisy_and_medoids(path), 50)
    run = ours(mixed(scratch / "mixed.csv", 1_000_000), *options)
    base = ours(write_csv(scratch / "million.csv", groups(1_000_000, 16)), *SWEEP, "--metric", "manhattan")
    yield slower("Gower, 1,000,000 mixed rows", run, "our Manhattan run", base, 3)


def daisy_and_medoids(path: Path) -> float:
    """Seconds for both, without starting R or handing its distances over."""
    script = """
        files <- commandArgs(TRUE)
        rows <- read.csv(files[1], stringsAsFactors = TRUE)
        cat(system.time(distances <- cluster::daisy(rows, metric = "gower"))[["elapsed"]])
        writeBin(as.vector(distances), files[2])
    """
    triangle = path.with_suffix(".f64")
    done = subprocess.run(["Rscript", "-e", script, path, triangle], capture_output=True, check=True)
    distances = peers.square(np.fromfile(triangle))
    return float(done.stdout) + timed(partial(peers.medoids_of_distances, distances, KS))


def many_k(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    vectors = embeddings(50_000, 384)
    np.save(scratch / "vectors.npy", vectors)
    run = ours(scratch / "vectors.npy", "--metric", "cosine", "--k", "10,20,50,100")
    seconds = timed(partial(peers.faiss_with_cosine_scores, vectors, [10, 20, 50, 100]))
    yield compare("50,000 × 384, cosine", run, "faiss, ten starts, closed-form scores", seconds, 5)
    matrix = groups(20_000, 16)
    run = ours(write_csv(scratch / "groups.csv", matrix), "--k", "2..100")
    seconds = timed(partial(peers.faiss_alone, matrix, range(2, 101)))
    yield compare("20,000 × 16, k = 2..100", run, "faiss, one start, no scores", seconds, 1)
