"""Shapes, formats and exports that nothing was tuned for, each at two sizes ten times apart."""

import gzip
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from common import RNG, Matrix, as_table, duration, groups, ours, write_csv

Maker = Callable[[Path, int], Path]
SWEEP = ["--k", "2..10"]
# Next to no clustering or scoring, so that the time is that of reading.
LIGHT = ["--k", "2", "--metric", "sqeuclidean"]


def csv_of(make: Callable[[int], Matrix]) -> Maker:
    return lambda folder, size: write_csv(folder / "shape.csv", make(size))


def labelled(folder: Path, rows: int) -> Path:
    table = as_table(groups(rows, 16).round(6)).append_column("g", pa.array(np.arange(rows) % 5000))
    pyarrow.parquet.write_table(table, folder / "labelled.parquet")
    return folder / "labelled.parquet"


def with_outlier(rows: int) -> Matrix:
    matrix = groups(rows, 16)
    matrix[7, 3] = 999_999_999
    return matrix


def saved_as(name: str) -> Maker:
    def save(folder: Path, rows: int) -> Path:
        path, matrix = folder / name, groups(rows, 16).round(6)
        frame = pd.DataFrame(matrix).add_prefix("x")
        match name.split(".", 1)[1]:
            case "npy":
                np.save(path, matrix)
            case "parquet":
                frame.to_parquet(path)
            case "xlsx":
                frame.to_excel(path, index=False)
            case "csv.gz":
                path.write_bytes(gzip.compress(write_csv(folder / "plain.csv", matrix).read_bytes(), 1))
            case _:
                frame["price"] = [
                    f"{value * 1e4:,.2f} €".translate(str.maketrans(",.", ".,")) for value in matrix[:, 0]
                ]
                frame["who"] = [f'Name; "{row}"' for row in range(rows)]
                frame.to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")
        return path

    return save


def untuned(scratch: Path) -> Iterator[list[str]]:
    plain = csv_of(lambda rows: groups(rows, 16))
    shapes: list[tuple[str, Maker, int, list[str]]] = [
        ("n × 16, groups", plain, 1_000_000, SWEEP),
        ("n × 16, pure noise", csv_of(lambda rows: RNG.normal(size=(rows, 16))), 100_000, SWEEP),
        ("n × 16, pure noise", csv_of(lambda rows: RNG.normal(size=(rows, 16))), 10_000, SWEEP),
        ("n × 8, log-normal", csv_of(lambda rows: RNG.lognormal(size=(rows, 8))), 100_000, SWEEP),
        ("n × 16, one value of 1e9", csv_of(with_outlier), 5_000, [*SWEEP, "--scale", "none"]),
        ("n × 4, 40 distinct rows", csv_of(lambda rows: groups(40, 4)[RNG.integers(40, size=rows)]), 10_000, []),
        ("n × 1", csv_of(lambda rows: groups(rows, 1)), 100_000, SWEEP),
        ("200 × n", csv_of(lambda dims: groups(200, dims, apart=30)), 3_000, SWEEP),
        ("n × 16, k = 2..200", plain, 2_000, ["--k", "2..200"]),
        ("n × 16, 5,000 given clusters", labelled, 10_000, ["--labels", "g"]),
        ("n × 16, sqeuclidean", plain, 100_000, [*SWEEP, "--metric", "sqeuclidean"]),
        ("n × 16, cosine", plain, 100_000, [*SWEEP, "--metric", "cosine"]),
        ("n × 16, manhattan", plain, 100_000, [*SWEEP, "--metric", "manhattan"]),
        ("read gzipped CSV", saved_as("t.csv.gz"), 100_000, LIGHT),
        ("read untidy European CSV", saved_as("t.eu.csv"), 100_000, LIGHT),
        ("read Parquet", saved_as("t.parquet"), 100_000, LIGHT),
        ("read .npy", saved_as("t.npy"), 100_000, LIGHT),
        ("read .xlsx", saved_as("t.xlsx"), 5_000, LIGHT),
        ("write text", plain, 100_000, [*LIGHT, "--format", "text"]),
        ("write SVG", plain, 100_000, [*LIGHT, "--format", "svg"]),
        ("write CSV", plain, 100_000, [*LIGHT, "-o", str(scratch / "rows.csv")]),
        ("write CSV, exact Euclidean", plain, 30_000, ["--k", "7", "--exact", "-o", str(scratch / "rows.csv")]),
    ]
    yield ["work", "n", "time", "memory", "at 10 n", "memory"]
    for name, make, size, options in shapes:
        runs = [ours(make(scratch, each), *options) for each in (size, 10 * size)]
        yield [
            name,
            f"{size:,}",
            *(cell for run in runs for cell in (duration(run.seconds), f"{run.megabytes:,.0f} MB")),
        ]
