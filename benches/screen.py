"""The explorer in a pseudo-terminal at 120 × 36, on a million rows, while the exact pass runs."""

import fcntl
import os
import pty
import select
import statistics
import struct
import termios
import time
from collections.abc import Iterator
from pathlib import Path

from common import BINARY, duration, groups, write_csv

# Every frame ends by hiding the cursor.
FRAME_END = b"\x1b[?25l"
LEFT, RIGHT = "\x1b[D", "\x1b[C"


class Explorer:
    def __init__(self, path: Path) -> None:
        self.began = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
            os.execve(BINARY, [str(BINARY), str(path), "--k", "2..10"], {"LANG": "C.UTF-8"})

    def until(self, sign: bytes) -> bytes:
        """What is sent up to the end of the first frame that has `sign`."""
        sent = b""
        while FRAME_END not in sent.partition(sign)[2]:
            sent += os.read(self.terminal, 1 << 16)
        return sent

    def press(self, key: str) -> float:
        """Seconds to the key's frame."""
        while select.select([self.terminal], [], [], 0.15)[0]:
            os.read(self.terminal, 1 << 16)
        began = time.perf_counter()
        os.write(self.terminal, key.encode())
        self.until(b"\x1b")
        return time.perf_counter() - began

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6

    def end(self, hang_up: bool) -> float:
        """Seconds from `q`, or from closing the terminal, until the process is gone."""
        began = time.perf_counter()
        if hang_up:
            os.close(self.terminal)
        else:
            os.write(self.terminal, b"q")
        while os.waitpid(self.pid, os.WNOHANG)[0] == 0:
            time.sleep(0.001)
        return time.perf_counter() - began


def latency(scratch: Path) -> Iterator[list[str]]:
    yield ["step", "measured", "target"]
    explorer = Explorer(write_csv(scratch / "million.csv", groups(1_000_000, 16)))
    explorer.until(b"%")
    yield ["first frame with progress", duration(time.perf_counter() - explorer.began), "100 ms"]
    explorer.until("≈".encode())
    yield ["first plot", duration(time.perf_counter() - explorer.began), "3 s"]
    # The full block of a bar in the chart, in the colour of the bars that are not chosen.
    explorer.until("38;5;244;49m█".encode())
    yield ["an estimate for every k", duration(time.perf_counter() - explorer.began), ""]

    for _ in range(9):
        explorer.press(LEFT)
    steps = [RIGHT] * 8 + [LEFT] * 8
    for name, before, keys in [
        ("step k", "", steps),
        ("scroll", "", ["j", "\x1b[6~", "G", "g"] * 4),
        ("switch view", "", list("2341") * 4),
        ("sort", "", ["s"] * 14),
        ("step k, worst first", "", steps),
        ("step k in the clusters view", "2", steps),
        ("step k in the map", "3", steps),
        ("type during a search", "1/no such text\r", list("jk") * 4),
    ]:
        os.write(explorer.terminal, before.encode())
        times = [explorer.press(key) for key in keys]
        yield [
            f"key to frame: {name}",
            f"median {duration(statistics.median(times))}, worst {duration(max(times))}",
            "16 ms",
        ]
    yield ["peak memory", f"{explorer.megabytes():,.0f} MB", "1 GB"]

    # The new analysis can start only when the old one has stopped, and its first stage then shows.
    began = time.perf_counter()
    os.write(explorer.terminal, b"c")
    explorer.until(b"Prepar")
    yield ["change a setting, until the new work shows", duration(time.perf_counter() - began), "100 ms"]
    explorer.until("≈".encode())
    yield ["peak memory after that", f"{explorer.megabytes():,.0f} MB", "1 GB"]
    yield ["quit", duration(explorer.end(hang_up=False)), "100 ms"]

    explorer = Explorer(scratch / "million.csv")
    explorer.until("≈".encode())
    yield ["lose the terminal", duration(explorer.end(hang_up=True)), "2 s"]
