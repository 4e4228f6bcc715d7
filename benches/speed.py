"""The whole process beside its peers, whose import time is not counted."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import peers
from common import ROOT, Run, duration, embeddings, groups, ours, shape, timed, write_csv

KS = range(2, 11)
HEADINGS = ["work", "ours", "peer", "its time", "ratio", "target"]


def compare(work: str, run: Run, peer: str, seconds: float, target: int) -> list[str]:
    times = f"{duration(run.seconds)}, {run.megabytes:,.0f} MB"
    return [work, times, peer, duration(seconds), f"{seconds / run.seconds:.1f}×", f"{target}×"]


def loop(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    for dims, over_usual, over_tuned in [(2, 200, 5), (16, 100, 3), (128, 50, 2)]:
        matrix = groups(20_000, dims)
        path = write_csv(scratch / "groups.csv", matrix)
        run = ours(path, "--k", "2..10", repeats=5)
        yield compare(shape(matrix), run, "scikit-learn's loop", timed(partial(peers.usual_loop, path, KS)), over_usual)
        yield compare(shape(matrix), run, "faiss and NumPy", timed(partial(peers.tuned, path, KS), 5), over_tuned)
    run = ours(write_csv(scratch / "small.csv", groups(150, 4, 3)), "--k", "2..10", repeats=21)
    yield ["150 × 4", duration(run.seconds), "", "", "", "20 ms"]


def large(scratch: Path) -> Iterator[list[str]]:
    yield HEADINGS
    path = write_csv(scratch / "million.csv", groups(1_000_000, 16))
    run = ours(path, "--k", "2..10", repeats=3)
    work = f"1,000,000 × 16, to ±{max(each['margin'] for each in run.report['clusterings']):.4f}"
    yield compare(work, run, "one-start k-means, no silhouette", timed(partial(peers.kmeans_alone, path, KS)), 2)

    path = scratch / "vectors.npy"
    np.save(path, embeddings(50_000, 384))
    run = ours(path, "--metric", "cosine", "--k", "10,20,50,100", repeats=3)
    seconds = timed(partial(peers.usual_loop, path, [10, 20, 50, 100], "cosine"))
    yield compare("50,000 × 384, cosine", run, "scikit-learn's loop", seconds, 20)


def parts(scratch: Path) -> Iterator[list[str]]:
    """The reader and the distance kernel on their own, through the library."""
    yield ["part", "measured"]
    path = write_csv(scratch / "million.csv", groups(1_000_000, 16))
    done = subprocess.run(
        ["cargo", "bench", "-q", "--bench", "parts", "--", path], cwd=ROOT, capture_output=True, check=True
    )
    yield from (line.split("\t") for line in done.stdout.decode().splitlines())
    yield ["`pandas.read_csv`, the same file", duration(timed(partial(pd.read_csv, path), 5))]
