"""Fresh input files of any size, in each format and of each kind of content."""

import gzip
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
from scipy.spatial.distance import pdist, squareform

from common import RNG, Matrix, as_table, groups, ours, write_csv
from features import mixed

# Writes files of a size into a folder, and returns the input's path followed by the options that name the others.
Maker = Callable[[Path, int], list[str | Path]]
Writer = Callable[[pd.DataFrame, Path], object]


def frame_of(matrix: Matrix) -> pd.DataFrame:
    return pd.DataFrame(matrix.round(6)).add_prefix("x")


def plain_csv(frame: pd.DataFrame, path: Path) -> Path:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, options)
    return path


def csv_of(make: Callable[[int], Matrix]) -> Maker:
    return lambda folder, size: [write_csv(folder / "shape.csv", make(size))]


def table_of(make: Callable[[int], pd.DataFrame]) -> Maker:
    return lambda folder, size: [plain_csv(make(size), folder / "shape.csv")]


def saved_as(name: str, write: Writer) -> Maker:
    """Groups in 16 columns."""

    def save(folder: Path, rows: int) -> list[str | Path]:
        write(frame_of(groups(rows, 16)), folder / name)
        return [folder / name]

    return save


def gzipped_csv(frame: pd.DataFrame, path: Path) -> None:
    path.write_bytes(gzip.compress(plain_csv(frame, path).read_bytes(), 1))


def zipped_csv(frame: pd.DataFrame, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.write(plain_csv(frame, path.with_suffix(".csv")), "table.csv")


def european_csv(frame: pd.DataFrame, path: Path) -> None:
    swap_marks = str.maketrans(",.", ".,")
    frame["price"] = [f"{value * 1e4:,.2f} €".translate(swap_marks) for value in frame["x0"]]
    frame["who"] = [f'Name; "{row}"' for row in frame.index]
    frame.to_csv(path, sep=";", decimal=",", index=False, encoding="cp1252")


def json_array(frame: pd.DataFrame, path: Path) -> None:
    frame.to_json(path, orient="records")


def json_lines(frame: pd.DataFrame, path: Path) -> None:
    frame.to_json(path, orient="records", lines=True)


def arff(frame: pd.DataFrame, path: Path) -> None:
    attributes = "".join(f"@attribute {name} numeric\n" for name in frame.columns)
    _, rows = plain_csv(frame, path).read_bytes().split(b"\n", 1)
    path.write_bytes(f"@relation groups\n{attributes}@data\n".encode() + rows)


def npy(frame: pd.DataFrame, path: Path) -> None:
    np.save(path, np.ascontiguousarray(frame))


def npz(frame: pd.DataFrame, path: Path) -> None:
    np.savez(path, rows=np.ascontiguousarray(frame))


def parquet_parts(frame: pd.DataFrame, path: Path) -> None:
    frame.assign(part=frame.index * 50 // len(frame)).to_parquet(path, partition_cols=["part"])


def xlsx(frame: pd.DataFrame, path: Path) -> None:
    frame.to_excel(path, index=False)


def ods(frame: pd.DataFrame, path: Path) -> None:
    """Written directly, since pandas takes minutes over it."""
    word = '<table:table-cell office:value-type="string"><text:p>{0}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{0}"><text:p>{0}</text:p></table:table-cell>'
    lines = [map(word.format, frame.columns), *(map(number.format, row) for row in frame.to_numpy().tolist())]
    rows = "".join(f"<table:table-row>{''.join(cells)}</table:table-row>" for cells in lines)
    prefix = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{prefix}:{name}:1.0"' for name in ["office", "table", "text"])
    sheet = f'<office:spreadsheet><table:table table:name="groups">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet", zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{prefix}:manifest:1.0"/>')
        archive.writestr("content.xml", content)


def labelled(folder: Path, rows: int) -> list[str | Path]:
    table = as_table(groups(rows, 16).round(6)).append_column("g", pa.array(np.arange(rows) % 5000))
    pyarrow.parquet.write_table(table, folder / "labelled.parquet")
    return [folder / "labelled.parquet"]


def with_outlier(rows: int) -> Matrix:
    matrix = groups(rows, 16)
    matrix[7, 3] = 999_999_999
    return matrix


def mostly_zero(rows: int) -> Matrix:
    matrix = np.abs(groups(rows, 16))
    matrix[RNG.random(rows) < 0.8] = 0
    return matrix


def with_gaps(rows: int) -> pd.DataFrame:
    """Over half the rows have one."""
    return frame_of(groups(rows, 16)).mask(RNG.random((rows, 16)) < 0.05)


def with_dates_and_categories(rows: int) -> pd.DataFrame:
    frame = frame_of(groups(rows, 6))
    moments = np.datetime64("2020-01-01") + RNG.integers(10**8, size=rows).astype("timedelta64[s]")
    frame["seen"] = moments.astype(str)
    frame["joined"] = moments.astype("datetime64[D]").astype(str)
    for levels in [2, 5, 20, 200]:
        frame[f"kind{levels}"] = names("level", levels)[RNG.integers(levels, size=rows)]
    return frame


def with_texts(rows: int) -> pd.DataFrame:
    """Twelve words a row from a long-tailed vocabulary, one of which follows the first column."""
    frame = frame_of(groups(rows, 4))
    vocabulary = names("word", 50_000)
    words = vocabulary[RNG.zipf(1.2, size=(rows, 12)) % len(vocabulary)]
    words[:, 0] = np.where(frame["x0"] > 0, "high", "low")
    frame["text"] = [" ".join(row) for row in words.tolist()]
    return frame


def names(stem: str, count: int) -> np.ndarray:
    return np.array([f"{stem}{number}" for number in range(count)], dtype=object)


def places(rows: int) -> pd.DataFrame:
    degrees = groups(rows, 2).round(6)
    return pd.DataFrame({"latitude": degrees[:, 0] + 45, "longitude": degrees[:, 1] + 10})


def counts(rows: int) -> Matrix:
    return RNG.poisson(np.exp(groups(rows, 16) / 2 + 1)).astype(float)


def genes(count: int) -> pd.DataFrame:
    """A line for each gene, and a column for each of 200 samples."""
    frame = frame_of(groups(200, count, apart=30).T)
    frame.insert(0, "gene", names("gene", count))
    return frame


def distances(rows: int) -> Matrix:
    return np.asarray(squareform(pdist(groups(rows, 16))))


def mixed_rows(folder: Path, rows: int) -> list[str | Path]:
    return [mixed(folder / "mixed.csv", rows)]


def attached_by_key(folder: Path, rows: int) -> list[str | Path]:
    keys = names("row", rows)
    table = frame_of(groups(rows, 16)).assign(id=keys)
    more = pd.DataFrame({"id": RNG.permutation(keys), "kind": names("level", 20)[RNG.integers(20, size=rows)]})
    return [plain_csv(table, folder / "shape.csv"), "--attach", plain_csv(more, folder / "more.csv")]


def new_rows_for(*fitting: str) -> Maker:
    """Rows in four columns, and a model that was fitted with these options on 10,000 others of their kind."""

    def save(folder: Path, rows: int) -> list[str | Path]:
        old, new = np.split(groups(10_000 + rows, 4), [10_000])
        ours(write_csv(folder / "old.csv", old), *fitting, "--save-model", str(folder / "model.json"))
        return [write_csv(folder / "new.csv", new), "--model", folder / "model.json"]

    return save
