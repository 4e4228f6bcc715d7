"""Shapes, formats, metrics, methods and exports that nothing was tuned for, each at two sizes ten times apart.

With ONLY set to a regular expression, just the rows whose names match it are run.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import samples
from common import RNG, Run, duration, groups, ours
from samples import Maker, csv_of, new_rows_for, saved_as, table_of

SWEEP = ["--k", "2..10"]
# Next to no clustering or scoring, so that the time is that of reading or writing.
LIGHT = ["--k", "2", "--metric", "sqeuclidean"]

PLAIN = csv_of(lambda rows: groups(rows, 16))
NOISE = csv_of(lambda rows: RNG.normal(size=(rows, 16)))
MANY_GROUPS = csv_of(lambda rows: groups(rows, 16, 55, apart=12))
WIDE = csv_of(lambda dims: groups(200, dims, apart=30))


class Shape(NamedTuple):
    name: str
    make: Maker
    size: int
    options: list[str]


def tables() -> list[Shape]:
    return [
        Shape("n × 16, groups", PLAIN, 1_000_000, SWEEP),
        Shape("n × 16, pure noise", NOISE, 100_000, SWEEP),
        Shape("n × 16, pure noise", NOISE, 10_000, SWEEP),
        Shape("n × 8, log-normal", csv_of(lambda rows: RNG.lognormal(size=(rows, 8))), 100_000, SWEEP),
        Shape("n × 16, one value of 1e9", csv_of(samples.with_outlier), 5_000, [*SWEEP, "--scale", "none"]),
        Shape("n × 4, 40 distinct rows", csv_of(lambda rows: groups(40, 4)[RNG.integers(40, size=rows)]), 10_000, []),
        Shape("n × 1", csv_of(lambda rows: groups(rows, 1)), 100_000, SWEEP),
        Shape("200 × n", WIDE, 3_000, SWEEP),
        Shape("n × 16, k = 2..200", PLAIN, 2_000, ["--k", "2..200"]),
        Shape("n × 16, 5,000 given clusters", samples.labelled, 100_000, ["--labels", "g"]),
        Shape("n × 16, four rows in five all zero, default run", csv_of(samples.mostly_zero), 10_000, []),
        Shape("n × 16, 55 groups, default run", MANY_GROUPS, 10_000, []),
        Shape("n × 16, 55 groups, k = 2..60", MANY_GROUPS, 10_000, ["--k", "2..60"]),
        Shape("200 × n, default run", WIDE, 3_000, []),
    ]


def metrics() -> list[Shape]:
    inputs = [
        ("sqeuclidean", "n × 16", PLAIN, 100_000),
        ("cosine", "n × 16", PLAIN, 100_000),
        ("manhattan", "n × 16", PLAIN, 100_000),
        ("correlation", "n × 16", PLAIN, 100_000),
        ("gower", "n mixed rows", samples.mixed_rows, 100_000),
        ("haversine", "n places", table_of(samples.places), 10_000),
        ("haversine", "n places", table_of(samples.places), 100_000),
        ("braycurtis", "n × 16 counts", csv_of(samples.counts), 10_000),
        ("braycurtis", "n × 16 counts", csv_of(samples.counts), 100_000),
        ("precomputed", "n × n", csv_of(samples.distances), 500),
    ]
    return [Shape(f"{rows}, {name}", make, size, [*SWEEP, "--metric", name]) for name, rows, make, size in inputs]


def methods() -> list[Shape]:
    shapes = [Shape("n × 16, method groups", PLAIN, 100_000, ["--method", "groups"])]
    for method in ["medoids", "ward", "average", "mixture"]:
        for size in [2_000, 100_000]:
            shapes.append(Shape(f"n × 16, method {method}", PLAIN, size, [*SWEEP, "--method", method]))
    return shapes


def reading() -> list[Shape]:
    inputs = [
        ("gzipped CSV", saved_as("t.csv.gz", samples.gzipped_csv), 100_000),
        ("zipped CSV", saved_as("t.zip", samples.zipped_csv), 100_000),
        ("untidy European CSV", saved_as("t.csv", samples.european_csv), 100_000),
        ("JSON", saved_as("t.json", samples.json_array), 100_000),
        ("JSON Lines", saved_as("t.jsonl", samples.json_lines), 100_000),
        ("ARFF", saved_as("t.arff", samples.arff), 100_000),
        ("Parquet", saved_as("t.parquet", pd.DataFrame.to_parquet), 100_000),
        ("50 Parquet parts", saved_as("parts", samples.parquet_parts), 100_000),
        (".npy", saved_as("t.npy", samples.npy), 100_000),
        (".npz", saved_as("t.npz", samples.npz), 100_000),
        (".xlsx", saved_as("t.xlsx", samples.xlsx), 5_000),
        (".ods", saved_as("t.ods", samples.ods), 5_000),
        ("dates and categories", table_of(samples.with_dates_and_categories), 100_000),
        ("and fill gaps", table_of(samples.with_gaps), 100_000),
        ("and attach by key", samples.attached_by_key, 100_000),
    ]
    shapes = [Shape(f"read {name}", make, size, LIGHT) for name, make, size in inputs]
    return [*shapes, Shape("read and transpose n × 200", table_of(samples.genes), 3_000, [*LIGHT, "--transpose"])]


def writing(scratch: Path) -> list[Shape]:
    rows_out = ["-o", str(scratch / "rows.csv")]
    save_model = ["--save-model", str(scratch / "saved.json")]
    return [
        Shape("write text", PLAIN, 100_000, [*LIGHT, "--format", "text"]),
        Shape("write SVG", PLAIN, 100_000, [*LIGHT, "--format", "svg"]),
        Shape("write HTML, with its map", PLAIN, 100_000, [*LIGHT, "--format", "html"]),
        Shape("write HTML, 200 × n", WIDE, 3_000, [*LIGHT, "--format", "html"]),
        Shape("write CSV", PLAIN, 100_000, [*LIGHT, *rows_out]),
        Shape("write CSV, exact Euclidean", PLAIN, 30_000, ["--k", "7", "--exact", *rows_out]),
        Shape("write CSV, haversine", table_of(samples.places), 100_000, ["--k", "7", *rows_out]),
        Shape("write the profile", PLAIN, 100_000, [*LIGHT, "--format", "profile"]),
        Shape("write the profile, 200 × n", WIDE, 3_000, [*LIGHT, "--format", "profile"]),
        Shape("write keywords of n texts", table_of(samples.with_texts), 100_000, LIGHT),
        Shape("save a model of k-means", PLAIN, 100_000, [*LIGHT, *save_model]),
        Shape("save a model of Ward", PLAIN, 100_000, [*LIGHT, "--method", "ward", *save_model]),
        Shape("apply a model of k-means, n × 4", new_rows_for("--k", "7"), 1_000_000, []),
        Shape("apply a model of Ward, n × 4", new_rows_for("--k", "7", "--method", "ward"), 1_000_000, []),
        Shape("apply a model and write CSV, n × 4", new_rows_for("--k", "7"), 100_000, rows_out),
    ]


def run(shape: Shape, size: int, scratch: Path) -> Run:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        path, *more = shape.make(Path(folder), size)
        return ours(Path(path), *map(str, more), *shape.options)


def untuned(scratch: Path) -> Iterator[list[str]]:
    wanted = re.compile(os.environ.get("ONLY", ""))
    yield ["work", "n", "time", "memory", "at 10 n", "memory"]
    for shape in [*tables(), *metrics(), *methods(), *reading(), *writing(scratch)]:
        if not wanted.search(shape.name):
            continue
        cells = [shape.name, f"{shape.size:,}"]
        for size in [shape.size, 10 * shape.size]:
            done = run(shape, size, scratch)
            cells += [duration(done.seconds), f"{done.megabytes:,.0f} MB"]
        yield cells
