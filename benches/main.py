"""Run benchmarks by name and print each as a Markdown table."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import quality
import screen
import shapes
import speed

Benchmark = Callable[[Path], Iterator[list[str]]]

BENCHMARKS: dict[str, Benchmark] = {
    "loop": speed.loop,
    "large": speed.large,
    "parts": speed.parts,
    "screen": screen.latency,
    "shapes": shapes.untuned,
    "inertia": quality.inertia,
    "gaps": quality.gaps,
}


def main() -> None:
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark is named {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    for name in names:
        print(f"\n## {name}\n")
        with tempfile.TemporaryDirectory() as scratch:
            for number, cells in enumerate(BENCHMARKS[name](Path(scratch))):
                print(
                    f"| {' | '.join(cells)} |" + ("\n" + "|---" * len(cells) + "|" if number == 0 else ""), flush=True
                )


if __name__ == "__main__":
    main()
