"""Measures the false alarms, power and speed of `wavebench compare`, `history` and the survey of links.

Exits with 1 if a part misses its target. docs/ci-gating.md, docs/history.md and docs/mpi-links.md give the
method.
"""

import argparse
import collections
import contextlib
import json
import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from gate_calibration import PARTS, Bench, Run
from history_calibration import HISTORY_PARTS
from link_calibration import PLANTS, calibrate_links

ALL_PARTS = [*PARTS, *HISTORY_PARTS, *PLANTS]
LINK_RUNS = 20


def make_bursts(parent: int) -> None:
    """Copies memory while the parent lives, in bursts and pauses of 20 ms to 2 s, each on a random core."""
    cores = sorted(os.sched_getaffinity(0))
    source, target = bytearray(1 << 25), bytearray(1 << 25)
    while os.getppid() == parent:
        os.sched_setaffinity(0, {random.choice(cores)})
        end = time.monotonic() + 0.02 * 100 ** random.random()
        while time.monotonic() < end:
            target[:] = source
        time.sleep(0.02 * 100 ** random.random())


@contextlib.contextmanager
def bursty_load() -> Iterator[None]:
    process = multiprocessing.get_context("fork").Process(
        target=make_bursts, args=(os.getpid(),), daemon=True
    )
    process.start()
    try:
        yield
    finally:
        process.terminate()
        process.join()


def summarise(runs: list[Run]) -> bool:
    """Prints a line for each part and load. True if all met their targets."""
    all_met = True
    for name, bursts, setting in dict.fromkeys((run.part, run.bursts, run.setting) for run in runs):
        group = [run for run in runs if (run.part, run.bursts, run.setting) == (name, bursts, setting)]
        met = sum(run.met for run in group)
        on_target = met >= PARTS[name].least_share * len(group)
        all_met &= on_target
        verdicts = sum((collections.Counter(run.verdicts) for run in group), collections.Counter[str]())
        seconds = [run.seconds for run in group]
        print(
            f"{name}{' with bursts' if bursts else ''}{setting}: "
            f"{met} of {len(group)} runs {PARTS[name].success}"
            f"{'' if on_target else ', which MISSES the target'}. "
            f"Median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s. Verdicts: "
            + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        )
    return all_met


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/calibrate", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(ALL_PARTS)}; all by default")
    parser.add_argument("--runs", type=int, help="of each part; by default its own number")
    parser.add_argument("--bursts", action="store_true", help="adds the bursty load to the parts without it")
    parser.add_argument("--budget", type=float, help="seconds for each --ab run; by default its own")
    parser.add_argument("--log", type=Path, help="adds the runs to this file, and sums up all that it holds")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the recorded files")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build/release")
    options = parser.parse_args()
    for name in options.parts:
        if name not in ALL_PARTS:
            parser.error(f"there is no part {name!r}: use {', '.join(ALL_PARTS)}")
    if options.runs is not None and options.runs < 0:
        parser.error("--runs must not be negative")
    return options


def read_log(path: Path | None) -> list[Run]:
    if path is None:
        return []
    try:
        path.touch()
        return [Run(**json.loads(line)) for line in path.read_text().splitlines()]
    except (OSError, ValueError, TypeError) as error:
        print(f"calibrate: {path} cannot serve as the log: {error}", file=sys.stderr)
        sys.exit(2)


def add_run(runs: list[Run], name: str, bench: Bench, log_path: Path | None) -> None:
    number = sum((run.part, run.bursts) == (name, bench.bursts) for run in runs)
    runs.append(PARTS[name].measure(bench, number))
    line = json.dumps(asdict(runs[-1]))
    print(line, file=sys.stderr, flush=True)
    if log_path:
        with log_path.open("a") as log:
            print(line, file=log)


def main() -> int:
    options = parse_arguments()
    runs = read_log(options.log)
    others_met = True
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.parts or ALL_PARTS:
            if name in HISTORY_PARTS:
                measure, usual_runs = HISTORY_PARTS[name]
                if count := usual_runs if options.runs is None else options.runs:
                    others_met &= measure(options.build / "bin/wavebench", folder, count)
                continue
            if name in PLANTS:
                if count := LINK_RUNS if options.runs is None else options.runs:
                    with bursty_load() if options.bursts else contextlib.nullcontext():
                        others_met &= calibrate_links(name, options.build.resolve(), folder, count)
                continue
            bench = Bench(
                options.build.resolve(), folder, options.bursts or PARTS[name].needs_bursts, options.budget
            )
            with bursty_load() if bench.bursts else contextlib.nullcontext():
                for _ in range(PARTS[name].runs if options.runs is None else options.runs):
                    add_run(runs, name, bench, options.log)
    return 0 if summarise(runs) and others_met else 1


if __name__ == "__main__":
    sys.exit(main())
