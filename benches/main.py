"""Run benchmarks by name and print each as a Markdown table."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import answers
import features
import quality
import screen
import shapes
import speed

Benchmark = Callable[[Path], Iterator[list[str]]]

BENCHMARKS: dict[str, Benchmark] = {
    "loop": speed.loop,
    "large": speed.large,
    "rows": features.rows_out,
    "default": features.default_run,
    "methods": features.methods,
    "gower": features.gower,
    "many-k": features.many_k,
    "parts": speed.parts,
    "screen": screen.latency,
    "shapes": shapes.untuned,
    "inertia": quality.inertia,
    "groups": answers.groups,
}


def print_tables(rows: Iterator[list[str]]) -> None:
    """The first row is a header, and so is each that follows an empty one."""
    is_header = True
    for cells in rows:
        print(f"| {' | '.join(cells)} |" if cells else "", flush=True)
        if is_header:
            print("|---" * len(cells) + "|")
        is_header = not cells


def main() -> None:
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark is named {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    for name in names:
        print(f"\n## {name}\n")
        with tempfile.TemporaryDirectory() as scratch:
            print_tables(BENCHMARKS[name](Path(scratch)))


if __name__ == "__main__":
    main()
