"""Measures the false alarms, the power and the speed of `wavebench compare` on this machine.

Exits with 1 if a part misses its target. docs/ci-gating.md gives the method.
"""

import argparse
import collections
import contextlib
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

# Ten short cases of three engines. Checking 256 samples of each row costs less than starting the process.
CASES = "(conv/(cpu|direct|fftw)|plan/(cpu|fftw))/tiny"
LIMITS = "limit/(fma|write/tiny)"
SHAPE = ("--samples", "256")
FILE_LAUNCHES = 10
PLANTED_PERCENT = 10
MOST_PLANTED_SECONDS = 45
LARGE_FILE_CASES = 10_000
LARGE_FILE_LAUNCHES = 12  # So many cases need 11.
MOST_LARGE_FILE_SECONDS = 5


@dataclass
class Run:
    part: str
    bursts: bool
    met: bool
    seconds: float
    verdicts: dict[str, int] = field(default_factory=dict)
    slower: list[str] = field(default_factory=list)
    planted: str = ""


@dataclass
class Bench:
    build: Path
    scratch: Path
    bursts: bool
    budget: float | None

    def wavebench(self, *arguments: str | Path, **environment: str) -> str:
        command = [self.build / "bin/wavebench", *arguments]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment, check=False
        )
        if not done.stdout:
            sys.exit(f"calibrate: {done.stderr.strip()}")
        return done.stdout

    def compare(self, part: str, *arguments: str | Path, **environment: str) -> Run:
        """A run that has met its target if the gate raised no alarm."""
        start = time.monotonic()
        text = self.wavebench("compare", *arguments, "--format", "json", **environment)
        seconds = time.monotonic() - start
        comparison = json.loads(text)
        verdicts = collections.Counter(case["verdict"] for case in comparison["cases"])
        slower = [case["name"] for case in comparison["cases"] if case["verdict"] == "slower"]
        return Run(part, self.bursts, comparison["outcome"] != "failed", seconds, dict(verdicts), slower)

    def interleaved(self, part: str, new: Path, **environment: str) -> Run:
        budget = () if self.budget is None else ("--budget", str(self.budget))
        choice = ("--binary", "bench_conv", "--filter", CASES, *SHAPE, *budget)
        return self.compare(part, "--ab", self.build / "bin", new, *choice, **environment)

    def record(self, name: str, *choice: str) -> Path:
        out = self.scratch / name
        binary = self.build / "bin/bench_conv"
        effort = ("--launches", str(FILE_LAUNCHES), "--min-time", "0.01")
        self.wavebench("run", "--binary", binary, *SHAPE, *effort, *choice, "--out", out)
        return out


def same_build(bench: Bench, _number: int) -> Run:
    return bench.interleaved("same", bench.build / "bin")


def separate_files(bench: Bench, number: int) -> Run:
    sides = [
        bench.record(f"{number}-{side}.json", "--filter", f"{CASES}|{LIMITS}") for side in ("base", "new")
    ]
    return bench.compare("files", *sides)


def planted_slowdown(bench: Bench, number: int) -> Run:
    """Each case takes its turn, so that the figure is not that of the steadiest one."""
    listing = ("--binary", bench.build / "bin/bench_conv", "--list", "--filter", CASES, *SHAPE)
    names = bench.wavebench("run", *listing).split()
    name = names[number % len(names)]
    planted = bench.build / "tests/planted"
    run = bench.interleaved("planted", planted, PLANTED_CASE=name, PLANTED_PERCENT=str(PLANTED_PERCENT))
    run.planted = name
    run.met = name in run.slower and run.seconds <= MOST_PLANTED_SECONDS
    return run


