"""What a Python user would run instead."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import faiss
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_samples
from threadpoolctl import threadpool_limits

from common import Matrix


def load(path: Path) -> Matrix:
    return np.asarray(np.load(path) if path.suffix == ".npy" else pd.read_csv(path).to_numpy())


def usual_loop(path: Path, ks: Sequence[int], metric: str = "euclidean") -> list[float]:
    rows = load(path)
    return [float(silhouette_samples(rows, KMeans(k, n_init=10).fit_predict(rows), metric=metric).mean()) for k in ks]


def kmeans_alone(path: Path, ks: Sequence[int]) -> list[float]:
    rows = load(path)
    return [float(KMeans(k, n_init=1).fit(rows).inertia_) for k in ks]


def tuned(path: Path, ks: Sequence[int]) -> list[float]:
    """faiss with ten starts, then one pass of f32 distance tiles times the stacked one-hot labels."""
    rows = np.ascontiguousarray(load(path), dtype=np.float32)
    rows -= rows.mean(axis=0)
    labels = []
    for k in ks:
        model = faiss.Kmeans(rows.shape[1], k, nredo=10)
        model.train(rows)
        labels.append(model.index.search(rows, 1)[1].ravel())
    one_hot = np.hstack([np.eye(k, dtype=np.float32)[own] for k, own in zip(ks, labels, strict=True)])
    squares = (rows * rows).sum(axis=1, keepdims=True)
    ones = np.ones_like(squares)
    # With the norms as two more columns, one product gives the squared distances.
    left, right = np.hstack([-2 * rows, squares, ones]), np.hstack([rows, ones, squares])

    def sums_from(first: int) -> Matrix:
        targets = left[first : first + 256]
        sums = np.zeros((len(targets), one_hot.shape[1]), dtype=np.float32)
        for start in range(0, len(rows), 1024):
            tile = targets @ right[start : start + 1024].T
            sums += np.sqrt(np.abs(tile, out=tile), out=tile) @ one_hot[start : start + 1024]
        return sums

    with threadpool_limits(1), ThreadPoolExecutor(cpu_count()) as pool:
        all_sums = np.vstack(list(pool.map(sums_from, range(0, len(rows), 256))))
    scores, every = [], np.arange(len(rows))
    for own, sums in zip(labels, np.split(all_sums, np.cumsum(ks)[:-1], axis=1), strict=True):
        sizes = np.bincount(own, minlength=sums.shape[1])
        a = sums[every, own] / np.maximum(sizes[own] - 1, 1)
        means = sums / sizes
        means[every, own] = np.inf
        b = means.min(axis=1)
        scores.append(float(((b - a) / np.maximum(a, b)).mean()))
    return scores
