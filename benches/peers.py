"""What a Python user would run instead."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

import faiss
import fast_hdbscan
import fastcluster
import kmedoids
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.mixture import GaussianMixture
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


def faiss_labels(rows: Matrix, k: int, starts: int) -> NDArray[np.int64]:
    model = faiss.Kmeans(rows.shape[1], k, nredo=starts)
    model.train(rows)
    return np.asarray(model.index.search(rows, 1)[1].ravel())


def faiss_alone(rows: Matrix, ks: Sequence[int]) -> None:
    narrow = rows.astype(np.float32)
    for k in ks:
        faiss_labels(narrow, k, starts=1)


def faiss_with_cosine_scores(rows: Matrix, ks: Sequence[int]) -> list[float]:
    """Between unit vectors, a row's summed distance to a cluster follows from the cluster's sum."""
    scores = []
    for k in ks:
        own = faiss_labels(rows, k, starts=10)
        one_hot = np.eye(k, dtype=np.float32)[own]
        sums = one_hot.sum(axis=0) - rows @ (one_hot.T @ rows).T
        scores.append(mean_score(own, sums))
    return scores


def mean_score(own: NDArray[np.int64], sums: Matrix) -> float:
    """From each row's cluster, and its summed distance to every cluster."""
    every = np.arange(len(own))
    sizes = np.bincount(own, minlength=sums.shape[1])
    a = sums[every, own] / np.maximum(sizes[own] - 1, 1)
    means = sums / sizes
    means[every, own] = np.inf
    b = means.min(axis=1)
    return float(((b - a) / np.maximum(a, b)).mean())


def tuned(path: Path, ks: Sequence[int]) -> list[float]:
    """faiss with ten starts, then one pass of f32 distance tiles times the stacked one-hot labels."""
    rows = np.ascontiguousarray(load(path), dtype=np.float32)
    rows -= rows.mean(axis=0)
    labels = [faiss_labels(rows, k, starts=10) for k in ks]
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
    each_k = np.split(all_sums, np.cumsum(ks)[:-1], axis=1)
    return [mean_score(own, sums) for own, sums in zip(labels, each_k, strict=True)]


def hdbscan(rows: Matrix) -> None:
    fast_hdbscan.HDBSCAN(min_cluster_size=15).fit(rows)


def ward_tree(rows: Matrix) -> None:
    fastcluster.linkage_vector(rows, "ward")


def average_tree(rows: Matrix) -> None:
    fastcluster.linkage(rows, "average")


def mixtures(rows: Matrix, ks: Sequence[int]) -> None:
    for k in ks:
        GaussianMixture(k).fit_predict(rows)


def square(triangle: Matrix) -> Matrix:
    return np.asarray(squareform(triangle), dtype=np.float32)


def medoids(rows: Matrix, ks: Sequence[int]) -> None:
    medoids_of_distances(pairwise_distances(rows.astype(np.float32)), ks)


def medoids_of_distances(distances: Matrix, ks: Sequence[int]) -> None:
    for k in ks:
        kmedoids.silhouette(distances, kmedoids.fasterpam(distances, k).labels)