def large_files(bench: Bench, _number: int) -> Run:
    """A recorded case, with all its fields, stands for each of the many."""
    paths = [bench.scratch / f"large-{side}.json" for side in ("base", "new")]
    if not paths[-1].exists():
        recorded = json.loads(bench.record("one.json", "--filter", "conv/cpu/tiny/f32").read_text())
        noise = random.Random(1)
        for path in paths:
            entries: list[dict[str, Any]] = []
            for launch in range(LARGE_FILE_LAUNCHES):
                entry = recorded["benchmarks"][0] | {"launch": launch}
                for case in range(LARGE_FILE_CASES):
                    name = f"{entry['name']}/copy:{case}"
                    time_ns = 1e4 * noise.lognormvariate(0, 0.02)
                    entries.append(entry | {"name": name, "run_name": name, "real_time": time_ns})
            path.write_text(json.dumps(recorded | {"benchmarks": entries}, indent=1))
    run = bench.compare("large", *paths)
    run.met = run.seconds < MOST_LARGE_FILE_SECONDS and sum(run.verdicts.values()) == LARGE_FILE_CASES
    return run


@dataclass
class Part:
    measure: Callable[[Bench, int], Run]
    runs: int
    least_share: float
    success: str


PARTS = {
    "same": Part(same_build, 20, 0.95, "raised no false alarm"),
    "files": Part(separate_files, 20, 0.95, "raised no false alarm"),
    "planted": Part(planted_slowdown, 10, 0.9, f"named the slowed case within {MOST_PLANTED_SECONDS} s"),
    "large": Part(
        large_files, 3, 1, f"compared {LARGE_FILE_CASES} cases in under {MOST_LARGE_FILE_SECONDS} s"
    ),
}


def make_bursts(parent: int) -> None:
    """Copies memory on the last core while the parent lives, in bursts and pauses of 20 ms to 2 s."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    source, target = bytearray(1 << 25), bytearray(1 << 25)
    while os.getppid() == parent:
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
    for name, bursts in sorted({(run.part, run.bursts) for run in runs}):
        group = [run for run in runs if (run.part, run.bursts) == (name, bursts)]
        met = sum(run.met for run in group)
        on_target = met >= PARTS[name].least_share * len(group)
        all_met &= on_target
        verdicts = sum((collections.Counter(run.verdicts) for run in group), collections.Counter[str]())
        seconds = [run.seconds for run in group]
        print(
            f"{name}{' with bursts' if bursts else ''}: {met} of {len(group)} runs {PARTS[name].success}"
            f"{'' if on_target else ', which MISSES the target'}. "
            f"Median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s. Verdicts: "
            + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        )
    return all_met


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/calibrate", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    parser.add_argument("--runs", type=int, help="of each part; by default 20, 20, 10 and 3")
    parser.add_argument("--bursts", action="store_true", help="adds a bursty load on one core")
    parser.add_argument("--budget", type=float, help="seconds for each --ab run; by default its own")
    parser.add_argument("--log", type=Path, help="adds the runs to this file, and sums up all that it holds")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the recorded files")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[1] / "build/release")
    options = parser.parse_args()
    for name in options.parts:
        if name not in PARTS:
            parser.error(f"there is no part {name!r}: use {', '.join(PARTS)}")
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


def main() -> int:
    options = parse_arguments()
    runs = read_log(options.log)
    with (
        tempfile.TemporaryDirectory() as scratch,
        bursty_load() if options.bursts else contextlib.nullcontext(),
    ):
        bench = Bench(options.build, options.keep or Path(scratch), options.bursts, options.budget)
        bench.scratch.mkdir(parents=True, exist_ok=True)
        for name in options.parts or PARTS:
            for _ in range(PARTS[name].runs if options.runs is None else options.runs):
                number = sum((run.part, run.bursts) == (name, options.bursts) for run in runs)
                runs.append(PARTS[name].measure(bench, number))
                line = json.dumps(asdict(runs[-1]))
                print(line, file=sys.stderr, flush=True)
                if options.log:
                    with options.log.open("a") as log:
                        print(line, file=log)
    return 0 if summarise(runs) else 1


if __name__ == "__main__":
    sys.exit(main())
