"""Times the reading of text files of N and 10 N rows, in turns.

usage: python3 bench/read_speed.py build/release/bin/wavebench [N]

Each time is that of a whole transform with one mask of one tap, whose output is checked.
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

ROUNDS = 5
MOST_GROWTH = 12


def dated(row: int) -> datetime:
    return datetime(2024, 1, 1) + timedelta(minutes=row)


def value(row: int) -> float:
    return row * 7919 % 1000 / 4


LAYOUTS: dict[str, Callable[[int], str]] = {
    "one column": lambda row: f"{value(row)}",
    "seconds": lambda row: f"{row / 100},{value(row)}",
    "ISO times": lambda row: f"{dated(row):%Y-%m-%dT%H:%M:%S}+01:00,{value(row)}",
    "US times, dollars": lambda row: f"{dated(row):%m/%d/%Y %I:%M %p},${value(row)}",
    "ISO times, shuffled": lambda row: f"{dated(row)},{value(row)}",
}


def seconds_to_read(program: str, path: Path, expected: bytes) -> float:
    command = [program, "transform", str(path), "--mask-file=-", "--engine=direct", "--out=-"]
    start = time.perf_counter()
    output = subprocess.run(command, input=b"[1]", capture_output=True, check=True).stdout
    seconds = time.perf_counter() - start
    if not output.endswith(b"\n" + expected):
        sys.exit(f"{path.name} rows gave the wrong samples")
    return seconds


def main() -> int:
    program, rows = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200_000
    worst = 0.0
    for name, line in LAYOUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            files = []
            for count in (rows, 10 * rows):
                lines = [line(row) for row in range(count)]
                if "shuffled" in name:
                    random.Random(1).shuffle(lines)
                path = Path(folder, str(count))
                path.write_text("\n".join(lines))
                files.append((path, array("d", map(value, range(count))).tobytes()))
            times = [[seconds_to_read(program, *file) for file in files] for _ in range(ROUNDS)]
        growth = statistics.median(long / short for short, long in times)
        rate = 10 * rows / statistics.median(long for _, long in times)
        print(f"{name:20} {growth:5.1f} times as long {rate / 1e6:6.2f} million rows a second")
        worst = max(worst, growth)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
