"""The explorer in a pseudo-terminal at 120 × 36, on a million rows, while the exact pass runs."""

import fcntl
import os
import pty
import re
import select
import statistics
import struct
import termios
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from common import BINARY, RNG, as_table, duration, groups, write_csv

# Every frame ends by hiding the cursor.
FRAME_END = b"\x1b[?25l"
LEFT, RIGHT = "\x1b[D", "\x1b[C"
STEPS = [RIGHT] * 8 + [LEFT] * 8
# Longer than any reply takes that a key asks for, and shorter than the time between two frames of progress.
QUIET_SECONDS = 0.15
# A bar of the chart that is not the chosen one: a full block before the style changes from faint.
OTHER_BAR = re.compile(r"38;5;244m[^m]*█".encode())
VIEWS = {"1": "rows", "2": "clusters", "3": "map", "5": "profile", "6": "tree"}


@dataclass
class Response:
    seconds_to_frame: float
    # Of that frame and of those that follow it at once.
    bytes_sent: int


class Explorer:
    def __init__(self, path: Path, ks: str = "2..10") -> None:
        self.began = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
            os.execve(BINARY, [str(BINARY), str(path), "--k", ks], {"LANG": "C.UTF-8"})

    def until(self, sign: str | re.Pattern[bytes]) -> bytes:
        """What is sent up to the end of the first frame that has `sign`."""
        pattern = re.compile(re.escape(sign.encode())) if isinstance(sign, str) else sign
        sent = b""
        while not ((found := pattern.search(sent)) and FRAME_END in sent[found.start() :]):
            sent += os.read(self.terminal, 1 << 16)
        return sent

    def drain(self, quiet: float = QUIET_SECONDS) -> bytes:
        """What is sent until there is a pause."""
        sent = b""
        while select.select([self.terminal], [], [], quiet)[0]:
            sent += os.read(self.terminal, 1 << 16)
        return sent

    def type(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def press(self, key: str, quiet: float = QUIET_SECONDS) -> Response:
        began = time.perf_counter()
        self.type(key)
        frame = self.until("\x1b")
        seconds = time.perf_counter() - began
        return Response(seconds, len(frame) + len(self.drain(quiet)))

    def age(self) -> str:
        return duration(time.perf_counter() - self.began)

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def end(self, hang_up: bool) -> float:
        """Seconds from `q`, or from closing the terminal, until the process is gone."""
        began = time.perf_counter()
        if hang_up:
            os.close(self.terminal)
        else:
            self.type("q")
        while os.waitpid(self.pid, os.WNOHANG)[0] == 0:
            time.sleep(0.001)
        return time.perf_counter() - began


def timed_keys(explorer: Explorer, name: str, before: str, keys: list[str]) -> list[str]:
    explorer.type(before)
    explorer.drain()
    responses = [explorer.press(key) for key in keys]
    times = [response.seconds_to_frame for response in responses]
    measured = f"median {duration(statistics.median(times))}, worst {duration(max(times))}"
    if keys == STEPS:
        return [f"key to frame: {name}", f"{measured}; {most_sent(responses)}", "16 ms; 8 KB"]
    return [f"key to frame: {name}", measured, "16 ms"]


def most_sent(responses: list[Response]) -> str:
    return f"at most {max(response.bytes_sent for response in responses) / 1000:.1f} KB"


def million_rows(path: Path) -> Iterator[list[str]]:
    explorer = Explorer(path)
    explorer.until("%")
    yield ["first frame with progress", explorer.age(), "100 ms"]
    explorer.until("≈")
    yield ["first plot", explorer.age(), "3 s"]
    explorer.until(OTHER_BAR)
    yield ["an estimate for every k", explorer.age(), ""]
    explorer.until("within")
    yield ["an estimate for every row on screen", explorer.age(), ""]

    yield timed_keys(explorer, "step k", LEFT * 9, STEPS)
    yield timed_keys(explorer, "scroll", "", ["j", "\x1b[6~", "G", "g"] * 4)
    yield timed_keys(explorer, "switch view", "", list("234561") * 3)
    yield timed_keys(explorer, "sort", "", ["s"] * 14)
    for key, view in VIEWS.items():
        yield timed_keys(explorer, f"step k in {view}, worst first", key, STEPS)
    yield timed_keys(explorer, "move in the cross-table", "5/region\r\t", list("jjjjkkkk") * 2)
    yield timed_keys(explorer, "step k in the cross-table", "", STEPS)
    yield timed_keys(explorer, "type during a search", "1/no such text\r", list("jk") * 4)
    for _ in range(4):
        explorer.type(RIGHT)
        explorer.drain()
        began = time.perf_counter()
        explorer.until("within")
    yield ["a step of k, until every row has an estimate", duration(time.perf_counter() - began + QUIET_SECONDS), ""]
    yield ["peak memory", f"{explorer.megabytes():,.0f} MB", "1 GB"]

    # The new analysis can start only when the old one has stopped, and its first stage then shows.
    began = time.perf_counter()
    explorer.type("c")
    explorer.until("Prepar")
    yield ["change a setting, until the new work shows", duration(time.perf_counter() - began), "100 ms"]
    explorer.until("≈")
    explorer.until("within")
    yield ["peak memory after that", f"{explorer.megabytes():,.0f} MB", "1 GB"]
    yield timed_keys(explorer, "switch method", "", ["M"] * 10)
    yield ["quit", duration(explorer.end(hang_up=False)), "100 ms"]

    explorer = Explorer(path)
    explorer.until("≈")
    yield ["lose the terminal", duration(explorer.end(hang_up=True)), "2 s"]


def memory_of_numbers_alone(path: Path) -> list[str]:
    """Where every column is a feature, the features need no copy of their own."""
    explorer = Explorer(path)
    explorer.until("within")
    explorer.type("ss" + LEFT * 9)
    for view in VIEWS:
        explorer.type(view)
        explorer.drain()
    explorer.type("1")
    for _ in range(4):
        explorer.type(RIGHT)
        explorer.drain()
        explorer.until("within")
    explorer.type("c")
    explorer.until("Prepar")
    explorer.until("within")
    megabytes = explorer.megabytes()
    explorer.end(hang_up=False)
    return ["peak memory without the column of words", f"{megabytes:,.0f} MB", "1 GB"]


def overlapping_clusters(path: Path) -> Iterator[list[str]]:
    """The most that a step sends in each view, where nearly every cell of the map changes."""
    # Progress is drawn more often than this, so such a pause means that all work is done.
    idle = 0.5
    ks = [10, 11, 30, 31, 99, 100]
    explorer = Explorer(path, ",".join(map(str, ks)))
    # Before any result, so that the screen stays at the first k.
    explorer.until("\x1b")
    explorer.type(RIGHT + LEFT)
    explorer.until("mean")
    explorer.drain(idle)
    for key, view in VIEWS.items():
        explorer.type(key)
        explorer.drain(idle)
        there_and_back = [RIGHT] * (len(ks) - 1) + [LEFT] * (len(ks) - 1)
        responses = [explorer.press(arrow, idle) for arrow in there_and_back]
        yield [f"a step among 10 to 100 overlapping clusters: {view}", most_sent(responses), "8 KB"]
    explorer.end(hang_up=False)


def latency(scratch: Path) -> Iterator[list[str]]:
    yield ["step", "measured", "target"]
    rows = 1_000_000
    regions = pa.array([f"region {number}" for number in range(40)]).take(RNG.integers(40, size=rows))
    table = as_table(groups(rows, 16).round(6)).append_column("region", regions)
    pyarrow.csv.write_csv(table, scratch / "million.csv")
    yield from million_rows(scratch / "million.csv")
    yield memory_of_numbers_alone(write_csv(scratch / "million.csv", groups(rows, 16)))
    yield from overlapping_clusters(write_csv(scratch / "cloud.csv", RNG.uniform(size=(20_000, 6))))
